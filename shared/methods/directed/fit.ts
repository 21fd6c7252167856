import { fillBlanks } from './blanks.ts';
import { Cells } from './cells.ts';
import { fitCurve } from './curve.ts';
import { correctGroups } from './groups.ts';
import { evidenceOf, type Grid, type Placed } from './measures.ts';
import type { Rule } from './rule.ts';
import { Term } from './term.ts';
import { rankMeasures } from './weights.ts';

/** Fits a rule to some students, again and again. Each fit writes over the last. */
export class RuleFit {
  readonly cells: Cells;
  readonly terms: Term[];
  base = Number.NaN;
  /** The students' standings, less `base`. With it, they have a mean of 0 and a standard deviation of 1. */
  readonly sums: Float64Array;
  readonly #spare: Float64Array;
  readonly #evidence: Float64Array;

  constructor(grid: Grid, placed: Placed) {
    this.cells = new Cells(grid, placed, grid.measures.length + 2);
    const [sums, spare, ...heights] = this.cells.columns;
    this.terms = heights.map((column, m) => new Term(grid, m, placed.places[m], column));
    this.sums = sums;
    this.#spare = spare;
    this.#evidence = evidenceOf(grid.measures, placed.places, sums.length);
  }

  /** Takes each student as often as `cells.counts` says. */
  refit(): void {
    const { cells, terms, sums } = this;
    for (const term of terms) fitCurve(term, cells);
    correctGroups(terms, cells);
    fillBlanks(terms, cells, this.#evidence, sums);
    rankMeasures(terms, cells, sums, this.#spare);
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
    const { cells, terms, sums } = this;
    const weighted = this.#spare.fill(0);
    for (const { heights, weight } of terms) cells.addScaled(heights, weight, weighted);
    const { centre, spread } = cells.momentsOf(weighted);
    const unit = spread > 0 ? 1 / spread : 0;
    cells.addScaled(weighted, unit, sums.fill(0));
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
