// The feature ranking, which needs no outcomes.

import { KIND_WEIGHTS } from './measures.ts';
import type { Moments, Passes } from './passes.ts';
import type { Term } from './term.ts';

const KINDS = Object.keys(KIND_WEIGHTS);

/**
 * weight = kind × (1 + agreement) / overlap. A measure gains by telling the same story as the rest, and shares its
 * say with its near copies, so that twenty columns of clicks do not outvote one of grades.
 * Both are covariances with a sum of columns, so the cost is linear in the number of measures.
 * `whole` and `kindSum` are columns to work in.
 */
export function rankMeasures(terms: Term[], passes: Passes, whole: Float64Array, kindSum: Float64Array): void {
  for (const term of terms) reset(term, passes.momentsOf(term.heights));
  const ofWhole = passes.momentsOf(sumByPriors(terms, passes, whole));
  for (const kind of KINDS) {
    const alike = terms.filter(({ measure, spread }) => measure.kind === kind && spread > 0);
    const kindCentre = sumStandardised(alike, passes, kindSum);
    for (const term of alike) weigh(term, passes.meanProducts(term.heights, whole, kindSum), ofWhole, kindCentre);
  }
}

/** Sets `sums` to each student's heights, weighted by kind alone. */
export function sumByPriors(terms: Term[], passes: Passes, sums: Float64Array): Float64Array {
  sums.fill(0);
  for (const { heights, prior } of terms) passes.addScaled(heights, prior, sums);
  return sums;
}

/** A measure that does not vary stays like this. */
function reset(term: Term, { centre, spread }: Moments): void {
  term.centre = centre;
  term.spread = spread;
  term.agreement = 0;
  term.overlap = 1;
  term.weight = 0;
}

/** Sets `sums` to each student's heights, each in units of its spread, and gives their mean. */
function sumStandardised(terms: Term[], passes: Passes, sums: Float64Array): number {
  let mean = 0;
  sums.fill(0);
  for (const { heights, centre, spread } of terms) {
    passes.addScaled(heights, 1 / spread, sums);
    mean += centre / spread;
  }
  return mean;
}

/** `products` are the mean products of the term's heights with the whole, and with the sum of its kind. */
function weigh(term: Term, products: Float64Array, whole: Moments, kindCentre: number): void {
  const { prior, centre, spread } = term;
  // The rest is the whole less this measure, so its moments follow from theirs.
  const withRest = products[0] - centre * whole.centre - prior * spread ** 2;
  const restVariance = whole.spread ** 2 - 2 * prior * withRest - (prior * spread) ** 2;
  term.agreement = restVariance > 1e-9 ? Math.max(-1, withRest / spread / Math.sqrt(restVariance)) : 0;
  term.overlap = Math.max(1, (products[1] - centre * kindCentre) / spread);
  term.weight = (prior * (1 + term.agreement)) / term.overlap;
}
