// A file in bench/jobs/ exports `jobs: Job[]`, and each job is one row of the table.
import type { Matrix } from '../../shared/numerics/matrix.ts';

export type Inputs = Record<string, Matrix>;

export type Parameters = Record<string, number>;

/** What the two sides are compared on, such as labels or scores. */
export type Answer = ArrayLike<number>;

export interface Agreement {
  agrees: boolean;
  /** What was compared, with its value: `ARI 1.000`. */
  text: string;
}

interface Row {
  /** Arguments select the jobs whose name starts with them. */
  name: string;
  title: string;
  /** The least ratio of the fastest peer's time to ours that meets the goal. */
  target?: number;
  /** The threads that a peer's libraries may use, 1 by default. It is what our side uses. */
  threads?: number;
  agreement(ours: Answer, peer: Answer): Agreement;
}

/** One call on each side, timed inside its process once imports are done and the data is loaded. */
export interface CallJob extends Row {
  inputs(): Inputs;
  ours(inputs: Inputs, parameters: Parameters): Answer | Promise<Answer>;
  /** By display name, a `module.function` of bench/peers/. It gets the inputs and `parameters` as keyword arguments. */
  peers: Record<string, string>;
  /** Worked out once, before the clock starts, for both sides. */
  parameters?(inputs: Inputs): Parameters;
}

export interface Program {
  /** Run from the project's root, with the peers' `python` and `Rscript` first on the path. */
  command(folder: string): string[];
  /** Reads what the command left in the folder. */
  answer(folder: string): Answer | Promise<Answer>;
}

/** Whole processes, start-up included. With no peers, only our time and memory are reported. */
export interface ProcessJob extends Row {
  /** Writes the inputs to an empty folder. To skip the job, it returns the reason. */
  prepare(folder: string): Promise<string | undefined>;
  ours: Program;
  peers: Record<string, Program>;
}

export type Job = CallJob | ProcessJob;
