import { dot } from '../../numerics/arrays.ts';
import { sum } from '../../numerics/statistics.ts';
import type { Passes } from './passes.ts';
import type { Term } from './term.ts';

/** What a blank means is shrunk as if this many average students had it too. */
const SHRINKAGE = 5;
/** A lower standing is what rounding leaves of a difference of two sums. */
const LEAST_STANDING = 1e-9;

/**
 * Gives each measure's blanks a height. `evidence` is each student's, and `standings` is a column to work in.
 *
 * A blank stands where the students who have it stand on their other measures. So a mark that is missing because
 * nothing was handed in counts as a bad one, and a test that all sorts of students skip counts for nothing. It never
 * counts in a student's favour, nor as worse than the worst value.
 */
export function fillBlanks(terms: Term[], passes: Passes, evidence: Float64Array, standings: Float64Array): void {
  const gapped = terms.filter(({ index }) => passes.hasBlanks(index));
  if (gapped.length === 0) return;
  standings.fill(0);
  for (const { index, prior } of terms) passes.addScaled(index, prior, standings);
  divideByEvidence(standings, evidence);
  const [students, total] = [sum(passes.counts), dot(passes.counts, standings)];
  for (const { index, curve } of gapped) {
    // The blanks are everyone less the rest, who may be far fewer.
    const filled = passes.tallyFilled(index, standings);
    const standing = (total - filled[1]) / (students - filled[0] + SHRINKAGE);
    if (standing < LEAST_STANDING) continue;
    const blank = curve.length - 1;
    curve[blank] = Math.max(0, Math.min(standing, Math.max(curve[0], curve[blank - 1])));
    passes.raiseBlanks(index, curve[blank]);
  }
}

function divideByEvidence(sums: Float64Array, evidence: Float64Array): void {
  for (let i = 0; i < sums.length; i++) sums[i] = evidence[i] > 0 ? sums[i] / evidence[i] : 0;
}
