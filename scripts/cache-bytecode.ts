import { readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { bytecodeOf, load, loaded } from '../cli/loader.ts';
import { quietHandlers } from '../cli/quiet.ts';
import { syntheticExport } from '../examples/synthetic.ts';
import type * as WarmUp from './warm-up.ts';

/** Keeps each file's bytecode beside it: all that a default run compiles, and the top level of the rest. */
export async function cacheBytecode(bundle: string, machine: string): Promise<void> {
  quietHandlers();
  const { warmUp } = load<typeof WarmUp>(join(bundle, 'scripts/warm-up.cjs'));
  await warmUp(machine, [...syntheticExport({ students: 500, seed: 1 })].join(''));
  for (const name of await readdir(bundle, { recursive: true })) {
    if (name.endsWith('.cjs') && !name.endsWith('worker.cjs')) load(join(bundle, name));
  }
  for (const [path, { script }] of loaded) await writeFile(bytecodeOf(path), script.createCachedData());
  await rm(join(bundle, 'scripts'), { recursive: true });
}
