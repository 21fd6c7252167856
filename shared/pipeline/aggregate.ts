import { settingsYaml } from '../intake/roles/check.ts';
import { type ModelFile, modelFileChunks } from '../outputs/model-file.ts';
import { renderReport } from '../report/render.ts';
import { type ListEntry, putLists } from '../store/label-lists.ts';
import { OUTPUTS, runFolder, SETTINGS_HEADER } from '../store/layout.ts';
import { advanceRun, type RunRef } from '../store/records.ts';
import type { Services } from '../store/services.ts';
import { countByGroup, putMetrics, type Summary, summaryKey } from '../store/summaries.ts';
import type { Roster } from '../students.ts';
import { measureDrift } from '../validation/drift.ts';
import type { Evidence } from '../validation/evidence.ts';
import { assess } from '../validation/metrics.ts';
import { findChanges } from './changes.ts';
import { foldKind } from './folds.ts';
import { type Issued, listEntryOf, rankByRisk } from './issued.ts';
import { isProvisional } from './model-reuse.ts';
import { rowShards } from './score.ts';
import type { RunInput, Task } from './task.ts';
import { type Choice, itemNumbers, Workspace } from './workspace.ts';

/** Gathers the folds and bootstrap shards into metrics, writes every output but the labels, and plans the row shards. */
export const aggregate: Task<RunInput, { score: number[] }> = async ({ run }, services) => {
  const { items, results } = services;
  const workspace = new Workspace(results, run);
  const [job, roster, choice] = await Promise.all([
    workspace.load('job'),
    workspace.load('roster'),
    workspace.load('choice'),
  ]);
  const { refits, bootstrap } = await gatherBootstrap(workspace, choice);
  const method = await workspace.method();
  const { students } = roster;
  const { scores, file } = choice;
  const fittedNow = job.fitting !== 'saved';
  // A fit on these students gives them out-of-fold scores. Any other model scores them directly.
  const inSample = job.fitting !== 'students' && method.hasLearntFrom?.(choice.model, students) === true;

  const metrics = assess({
    dataset: run.dataset,
    term: run.term,
    run: run.id,
    method: job.method,
    seed: job.seed,
    roster,
    accounts: job.accounts,
    notices: [...job.notices, ...choice.notices],
    scores,
    capacity: choice.capacity,
    space: method.space(choice.model, students),
    ranking: choice.ranking,
    separation: choice.separation,
    findings: choice.findings,
    model: { ...file.fitted, fittedNow, inSample, provisional: isProvisional(file, students.count), why: job.why },
    drift: job.fitting === 'students' ? null : measureDrift(file.profile, students),
    folds:
      choice.items.fold > 0
        ? { kind: foldKind(roster), results: await workspace.all('fold', choice.items.fold) }
        : null,
    bootstrap,
  });

  const { order, rank } = rankByRisk(scores);
  const { change, corrected, ...compared } = await findChanges(services, run, job.basis, roster, scores);
  const shards = rowShards(students.count, services.parallelism);
  const issued = { scores, rank, stability: bootstrap?.stability ?? null, change, corrected, shards };
  const model: ModelFile = fittedNow ? { ...file, refits } : await workspace.load('saved');
  const folder = runFolder(run);
  await Promise.all([
    workspace.save('issued', issued),
    workspace.save('metrics', metrics),
    results.write(folder + OUTPUTS.model, modelFileChunks(model)),
    results.write(folder + OUTPUTS.settings, SETTINGS_HEADER + settingsYaml(job.settings.used)),
    results.write(folder + OUTPUTS.report, renderReport(metrics, fittedNow ? method.describe(choice.findings) : [])),
    putMetrics(items, run, metrics),
    job.options.filesOnly || putViews(services, run, { roster, issued, order }, compared),
    advanceRun(items, run, { step: 'writing' }),
  ]);
  return { score: itemNumbers(shards) };
};

async function gatherBootstrap(
  workspace: Workspace,
  choice: Choice,
): Promise<Pick<Evidence, 'bootstrap'> & { refits: unknown[] }> {
  const refits: unknown[] = [];
  if (choice.refits === 0) return { refits, bootstrap: null };
  const agreements = new Float64Array(choice.refits);
  const flips = new Float64Array(choice.scores.score.length);
  for await (const shard of workspace.each('bootstrap', choice.items.bootstrap)) {
    agreements.set(shard.agreements, refits.length);
    refits.push(...shard.refits);
    for (let row = 0; row < flips.length; row++) flips[row] += shard.flips[row];
  }
  const stability = flips.map((times, row) =>
    Number.isNaN(choice.scores.score[row]) ? Number.NaN : 1 - times / choice.refits,
  );
  return { refits, bootstrap: { agreements, stability } };
}

/** The ordered lists and the counts that dashboards query. */
async function putViews(
  { items }: Services,
  run: RunRef,
  { roster, issued, order }: { roster: Roster; issued: Issued; order: Int32Array },
  compared: Omit<Summary, 'groups'>,
): Promise<void> {
  function* entries(): Iterable<ListEntry> {
    for (const row of order) yield listEntryOf(roster, issued, row);
  }
  // The summary goes first, as it names the groups whose lists an erasure must find.
  await items.put(summaryKey(run), { ...compared, groups: countByGroup(entries()) } satisfies Summary);
  await putLists(items, run, entries());
}
