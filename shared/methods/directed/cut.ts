// Where at risk begins, judged on a smoothed histogram of the standings so that a few students cannot move it far.

import { bestSplit, optimalBreaks } from '../../clustering/one-dimensional.ts';
import { dot } from '../../numerics/arrays.ts';
import { ramp } from './ramp.ts';
import { type Curves, scoreOf, standingOf } from './rule.ts';

const BINS_PER_UNIT = 64;
const REACH = 6;
const BINS = 2 * REACH * BINS_PER_UNIT + 1;
const BIN_STANDINGS = Float64Array.from({ length: BINS }, (_, bin) => bin / BINS_PER_UNIT - REACH);
const BIN_SCORES = BIN_STANDINGS.map(scoreOf);
/** In standard deviations. */
const BANDWIDTH = 0.25;
/** A trace of weight in every bin puts a split in the middle of an empty gap. */
const TRACE = 1e-6;
/** With one hump, how far above the average a score must be. It keeps the merely average on track. */
const MARGIN = 0.04;
/** The share of students that may lie between the split and the floor of its valley. */
const MOST_PASSED = 0.02;
/** A hump with no more than this share of the students is only outliers. At twice this, it counts in full. */
const FEW_OUTLIERS = 0.05;
/** From this depth, two groups stand out and the cut moves towards the valley. At twice this, it is on its floor. */
export const CLEAR_VALLEY = 0.25;

/** A run finds a thousand cuts, each in these same arrays. */
const [masses, density, running] = [BINS, BINS, BINS + 1].map((length) => new Float64Array(length));

export interface Cut {
  /** A higher score is at risk. */
  score: number;
  /** How far the density at the best split lies below the lower peak, from 0 to 1, after allowing for chance. */
  valley: number;
}

/**
 * Two humps are cut in the valley at the 2-means split. On one hump that split only chases the longer tail, so the cut
 * is just above the average score, or above the scores' own split when that is lower, as where most students leave.
 * The cut slides from one to the other as the valley deepens. `shift` is added to every standing.
 */
export function findCut(rule: Curves, standings: Float64Array, counts: Float64Array, shift = 0): Cut {
  fillHistogram(standings, shift, counts);
  const total = massBelow(BINS);
  const average = dot(masses, BIN_SCORES) / total || 0.5;
  smooth(BANDWIDTH);
  const split = bestSplit(BIN_SCORES, density, TRACE);
  const humpSplit = bestSplit(BIN_STANDINGS, density, TRACE);
  const oneHump = standingOf(Math.min(average, BIN_SCORES[split]) + MARGIN);

  const bandwidth = Math.max(BANDWIDTH, coarsestStep(rule) / 2);
  if (bandwidth > BANDWIDTH) smooth(bandwidth);
  const bin = lowestNear(humpSplit);
  const below = massBelow(bin) / total || 0;
  const valley = depthAt(bin, bandwidth) * ramp(Math.min(below, 1 - below), FEW_OUTLIERS);
  const floor = BIN_STANDINGS[bin];
  return { score: scoreOf(oneHump + ramp(valley, CLEAR_VALLEY) * (floor - oneHump)), valley };
}

/** The four scores above which each further level begins: the best three clusters on track, and two at risk. */
export function findLevels(scores: Float64Array, cut: number): number[] {
  // Scores are clustered as rounded to three decimals, so that a million cost no more than a thousand.
  const [onTrack, atRisk] = [new Int32Array(1001), new Int32Array(1001)];
  countRounded(scores, cut, onTrack, atRisk);
  const [low = 0, medium = cut] = breaksOf(onTrack, 3);
  const [veryHigh = 1] = breaksOf(atRisk, 2);
  return [Math.min(low, cut), Math.min(medium, cut), cut, Math.max(veryHigh, cut)];
}

function countRounded(scores: Float64Array, cut: number, onTrack: Int32Array, atRisk: Int32Array): void {
  for (let i = 0; i < scores.length; i++) {
    if (!Number.isNaN(scores[i])) (scores[i] > cut ? atRisk : onTrack)[Math.round(scores[i] * 1000)]++;
  }
}

function breaksOf(sizes: Int32Array, clusters: number): number[] {
  const points = [...sizes.keys()].filter((point) => sizes[point] > 0);
  const starts = optimalBreaks(
    points,
    points.map((point) => sizes[point]),
    clusters,
  );
  return starts.map((start) => (points[start - 1] + points[start]) / 2000);
}

function fillHistogram(standings: Float64Array, shift: number, counts: Float64Array): void {
  masses.fill(0);
  for (let i = 0; i < counts.length; i++) {
    // An unscored student's NaN goes to the first bin, with a count of 0.
    const bin = ((standings[i] + shift + REACH) * BINS_PER_UNIT + 0.5) | 0;
    masses[bin < 0 ? 0 : bin < BINS ? bin : BINS - 1] += counts[i];
  }
}

function massBelow(end: number, values: Float64Array = masses): number {
  let mass = 0;
  for (let bin = 0; bin < end; bin++) mass += values[bin];
  return mass;
}

/** Sets the density. Three running means make a close Gaussian, at a cost that does not grow with its width. */
function smooth(bandwidth: number): void {
  const radius = Math.round(bandwidth * BINS_PER_UNIT);
  density.set(masses);
  for (let pass = 0; pass < 3; pass++) {
    accumulateDensity();
    averageWindows(radius);
  }
}

function accumulateDensity(): void {
  for (let bin = 0, total = 0; bin < BINS; bin++) {
    total += density[bin];
    running[bin + 1] = total;
  }
}

function averageWindows(radius: number): void {
  const share = 1 / (2 * radius + 1);
  for (let bin = 0; bin < BINS; bin++) {
    density[bin] = (running[Math.min(BINS, bin + radius + 1)] - running[Math.max(0, bin - radius)]) * share;
  }
}

/**
 * Scaled to the 2√π h that a Gaussian kernel covers, the density is a head count with Poisson noise. The difference
 * of two square roots then has a standard error of √½, and two of those are taken off the peak.
 */
function depthAt(bin: number, bandwidth: number): number {
  const width = 2 * Math.sqrt(Math.PI) * bandwidth * BINS_PER_UNIT;
  const surePeak = Math.sqrt(width * Math.min(peakOf(0, bin), peakOf(bin, BINS))) - Math.SQRT2;
  return surePeak > 0 ? Math.max(0, 1 - (width * Math.max(0, density[bin])) / surePeak ** 2) : 0;
}

function peakOf(first: number, end: number): number {
  let peak = 0;
  for (let bin = first; bin < end; bin++) if (density[bin] > peak) peak = density[bin];
  return peak;
}

/** Beside a small hump, 2-means stops on the flank of the large one. This walks on downhill, past only a few students. */
function lowestNear(start: number): number {
  const step = density[start + 1] < density[start] ? 1 : -1;
  let allowance = MOST_PASSED * massBelow(BINS, density);
  let bin = start;
  for (; allowance > 0 && density[bin + step] < density[bin]; bin += step) allowance -= density[bin];
  return bin;
}

/** A yes/no or a five-point scale leaves gaps between its values whatever the students are like. Those are no valleys. */
function coarsestStep({ terms }: Curves): number {
  // A curve runs from its first knot to its last but one entry: the last is the blank.
  const stepOf = (curve: ArrayLike<number>): number =>
    Math.abs(curve[curve.length - 2] - curve[0]) / Math.max(1, curve.length - 2);
  return terms.reduce((coarsest, { curve }) => Math.max(coarsest, stepOf(curve)), 0);
}
