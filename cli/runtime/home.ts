// A store on disk, which one process at a time may have open.
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Level } from 'level';
import { CohortwiseError } from '../../shared/errors.ts';
import { scrubUploads } from '../../shared/service/erasure/exports.ts';
import { finishRollbacks } from '../../shared/service/operations.ts';
import { WORKING } from '../../shared/store/layout.ts';
import { localTable } from '../../shared/store/local-table.ts';
import { expireReads } from '../../shared/store/read-log.ts';
import { listDatasets, listRuns, listTerms, type Run } from '../../shared/store/records.ts';
import type { Services } from '../../shared/store/services.ts';
import { callHandler } from './handlers.ts';
import { type Laptop, type LaptopOptions, openLaptop } from './laptop.ts';
import { privateSocket, startTable } from './table.ts';

export class StoreInUse extends CohortwiseError {
  override readonly name = 'StoreInUse';
}

export interface Home extends Laptop {
  /** The runs that were under way when the store's last process died. They are now recorded as failed. */
  interrupted: Run[];
  close(options?: { compacts?: boolean }): Promise<void>;
}

export async function openHome(
  folder: string,
  listeners: Pick<LaptopOptions, 'onTask' | 'onAlert'> = {},
): Promise<Home> {
  await mkdir(join(folder, 'inbox'), { recursive: true, mode: 0o700 });
  // LevelDB holds an operating-system lock, which cannot outlive a killed process as a lock file would.
  const lock = new Level(join(folder, 'lock'));
  await lock.open().catch((error: Error) => {
    if ((error.cause as NodeJS.ErrnoException | undefined)?.code !== 'LEVEL_LOCKED') throw error.cause ?? error;
    throw new StoreInUse(
      `Another Cohortwise process has ${folder} open. Stop it first or, if it is "serve", use its dashboard and inbox.`,
    );
  });

  // No run is under way, so any working files are a killed process's. They go first, as they may be what fills the disk.
  await rm(join(folder, 'results', WORKING), { recursive: true, force: true });
  const socket = await privateSocket();
  const [laptop, stopTable] = await Promise.all([
    openLaptop({ folder, table: localTable(socket), socket, ...listeners }),
    startTable(socket, join(folder, 'table')),
  ]);
  await expireReads(laptop.services.items, laptop.services.now());
  return {
    ...laptop,
    interrupted: await closeInterrupted(laptop.services),
    async close({ compacts } = {}) {
      try {
        // With no `serve` there is no tick to take erased students out of what has just been uploaded.
        for (const dataset of await listDatasets(laptop.services.items)) await scrubUploads(laptop.services, dataset);
      } finally {
        await laptop.close();
        await stopTable();
        if (compacts) await compact(join(folder, 'table'));
        await lock.close();
      }
    },
  };
}

/** LevelDB only marks a value as deleted. Opening turns its log into a table, and compacting rewrites every table. */
async function compact(folder: string): Promise<void> {
  const table = new Level<Buffer, Buffer>(folder, { keyEncoding: 'buffer' });
  await table.open();
  // `level` declares only what it also has in a browser.
  const native = table as unknown as { compactRange(first: Buffer, last: Buffer): Promise<void> };
  await native.compactRange(Buffer.of(0), Buffer.of(0xff)).finally(() => table.close());
}

async function closeInterrupted(services: Services): Promise<Run[]> {
  const interrupted: Run[] = [];
  for (const dataset of await listDatasets(services.items)) {
    for (const run of (await listRuns(services.items, dataset)).filter(({ status }) => status === 'running')) {
      await callHandler('fail', { run, error: { Error: 'Interrupted', Cause: 'its process was stopped' } }, services);
      interrupted.push(run);
    }
    await finishRollbacks(services, await listTerms(services.items, dataset));
  }
  return interrupted;
}
