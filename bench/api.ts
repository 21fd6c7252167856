// Every route's latency under `serve`, with a small term and a large one: npm run bench:api [-- STUDENTS]
// The two servers are asked in turn, so that other load on the machine falls on both alike.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { syntheticExport } from '../examples/synthetic.ts';
import { requestOf } from '../shared/api/client.ts';
import { type Input, type Operation, type Output, ROUTES } from '../shared/api/contract.ts';

const SIZES = [1000, Number(process.argv[2] ?? 100_000)];
const REPEATS = 51;
const FIRST_PAGE_TARGET = 1.5;
const DATASET = { dataset: 'college' };
const TERM = { ...DATASET, term: 'spring' };
/** Few enough that every filter fills its page at either size. */
const PAGE = { ...TERM, limit: 50 };
const WRONG_FILE = 'wrong.csv';
const ADVISER = 'role=adviser&group=Nursing';

type Ask = <Name extends Operation>(operation: Name, input: Input<Name>, viewAs?: string) => Promise<Output<Name>>;

interface Store {
  ask: Ask;
  run: string;
  student_id: string;
  /** A cursor into the second half of the list. */
  cursor: string;
  notes: string[];
  /** The run that the last wrong file got refused. */
  refused: string;
}

interface Case {
  title: string;
  /** Not timed. */
  before?(store: Store): Promise<void>;
  call(store: Store): Promise<unknown>;
  isFirstPage?: boolean;
  repeats?: number;
}

const firstPage = (title: string, filters: Partial<Input<'listLabels'>>, viewAs?: string): Case => ({
  title: `listLabels, first page${title}`,
  call: ({ ask }) => ask('listLabels', { ...PAGE, ...filters }, viewAs),
  isFirstPage: true,
});

const CASES: Case[] = [
  firstPage('', {}),
  firstPage(', on track', { label: 'on_track' }),
  firstPage(', newly flagged', { change: 'newly_flagged' }),
  firstPage(", an adviser's", {}, ADVISER),
  { title: 'listLabels, a later page', call: ({ ask, cursor }) => ask('listLabels', { ...PAGE, cursor }) },
  {
    title: 'listLabels, search for one id',
    call: ({ ask, student_id }) => ask('listLabels', { ...PAGE, search: student_id }),
  },
  { title: 'getMe', call: ({ ask }) => ask('getMe', {}) },
  { title: 'listDatasets', call: ({ ask }) => ask('listDatasets', {}) },
  { title: 'listTerms', call: ({ ask }) => ask('listTerms', DATASET) },
  { title: 'getSummary', call: ({ ask }) => ask('getSummary', TERM) },
  { title: 'getStudent', call: ({ ask, student_id }) => ask('getStudent', { ...DATASET, student_id }) },
  {
    title: 'addNote',
    call: async ({ ask, student_id, notes }) =>
      notes.push((await ask('addNote', { ...TERM, student_id, kind: 'contacted' })).id),
  },
  {
    title: 'removeNote',
    call: ({ ask, student_id, notes }) => ask('removeNote', { ...DATASET, student_id, note: notes.pop() ?? '' }),
  },
  { title: 'listRuns', call: ({ ask }) => ask('listRuns', DATASET) },
  { title: 'getRun', call: ({ ask, run }) => ask('getRun', { ...DATASET, run }) },
  { title: 'listCorrections', call: ({ ask, run }) => ask('listCorrections', { ...DATASET, run, limit: PAGE.limit }) },
  { title: 'getRunFile', call: ({ ask, run }) => ask('getRunFile', { ...DATASET, run, file: 'report.html' }) },
  { title: 'listReads', call: ({ ask }) => ask('listReads', { limit: PAGE.limit }) },
  { title: 'startUpload', call: ({ ask }) => ask('startUpload', { ...TERM, name: 'more.csv', size: 1 }) },
  { title: 'downloadLabels, whole', call: ({ ask }) => ask('downloadLabels', TERM) },
  { title: "downloadLabels, an adviser's", call: ({ ask }) => ask('downloadLabels', TERM, ADVISER), repeats: 3 },
  { title: 'rollBack', call: ({ ask, run }) => ask('rollBack', { ...TERM, run }), repeats: 3 },
  {
    title: 'removeExport',
    async before(store) {
      await upload(store.ask, { term: 'summer', name: WRONG_FILE }, Buffer.from('id\n'));
      store.refused = await nextRun(store.ask, store.refused, 'failed');
    },
    call: ({ ask, refused }) => ask('removeExport', { ...DATASET, run: refused, name: WRONG_FILE }),
    repeats: 3,
  },
  // Last, and once, as the run that it starts takes the processor.
  { title: 'startRun', call: ({ ask }) => ask('startRun', TERM), repeats: 1 },
];

