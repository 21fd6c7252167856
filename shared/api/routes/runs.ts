// Runs describe every group, so none of these routes is open to an adviser.
import { Readable } from 'node:stream';
import { parse } from 'csv-parse';
import { inTermOrder } from '../../service/calendar.ts';
import { fileNameOf } from '../../service/keys.ts';
import { confirm, refit, rerun, rollback } from '../../service/operations.ts';
import { withdrawExport } from '../../service/withdrawal.ts';
import { CHANGES_FILE, NOTE_FILE, OUTPUTS, runFolder } from '../../store/layout.ts';
import * as records from '../../store/records.ts';
import { listTerms, type Run, type RunRef, runKey, type Term, termKey } from '../../store/records.ts';
import { getMetrics, getSummary, totalOf, withoutCounts } from '../../store/summaries.ts';
import type { Answer, Call } from '../call.ts';
import { Rejection } from '../http.ts';
import { type Correction, RUN_FILES, type RunView } from '../resources.ts';
import { noSuchDataset, noSuchTerm } from './terms.ts';

export const listRuns: Answer<'listRuns'> = async (input, call) => {
  const { items } = call.services;
  const after = call.place<string>(input);
  // The terms are read second, so that a run which is seen as published is also seen as current.
  const runs = await records.listRuns(items, input.dataset, { after, limit: input.limit + 1 });
  const terms = new Map((await listTerms(items, input.dataset)).map((term) => [term.term, term]));
  if (terms.size === 0) throw noSuchDataset();
  const views = runs.map((run) => viewOf(run, terms.get(run.term)));
  return call.page(input, views, ({ id }) => id);
};

export const getRun: Answer<'getRun'> = async (input, call) => {
  const { items, results } = call.services;
  const run = await findRun(call, input);
  const [term, names, summary, metrics] = await Promise.all([
    items.get<Term>(termKey(run)),
    fileNames(call, run),
    getSummary(items, run),
    getMetrics(items, run),
  ]);
  const hasNote = names.includes(NOTE_FILE);
  if (hasNote) await call.logRead({ dataset: run.dataset, run: run.id, studentIds: null });
  return {
    ...viewOf(run, term),
    note: hasNote ? (await results.read(runFolder(run) + NOTE_FILE)).toString() : null,
    counts: summary ? totalOf(summary.groups) : null,
    corrects: summary?.corrects ?? null,
    metrics: metrics ? withoutCounts(metrics) : null,
    files: RUN_FILES.filter((name) => names.includes(name)),
  };
};

export const getRunFile: Answer<'getRunFile'> = async ({ file, ...input }, call) => {
  const run = await findRun(call, input);
  if (!(await fileNames(call, run)).includes(file)) throw new Rejection(404, `This run has no ${file}.`);
  await call.logRead({ dataset: run.dataset, run: run.id, studentIds: file === CHANGES_FILE ? null : [] });
  const saveAs = file === OUTPUTS.report ? null : `${run.dataset}-${run.term}-${file}`;
  return call.services.links.download(runFolder(run) + file, saveAs);
};

export const listCorrections: Answer<'listCorrections'> = async (input, call) => {
  const run = await findRun(call, input);
  const start = call.place<number>(input) ?? 0;
  const hasChanges = (await fileNames(call, run)).includes(CHANGES_FILE);
  const found = hasChanges ? await readCorrections(call, run, start, input.limit + 1) : [];
  const page = call.page(input, found, () => start + input.limit);
  await call.logRead({ dataset: run.dataset, run: run.id, studentIds: page.items.map((each) => each.student_id) });
  return page;
};

export const startRun: Answer<'startRun'> = async (input, call) => {
  const term = await findTerm(call, input);
  return currentView(call, await { rerun, refit, confirm }[input.action](call.services, term));
};

export const rollBack: Answer<'rollBack'> = async (input, call) =>
  currentView(call, await rollback(call.services, await findTerm(call, input), input.run));

/** The inbox's own event then runs the term on what is left, as it does after an upload. */
export const removeExport: Answer<'removeExport'> = async ({ name, ...input }, call) => {
  await withdrawExport(call.services, await findRun(call, input), name);
  return {};
};

async function findTerm(call: Call, { dataset, term }: { dataset: string; term?: string }): Promise<records.TermRef> {
  const terms = inTermOrder(await listTerms(call.services.items, dataset));
  const found = terms.findLast((each) => term === undefined || each.term === term);
  if (!found) throw terms.length > 0 ? noSuchTerm() : noSuchDataset();
  return { dataset, term: found.term };
}

async function findRun({ services }: Call, { dataset, run: id }: { dataset: string; run: string }): Promise<Run> {
  const run = await services.items.get<Run>(runKey({ dataset, id }));
  if (!run) throw new Rejection(404, 'There is no such run.');
  return run;
}

async function fileNames({ services }: Call, run: Run): Promise<string[]> {
  if (run.status === 'running') return [];
  return (await services.results.list(runFolder(run))).map(({ key }) => fileNameOf(key));
}

async function readCorrections({ services }: Call, run: Run, start: number, count: number): Promise<Correction[]> {
  const source = Readable.from(await services.results.stream(runFolder(run) + CHANGES_FILE));
  const found: Correction[] = [];
  // Records count from 1, and the first is the header.
  for await (const [id, before, after] of source.compose(parse({ from: start + 2 }))) {
    // The file guards a spreadsheet from formulas with an apostrophe, which is no part of the id.
    found.push({
      student_id: id.replace(/^'(?=[=+\-@\t\r＝＋－＠])/, ''),
      before: before || null,
      after: after || null,
    });
    if (found.length === count) break;
  }
  return found;
}

async function currentView({ services: { items } }: Call, ref: RunRef): Promise<RunView> {
  return viewOf(await records.getRun(items, ref), await items.get<Term>(termKey(ref)));
}

function viewOf(run: Run, term: Term | undefined): RunView {
  return {
    id: run.id,
    dataset: run.dataset,
    term: run.term,
    status: run.status,
    step: run.status === 'running' ? (run.step ?? null) : null,
    current: term?.current?.run === run.id,
    latest: term?.latest?.id === run.id,
    trigger: run.trigger,
    requestedAt: run.requestedAt,
    finishedAt: run.finishedAt ?? null,
    exports: run.exports.map(({ key, size }) => ({ name: fileNameOf(key), size })),
    students: run.source?.students ?? null,
    cause: run.cause ?? null,
  };
}
