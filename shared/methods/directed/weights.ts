// The feature ranking, which needs no outcomes.

import type { Moments, Passes } from './passes.ts';
import type { Term } from './term.ts';

/** The terms of one kind, and a column to work in. */
export interface Kind {
  terms: Term[];
  sums: Float64Array;
}

/**
 * weight = kind × (1 + agreement) / overlap. A measure gains by telling the same story as the rest, and shares its
 * say with its near copies, so that twenty columns of clicks do not outvote one of grades.
 * Both are covariances with a sum of columns, so the cost is linear in the number of measures.
 *
 * Sets `weighted` to each student's sum of heights, by these weights. `whole` is a column to work in. The heights of a
 * wide file outgrow the cache, so each loop does all that it can with a measure before it takes the next.
 */
export function rankMeasures(kinds: Kind[], passes: Passes, whole: Float64Array, weighted: Float64Array): void {
  whole.fill(0);
  const centres = kinds.map((kind) => sumKind(kind, passes, whole));
  const ofWhole = passes.momentsOf(whole);
  weighted.fill(0);
  kinds.forEach(({ terms, sums }, k) => {
    for (const term of terms) {
      if (term.spread === 0) continue;
      weigh(term, passes.meanProducts(term.index, whole, sums), ofWhole, centres[k]);
      passes.addScaled(term.index, term.weight, weighted);
    }
  });
}

/**
 * Sets the kind's sums to each student's heights, each in units of its spread, and gives their mean.
 * Adds the heights to `whole` too, weighted by kind alone.
 */
function sumKind({ terms, sums }: Kind, passes: Passes, whole: Float64Array): number {
  let mean = 0;
  sums.fill(0);
  for (const term of terms) {
    reset(term, passes.momentsOfHeights(term.index));
    passes.addScaled(term.index, term.prior, whole);
    if (term.spread === 0) continue;
    passes.addScaled(term.index, 1 / term.spread, sums);
    mean += term.centre / term.spread;
  }
  return mean;
}

/** A measure that does not vary stays like this. */
function reset(term: Term, { centre, spread }: Moments): void {
  term.centre = centre;
  term.spread = spread;
  term.agreement = 0;
  term.overlap = 1;
  term.weight = 0;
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
