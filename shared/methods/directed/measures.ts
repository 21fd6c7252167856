// A measure is a signal or a ratio. Its values are placed once on a grid of knots, and all fitting reads the places.
import * as z from 'zod';
import { countCodes, take } from '../../numerics/arrays.ts';
import { median } from '../../numerics/statistics.ts';
import { featureNamed, SIGNAL_KINDS, type Students } from '../../students.ts';
import { ThinnedSample } from './thinned-sample.ts';

/** What a measure counts for before the data has its say. Whole numbers. */
export const KIND_WEIGHTS = { ratio: 5, achievement: 5, circumstances: 2, engagement: 1 } as const;

const KNOT_SHARES = [0.01, ...Array.from({ length: 19 }, (_, step) => (step + 1) / 20), 0.99];
export const MOST_KNOTS = KNOT_SHARES.length + 2;
/** A student is unscored with no more than this share of the evidence that the median student has. */
const LEAST_EVIDENCE = 0.25;
/** A smaller group is not named in the model, and is scored on the common scale. */
const SMALLEST_GROUP = 10;
/** Every refit holds a number for each group, so only the largest are kept. */
const MOST_GROUPS = 200;

/** The value of a measure when nothing was attempted: 0 of 0 is neither good, bad nor missing. */
const NOT_APPLICABLE = Number.POSITIVE_INFINITY;

const measureSchema = z.strictObject({
  column: z.string(),
  kind: z.enum(['ratio', ...SIGNAL_KINDS]),
  direction: z.literal([1, -1]),
  /** A ratio's denominator, or every denominator that a signal is the numerator of. */
  outOf: z.array(z.string()),
  knots: z
    .array(z.number())
    .min(1)
    .max(MOST_KNOTS)
    .refine((knots) => knots.every((knot, k) => k === 0 || knot > knots[k - 1]), 'Knots must ascend'),
});
export type Measure = z.output<typeof measureSchema>;

export const gridSchema = z.strictObject({
  measures: z.array(measureSchema),
  groups: z.array(z.string()).max(MOST_GROUPS),
  /** A student is scored when the kind weights of their known measures add up to more than this. */
  leastEvidence: z.number().min(0),
});
export type Grid = z.output<typeof gridSchema>;

export interface Placed {
  /**
   * One measure's column, made on each call so that they are never all held. 2.25 is a quarter of the way from knot 2 to
   * knot 3. With K knots, K is a blank and K + 1 is not applicable, so one interpolation gives any student a height.
   */
  placesOf(measure: number): Float32Array;
  /** An index into the grid's groups, or their number for any other group. */
  groups: Int32Array;
  /** The sum of the kind weights of each student's known measures. */
  evidence: Float64Array;
  scored: Uint8Array;
}

export const weightOf = ({ kind }: Measure): number => KIND_WEIGHTS[kind];

export function nameOf({ column, kind, outOf }: Measure): string {
  return kind === 'ratio' ? `${column} / ${outOf[0]}` : column;
}

/** NaN is blank. */
export function valuesOf({ column, kind, outOf }: Omit<Measure, 'knots'>, students: Students): Float64Array {
  const { values } = featureNamed(students, column);
  if (outOf.length === 0) return values;
  const denominators = outOf.map((name) => featureNamed(students, name).values);
  const result = new Float64Array(values.length).fill(NOT_APPLICABLE);
  for (const below of denominators) setWhereAttempted(values, below, kind === 'ratio', result);
  return result;
}

function setWhereAttempted(values: Float64Array, below: Float64Array, divides: boolean, result: Float64Array): void {
  for (let i = 0; i < values.length; i++) if (!(below[i] <= 0)) result[i] = values[i] / (divides ? below[i] : 1);
}

export function fitGrid(students: Students): { grid: Grid; placed: Placed } {
  const measures = declaredMeasures(students)
    .map((measure) => ({ ...measure, knots: knotsOf(valuesOf(measure, students)) }))
    .filter(({ knots }) => knots.length > 0);
  const evidence = sumKnown(measures, students, weightOf);
  const leastEvidence = LEAST_EVIDENCE * median(evidence.filter((amount) => amount > 0)) || 0;
  const grid = { measures, groups: largestGroups(students), leastEvidence };
  return { grid, placed: place(grid, students, evidence) };
}

