// Puts the sources' columns side by side, deciding what to do where two have the same name.

import { InputRefused } from '../../errors.ts';
import { counted, listed } from '../../prose.ts';
import { nameKey } from '../../settings/names.ts';
import { fold } from '../../vocabulary/scale-words.ts';
import { withoutExtension } from '../file-names.ts';
import { textOf } from '../roles/categories.ts';
import type { Column } from '../table.ts';
import { quoted } from '../wording.ts';
import { columnFromTexts } from './columns.ts';
import type { Frame } from './frame.ts';
import { descriptiveRow, isNamedInput, isNamedOutcome } from './named-columns.ts';
import { starterSettings } from './starter.ts';

/** A column that already has a row for each student of the table. */
export interface Placed {
  column: Column;
  /** Its name in its own source. */
  original: string;
  frame: Frame;
  isOutcomes?: boolean;
}

export function joinColumns(placed: Placed[], reserved: string[]): Placed[] {
  const joined = [...Map.groupBy(placed, ({ original }) => nameKey(original)).values()].flatMap((namesakes) => {
    const frames = new Set(namesakes.map(({ frame }) => frame));
    return frames.size === 1 ? namesakes : reconcile(namesakes, placed);
  });
  const names = new Set(reserved);
  return joined.map((each) => {
    let { name } = each.column;
    for (let copy = 2; names.has(name); copy++) name = `${each.column.name} (${copy})`;
    names.add(name);
    return { ...each, column: { ...each.column, name } };
  });
}

const valueText = (column: Column, row: number): string =>
  Number.isNaN(column.values[row]) ? '' : textOf(column, column.values[row]);

function disagreements(a: Column, b: Column): number {
  const areNumbers = a.type === 'number' && b.type === 'number';
  let count = 0;
  for (let row = 0; row < a.values.length; row++) {
    if (Number.isNaN(a.values[row] + b.values[row])) continue;
    count += +(areNumbers ? a.values[row] !== b.values[row] : fold(valueText(a, row)) !== fold(valueText(b, row)));
  }
  return count;
}

function reconcile(namesakes: Placed[], all: Placed[]): Placed[] {
  // Outcomes that came later replace "Enrolled" in the term's own export.
  const [first, ...rest] = namesakes.toSorted((a, b) => +!!b.isOutcomes - +!!a.isOutcomes);
  const { frame, original } = first;
  const apart = () =>
    namesakes.map((each) => {
      const name = `${each.original} (${withoutExtension(each.frame.stack.files[0].name)})`;
      return { ...each, column: { ...each.column, name } };
    });
  if (namesakes.some(({ column }) => column.derived)) return apart();
  let merged = first.column;
  for (const other of rest) {
    const count = disagreements(merged, other.column);
    const fault = `${frame.title} and ${other.frame.title} disagree on ${quoted(original)} for ${counted(count, 'student')}`;
    const isSuperseded = first.isOutcomes && !other.isOutcomes;
    const mustAgree =
      first.isOutcomes || isNamedOutcome(original, frame.settings) || isNamedInput(original, frame.settings);
    if (count && !isSuperseded && (mustAgree || areVersions(frame, other.frame, all))) {
      throw new InputRefused(
        `${fault}. If one file replaces the other, remove the old one. If both are right, rename the column in one, or say how they fit under "sources".`,
        starterSettings([...new Set(all.map((each) => each.frame))]),
      );
    }
    const isMeasure = merged.type !== 'text' && !isSuperseded && !descriptiveRow(original, frame.settings);
    if (count && isMeasure) return apart();
    if (count && !frame.isIgnored(original)) frame.notices.push(`${fault}. The first file's values are used.`);
    merged = fillGaps(merged, other.column);
  }
  return [{ ...namesakes[0], column: { ...merged, name: namesakes[0].original } }];
}

/** Two files that share most of their columns are more likely an export and its correction than two views. */
function areVersions(a: Frame, b: Frame, all: Placed[]): boolean {
  if (a.stack.pattern !== undefined || a.source.shape !== 'table' || b.source.shape !== 'table') return false;
  const [ofA, ofB] = [a, b].map((frame) =>
    all.filter((each) => each.frame === frame).map(({ original }) => nameKey(original)),
  );
  return ofA.filter((name) => ofB.includes(name)).length > Math.min(ofA.length, ofB.length) / 2;
}

function fillGaps(column: Column, other: Column): Column {
  const isGap = (row: number) => Number.isNaN(column.values[row]);
  if (!other.values.some((value, row) => isGap(row) && !Number.isNaN(value))) return column;
  const texts = Array.from(column.values, (_, row) => {
    const from = isGap(row) ? other : column;
    const written = from.written?.names[from.written.codes[row]];
    // Digits alone keep their zeros. Other spellings of a number would have to be decided again.
    return written !== undefined && /^\d+$/.test(written) ? written : valueText(from, row);
  });
  return { ...columnFromTexts(column.name, texts), ...(column.unit && { unit: column.unit }) };
}

export function refuseUndeclared(frames: Frame[], all: Frame[]): void {
  if (!frames.length) return;
  throw new InputRefused(
    `"sources" does not name ${listed(frames.map(({ title }) => title))}. Add it there, or remove the file.`,
    starterSettings(all),
  );
}
