// The whole service on one machine: folders for buckets, and worker threads for Lambda.
import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import type { TaskName } from '../../shared/pipeline/task-names.ts';
import { localStores } from '../../shared/store/local-stores.ts';
import type { RunRef } from '../../shared/store/records.ts';
import type { Services } from '../../shared/store/services.ts';
import type { Table } from '../../shared/store/table.ts';
import type { Invoke } from './machine.ts';
import { WorkerPool } from './pool.ts';

/** Each thread holds the table of students, so more than this costs more memory than it saves time. */
const MOST_THREADS = 8;

export interface LaptopOptions {
  /** Holds `inbox/` and `results/`. */
  folder: string;
  table: Table;
  /** Where the threads find the table, if it is dynalite's. Any other is served to them by this thread. */
  socket?: string;
  onTask?(task: TaskName, input: unknown): void;
  onAlert?(subject: string, message: string): void;
}

export interface Laptop {
  services: Services;
  /** Resolves once no execution is under way. */
  idle(): Promise<void>;
  close(): Promise<void>;
}

export async function openLaptop({
  folder,
  table,
  socket,
  onTask,
  onAlert = () => {},
}: LaptopOptions): Promise<Laptop> {
  const parallelism = Number(process.env.COHORTWISE_THREADS) || Math.min(availableParallelism(), MOST_THREADS);
  // The first thread starts now, and loads its code while this one loads its own.
  const script = join(import.meta.dirname, '../cli/worker.cjs');
  const pool = new WorkerPool(script, { folder, table: socket ?? table, parallelism }, onAlert);
  const [{ execute, parseDefinition }, json] = await Promise.all([
    import('./machine.ts'),
    readFile(join(import.meta.dirname, '../cli/state-machine.json'), 'utf8'),
  ]);

  const definition = parseDefinition(json);
  const invoke: Invoke = (task, input, signal) => {
    const result = pool.invoke(task, input, signal);
    onTask?.(task, input);
    return result;
  };
  const executions = new Map<string, Promise<unknown>>();
  const startExecution = async (run: RunRef): Promise<void> => {
    if (executions.has(run.id)) return;
    executions.set(
      run.id,
      execute(definition, run, invoke).then(() => executions.delete(run.id)),
    );
  };

  return {
    services: {
      ...localStores(folder, table),
      startExecution,
      parallelism,
      now: () => new Date(),
      alert: async (...alert) => onAlert(...alert),
    },
    async idle() {
      while (executions.size > 0) await Promise.all(executions.values());
    },
    close: () => pool.close(),
  };
}
