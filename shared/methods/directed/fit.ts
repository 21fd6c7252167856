import { fillBlanks } from './blanks.ts';
import { fitCurve } from './curve.ts';
import { correctGroups } from './groups.ts';
import type { Grid, Placed } from './measures.ts';
import { Passes } from './passes.ts';
import type { Rule } from './rule.ts';
import { Term } from './term.ts';
import { rankMeasures } from './weights.ts';

/** Fits a rule to some students, again and again. Each fit writes over the last. */
export class RuleFit {
  readonly passes: Passes;
  readonly terms: Term[];
  base = Number.NaN;
  /** The students' standings, less `base`. With it, they have a mean of 0 and a standard deviation of 1. */
  readonly sums: Float64Array;
  readonly #spare: Float64Array;
  readonly #evidence: Float64Array;

  constructor(grid: Grid, placed: Placed) {
    this.passes = new Passes(grid, placed, grid.measures.length + 2);
    const [sums, spare, ...heights] = this.passes.columns;
    this.terms = heights.map((column, m) => new Term(grid, m, this.passes.blankRows(m), column));
    this.sums = sums;
    this.#spare = spare;
    this.#evidence = placed.evidence;
  }

  /** Takes each student as often as `passes.counts` says. */
  refit(): void {
    const { passes, terms, sums } = this;
    for (const term of terms) fitCurve(term, passes);
    correctGroups(terms, passes);
    fillBlanks(terms, passes, this.#evidence, sums);
    rankMeasures(terms, passes, sums, this.#spare);
    this.#standardise();
  }

  /** The last fit, as plain JSON. */
  rule(): Rule {
    const terms = this.terms.map(({ agreement, overlap, weight, curve, byGroup }) => {
      return { agreement, overlap, weight, curve: [...curve], byGroup: [...byGroup] };
    });
    return { base: this.base, terms };
  }

  #standardise(): void {
    const { passes, terms, sums } = this;
    const weighted = this.#spare.fill(0);
    for (const { heights, weight } of terms) passes.addScaled(heights, weight, weighted);
    const { centre, spread } = passes.momentsOf(weighted);
    const unit = spread > 0 ? 1 / spread : 0;
    passes.addScaled(weighted, unit, sums.fill(0));
    this.base = 0 - centre * unit;
    for (const term of terms) {
      term.weight *= unit;
      scale(term.curve, term.weight);
      scale(term.byGroup, term.weight);
    }
  }
}

/** Never to -0, which JSON would not keep. */
function scale(values: Float64Array, factor: number): void {
  for (let at = 0; at < values.length; at++) values[at] = factor * values[at] + 0;
}
