import { featureNamed, type Students } from '../../students.ts';
import { describeShare, describeValue, remembered } from '../reasons.ts';
import type { Composite } from './composite.ts';
import { type Measure, type Placed, valuesOf } from './measures.ts';
import { distinguishingWords } from './topics.ts';

/** One measure, ready to be quoted for any student. */
export interface Witness {
  column: string;
  isRatio: boolean;
  contributions: Float64Array;
  /** 1 where the student's value is worse than the typical one, or is blank. */
  isWorse: Uint8Array;
  quote(row: number): string;
}

/** Null for a measure that must not be shown. */
export function witnessOf(
  { grid, typical }: Composite,
  m: number,
  students: Students,
  { groups }: Placed,
  contributions: Float64Array,
): Witness | null {
  const { column, kind, direction, outOf } = grid.measures[m];
  const feature = featureNamed(students, column);
  const below = kind === 'ratio' ? featureNamed(students, outOf[0]) : null;
  if (feature.confidential || below?.confidential) return null;

  const values = valuesOf(grid.measures[m], students);
  const typicals = typicalsOf(Float64Array.from(typical[m]), groups);
  const isRival = (other: Measure, at: number): boolean =>
    at !== m && other.kind === 'ratio' && other.column === column;
  const noun = below && grid.measures.some(isRival) ? distinguishingWords(below.name, column) : '';
  // Beside a value stands its denominator, or else the typical value.
  const word = remembered((beside: number, value: number): string => {
    if (!below) return describeValue(feature, value, beside);
    if (!Number.isNaN(value + beside)) return describeShare(column, value, beside, typical[m][0], noun);
    return describeValue(Number.isNaN(value) ? feature : below, Number.NaN, Number.NaN);
  });
  const besides = below ? below.values : typicals;
  const quote = (row: number): string => word(besides[row], feature.values[row]);
  return { column, isRatio: below !== null, contributions, isWorse: worseThan(typicals, values, direction), quote };
}

/** Each student's typical value: their group's, where it has its own. */
function typicalsOf(typical: Float64Array, groups: Int32Array): Float64Array {
  const typicals = new Float64Array(groups.length);
  for (let row = 0; row < groups.length; row++) typicals[row] = typical[Math.min(groups[row], typical.length - 1)];
  return typicals;
}

function worseThan(typicals: Float64Array, values: Float64Array, direction: number): Uint8Array {
  const isWorse = new Uint8Array(values.length);
  for (let row = 0; row < values.length; row++) isWorse[row] = direction * (typicals[row] - values[row]) <= 0 ? 0 : 1;
  return isWorse;
}
