import type { Matrix } from '../numerics/matrix.ts';
import type { Random } from '../numerics/random.ts';
import type { Section } from '../report/section.ts';
import type { Settings } from '../settings/schema.ts';
import type { Categories, Outcomes, Students } from '../students.ts';

/** The part of a result that a bootstrap refit must repeat. No student who is on track outscores one at risk. */
export interface Risk {
  /** From 0 to 1, higher is riskier. NaN when the student has too little data to be scored. */
  score: Float64Array;
  /** 1 or 0, and 0 when unscored. */
  atRisk: Uint8Array;
}

export interface Scores extends Risk {
  /** An index into `LEVELS`, which never falls as the score rises. */
  level: Uint8Array;
  /** The method's own cluster, from 0; -1 for density noise and for the unscored. */
  cluster: Int32Array;
}

export interface FitContext {
  students: Students;
  settings: Settings;
  /** A stream of this step's and item's own. `new Random(seed, name)` gives one that all items share. */
  random: Random;
  seed: number;
  /** For splitting and comparing, never as an input. */
  cohort: Categories | null;
  ratings: Categories | null;
  /** Null unless the method sets `learnsFromOutcomes`. */
  outcomes: Outcomes | null;
}

/** A method's own reason to distrust its labels. It leads the verdicts of every run that the model scores. */
export interface Doubt {
  /** It holds no figure, as advisers see it. */
  headline: string;
  detail: string;
}

/** Whether the students fall into two distinct groups, or the cut only divides a continuum. */
export interface Separation {
  standsOut: boolean;
  /** The evidence, as one plain sentence with its figure. */
  evidence: string;
  doubt?: Doubt;
}

export interface RankedFeature {
  name: string;
  /** The method's own measure. Higher matters more. */
  weight: number;
}

export interface Fit<Model = unknown, Findings = unknown> {
  /** Plain JSON with finite numbers and no ids. It becomes part of `model.json`. */
  model: Model;
  /** The results of the students who were fitted: their own clusters, or their out-of-fold scores. */
  scores: Scores;
  /** Most important first. */
  ranking: RankedFeature[];
  separation: Separation;
  /** Plain JSON for `metrics.json`, from which `describe` draws. */
  findings: Findings;
  notices: string[];
}

/** Taken from a method's signature, so that the registry can hold methods whose refits differ in type. */
type Relabel<Refit> = { relabel(refit: Refit): Risk }['relabel'];

/**
 * A way to label students. The pipeline fans `rank`, `cluster` and the refits out as Map items, and passes what they
 * return to the next step by structured clone. Each call is a pure function of its arguments.
 */
export interface Method<Ranked = unknown, Candidate = unknown, Model = unknown, Refit = unknown, Findings = unknown> {
  learnsFromOutcomes: boolean;
  /** The default and the most bootstrap refits that the method makes. Unset: 1,000, or what the settings ask. */
  mostRefits?: number;

  /** How many items each Map has, from 1 to 40. Refuses students or settings that the method cannot work with. */
  plan(context: FitContext): { rank: number; cluster: number };
  rank(context: FitContext, item: number): Ranked;
  cluster(context: FitContext, item: number, ranked: Ranked[]): Candidate;
  choose(
    context: FitContext,
    ranked: Ranked[],
    candidates: Candidate[],
  ): Fit<Model, Findings> | Promise<Fit<Model, Findings>>;
  /** Fits the training rows of one validation fold. `chosen` is the full fit: take its parameters, and nothing fitted. */
  fitFold(context: FitContext, chosen: Model): Model;

  /** The columns that the model needs in order to score and explain. A later file must still have them. */
  columnsRead(model: Model): string[];
  /** Scores any students with a fitted model. A student's result does not depend on who else is scored. */
  score(model: Model, students: Students): Scores;
  /** Whether these students include those whose outcomes the model learnt from. They cannot then judge it. */
  hasLearntFrom?(model: Model, students: Students): boolean;
  /** Up to three reasons for each student, strongest first. For an unscored student, why. */
  explain(model: Model, students: Students, scores: Scores): string[][];
  /** The students as the points that the method clusters, with no NaN, for the cluster indices and the map. */
  space(model: Model, students: Students): Matrix;

  /** Prepares once for many resamples. A refit is small plain JSON, as `model.json` keeps every one. */
  refitter(context: FitContext, model: Model): (random: Random) => Refit;
  /** Prepares once to label these students with many refits. The arrays may be reused by the next call. */
  relabeller(model: Model, students: Students): Relabel<Refit>;
  /**
   * Roughly how many seconds one core takes to make one refit and label these students with it. It sizes shards.
   * `isCapped` says whether `flag` is set.
   */
  secondsPerRefit(model: Model, students: Students, isCapped: boolean): number;

  /** Checks a model and its refits that were read from a file, and throws if they are malformed. */
  parse(model: unknown, refits: unknown[]): { model: Model; refits: Refit[] };
  describe(findings: Findings): Section[];
}
