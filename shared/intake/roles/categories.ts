import { DAY_MS, dateAt } from '../../days.ts';
import { sortKnown } from '../../numerics/statistics.ts';
import type { Categories } from '../../students.ts';
import type { Column } from '../table.ts';
import { compareText } from '../wording.ts';

/** A protected number with more values than this, such as age, is audited in bands. */
const MOST_UNBANDED_VALUES = 6;

/** The column's distinct known values, in no order. It stops looking once it has more than `most`. */
export function distinctValues({ values }: Pick<Column, 'values'>, most = Number.POSITIVE_INFINITY): number[] {
  const seen = new Set<number>();
  for (let i = 0; i < values.length && seen.size <= most; i++) if (!Number.isNaN(values[i])) seen.add(values[i]);
  return [...seen];
}

/** The text that one of a column's values stands for. */
export function textOf(column: Column, value: number): string {
  if (column.levels) return column.levels[value];
  return column.type === 'date' ? dateAt(value * DAY_MS) : String(value);
}

/** Any column as sets of students, named as the file wrote them. */
export function categoriesOf(column: Column): Categories {
  return column.written ?? categorise(column.values, (value) => textOf(column, value));
}

/** The sets of students to compare for fairness: quartile bands of a quantity, and otherwise the values themselves. */
export function auditGroupsOf(column: Column, holdsCodes: boolean): Categories {
  const isQuantity = !column.levels && !holdsCodes;
  if (!isQuantity || distinctValues(column, MOST_UNBANDED_VALUES).length <= MOST_UNBANDED_VALUES)
    return categoriesOf(column);

  const sorted = sortKnown(column.values);
  const tops = [...new Set([0.25, 0.5, 0.75, 1].map((share) => sorted[Math.floor((sorted.length - 1) * share)]))];
  const bands = column.values.map((value) => (Number.isNaN(value) ? value : tops.findIndex((top) => value <= top)));
  // The outer bands are open, as the lowest or highest value may be one student's own.
  return categorise(bands, (band) => {
    const top = textOf(column, tops[band]);
    if (band === 0) return `${top} or less`;
    const bottom = textOf(column, sorted.find((value) => value > tops[band - 1]) ?? tops[band]);
    if (band === tops.length - 1) return `${bottom} or more`;
    return bottom === top ? top : `${bottom} to ${top}`;
  });
}

function categorise(values: Float64Array, nameOf: (value: number) => string): Categories {
  const nameByValue = new Map(distinctValues({ values }).map((value) => [value, nameOf(value)]));
  const names = [...new Set(nameByValue.values())].sort(compareText);
  const codeByName = new Map(names.map((name, code) => [name, code]));
  const codeByValue = new Map([...nameByValue].map(([value, name]) => [value, codeByName.get(name)]));
  return { codes: codesOf(values, codeByValue), names };
}

function codesOf(values: Float64Array, codeByValue: Map<number, number | undefined>): Int32Array {
  const codes = new Int32Array(values.length);
  for (let i = 0; i < values.length; i++) codes[i] = codeByValue.get(values[i]) ?? -1;
  return codes;
}
