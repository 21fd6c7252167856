// Tells a changed grade scale from a weaker term, and from a part of the same file.
import * as z from 'zod';
import { quantileOfSorted } from '../../numerics/statistics.ts';
import type { Feature } from '../../students.ts';
import { hasConcept, wordsOf } from '../../vocabulary/words.ts';

/** Where grade scales end. */
const CEILINGS = [1, 4, 5, 6, 7, 10, 12, 15, 20, 30, 100, 200, 1000];
/** 4.33 is still a four-point scale, and extra credit passes 100. */
const HEADROOM = 1.085;
/** A best mark this many times lower or higher than before is no longer a bad or a good term. */
const MARKS_FACTOR = 1.7;
/** Counts have no ceiling, so only a change of unit, such as hours to minutes, is beyond doubt. */
const UNIT_FACTOR = 20;
/** The very best mark may be a typo, in either file. */
const TOP_SHARE = 0.995;
const FEWEST_TO_TELL = 5;
const FEWEST_TO_COMPARE_SHAPES = 20;

/** Zero is zero on every scale, so all of this is about the values above it. */
export const scaleSchema = z.object({
  kind: z.enum(['marks', 'share', 'amount']),
  /** Points of the distribution as [value, students below it, students at or below it], densest at the low end. */
  curve: z.array(z.tuple([z.number().positive(), z.int().nonnegative(), z.int().positive()])).min(1),
});
type Scale = z.infer<typeof scaleSchema>;

export function scaleOf(feature: Feature, sorted: Float64Array): Scale {
  const positives = positivePart(sorted);
  const ranks = [Math.floor(TOP_SHARE * positives.length), positives.length - 1];
  for (let rank = 0; rank < positives.length; rank += Math.ceil(Math.min((rank + 1) / 3, positives.length / 16)))
    ranks.push(rank);
  const values = [...new Set(ranks.map((rank) => positives[rank]))].sort((a, b) => a - b);
  return {
    kind: kindOf(feature, sorted),
    curve: values.map((value) => [
      value,
      countWhile(positives, (other) => other < value),
      countWhile(positives, (other) => other <= value),
    ]),
  };
}

/** `perhaps smaller` has the shape of a smaller scale, but the fitted file also had this many students this low. */
export type ScaleChange = 'larger' | 'smaller' | 'perhaps smaller' | null;

export function scaleChange(scale: Scale, sorted: Float64Array): ScaleChange {
  const positives = positivePart(sorted);
  if (positives.length === 0) return null;
  if (hasGrown(scale, positives)) return 'larger';
  if (!hasShrunk(scale, positives)) return null;
  return lowEndOf(scale.curve, positives).couldBeAPart ? 'perhaps smaller' : 'smaller';
}

function kindOf({ name, unit }: Feature, sorted: Float64Array): Scale['kind'] {
  const words = wordsOf(name);
  const top = sorted[sorted.length - 1];
  if (sorted[0] < 0 || sorted[0] === top) return 'amount';
  if (top <= 100 * HEADROOM && (unit === '%' || hasConcept(words, 'share'))) return 'share';
  const isTopHeavy = quantileOfSorted(positivePart(sorted), 0.5) >= 0.35 * top;
  const isWhole = sorted.every(Number.isInteger);
  if (top <= 1) return isWhole ? 'amount' : 'share';
  const isCount = hasConcept(
    words,
    'credits',
    'courses',
    'lessons',
    'hours',
    'days',
    'count',
    'total',
    'passed',
    'failed',
    'attempted',
    'submitted',
    'late',
    'absence',
    'activity',
    'repeated',
    'money',
    'debt',
    'burden',
    'rank',
  );
  const isMark = hasConcept(words, 'grade', 'points') && !hasConcept(words, 'total', 'count', 'failed');
  if (isMark) return 'marks';
  const reachesACeiling = CEILINGS.some((ceiling) => top >= 0.85 * ceiling && top <= ceiling);
  return !isCount && isTopHeavy && reachesACeiling && (!isWhole || top > 7) ? 'marks' : 'amount';
}

function hasGrown({ kind, curve }: Scale, positives: Float64Array): boolean {
  const [top] = curve[curve.length - 1];
  const middle = quantileOfSorted(positives, 0.5);
  if (kind === 'amount') {
    const typical = valueAt(curve, 0.5);
    return positives.length >= FEWEST_TO_TELL && middle > top && middle >= UNIT_FACTOR * typical;
  }
  const ceiling = (kind === 'share' ? [1, 100] : CEILINGS).find((end) => top <= end * HEADROOM) ?? top;
  // A stray typo is not a new scale, but one faculty's worth of marks is.
  const beyond = positives.length - countWhile(positives, (value) => value <= ceiling * HEADROOM);
  const isClear = beyond >= 3 || middle > MARKS_FACTOR * ceiling;
  return (
    (isClear && beyond >= 0.05 * positives.length) ||
    (kind === 'marks' && positives.length >= FEWEST_TO_TELL && middle > MARKS_FACTOR * top)
  );
}

