// The directed score without its cut. The other methods use it to tell which of their clusters are at risk.
import * as z from 'zod';
import { ModelRefused } from '../../errors.ts';
import type { Students } from '../../students.ts';
import { RuleFit } from './fit.ts';
import { fitGrid, type Grid, gridSchema, type Placed, place, valuesOf } from './measures.ts';
import { type Rule, ruleSchema, scoreOf, standingsOf } from './rule.ts';
import { ThinnedSample } from './thinned-sample.ts';

export const compositeSchema = z
  .strictObject({
    grid: gridSchema,
    rule: ruleSchema,
    /** Each measure's median. Where groups have their own scales, each group's comes first. */
    typical: z.array(z.array(z.number())),
  })
  .refine(
    ({ grid, rule, typical }) =>
      rule.terms.length === grid.measures.length &&
      rule.terms.every(
        ({ curve, byGroup }, m) =>
          curve.length === grid.measures[m].knots.length + 1 &&
          [0, grid.groups.length].includes(byGroup.length) &&
          typical[m]?.length === byGroup.length + 1,
      ),
    'The rule does not match its measures',
  );
export type Composite = z.output<typeof compositeSchema>;

/** All of a fit that scoring needs. */
export function fitRule(students: Students): { grid: Grid; rule: Rule; placed: Placed } {
  const { grid, placed } = fitGrid(students);
  const fit = new RuleFit(grid, placed);
  fit.passes.counts.set(placed.scored);
  fit.refit();
  fit.passes.release();
  return { grid, rule: fit.rule(), placed };
}

export function fitComposite(students: Students): Composite {
  const { grid, rule, placed } = fitRule(students);
  const typical = grid.measures.map((measure, m) =>
    mediansOf(valuesOf(measure, students), placed.groups, rule.terms[m].byGroup.length),
  );
  return { grid, rule, typical };
}

/** From 0 to 1, higher is riskier, and 0.5 is the average student. NaN when a student has too little data. */
export function compositeScore(composite: Composite, students: Students): Float64Array {
  return standingsOf(composite.grid, composite.rule, placeStudents(composite, students)).map(scoreOf);
}

export function compositeColumns({ grid }: Composite): string[] {
  return [...new Set(grid.measures.flatMap(({ column, outOf }) => [column, ...outOf]))];
}

export function placeStudents({ grid, rule }: Composite, students: Students): Placed {
  const scaled = grid.measures.find((_, m) => rule.terms[m].byGroup.length > 0);
  if (scaled && !students.group) {
    throw new ModelRefused(
      `The model compares "${scaled.column}" within each group, but this file has no group column. Add it, or refit.`,
    );
  }
  return place(grid, students);
}

/** The medians of the first `groupCount` groups, then that of everyone. */
function mediansOf(values: Float64Array, groups: Int32Array, groupCount: number): number[] {
  const pools = Array.from({ length: groupCount + 1 }, () => new ThinnedSample());
  pools[groupCount].addFinite(values);
  if (groupCount > 0) addByGroup(values, groups, pools.slice(0, groupCount));
  const medians = pools.map((pool) => pool.quantiles([0.5]).at(0));
  return medians.map((middle) => middle ?? medians[groupCount] ?? 0);
}

function addByGroup(values: Float64Array, groups: Int32Array, pools: ThinnedSample[]): void {
  for (let i = 0; i < values.length; i++) {
    if (groups[i] < pools.length && Number.isFinite(values[i])) pools[groups[i]].add(values[i]);
  }
}
