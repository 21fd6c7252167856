// The fitted part of the score. A standing is `base` plus one contribution for each measure.
import * as z from 'zod';
import { Cells } from './cells.ts';
import type { Grid, Placed } from './measures.ts';

const termSchema = z.strictObject({
  /** The contribution at each knot, and then that of a blank. */
  curve: z.array(z.number()),
  /** What each group adds to the contribution of a known value. Empty where the groups share a scale. */
  byGroup: z.array(z.number()),
  weight: z.number().min(0),
  agreement: z.number(),
  overlap: z.number(),
});

export const ruleSchema = z.strictObject({ base: z.number(), terms: z.array(termSchema) });
export type Rule = z.output<typeof ruleSchema>;

/** What a rule and a fit under way both have. */
export interface Curves {
  base: number;
  terms: { curve: ArrayLike<number>; byGroup: ArrayLike<number> }[];
}

function addContribution(cells: Cells, { terms }: Rule, measure: number, totals: Float64Array): void {
  cells.addHeights(measure, terms[measure].curve, totals);
  cells.addByGroup(measure, terms[measure].byGroup, totals);
}

/** For each measure, what it adds to each student's standing. With `rule.base`, they add up to the score's logit. */
export function contributionsOf({ grid, rule }: { grid: Grid; rule: Rule }, placed: Placed): Float64Array[] {
  const cells = new Cells(grid, placed, 1);
  const [totals] = cells.columns;
  const contributions = rule.terms.map((_, m) => {
    addContribution(cells, rule, m, totals.fill(0));
    return totals.slice();
  });
  cells.release();
  return contributions;
}

/** NaN for a student who is unscored. */
export function standingsOf(grid: Grid, rule: Rule, placed: Placed): Float64Array {
  const cells = new Cells(grid, placed, 1);
  const totals = cells.columns[0].fill(rule.base);
  for (let m = 0; m < rule.terms.length; m++) addContribution(cells, rule, m, totals);
  const standings = totals.map((total, i) => (placed.scored[i] ? total : Number.NaN));
  cells.release();
  return standings;
}

export const scoreOf = (standing: number): number => 1 / (1 + Math.exp(-standing));
export const standingOf = (score: number): number => Math.log(score / (1 - score));