/** A part of the fitted file cannot have more students this low than the whole had. A later one gets twice the room. */
function lowEndOf(
  curve: Scale['curve'],
  positives: Float64Array,
): { best: number; asLow: number; couldBeAPart: boolean } {
  const best = positives[Math.floor(TOP_SHARE * positives.length)];
  const asLow = curve.find(([value]) => value > best)?.[1] ?? curve[curve.length - 1][2];
  return { best, asLow, couldBeAPart: TOP_SHARE * positives.length <= 2 * asLow };
}

function hasShrunk({ kind, curve }: Scale, positives: Float64Array): boolean {
  const fitted = curve[curve.length - 1][2];
  const top = valueAt(curve, TOP_SHARE);
  const { best, asLow, couldBeAPart } = lowEndOf(curve, positives);
  const factor = top / best;
  const isTopHeavy = kind !== 'amount' && valueAt(curve, 0.5) >= 0.35 * top;

  if (positives.length < FEWEST_TO_TELL) return isTopHeavy && asLow === 0 && factor >= UNIT_FACTOR;
  if (!isTopHeavy)
    return (
      !couldBeAPart && valueAt(curve, 0.5) >= UNIT_FACTOR * quantileOfSorted(positives, 0.5) && asLow < 0.25 * fitted
    );
  if (factor >= MARKS_FACTOR && !couldBeAPart) return true;

  // What is left is settled by shape: do the marks look like the whole class shrunk, or like its lower end?
  const [from, to] = [top, best].map(
    (mark) => CEILINGS.find((end) => mark <= end * (mark === top ? HEADROOM : 1)) ?? mark,
  );
  if (to >= from || best < 0.85 * to || positives.length < FEWEST_TO_COMPARE_SHAPES) return false;
  const fromShrunk = distance(positives, (value) => studentsBelow(curve, (value * from) / to) / fitted);
  const fromLowerEnd = distance(
    positives,
    (value) => studentsBelow(curve, value) / Math.max(1, studentsBelow(curve, best * 1.000001)),
  );
  const chance = 1.63 / Math.sqrt(positives.length);
  if (fromShrunk >= 0.05 + chance) return false;
  if (factor >= MARKS_FACTOR) return fromLowerEnd > fromShrunk + chance / 2;
  // Between neighbouring scales, such as 5 and 4, the marks must also stop right at the new ceiling.
  return best > 0.97 * to && (!couldBeAPart || fromLowerEnd > fromShrunk + chance);
}

/** The largest gap, over the deciles, between the share of `sorted` below a value and the share expected. */
function distance(sorted: Float64Array, expectedBelow: (value: number) => number): number {
  const gaps = Array.from({ length: 9 }, (_, i) => {
    const value = sorted[Math.floor(((i + 1) * sorted.length) / 10)];
    const [below, upTo] = [countWhile(sorted, (other) => other < value), countWhile(sorted, (other) => other <= value)];
    const expected = expectedBelow(value);
    return Math.max(0, below / sorted.length - expected, expected - upTo / sorted.length);
  });
  return Math.max(...gaps);
}

/** How many fitted students were below a value, counting half of those at it. */
function studentsBelow(curve: Scale['curve'], value: number): number {
  const next = curve.findIndex(([point]) => point >= value * (1 - 1e-9));
  if (next < 0) return curve[curve.length - 1][2];
  const [point, below, upTo] = curve[next];
  if (point <= value * (1 + 1e-9)) return (below + upTo) / 2;
  if (next === 0) return 0;
  const [previous, , before] = curve[next - 1];
  return before + ((below - before) * (value - previous)) / (point - previous);
}

function valueAt(curve: Scale['curve'], share: number): number {
  const fitted = curve[curve.length - 1][2];
  return (curve.find(([, , upTo]) => upTo >= share * fitted) ?? curve[0])[0];
}

const positivePart = (sorted: Float64Array): Float64Array => sorted.subarray(countWhile(sorted, (value) => value <= 0));

/** How many values at the start of `sorted` pass the test, by bisection. */
function countWhile(sorted: Float64Array, test: (value: number) => boolean): number {
  let low = 0;
  for (let high = sorted.length; low < high;) {
    const middle = (low + high) >> 1;
    if (test(sorted[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}