export function place(grid: Grid, students: Students, evidence = sumKnown(grid.measures, students, weightOf)): Placed {
  return {
    placesOf: (measure) => placeValues(grid.measures[measure], students),
    groups: groupCodes(grid.groups, students),
    evidence,
    scored: exceeding(evidence, grid.leastEvidence),
  };
}

export function takePlaced({ placesOf, groups, evidence, scored }: Placed, rows: Int32Array): Placed {
  return {
    placesOf: (measure) => take(placesOf(measure), rows),
    groups: take(groups, rows),
    evidence: take(evidence, rows),
    scored: take(scored, rows),
  };
}

/** In order of name, so that the order of the settings cannot reach the last digit of a sum. */
function declaredMeasures({ signals, ratios }: Students): Omit<Measure, 'knots'>[] {
  const denominatorsOf = (column: string): string[] =>
    ratios.flatMap(({ numerator, denominator }) => (numerator === column ? [denominator] : [])).sort();
  const keyOf = ({ column, kind, outOf }: Omit<Measure, 'knots'>): string => JSON.stringify([column, kind, outOf]);
  return [
    ...signals.map(({ column, kind, direction }) => ({ column, kind, direction, outOf: denominatorsOf(column) })),
    ...ratios.map(({ numerator, denominator }) => ({
      column: numerator,
      kind: 'ratio' as const,
      direction: 1 as const,
      outOf: [denominator],
    })),
  ].sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
}

/** Every twentieth of the values, and the ends. */
function knotsOf(values: Float64Array): number[] {
  const sample = new ThinnedSample();
  sample.addFinite(values);
  const { lowest, highest } = sample;
  const inner = sample.quantiles(KNOT_SHARES);
  if (!(highest > lowest)) return inner.slice(0, 1);
  return [...new Set([-roundUp(-lowest) + 0, ...inner, roundUp(highest)])];
}

/** To two significant digits: an extreme is one student's value, and the model should not record it. */
function roundUp(value: number): number {
  const step = 10 ** (Math.floor(Math.log10(Math.abs(value))) - 1);
  if (value === 0 || Number(value.toPrecision(2)) === value) return value;
  return Math.max(value, Number((Math.ceil(value / step) * step).toPrecision(2)));
}

function placeValues(measure: Measure, students: Students): Float32Array {
  return placeOnKnots(valuesOf(measure, students), Float64Array.from(measure.knots), new Float32Array(students.count));
}

function placeOnKnots(values: Float64Array, knots: Float64Array, places: Float32Array): Float32Array {
  const last = knots.length - 1;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (value >= knots[last]) places[i] = value === NOT_APPLICABLE ? last + 2 : last;
    else if (value > knots[0]) {
      // A search without branches: on shuffled rows, a branch is mispredicted half of the time.
      let below = 0;
      for (let span = last; span > 1; span -= span >> 1) below += (span >> 1) * +(knots[below + (span >> 1)] <= value);
      places[i] = below + (value - knots[below]) / (knots[below + 1] - knots[below]);
    } else if (Number.isNaN(value)) places[i] = last + 1;
  }
  return places;
}

/** For each student, the sum of an amount over their known measures. */
export function sumKnown(
  measures: Measure[],
  students: Students,
  amountOf: (measure: Measure) => number,
): Float64Array {
  const sums = new Float64Array(students.count);
  for (const measure of measures) addKnown(valuesOf(measure, students), amountOf(measure), sums);
  return sums;
}

function addKnown(values: Float64Array, amount: number, sums: Float64Array): void {
  for (let i = 0; i < values.length; i++) if (values[i] < NOT_APPLICABLE) sums[i] += amount;
}

function exceeding(evidence: Float64Array, least: number): Uint8Array {
  return new Uint8Array(evidence.length).map((_, i) => +(evidence[i] > least));
}

function largestGroups({ group }: Students): string[] {
  if (!group) return [];
  const sizes = countCodes(group.codes, group.names.length);
  return group.names
    .map((name, code) => ({ name, size: sizes[code] }))
    .filter(({ size }) => size >= SMALLEST_GROUP)
    .sort((a, b) => b.size - a.size)
    .slice(0, MOST_GROUPS)
    .map(({ name }) => name);
}

function groupCodes(groups: string[], { group, count }: Students): Int32Array {
  if (!group) return new Int32Array(count).fill(groups.length);
  const known = new Map(groups.map((name, index) => [name, index]));
  const recoded = group.names.map((name) => known.get(name) ?? groups.length);
  return group.codes.map((code) => (code < 0 ? groups.length : recoded[code]));
}
