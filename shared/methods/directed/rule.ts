// The fitted part of the score. A standing is `base` plus one contribution for each measure.
import * as z from 'zod';
import { addTo } from '../../numerics/arrays.ts';
import type { Grid, Placed } from './measures.ts';
import { Passes } from './passes.ts';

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

export const blankOf = (curve: ArrayLike<number>): number => curve[curve.length - 1];

/** Adds one measure's contribution to each student's total. */
function addContribution(grid: Grid, { terms }: Rule, placed: Placed, m: number, totals: Float64Array): Float64Array {
  const alone = { ...grid, measures: [grid.measures[m]] };
  const passes = new Passes(
    alone,
    { ...placed, placesOf: () => placed.placesOf(m) },
    { columns: 1, keepsHeights: false },
  );
  const [column] = passes.columns;
  passes.addHeights(0, terms[m].curve, column.fill(blankOf(terms[m].curve)));
  passes.addByGroup(0, terms[m].byGroup, column);
  addTo(totals, column);
  passes.release();
  return totals;
}

/** For each measure, what it adds to each student's standing. With `rule.base`, they add up to the score's logit. */
export function contributionsOf({ grid, rule }: { grid: Grid; rule: Rule }, placed: Placed): Float64Array[] {
  return rule.terms.map((_, m) => addContribution(grid, rule, placed, m, new Float64Array(placed.scored.length)));
}

/** NaN for a student who is unscored. */
export function standingsOf(grid: Grid, rule: Rule, placed: Placed): Float64Array {
  const standings = new Float64Array(placed.scored.length).fill(rule.base);
  for (let i = placed.scored.indexOf(0); i >= 0; i = placed.scored.indexOf(0, i + 1)) standings[i] = Number.NaN;
  for (let m = 0; m < rule.terms.length; m++) addContribution(grid, rule, placed, m, standings);
  return standings;
}

export const scoreOf = (standing: number): number => 1 / (1 + Math.exp(-standing));
export const standingOf = (score: number): number => Math.log(score / (1 - score));