async function serve(): Promise<Ask> {
  const home = mkdtempSync(join(tmpdir(), 'cohortwise-bench-'));
  const command = ['dist/bundle/cli/main.mjs', 'serve', '--home', home, '--port', '0'];
  const server = spawn(process.execPath, command, { stdio: ['ignore', 'pipe', 'inherit'] });
  process.once('exit', () => {
    server.kill('SIGKILL');
    rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  });
  const { origin, hash } = new URL(String(await once(server.stdout, 'data')));
  return async (operation, input, viewAs = 'role=admin') => {
    const { path, ...request } = requestOf(ROUTES[operation], input);
    const headers = { authorization: hash.replace('#token=', 'Bearer '), 'cohortwise-view-as': viewAs };
    const response = await fetch(origin + path, { ...request, headers });
    if (!response.ok) throw new Error(`${operation}: ${await response.text()}`);
    return response.json();
  };
}

/** Two terms, and a correction of the second. */
async function fill(students: number): Promise<Store> {
  const ask = await serve();
  let run = '';
  for (const [name, term, seed] of [
    ['fall', 1, 1],
    ['spring', 2, 1],
    ['spring', 2, 2],
  ] as const) {
    const body = Buffer.from([...syntheticExport({ students, seed, term, outcomes: false })].join(''));
    await upload(ask, { term: name, name: 'students.csv' }, body);
    run = await nextRun(ask, run, 'published');
  }
  let page = await ask('listLabels', { ...TERM, limit: 500 });
  for (let seen = 500; seen < students / 2; seen += 500)
    page = await ask('listLabels', { ...TERM, limit: 500, cursor: page.next ?? '' });
  return { ask, run, student_id: page.items[0].student_id, cursor: page.next ?? '', notes: [], refused: run };
}

async function upload(ask: Ask, place: { term: string; name: string }, body: Buffer<ArrayBuffer>): Promise<void> {
  const { url } = await ask('startUpload', { ...DATASET, ...place, size: body.length });
  await fetch(url, { method: 'PUT', body });
}

async function nextRun(ask: Ask, previous: string, expected: 'published' | 'failed'): Promise<string> {
  for (; ; await sleep(500)) {
    const [latest] = (await ask('listRuns', DATASET).catch(() => undefined))?.items ?? [];
    if (!latest || latest.id === previous || latest.status === 'running') continue;
    if (latest.status === expected) return latest.id;
    throw new Error(latest.cause?.message);
  }
}

const untimed = Object.keys(ROUTES).filter((name) => !CASES.some(({ title }) => title.split(',')[0] === name));
if (untimed.length > 0) throw new Error(`No case times ${untimed.join(', ')}`);

const stores = await Promise.all(SIZES.map(fill));
// Without this, the large store's server would be the only one whose code had been optimised.
for (let i = 0; i < 4 * REPEATS; i++) for (const store of stores) await CASES[0].call(store);

console.log(
  `| Route | ${SIZES.map((size) => `${size.toLocaleString('en')} students`).join(' | ')} | Ratio |\n|---|---|---|---|`,
);
let hasMissed = false;
for (const { title, before, call, isFirstPage, repeats = REPEATS } of CASES) {
  const times: number[][] = stores.map(() => []);
  for (let i = 0; i < repeats; i++) {
    for (const [which, store] of stores.entries()) {
      await before?.(store);
      const started = performance.now();
      await call(store);
      times[which].push(performance.now() - started);
    }
  }
  const [small, large] = times.map((each) => each.sort((a, b) => a - b)[repeats >> 1]);
  const isMissed = Boolean(isFirstPage) && large / small > FIRST_PAGE_TARGET;
  hasMissed ||= isMissed;
  console.log(
    `| ${title} | ${small.toFixed(1)} ms | ${large.toFixed(1)} ms | ${(large / small).toFixed(2)}×${isMissed ? ', **missed**' : ''} |`,
  );
}
process.exit(hasMissed ? 1 : 0);
