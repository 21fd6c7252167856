import type { Passes } from './passes.ts';
import type { Term } from './term.ts';
import { sumByPriors } from './weights.ts';

/** What a blank means is shrunk as if this many average students had it too. */
const SHRINKAGE = 5;

/**
 * Gives each measure's blanks a height. `evidence` is each student's, and `whole` is a column to work in.
 *
 * A blank stands where the students who have it stand on their other measures. So a mark that is missing because
 * nothing was handed in counts as a bad one, and a test that all sorts of students skip counts for nothing. It never
 * counts in a student's favour, nor as worse than the worst value.
 */
export function fillBlanks(terms: Term[], passes: Passes, evidence: Float64Array, whole: Float64Array): void {
  if (terms.every(({ blankRows }) => blankRows.length === 0)) return;
  sumByPriors(terms, passes, whole);
  for (const { blankRows, curve, heights } of terms) {
    const blank = curve.length - 1;
    const worst = Math.max(curve[0], curve[blank - 1]);
    curve[blank] = Math.max(0, Math.min(meanStanding(blankRows, whole, evidence, passes.counts), worst));
    setAt(blankRows, curve[blank], heights);
  }
}

function meanStanding(rows: Int32Array, whole: Float64Array, evidence: Float64Array, counts: Float64Array): number {
  let standing = 0;
  let students = SHRINKAGE;
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    if (evidence[row] > 0) standing += (counts[row] * whole[row]) / evidence[row];
    students += counts[row];
  }
  return standing / students;
}

function setAt(rows: Int32Array, value: number, values: Float64Array): void {
  for (let i = 0; i < rows.length; i++) values[rows[i]] = value;
}
