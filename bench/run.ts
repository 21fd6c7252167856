// Runs ours and its peers in turn on the same data, and prints a Markdown table. It fails if any answers differ.
//   npm run bench                    every job
//   npm run bench -- ward k-means    the jobs whose names start so
//   npm run bench -- --cpu ward      by CPU time, for a busy machine
//   npm run bench -- --draw 7        one fresh shape for each job, drawn from this seed
//   npm run bench -- --list
import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { peerEnvironments, variablesFor } from './harness/environment.ts';
import type { Job } from './harness/job.ts';
import { measureCalls, measureProcesses } from './harness/measure.ts';
import { compare, TABLE_HEAD, tableRow } from './harness/table.ts';

const { values: flags, positionals: prefixes } = parseArgs({
  options: { cpu: { type: 'boolean' }, draw: { type: 'string' }, list: { type: 'boolean' } },
  allowPositionals: true,
});
process.env.BENCH_DRAW = flags.draw ?? '';

async function findJobs(): Promise<{ job: Job; file: string }[]> {
  const folder = new URL('jobs/', import.meta.url);
  const found = [];
  for (const name of (await readdir(folder)).sort()) {
    const file = new URL(name, folder).href;
    const { jobs }: { jobs: Job[] } = await import(file);
    found.push(...jobs.map((job) => ({ job, file })));
  }
  return found.filter(({ job }) => prefixes.length === 0 || prefixes.some((prefix) => job.name.startsWith(prefix)));
}

async function runJob(job: Job, file: string, environments: string[]): Promise<string[]> {
  const folder = await mkdtemp(join(tmpdir(), 'cohortwise-bench-'));
  const place = { folder, env: variablesFor(environments, job.threads ?? 1) };
  try {
    const skipped = 'prepare' in job && (await job.prepare(folder));
    if (skipped) return [job.title, `skipped: ${skipped}`];
    const measurements = 'prepare' in job ? await measureProcesses(job, place) : measureCalls(job, file, place);
    const { agrees, cells } = compare(job, measurements, flags.cpu ? 'cpu' : 'wall');
    if (!agrees) process.exitCode = 1;
    return cells;
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 1;
    return [job.title, '**failed**'];
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

const selected = await findJobs();
if (selected.length === 0) {
  console.error(`No job's name starts with ${prefixes.join(' or ')}. See them with --list.`);
  process.exitCode = 2;
} else if (flags.list) {
  for (const { job } of selected) console.log(`${job.name}: ${job.title}`);
} else {
  const environments = peerEnvironments();
  const machine = `${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}`;
  console.log(`${machine}. ${flags.cpu ? 'CPU' : 'Wall'} time of the quickest run.\n\n${TABLE_HEAD}`);
  for (const { job, file } of selected) console.log(tableRow(await runJob(job, file, environments)));
}
