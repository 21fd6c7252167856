// Times our side of one call job: call.ts FOLDER JOBS_FILE_URL JOB_NAME.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from '../../shared/numerics/statistics.ts';
import { REPEATS, readInputs, type Timing } from './exchange.ts';
import type { Answer, CallJob } from './job.ts';

const [folder, file, name] = process.argv.slice(2);
const { jobs }: { jobs: CallJob[] } = await import(file);
const [job] = jobs.filter((each) => each.name === name);
const { inputs, parameters } = readInputs(folder);

const timings: Timing[] = [];
let answer: Answer = [];
while (timings.length < REPEATS.runs && sum(timings.map(({ wall }) => wall)) < REPEATS.seconds) {
  const [started, used] = [performance.now(), process.cpuUsage()];
  answer = await job.ours(inputs, parameters);
  const { user, system } = process.cpuUsage(used);
  timings.push({ wall: (performance.now() - started) / 1e3, cpu: (user + system) / 1e6 });
}
writeFileSync(join(folder, 'result.json'), JSON.stringify({ timings, answer: Array.from(answer) }));
