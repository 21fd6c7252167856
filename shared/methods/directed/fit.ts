import { fillBlanks } from './blanks.ts';
import { fitCurve } from './curve.ts';
import { correctGroups } from './groups.ts';
import type { Grid, Placed } from './measures.ts';
import { Passes } from './passes.ts';
import { blankOf, type Rule } from './rule.ts';
import { Term } from './term.ts';
import { type Kind, rankMeasures } from './weights.ts';

/** Fits a rule to some students, again and again. Each fit writes over the last. */
export class RuleFit {
  readonly passes: Passes;
  readonly terms: Term[];
  base = Number.NaN;
  shift = Number.NaN;
  /** The students' standings, less `shift`. With it, they have a mean of 0 and a standard deviation of 1. */
  readonly sums: Float64Array;
  readonly #kinds: Kind[];
  readonly #spare: Float64Array;
  readonly #evidence: Float64Array;

  constructor(grid: Grid, placed: Placed) {
    const names = [...new Set(grid.measures.map(({ kind }) => kind))];
    this.passes = new Passes(grid, placed, { columns: names.length + 2, keepsHeights: true });
    const [sums, spare, ...ofKinds] = this.passes.columns;
    this.terms = grid.measures.map((_, m) => new Term(grid, m));
    this.#kinds = names.map((name, k) => ({
      terms: this.terms.filter(({ measure }) => measure.kind === name),
      sums: ofKinds[k],
    }));
    this.sums = sums;
    this.#spare = spare;
    this.#evidence = placed.evidence;
  }

  /** Takes each student as often as `passes.counts` says. */
  refit(): void {
    const { passes, terms, sums } = this;
    passes.recount();
    for (const term of terms) fitCurve(term, passes);
    correctGroups(terms, passes);
    fillBlanks(terms, passes, this.#evidence, sums);
    rankMeasures(this.#kinds, passes, this.#spare, sums);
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
    const { centre, spread } = passes.momentsOf(sums);
    const unit = spread > 0 ? 1 / spread : 0;
    scale(sums, unit);
    this.shift = 0 - centre * unit;
    this.base = this.shift;
    for (const term of terms) {
      term.weight *= unit;
      scale(term.curve, term.weight);
      scale(term.byGroup, term.weight);
      // The sums took each height less that of a blank.
      this.base -= blankOf(term.curve);
    }
  }
}

/** Never to -0, which JSON would not keep. */
function scale(values: Float64Array, factor: number): void {
  for (let at = 0; at < values.length; at++) values[at] = factor * values[at] + 0;
}
