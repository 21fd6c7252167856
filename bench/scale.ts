// How the commands scale, on synthetic data and with default settings. Each row is one run of the whole process.
//   npm run bench:scale                       every table
//   npm run bench:scale -- commands methods   some of: students, columns, events, methods, commands
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { syntheticExport } from '../examples/synthetic.ts';
import { syntheticEvents } from '../examples/synthetic-events.ts';
import { syntheticGradebook } from '../examples/synthetic-gradebook.ts';
import type { Cost } from '../shared/pipeline/cost.ts';
import { METHOD_NAMES } from '../shared/settings/method-names.ts';
import { CLI, writeChunks } from './harness/cli.ts';
import { watch } from './harness/measure.ts';

const folder = mkdtempSync(join(tmpdir(), 'cohortwise-bench-'));
const OUT = join(folder, 'out');
const PROFILES_PAPER = {
  students: 117_069,
  features: `admission_score gpa credits_attempted credits_passed courses_failed attendance_rate assignments_submitted
    late_submissions lms_logins days_since_last_login`.split(/\s+/),
};

const row = (...cells: string[]): void => console.log(`| ${cells.join(' | ')} |`);
const counted = (count: number): string => count.toLocaleString('en');

function head(...cells: string[]): void {
  console.log();
  row(...cells);
  row(...cells.map(() => '---'));
}

async function fileOf(chunks: Iterable<string>, name = 'export.csv'): Promise<string> {
  await writeChunks(join(folder, name), chunks);
  return join(folder, name);
}

const exportOf = (students: number, name?: string): Promise<string> =>
  fileOf(syntheticExport({ students, seed: 21, extraColumns: 7 }), name);

function timed(args: string[], env: NodeJS.ProcessEnv = {}, status = 0): { time: string; memory: string } {
  const { wall, peakBytes } = watch([process.execPath, CLI, ...args], { ...process.env, ...env }, status);
  return {
    time: `${wall < 100 ? wall.toPrecision(2) : wall.toFixed(0)} s`,
    memory: `${(peakBytes / 1e9).toFixed(2)} GB`,
  };
}

const RUN_HEADINGS = ['Time', 'Peak memory', 'Longest task', 'Transitions', 'Modelled cost'];

function labelRow(title: string, args: string[], env?: NodeJS.ProcessEnv): void {
  const { time, memory } = timed(['label', ...args, '--out', OUT], env);
  const { cost }: { cost: Cost } = JSON.parse(readFileSync(join(OUT, 'metrics.json'), 'utf8'));
  row(
    title,
    time,
    memory,
    `${cost.longestTaskSeconds.toFixed(1)} s`,
    String(cost.transitions),
    `$${cost.modelledDollars.toFixed(3)}`,
  );
}

const TABLES: Record<string, () => Promise<void>> = {
  async students() {
    head('Students × 30 columns', ...RUN_HEADINGS);
    for (const students of [50, 10_000, 100_000, 1_000_000]) labelRow(counted(students), [await exportOf(students)]);
    // With one thread, the process's peak bounds that of any one task.
    labelRow('1,000,000, one thread', [join(folder, 'export.csv')], { COHORTWISE_THREADS: '1' });
  },

  async columns() {
    head('Marks of 1,000 students', ...RUN_HEADINGS);
    const shape = { students: 1_000, columns: 1_800, seed: 21 };
    labelRow('1,800 columns', [await fileOf(syntheticGradebook(shape))]);
    labelRow('1,800 columns, 97% blank', [await fileOf(syntheticGradebook({ ...shape, blank: 0.97 }))]);
  },

  async events() {
    head('Event rows', ...RUN_HEADINGS);
    for (const events of [2_000_000, 20_000_000])
      labelRow(counted(events), [await fileOf(syntheticEvents(events, 21))]);
  },

  async methods() {
    head('Method, 100,000 × 30', ...RUN_HEADINGS);
    const file = await exportOf(100_000);
    for (const method of METHOD_NAMES.slice(1)) labelRow(`\`${method}\``, [file, '--method', method]);
    const config = join(folder, 'profiles.yaml');
    writeFileSync(config, JSON.stringify({ method: 'profiles', features: PROFILES_PAPER.features, bootstrap: 0 }));
    labelRow('`profiles`, 117,069 × 10, no bootstrap', [await exportOf(PROFILES_PAPER.students), '--config', config]);
  },

  async commands() {
    const sizes = [1_000, 100_000];
    head('Command', ...sizes.map((students) => `${counted(students)} students`));
    const columns = [];
    for (const students of sizes) columns.push(await timeCommands(students));
    for (const name of Object.keys(columns[0])) row(`\`${name}\``, ...columns.map((times) => times[name]));
  },
};

async function timeCommands(students: number): Promise<Record<string, string>> {
  const file = await exportOf(students);
  const store = ['--home', join(folder, `home-${students}`), '--dataset', 'college'];
  const upload = ['upload', file, ...store, '--term', 'autumn'];
  const times: Record<string, string> = {};
  const time = (name: string, ...args: string[]): void => {
    times[name] = timed([...name.split(' '), ...args]).time;
  };
  time('--help');
  time('check', file);
  time('label', file, '--out', OUT);
  time('label --model', join(OUT, 'model.json'), file, '--out', OUT);
  for (const study of ['rank', 'rank --evaluate', 'compare']) time(study, file, '--out', OUT);
  time('upload', ...upload.slice(1));
  for (const name of ['runs', 'labels --limit 50', 'labels', 'rerun', 'refit', 'rollback']) time(name, ...store);
  await exportOf(students / 2);
  timed(upload, {}, 2);
  time('confirm', ...store);
  time('erase', 'S0000007', ...store);
  return times;
}

try {
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(TABLES);
  for (const name of names) await TABLES[name]();
} finally {
  rmSync(folder, { recursive: true, force: true });
}
