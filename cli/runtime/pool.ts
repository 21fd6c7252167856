import { MessageChannel, type MessagePort, Worker } from 'node:worker_threads';
import { type Endpoint, expose } from 'comlink';
import type { TaskName } from '../../shared/pipeline/task-names.ts';
import type { Table } from '../../shared/store/table.ts';

export interface PoolSetup {
  /** Holds `inbox/` and `results/`. */
  folder: string;
  /** The socket file on which dynalite listens, or a table that this thread serves. */
  table: string | Table;
  parallelism: number;
}

export interface WorkerSetup extends Omit<PoolSetup, 'table'> {
  table: string | MessagePort;
}

export type WorkerMessage =
  { result: unknown } | { error: { name: string; message: string } } | { alert: [subject: string, message: string] };

interface Call {
  task: TaskName;
  input: unknown;
  signal: AbortSignal;
  isOverdue: boolean;
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/**
 * How long a task waits for a warm thread before another is started for it. A new thread loads and compiles all of its
 * code again, and a small run is over sooner without one.
 */
const PATIENCE_MS = 300;

/** A shard's rows live until it ends. In a larger nursery they die there, and are not copied on each collection. */
const YOUNG_HEAP_MB = 192;

/** A warm thread holds its last run's students and its heap. Starting another takes a fraction of a second. */
const WARM_MS = 30_000;

/**
 * Worker threads that stand for Lambda's environments: each runs one task at a time, and stays warm a while for the next.
 * A general pool would spread tasks evenly. This one favours the thread that has the code and the data loaded.
 */
export class WorkerPool {
  readonly #workers: (Worker | undefined)[];
  readonly #running: (Call | undefined)[] = [];
  readonly #queue: Call[] = [];
  readonly #script: string | URL;
  readonly #setup: PoolSetup;
  readonly #alert: (subject: string, message: string) => void;
  #cooling: NodeJS.Timeout | undefined;

  constructor(script: string | URL, setup: PoolSetup, alert: (subject: string, message: string) => void) {
    this.#script = script;
    this.#setup = setup;
    this.#alert = alert;
    this.#workers = Array.from({ length: setup.parallelism }, (_, slot) =>
      slot === 0 ? this.#spawn(slot) : undefined,
    );
  }

  invoke(task: TaskName, input: unknown, signal: AbortSignal): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const call = { task, input, signal, isOverdue: false, resolve, reject };
      this.#queue.push(call);
      this.#dispatch();
      setTimeout(() => {
        call.isOverdue = true;
        this.#dispatch();
      }, PATIENCE_MS).unref();
    });
  }

  async close(): Promise<void> {
    clearTimeout(this.#cooling);
    await Promise.all(this.#workers.splice(0).map((worker) => worker?.terminate()));
  }

  #releaseIfIdle(): void {
    if (this.#running.some(Boolean)) return;
    for (const worker of this.#workers) void worker?.terminate();
    this.#workers.fill(undefined);
  }

  #dispatch(): void {
    while (this.#queue.length > 0) {
      const idle = [...this.#workers.keys()].filter((slot) => !this.#running[slot]);
      const mayStart = this.#queue[0].isOverdue || idle.length === this.#workers.length;
      const slot = idle.find((each) => this.#workers[each]) ?? (mayStart ? idle.at(0) : undefined);
      if (slot === undefined) return;
      const call = this.#queue.shift() as Call;
      if (call.signal.aborted) {
        call.resolve({});
        continue;
      }
      this.#running[slot] = call;
      this.#workers[slot] ??= this.#spawn(slot);
      this.#workers[slot].postMessage({ task: call.task, input: call.input });
    }
  }

  #spawn(slot: number): Worker {
    const table = typeof this.#setup.table === 'string' ? this.#setup.table : portTo(this.#setup.table);
    const worker = new Worker(this.#script, {
      workerData: { ...this.#setup, table } satisfies WorkerSetup,
      transferList: typeof table === 'string' ? [] : [table],
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
    });
    const finish = (settle: (call: Call) => void): void => {
      const call = this.#running[slot];
      this.#running[slot] = undefined;
      if (call) settle(call);
      this.#dispatch();
      clearTimeout(this.#cooling);
      this.#cooling = setTimeout(() => this.#releaseIfIdle(), WARM_MS).unref();
    };
    worker.on('message', (message: WorkerMessage) => {
      if ('alert' in message) this.#alert(...message.alert);
      else if ('error' in message) finish((call) => call.reject(Object.assign(new Error(), message.error)));
      else finish((call) => call.resolve(message.result));
    });
    // A thread that dies, as when it runs out of memory, fails its task and is replaced for the next.
    worker.on('error', (error: Error) => {
      if (this.#workers[slot] !== worker) return;
      this.#workers[slot] = undefined;
      finish((call) => call.reject(error));
    });
    return worker;
  }
}

/** The channel closes when its thread ends. */
function portTo(table: Table): MessagePort {
  const { port1, port2 } = new MessageChannel();
  expose(table, port1 as unknown as Endpoint);
  return port2;
}
