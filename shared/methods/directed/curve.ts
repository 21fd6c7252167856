// One scale for every measure: standard deviations of risk, where 0 is the average student and higher is worse.

import { MOST_KNOTS } from './measures.ts';
import type { Passes } from './passes.ts';
import type { Term } from './term.ts';

/** The share at each end whose distance from the rest is ignored, so that a typing slip cannot squash the scale. */
const CLIPPED = 0.05;
/** No one measure can put a student much further out than this, however rare their value. */
const FURTHEST = 3;

/** For each knot of the curve that is being fitted. */
const [shares, distances] = [new Float64Array(MOST_KNOTS), new Float64Array(MOST_KNOTS)];

/**
 * Sets the curve, and the students' heights on it. The height of a knot is two parts of its clipped z-score, which keeps
 * real gaps, to one of its standardised rank, which withstands skew. Heights move one way only, so a better value is
 * never riskier. A blank stays at 0 for now.
 */
export function fitCurve({ index, measure, knots, curve }: Term, passes: Passes): void {
  const count = knots.length;
  shareStudents(passes.tallyKnots(index), count);
  setMiddleRanks(curve, count);
  clip(knots, knots[firstToReach(CLIPPED, curve, count)], knots[firstToReach(1 - CLIPPED, curve, count)]);
  standardise(distances, count);
  standardise(curve, count);
  addDistances(curve, count);
  standardise(curve, count);
  orient(curve, count, measure.direction);
  curve[count] = 0;
  passes.setHeights(index, curve);
}

/** A student between two knots is shared between them, which makes the curve a smooth function of the data. */
function shareStudents(tally: Float64Array, count: number): void {
  let total = 0;
  for (let k = 0; k < count; k++) {
    shares[k] = tally[2 * k] - tally[2 * k + 1] + (k > 0 ? tally[2 * k - 1] : 0);
    total += shares[k];
  }
  for (let k = 0; k < count; k++) shares[k] = shares[k] / total || 0;
}

function setMiddleRanks(ranks: Float64Array, count: number): void {
  for (let k = 0, reached = 0; k < count; k++) {
    reached += shares[k];
    ranks[k] = reached - shares[k] / 2;
  }
}

function firstToReach(share: number, ranks: Float64Array, count: number): number {
  let k = 0;
  while (k < count - 1 && ranks[k] + shares[k] / 2 < share) k++;
  return k;
}

/** Sets the distances, from 0 at `lowest` to 1 at `highest`. */
function clip(knots: Float64Array, lowest: number, highest: number): void {
  for (let k = 0; k < knots.length; k++) {
    distances[k] = highest > lowest ? (Math.min(highest, Math.max(lowest, knots[k])) - lowest) / (highest - lowest) : 0;
  }
}

/** A constant becomes 0. */
function standardise(values: Float64Array, count: number): void {
  let centre = 0;
  for (let k = 0; k < count; k++) centre += shares[k] * values[k];
  let variance = 0;
  for (let k = 0; k < count; k++) variance += shares[k] * (values[k] - centre) * (values[k] - centre);
  const unit = variance > 1e-18 ? 1 / Math.sqrt(variance) : 0;
  for (let k = 0; k < count; k++) values[k] = (values[k] - centre) * unit;
}

function addDistances(ranks: Float64Array, count: number): void {
  for (let k = 0; k < count; k++) ranks[k] += 2 * distances[k];
}

function orient(curve: Float64Array, count: number, direction: number): void {
  for (let k = 0; k < count; k++) curve[k] = soften(-direction * curve[k]);
}

/** Beyond the limit a curve still rises a little, so that the worst students keep their order. */
function soften(height: number): number {
  const excess = Math.abs(height) - FURTHEST;
  return excess > 0 ? Math.sign(height) * (FURTHEST + Math.log1p(excess) / 20) : height;
}
