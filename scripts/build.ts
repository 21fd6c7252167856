import { rm, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { buildConstruct } from './build-construct.ts';
import { buildDashboard } from './build-dashboard.ts';
import { bundle } from './bundle.ts';
import { cacheBytecode } from './cache-bytecode.ts';
import { synthesiseMachine } from './synthesise-machine.ts';

const BUNDLE = resolve('dist/bundle');

await rm('dist', { recursive: true, force: true });
await Promise.all([bundle(BUNDLE), buildDashboard(`${BUNDLE}/site`)]);
const machine = synthesiseMachine();
await writeFile(`${BUNDLE}/cli/state-machine.json`, machine);
await cacheBytecode(BUNDLE, machine);
await buildConstruct();
