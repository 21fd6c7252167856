// How a call's inputs and result cross between processes. `call.py` is the peers' side.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CallJob, Inputs, Parameters } from './job.ts';

export interface Timing {
  wall: number;
  cpu: number;
}

interface Manifest {
  shapes: Record<string, [number, number]>;
  parameters: Parameters;
}

/** Each side runs this many times, or until it has used this many seconds, and its quickest run counts. */
export const REPEATS = { runs: 5, seconds: 6 };

export function writeInputs(folder: string, job: CallJob): void {
  const inputs = job.inputs();
  const manifest: Manifest = { shapes: {}, parameters: job.parameters?.(inputs) ?? {} };
  for (const [name, { rows, columns, values }] of Object.entries(inputs)) {
    manifest.shapes[name] = [rows, columns];
    writeFileSync(join(folder, `${name}.f64`), values);
  }
  writeFileSync(join(folder, 'inputs.json'), JSON.stringify({ ...manifest, ...REPEATS }));
}

export function readInputs(folder: string): { inputs: Inputs; parameters: Parameters } {
  const { shapes, parameters }: Manifest = JSON.parse(readFileSync(join(folder, 'inputs.json'), 'utf8'));
  const matrices = Object.entries(shapes).map(([name, [rows, columns]]) => {
    const { buffer, byteOffset } = readFileSync(join(folder, `${name}.f64`));
    return [name, { rows, columns, values: new Float64Array(buffer, byteOffset, rows * columns) }];
  });
  return { inputs: Object.fromEntries(matrices), parameters };
}
