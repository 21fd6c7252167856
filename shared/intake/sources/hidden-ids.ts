// Files with several rows for each student, whose id is not plain to see. Numbering their rows would label courses.
import { InputRefused } from '../../errors.ts';
import { isConcept, wordsOf } from '../../vocabulary/words.ts';
import { endsInId, isActionHeader, isDayHeader, isIdHeader } from '../header-words.ts';
import { quoted } from '../wording.ts';
import type { Frame } from './frame.ts';
import { hashRows, type Keys, keysOf } from './keys.ts';
import { isItemHeader } from './shape.ts';

/** Values alone must tell the rows apart almost perfectly, as a school's code could come close by chance. */
const DISTINCT_ROWS = { byHeader: 0.9, byValues: 0.98 };
const FEWEST_IDS = 10;
const LEAST_SHARE_BLANK = 0.2;

/** The columns that say which course, term or event a row is about. */
function itemColumns({ names }: Frame): string[] {
  const isLog = names.some(isActionHeader);
  return names.filter((name) => isItemHeader(name) || (isLog && isDayHeader(name)));
}

function isPersonName(name: string): boolean {
  const words = wordsOf(name);
  return words.some((word) => isConcept(word, 'name')) && words.every((word) => isConcept(word, 'name', 'plain'));
}

const namesOwner = (name: string): boolean => endsInId(name) || isIdHeader(name) || isPersonName(name);

/** Codes of about one length, with a run of digits, under a header that names nothing else. */
export function holdsIds(frame: Frame, name: string): boolean {
  if (!wordsOf(name).every((word) => !word.concepts.length || isConcept(word, 'identifier', 'plain', 'count')))
    return false;
  const { names } = keysOf(frame, [name]);
  const isCode = (text: string) => /^(?=.*\d{3})[\w./-]{5,40}$/.test(text) && !/^-?\d+\.\d+$/.test(text);
  return (
    names.length >= FEWEST_IDS &&
    names.every((text) => isCode(text) && Math.abs(text.length - names[0].length) <= 1) &&
    frame.column(name).type !== 'date'
  );
}

/** A name or unfamiliar id that repeats once for each course, term or event. */
export function likelyOwner(frame: Frame): string | undefined {
  const items = itemColumns(frame);
  if (!items.length) return undefined;
  const others = frame.names.filter((name) => !items.includes(name) && !isActionHeader(name));
  for (const name of others.filter(namesOwner)) refuseUnfilledIds(frame, name, keysOf(frame, [name]));
  const repeats = (name: string, least: number) =>
    keysOf(frame, [name]).names.length <= frame.rows.length / 2 &&
    new Set(hashRows(frame, [name, ...items])).size >= least * frame.rows.length;
  return (
    others.find((name) => namesOwner(name) && repeats(name, DISTINCT_ROWS.byHeader)) ??
    others.find((name) => holdsIds(frame, name) && repeats(name, DISTINCT_ROWS.byValues))
  );
}

/** Reports and merged cells give an id on each student's first row only. The other rows are not nobody's. */
export function refuseUnfilledIds(frame: Frame, name: string, { names, owners }: Keys): void {
  const { rows } = frame;
  const items = itemColumns(frame).filter((item) => item !== name);
  const blanks = rows.filter((row) => owners[row] < 0);
  const isOnceEach = names.length > 1 && names.length + blanks.length === rows.length && owners[rows[0]] >= 0;
  if (!isOnceEach || !items.length || blanks.length < LEAST_SHARE_BLANK * rows.length) return;
  if (frame.stack.source.shape === 'table') return;
  const hashes = hashRows(frame, items);
  const seen = new Set<number>();
  let repeated = 0;
  for (const row of rows) {
    if (owners[row] >= 0) seen.clear();
    repeated += +seen.has(hashes[row]);
    seen.add(hashes[row]);
  }
  if (repeated > (1 - DISTINCT_ROWS.byValues) * blanks.length) return;
  throw new InputRefused(
    `${frame.placeOf(blanks[0])}: ${quoted(name)} seems to be given only on each student's first row, as in merged ` +
      'cells. Fill it in on every row. If the rows without it are other students, give them ids or remove them.',
  );
}
