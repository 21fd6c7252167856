import { type Grid, type Measure, weightOf } from './measures.ts';

const NO_CORRECTIONS = new Float64Array(0);

/** One measure's part in a fit. A thousand refits write over the same arrays. */
export class Term {
  readonly index: number;
  readonly measure: Measure;
  readonly knots: Float64Array;
  /** What the measure counts for before the data has its say. */
  readonly prior: number;
  /** The height at each knot, and then that of a blank. */
  readonly curve: Float64Array;
  /** For each group: how many students have a known value, and their mean height. */
  readonly sizes: Float64Array;
  readonly means: Float64Array;
  readonly corrections: Float64Array;
  /** The corrections, or none where the groups share a scale. */
  byGroup: Float64Array = NO_CORRECTIONS;
  centre = Number.NaN;
  spread = Number.NaN;
  /** The measure's correlation with all the others together. */
  agreement = Number.NaN;
  /** How many measures of its kind say what it says, itself included: the sum of its correlations with them. */
  overlap = Number.NaN;
  weight = Number.NaN;

  constructor({ measures, groups }: Grid, index: number) {
    this.index = index;
    this.measure = measures[index];
    this.knots = Float64Array.from(this.measure.knots);
    this.prior = weightOf(this.measure);
    this.curve = new Float64Array(this.knots.length + 1);
    this.sizes = new Float64Array(groups.length);
    this.means = new Float64Array(groups.length);
    this.corrections = new Float64Array(groups.length);
  }

  useCorrections(hasOwnScales: boolean): void {
    this.byGroup = hasOwnScales ? this.corrections : NO_CORRECTIONS;
  }
}
