// The whole service inside the test's own process: the synthesised machine, the real handlers, folders and dynalite.
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { onTestFinished } from 'vitest';
import { callHandler } from '../../cli/runtime/handlers.ts';
import { execute, parseDefinition } from '../../cli/runtime/machine.ts';
import { startTable } from '../../cli/runtime/table.ts';
import { syntheticExport } from '../../examples/synthetic.ts';
import { localStores } from '../../shared/store/local-stores.ts';
import { localTable } from '../../shared/store/local-table.ts';
import { getRun, termKey } from '../../shared/store/records.ts';
import { BUILT } from './built.ts';

export const exportOf = (options) =>
  [...syntheticExport({ students: 300, seed: 1, outcomes: false, ...options })].join('');

/**
 * It closes itself when the test ends. Replace `service.invoke` to get between the machine and the handlers, and set
 * `service.clock` to a Date to stop the clock.
 */
export async function openService({ parallelism = 2, closeWith = onTestFinished } = {}) {
  const folder = await mkdtemp(join(tmpdir(), 'cohortwise-test-'));
  const paths = { inbox: join(folder, 'inbox'), results: join(folder, 'results'), socket: join(folder, 'socket') };
  const stopTable = await startTable(paths.socket);
  const definition = parseDefinition(await readFile(BUILT.machine, 'utf8'));
  const executions = new Map();

  const services = {
    ...localStores(folder, localTable(paths.socket)),
    parallelism,
    now: () => service.clock ?? new Date(),
    alert: async (subject, message) => void service.alerts.push({ subject, message }),
    async startExecution(run) {
      if (executions.has(run.id)) return;
      executions.set(
        run.id,
        execute(definition, run, (task, input) => service.invoke(task, input), 2),
      );
    },
  };
  const service = {
    services,
    paths,
    executions,
    alerts: [],
    clock: undefined,
    invoke: (task, input) => callHandler(task, input, services),
    async idle() {
      for (let seen = -1; seen < executions.size; await Promise.all(executions.values())) seen = executions.size;
    },
    /** Sends the event that S3 would, and gives the runs that it started. */
    nudge: (key) => callHandler('start', { detail: { object: { key } } }, services),
    /** Drops a file in the inbox, waits for its runs, and gives the last of them. */
    async upload(key, body) {
      await services.inbox.write(key, body);
      const started = await service.nudge(key);
      return service.ended(started.at(-1));
    },
    async ended(requested) {
      const run = await requested;
      await service.idle();
      return run && getRun(services.items, run);
    },
    term: (dataset, term) => services.items.get(termKey({ dataset, term })),
    text: async (key) => (await services.results.read(key)).toString(),
    json: async (key) => JSON.parse(await service.text(key)),
    csv: async (key) => parse(await service.text(key), { columns: true }),
  };
  closeWith(async () => {
    await service.idle();
    await stopTable();
    await rm(folder, { recursive: true, force: true });
  });
  return service;
}
