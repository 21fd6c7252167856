import { InputRefused } from '../../errors.ts';
import { mean } from '../../numerics/statistics.ts';
import { hasConcept, wordsOf } from '../../vocabulary/words.ts';
import { clashingScales, namesMarks } from '../values/mark-scales.ts';
import { quoted } from '../wording.ts';
import type { Frame } from './frame.ts';
import type { Keys } from './keys.ts';
import { isNamedInput } from './named-columns.ts';

function namesTotal(name: string): boolean {
  const words = wordsOf(name);
  return (
    hasConcept(words, 'attempted', 'maximum') ||
    (hasConcept(words, 'total') && hasConcept(words, 'lessons', 'days', 'hours') && !namesMarks(words))
  );
}

/** Stacked as they are, marks out of 20 and out of 100 would put every student of one file at risk. */
export function refuseMixedScales(frame: Frame, keys?: Keys): void {
  const { stack, settings, source } = frame;
  const { files, lines } = stack;
  if (files.length < 2) return;
  const isRead = (name: string): boolean =>
    settings.signals && source.shape === 'table' ? isNamedInput(name, settings) : !frame.isIgnored(name);
  const names = frame.names.filter((name) => isRead(name) && namesMarks(wordsOf(name)) && !namesTotal(name));
  if (!names.length) return;
  const fileOfLine = new Int32Array(lines.length);
  for (const [at, { firstRow }] of files.entries()) fileOfLine.fill(at, firstRow, files[at + 1]?.firstRow);
  if (keys && shareStudents(frame, keys, fileOfLine)) return;
  const fileOfRow = frame.rows.map((row) => fileOfLine[row]);
  const numbersIn = (name: string): Float64Array => {
    const { type, values, codes } = frame.column(name);
    return new Float64Array(frame.rows.length).map((_, i) =>
      type === 'number' ? values[codes[frame.rows[i]]] : Number.NaN,
    );
  };
  for (const name of names) {
    const clash = clashingScales(numbersIn(name), fileOfRow, files.length);
    if (!clash) continue;
    // "Points possible" or "Classes held" may give each row its own scale.
    const isLonger = (totals: Float64Array): boolean => {
      const [short, long] = clash.map((file) => mean(totals.filter((_, i) => fileOfRow[i] === file)));
      return long >= 1.5 * short;
    };
    if (frame.names.filter(namesTotal).map(numbersIn).some(isLonger)) continue;
    const [short, long] = clash.map((file) => files[file].name);
    throw new InputRefused(
      `${quoted(name)} seems to be on a shorter scale in ${short} than in ${long}, so their students cannot be compared. ` +
        'Convert it to one scale, "ignore" it, or label each file by itself. If it is one scale, put the rows in one file.',
    );
  }
}

/** A file for each quiz or exam may have its own total, as every student meets them all. */
function shareStudents({ rows }: Frame, { names, owners }: Keys, fileOfLine: Int32Array): boolean {
  const firstFiles = new Int32Array(names.length).fill(-1);
  const isShared = new Uint8Array(names.length);
  for (const row of rows) {
    if (firstFiles[owners[row]] < 0) firstFiles[owners[row]] = fileOfLine[row];
    else if (firstFiles[owners[row]] !== fileOfLine[row]) isShared[owners[row]] = 1;
  }
  return isShared.reduce((count, one) => count + one, 0) > names.length / 2;
}
