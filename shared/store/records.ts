// The records of datasets, terms and runs. None holds student data.
import type { Settings } from '../settings/schema.ts';
import type { StudyName } from '../studies/registry.ts';
import type { ItemStore } from './items.ts';
import type { StoredObject } from './objects.ts';
import type { Key } from './table.ts';

export interface TermRef {
  dataset: string;
  term: string;
}

export interface RunRef extends TermRef {
  /** Unique across datasets, and sorts by the time of the request. It also names the execution. */
  id: string;
}

export interface RunOptions {
  /** Settings from the command line, which win over the settings file. */
  overrides?: Settings;
  /** The key, in the results store, of a `model.json` to score with. */
  model?: string;
  refit?: boolean;
  /** Label afresh, even if only outcomes have arrived since the current labels were issued. */
  relabel?: boolean;
  /** The digest of exports that may be published even though they are much shorter than the last. */
  confirmed?: string;
  /** Run this study, and give no labels. */
  study?: StudyName;
  /** Write the output files, and no label items. */
  filesOnly?: boolean;
}

export interface RunRequest extends RunRef {
  /** Counts up within a term. A term's labels only ever move to a later request. */
  request: number;
  requestedAt: string;
  trigger: 'upload' | 'schedule' | 'request';
  exports: StoredObject[];
  settings: StoredObject | null;
  options: RunOptions;
}

export interface ModelRef {
  /** The term that the model was fitted on, or null for one that came as a file. */
  term: string | null;
  /** The dataset's current model is the most recently adopted of those behind its terms' current labels. */
  adoptedAt: string;
}

/** What a run builds on. It is fixed by the first `prepare`, so that a repeated one does the same. */
export interface Basis {
  /** The `model.json` that the run should score with, if it still fits. */
  model: (ModelRef & { key: string }) | null;
  previousTerm: RunRef | null;
  /** The term's labels at the time, which this run corrects or judges. */
  replaces: Publication | null;
  isLastTerm: boolean;
}

/**
 * `published`: its labels are, or were, the term's current ones. `finished`: a study, or a judgement of earlier labels.
 * `superseded`: a later request got there first. `held`: it waits for `confirm`.
 */
export type RunStatus = 'running' | 'published' | 'finished' | 'superseded' | 'held' | 'failed';

export interface Cause {
  /** `refused`: the input must be fixed, and the run's note has the details. `fault`: a rerun may succeed. */
  kind: 'refused' | 'fault';
  name: string;
  message: string;
}

export interface Run extends RunRequest {
  status: RunStatus;
  step?: 'reading' | 'fitting' | 'validating' | 'writing';
  cause?: Cause;
  finishedAt?: string;
  basis?: Basis;
  /** Known once the files have been read. */
  source?: LabelSource;
}

/** What a run's labels were made from. */
export interface LabelSource {
  students: number;
  /** False when the ids are row numbers, to which no history, change or note is attached. */
  identified: boolean;
  idColumns: string[];
  model: ModelRef;
  /** Digests of the exports and of the settings, leaving out whatever concerns only outcomes. */
  exports: string;
  settings: string;
}

export interface Publication extends LabelSource {
  run: string;
  /** The run's request or, after a rollback, the rollback's. */
  request: number;
  at: string;
  rolledBack?: boolean;
  /** Set by a rollback until the fixed keys have followed it, as no state machine retries a rollback. */
  awaitsCopies?: boolean;
  /** A later run that judged these labels against outcomes. Its metrics and report are the current ones. */
  judgedBy?: { run: string; request: number };
}

export interface Term extends TermRef {
  firstUpload: string;
  /** Its last day if the settings give one, and otherwise its first upload. Terms are ordered by this. */
  place: string;
  requests: number;
  latest?: RunRequest;
  /** The pointer that readers follow. */
  current?: Publication;
  /** The requests whose runs failed since the pointer last moved. */
  abandoned?: number[];
  /** Set when the term ended with no labels, so that a late or mended export runs on arrival. */
  overdue?: boolean;
  expired?: Expiry;
}

/** What `retention` took from a term. A later upload starts the term afresh. */
export interface Expiry {
  at: string;
  /** The runs up to this request are gone. */
  request: number;
  /** The files that are still to be deleted, and which no run may read. Absent once everything has been deleted. */
  exports?: StoredObject[];
  /** Kept because it was the dataset's current model. */
  model?: ModelRef & { key: string };
}

const DATASETS = 'DATASETS';

export const termKey = ({ dataset, term }: TermRef): Key => ({ pk: `TERMS#${dataset}`, sk: term });
export const runKey = ({ dataset, id }: Omit<RunRef, 'term'>): Key => ({ pk: `RUNS#${dataset}`, sk: id });

export function refOf({ dataset, term, id }: RunRef): RunRef {
  return { dataset, term, id };
}

export function currentRunOf({ dataset, term, current }: Term): RunRef | null {
  return current ? { dataset, term, id: current.run } : null;
}

export function addDataset(items: ItemStore, dataset: string): Promise<void> {
  return items.put({ pk: DATASETS, sk: dataset }, { dataset });
}

export async function listDatasets(items: ItemStore): Promise<string[]> {
  return (await items.query<{ dataset: string }>(DATASETS)).map(({ dataset }) => dataset);
}

/** In no useful order: see `inTermOrder`. */
export function listTerms(items: ItemStore, dataset: string): Promise<Term[]> {
  return items.query(termKey({ dataset, term: '' }).pk);
}

/** Newest first. */
export function listRuns(
  items: ItemStore,
  dataset: string,
  page: { after?: string; limit?: number } = {},
): Promise<Run[]> {
  return items.query(runKey({ dataset, id: '' }).pk, { ...page, descending: true });
}

export async function getRun(items: ItemStore, ref: RunRef): Promise<Run> {
  const run = await items.get<Run>(runKey(ref));
  if (!run) throw new RangeError(`There is no run ${ref.id}`);
  return run;
}

/**
 * Changes a run that is still running, and gives it as it then stands. An ended run is left as it ended.
 * `defaults` are set only where the run has no value yet.
 */
export async function advanceRun(
  items: ItemStore,
  ref: RunRef,
  changes: Partial<Run>,
  defaults: Partial<Run> = {},
): Promise<Run> {
  const advance = (run?: Run): Run | undefined =>
    run?.status === 'running' ? { ...defaults, ...run, ...changes } : undefined;
  return (await items.change(runKey(ref), advance)) ?? getRun(items, ref);
}
