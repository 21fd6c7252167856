// What a method may see of the students: no ids, cohorts, outcomes or protected columns.
import { take } from './numerics/arrays.ts';

/** One column of inputs. NaN is missing. */
export interface Feature {
  name: string;
  /** `ordered` levels have a meaningful order. `category` levels are in sorted order, or are the file's own codes. */
  scale: 'number' | 'ordered' | 'category';
  values: Float64Array;
  /** Where the cells were words, value i stands for `levels[i]`. */
  levels?: string[];
  unit?: '%';
  /** A health column that the settings named. It may move a score, but is never shown as a reason. */
  confidential?: boolean;
}

/** Text that sorts students into sets. Code i stands for `names[i]`, which are sorted; -1 is missing. */
export interface Categories {
  codes: Int32Array;
  names: string[];
}

export const SIGNAL_KINDS = ['achievement', 'engagement', 'circumstances'] as const;
export type SignalKind = (typeof SIGNAL_KINDS)[number];

export interface Signal {
  column: string;
  kind: SignalKind;
  /** 1 when a higher value is better, -1 when a lower one is. */
  direction: 1 | -1;
}

/** A share such as credits passed over credits attempted. Higher is better. */
export interface Ratio {
  numerator: string;
  denominator: string;
}

/** Each student's values in time order: student i has `values` from `starts[i]` up to `starts[i + 1]`. */
export interface Sequences {
  starts: Int32Array;
  series: { name: string; values: Float32Array }[];
}

/** Rows are ordered by a hash of their content and columns by name, so the file's own order cannot reach a result. */
export interface Students {
  count: number;
  /** Every column that `features`, `signals` or `ratios` names. */
  columns: readonly Feature[];
  /** The `features` setting, or else every eligible column. */
  features: string[];
  signals: Signal[];
  ratios: Ratio[];
  /** Not an input. It is here so that a method can scale a signal within each group. */
  group: Categories | null;
}

/** For each student: 1 dropped out, 0 did not, -1 not known. */
export type Outcomes = Int8Array;

/** Everything known about a term's students. Every array follows the row order of `students`. */
export interface Roster {
  students: Students;
  /** The id's text or, when `identified` is false, the data row's number. */
  ids: string[];
  identified: boolean;
  /** `inputOrder[i]` is the row of the student who came i-th in the input. */
  inputOrder: Int32Array;
  cohort: Categories | null;
  outcomes: Outcomes | null;
  /** Numbers such as age are banded. */
  protected: { column: string; groups: Categories }[];
  /** Counsellors' own levels, to compare with. */
  ratings: Categories | null;
  sequences: Sequences[];
}

/** A fit looks up every column many times, and a gradebook may have 2,000. */
const indexes = new WeakMap<Students['columns'], Map<string, Feature>>();

export function featureNamed({ columns }: Students, name: string): Feature {
  if (!indexes.has(columns)) indexes.set(columns, new Map(columns.map((column) => [column.name, column])));
  const feature = indexes.get(columns)?.get(name);
  if (!feature) throw new RangeError(`The students have no column "${name}"`);
  return feature;
}

export function takeCategories({ codes, names }: Categories, rows: ArrayLike<number>): Categories {
  return { codes: take(codes, rows), names };
}

export function takeStudents(students: Students, rows: ArrayLike<number>): Students {
  return {
    ...students,
    count: rows.length,
    columns: students.columns.map((column) => ({ ...column, values: take(column.values, rows) })),
    group: students.group && takeCategories(students.group, rows),
  };
}
