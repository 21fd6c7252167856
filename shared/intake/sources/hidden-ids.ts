// Files with several rows for each student, whose id is not plain to see. Numbering their rows would label courses.
import { InputRefused } from '../../errors.ts';
import { hasConcept, isConcept, wordsOf } from '../../vocabulary/words.ts';
import {
  BARE_ID_RANK,
  endsInId,
  endsInNumber,
  idRank,
  isActionHeader,
  isDayHeader,
  isIdHeader,
  isTaskHeader,
} from '../header-words.ts';
import { GROUP_CONCEPTS } from '../roles/readings.ts';
import { quoted } from '../wording.ts';
import type { Frame } from './frame.ts';
import { hashRows, keysOf } from './keys.ts';
import { isItemHeader } from './shape.ts';

/** Of a transcript's rows, the share that repeat a student's course may be this high. */
const MOST_RETAKES = 0.1;
const FEWEST_IDS = 10;
const LEAST_SHARE_BLANK = 0.2;
/** An id may be given again for each term. */
const MOST_MENTIONS = 12;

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

const isCode = (text: string): boolean => /^(?=.*\d{3})[\w./-]{4,40}$/.test(text) && !/^-?\d+\.\d+$/.test(text);

/** Codes of about one length, with a run of digits, under a header that names nothing else. */
export function holdsIds(frame: Frame, name: string): boolean {
  const words = wordsOf(name);
  const isFirst = name === frame.names[0];
  const namesNumber =
    endsInNumber(name) && (isFirst || !hasConcept(words, 'contact', 'others', 'adviser', 'period', ...GROUP_CONCEPTS));
  const isUnknown = words.every((word) => !word.concepts.length || isConcept(word, 'identifier', 'plain', 'count'));
  // A header that is a code itself may be the first student's id, which no notice may quote.
  if (!(namesNumber || isUnknown) || isCode(name)) return false;
  if (!isCode(frame.cells(name).textAt(frame.rows[0]))) return false;
  const { names } = keysOf(frame, [name]);
  return (
    names.length >= FEWEST_IDS &&
    // Four digits are as often an amount.
    (names[0].length > 4 || isFirst) &&
    names.every((text) => isCode(text) && Math.abs(text.length - names[0].length) <= 1) &&
    frame.column(name).type !== 'date'
  );
}

/** A name or unfamiliar id that repeats once for each course, term or event. */
export function likelyOwner(frame: Frame): string | undefined {
  const items = itemColumns(frame);
  if (!items.length) return undefined;
  const isOwner = (name: string): boolean =>
    items.some((item) => item !== name) &&
    keysOf(frame, [name]).names.length <= frame.rows.length / 2 &&
    new Set(hashRows(frame, [name, ...items])).size >= (1 - MOST_RETAKES) * frame.rows.length;
  const others = frame.names.filter((name) => !items.includes(name) && !isActionHeader(name));
  // An "Exam number" may be the candidate's.
  const codes = [...others, ...items.filter(isTaskHeader)];
  return (
    others.find((name) => namesOwner(name) && isOwner(name)) ??
    codes.find((name) => holdsIds(frame, name) && isOwner(name))
  );
}

/** In a file where no id was found, the columns that would be one if they were filled in. */
export const unfilledCandidates = (frame: Frame): string[] =>
  frame.names.filter(
    (name, at) =>
      idRank(name) <= BARE_ID_RANK || (at === 0 && (isIdHeader(name) || isPersonName(name) || holdsIds(frame, name))),
  );

/** Reports and merged cells give an id on each student's first row only. The other rows are not nobody's. */
export function refuseUnfilledIds(frame: Frame, name: string): void {
  const { rows } = frame;
  const { names, owners } = keysOf(frame, [name]);
  const blanks = rows.filter((row) => owners[row] < 0);
  const filled = rows.length - blanks.length;
  if (names.length < 2 || owners[rows[0]] < 0 || blanks.length < LEAST_SHARE_BLANK * rows.length) return;
  if (frame.stack.source.shape === 'table' || filled > MOST_MENTIONS * names.length) return;
  const headsBlocks =
    blanks.length >= filled
      ? rows.every((row, at) => owners[row] < 0 || owners[row] !== owners[rows[at - 1]])
      : filled === names.length && listsItems(frame, name, owners, MOST_RETAKES * blanks.length);
  if (!headsBlocks) return;
  throw new InputRefused(
    `${frame.placeOf(blanks[0])}: ${quoted(name)} seems to be given only on each student's first row, as in merged ` +
      'cells. Fill it in on every row. If the rows without it are other students, give them ids or remove them.',
  );
}

/** Whether the rows from one id down to the next are about different courses or terms. */
function listsItems(frame: Frame, id: string, owners: Int32Array, mostRepeats: number): boolean {
  const hashes = hashRows(
    frame,
    itemColumns(frame).filter((item) => item !== id),
  );
  const seen = new Set<number>();
  let repeats = 0;
  for (const row of frame.rows) {
    if (owners[row] >= 0) seen.clear();
    repeats += +seen.has(hashes[row]);
    seen.add(hashes[row]);
  }
  return repeats <= mostRepeats;
}
