// A worker thread of the laptop runtime. It calls the same handlers as Lambda.
import { type MessagePort, parentPort, threadId, workerData } from 'node:worker_threads';
import { type Endpoint, wrap } from 'comlink';
import type { TaskName } from '../../shared/pipeline/task-names.ts';
import { localStores } from '../../shared/store/local-stores.ts';
import type { Services } from '../../shared/store/services.ts';
import type { Table } from '../../shared/store/table.ts';
import { callHandler, loadHandler } from './handlers.ts';
import type { WorkerMessage, WorkerSetup } from './pool.ts';

export async function serveTasks(): Promise<void> {
  const { folder, table, parallelism }: WorkerSetup = workerData;
  const send = (message: WorkerMessage): void => parentPort?.postMessage(message);
  const services: Services = {
    ...localStores(folder, await reach(table)),
    parallelism,
    now: () => new Date(),
    alert: async (...alert) => send({ alert }),
    startExecution: () => Promise.reject(new Error('A task does not start runs')),
  };

  // The first thread starts before there is a run, and every run begins with this.
  if (threadId === 1) await loadHandler('prepare');
  parentPort?.on('message', ({ task, input }: { task: TaskName; input: unknown }) => {
    callHandler(task, input, services).then(
      (result) => send({ result }),
      ({ name, message }: Error) => send({ error: { name, message } }),
    );
  });
}

async function reach(table: string | MessagePort): Promise<Table> {
  if (typeof table !== 'string') return wrap<Table>(table as unknown as Endpoint);
  return (await import('../../shared/store/local-table.ts')).localTable(table);
}
