// Labels a synthetic export on one thread, so that V8 compiles what a run needs. It is bundled, to run the bundle's code.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { callHandler } from '../cli/runtime/handlers.ts';
import { execute, parseDefinition } from '../cli/runtime/machine.ts';
import { requestRun } from '../shared/service/requests.ts';
import { localStores } from '../shared/store/local-stores.ts';
import { MemoryTable } from '../shared/store/memory-table.ts';
import { getRun } from '../shared/store/records.ts';
import type { Services } from '../shared/store/services.ts';

const SETTINGS = 'id: [student_id]\noutcome: { column: outcome, atRisk: [Dropout] }';

export async function warmUp(machine: string, students: string): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), 'cohortwise-build-'));
  const services: Services = {
    ...localStores(folder, new MemoryTable()),
    parallelism: 1,
    now: () => new Date(),
    alert: async () => {},
    startExecution: (run) =>
      execute(parseDefinition(machine), run, (task, input) => callHandler(task, input, services)),
  };
  try {
    await services.inbox.write('synthetic/term/export.csv', students);
    await services.inbox.write('synthetic/cohortwise.yaml', SETTINGS);
    const run = await getRun(services.items, await requestRun(services, { dataset: 'synthetic', term: 'term' }));
    if (run.status !== 'published') throw new Error(`The bundle could not label students: ${run.cause?.message}`);
  } finally {
    await rm(folder, { recursive: true });
  }
}
