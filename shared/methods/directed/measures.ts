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
   * A column for each measure. 2.25 is a quarter of the way from knot 2 to knot 3. With K knots, K is a blank and
   * K + 1 is not applicable, so that a curve gives every student a height by one interpolation.
   */
  places: Float32Array[];
  /** An index into the grid's groups, or their number for any other group. */
  groups: Int32Array;
  scored: Uint8Array;
}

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
  const groups = largestGroups(students);
  const places = measures.map((measure) => placeValues(measure, students));
  const evidence = evidenceOf(measures, places, students.count);
  const leastEvidence = LEAST_EVIDENCE * median(evidence.filter((amount) => amount > 0)) || 0;
  const placed = { places, groups: groupCodes(groups, students), scored: exceeding(evidence, leastEvidence) };
  return { grid: { measures, groups, leastEvidence }, placed };
}

export function place({ measures, groups, leastEvidence }: Grid, students: Students): Placed {
  const places = measures.map((measure) => placeValues(measure, students));
  const scored = exceeding(evidenceOf(measures, places, students.count), leastEvidence);
  return { places, groups: groupCodes(groups, students), scored };
}

export function takePlaced({ places, groups, scored }: Placed, rows: Int32Array): Placed {
  return { places: places.map((column) => take(column, rows)), groups: take(groups, rows), scored: take(scored, rows) };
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

/** For each student, the sum of the kind weights of their known measures. */
export function evidenceOf(measures: Measure[], places: Float32Array[], count: number): Float64Array {
  const evidence = new Float64Array(count);
  for (const [m, { kind, knots }] of measures.entries())
    addKnown(places[m], knots.length, KIND_WEIGHTS[kind], evidence);
  return evidence;
}

function addKnown(places: Float32Array, blank: number, weight: number, evidence: Float64Array): void {
  for (let i = 0; i < places.length; i++) if (places[i] < blank) evidence[i] += weight;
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
