import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from '../../shared/numerics/statistics.ts';
import { REPEATS, type Timing, writeInputs } from './exchange.ts';
import type { Answer, CallJob, ProcessJob, Program } from './job.ts';

export interface Measurement {
  name: string;
  timings: Timing[];
  /** The resident size of the whole process, interpreter included. */
  peakBytes: number;
  answer: Answer;
}

/** Where a job runs: its empty folder, and its processes' variables. */
export interface Place {
  folder: string;
  env: NodeJS.ProcessEnv;
}

/** Ours, then each peer. */
export function measureCalls(job: CallJob, file: string, { folder, env }: Place): Measurement[] {
  writeInputs(folder, job);
  const call = (name: string, command: string[]): Measurement => {
    const { peakBytes } = watch(command, env);
    return { name, peakBytes, ...JSON.parse(readFileSync(join(folder, 'result.json'), 'utf8')) };
  };
  return [
    call('ours', [process.execPath, 'bench/harness/call.ts', folder, file, job.name]),
    ...Object.entries(job.peers).map(([name, peer]) => call(name, ['python', 'bench/harness/call.py', folder, peer])),
  ];
}

/** Ours, then each peer. */
export async function measureProcesses(job: ProcessJob, place: Place): Promise<Measurement[]> {
  const measurements = [await measureProgram('ours', job.ours, place)];
  for (const [name, peer] of Object.entries(job.peers)) measurements.push(await measureProgram(name, peer, place));
  return measurements;
}

async function measureProgram(name: string, program: Program, { folder, env }: Place): Promise<Measurement> {
  const timings: ReturnType<typeof watch>[] = [];
  while (timings.length < REPEATS.runs && sum(timings.map(({ wall }) => wall)) < REPEATS.seconds) {
    timings.push(watch(program.command(folder), env));
  }
  const peakBytes = Math.max(...timings.map((timing) => timing.peakBytes));
  return { name, timings, peakBytes, answer: await program.answer(folder) };
}

/** Runs a command, and throws with its output unless it ends with this status. */
export function watch(command: string[], env: NodeJS.ProcessEnv, status = 0): Timing & { peakBytes: number } {
  const ended = spawnSync('python3', ['bench/harness/watch.py', ...command], {
    env,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  if (ended.status !== status) throw ended.error ?? new Error(ended.stderr.slice(-2000));
  return JSON.parse(ended.stdout);
}
