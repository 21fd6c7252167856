// The working files through which a run's tasks pass data, since states pass only references.
import { deserialize, serialize } from 'node:v8';
import type { FileAccount } from '../intake/table.ts';
import type { Fit, Method, Scores } from '../methods/method.ts';
import { loadMethod } from '../methods/registry.ts';
import type { ParquetPart } from '../outputs/labels-parquet.ts';
import type { ModelFile } from '../outputs/model-file.ts';
import type { MethodName } from '../settings/method-names.ts';
import type { Periods, Settings } from '../settings/schema.ts';
import { workingFolder } from '../store/layout.ts';
import type { ObjectStore } from '../store/objects.ts';
import type { Basis, RunOptions, RunRef } from '../store/records.ts';
import type { Roster } from '../students.ts';
import type { StudyName } from '../studies/registry.ts';
import type { FoldResult } from '../validation/evidence.ts';
import type { Metrics } from '../validation/metrics.ts';
import type { Issued } from './issued.ts';

/** What `prepare` decided. */
export interface Job {
  method: MethodName;
  seed: number;
  settings: { given: Settings; used: Settings };
  options: RunOptions;
  basis: Basis;
  /** `students`: fit on this term. `history`: fit on earlier terms' outcomes. `saved`: score with a saved model. */
  fitting: 'students' | 'history' | 'saved';
  /** Why the run fits, or does not, in a sentence. */
  why: string;
  accounts: FileAccount[];
  periods: Periods;
  notices: string[];
  items: { rank: number; cluster: number };
  studies: { name: StudyName; items: number }[];
}

/** The model that a run scores with, its scores with `flag` applied, and how validation is sharded. */
export interface Choice extends Fit {
  /** All of `model.json` but the refits. */
  file: Omit<ModelFile, 'refits'>;
  scores: Scores;
  capacity: number | null;
  refits: number;
  items: { fold: number; bootstrap: number };
}

interface WorkingFiles {
  job: Job;
  roster: Roster;
  history: Roster;
  saved: ModelFile;
  study: unknown;
  ranked: unknown;
  candidate: unknown;
  choice: Choice;
  fold: FoldResult;
  bootstrap: { refits: unknown[]; agreements: Float64Array; flips: Uint16Array };
  issued: Issued;
  metrics: Metrics;
  /** A row shard's part of each file of labels. */
  parquet: ParquetPart;
  csv: Uint8Array;
  refusal: { name: string; message: string; fullText: string };
}

/** A warm worker takes many items of one run. It keeps that run's whole files, which never change, and no other's. */
let cache = { results: null as ObjectStore | null, folder: '', files: new Map<string, unknown>() };

export class Workspace {
  readonly #results: ObjectStore;
  readonly #folder: string;
  readonly #cached: Map<string, unknown>;

  constructor(results: ObjectStore, run: RunRef) {
    this.#results = results;
    this.#folder = workingFolder(run);
    if (cache.results !== results || cache.folder !== this.#folder) {
      cache = { results, folder: this.#folder, files: new Map() };
    }
    this.#cached = cache.files;
  }

  async save<Name extends keyof WorkingFiles>(name: Name, value: WorkingFiles[Name], item?: number): Promise<void> {
    await this.#results.write(this.#key(name, item), serialize(value));
    if (item === undefined) this.#cached.set(name, value);
  }

  async load<Name extends keyof WorkingFiles>(name: Name, item?: number): Promise<WorkingFiles[Name]> {
    if (item === undefined && this.#cached.has(name)) return this.#cached.get(name) as WorkingFiles[Name];
    const value = deserialize(await this.#results.read(this.#key(name, item)));
    if (item === undefined) this.#cached.set(name, value);
    return value;
  }

  /** What the items of a Map saved, one at a time. */
  async *each<Name extends keyof WorkingFiles>(name: Name, count: number): AsyncIterable<WorkingFiles[Name]> {
    for (let item = 0; item < count; item++) yield await this.load(name, item);
  }

  all<Name extends keyof WorkingFiles>(name: Name, count: number, first = 0): Promise<WorkingFiles[Name][]> {
    return Promise.all(itemNumbers(count).map((item) => this.load(name, first + item)));
  }

  async method(): Promise<Method> {
    return loadMethod((await this.load('job')).method);
  }

  clear(): Promise<void> {
    this.#cached.clear();
    return this.#results.remove(this.#folder);
  }

  #key(name: string, item?: number): string {
    return this.#folder + (item === undefined ? name : `${name}-${item}`);
  }
}

/** The items of a Map state. */
export function itemNumbers(count: number): number[] {
  return Array.from({ length: count }, (_, item) => item);
}
