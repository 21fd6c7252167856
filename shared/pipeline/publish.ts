import { LABELS_HEADER } from '../outputs/labels-csv.ts';
import { labelsParquet } from '../outputs/labels-parquet.ts';
import { catchUpWithErasure } from '../service/erasure/fence.ts';
import { movePointer } from '../service/pointer.ts';
import { OUTPUTS, runFolder } from '../store/layout.ts';
import { getRun, type Run } from '../store/records.ts';
import type { Services } from '../store/services.ts';
import { meter, type Steps } from './cost.ts';
import { settle } from './settle.ts';
import type { RunInput, Task } from './task.ts';
import { Workspace } from './workspace.ts';

interface PublishInput extends RunInput {
  /** The Parallel state's result holds the folds' and the bootstrap's. */
  steps: Steps & { validate?: Steps };
}

/** Assembles the output files, then makes them current. One conditional write is all that a reader ever sees. */
export const publish: Task<PublishInput> = async ({ run: ref, steps }, services) => {
  const run = await getRun(services.items, ref);
  if (run.status === 'running' && run.source) {
    await assemble(services, run, steps);
    await catchUpWithErasure(services, run);
    const { source = run.source } = await getRun(services.items, ref);
    const at = services.now().toISOString();
    await movePointer(services.items, run, () => ({ ...source, run: run.id, request: run.request, at }));
  }
  await settle(services, run);
  await catchUpWithErasure(services, run);
};

async function assemble({ results }: Services, run: Run, { validate, ...steps }: PublishInput['steps']): Promise<void> {
  const started = performance.now();
  const workspace = new Workspace(results, run);
  const [{ shards, rank }, metrics] = await Promise.all([workspace.load('issued'), workspace.load('metrics')]);
  async function* csv(): AsyncIterable<Uint8Array> {
    yield Buffer.from(LABELS_HEADER);
    yield* workspace.each('csv', shards);
  }
  const folder = runFolder(run);
  await results.write(folder + OUTPUTS.labels, csv());
  await results.write(folder + OUTPUTS.parquet, labelsParquet(workspace.each('parquet', shards)));
  const metered = meter(
    { ...steps, ...validate, publish: { seconds: (performance.now() - started) / 1000 } },
    rank.length,
  );
  await results.write(folder + OUTPUTS.metrics, `${JSON.stringify({ ...metrics, ...metered }, null, 2)}\n`);
}
