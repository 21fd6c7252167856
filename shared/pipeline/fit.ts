// The three steps of a fit: rank the features, cluster, and choose among the candidates.
import { contextOf } from '../methods/fit.ts';
import type { Fit, Method } from '../methods/method.ts';
import { sum } from '../numerics/statistics.ts';
import { roundScore } from '../outputs/label.ts';
import { MODEL_FORMAT } from '../outputs/model-file.ts';
import { advanceRun, type RunRef } from '../store/records.ts';
import { profileOf } from '../validation/drift.ts';
import { VERSION } from '../version.ts';
import { bootstrapShards, DEFAULT_REFITS } from './bootstrap.ts';
import { capacityOf, flagRiskiest } from './capacity.ts';
import { loadFitting } from './context.ts';
import { foldCount } from './folds.ts';
import { settingsToKeep } from './model-reuse.ts';
import type { ItemInput, RunInput, Task } from './task.ts';
import { type Choice, itemNumbers, Workspace } from './workspace.ts';

export const rank: Task<ItemInput> = async ({ run, item }, { results }) => {
  const workspace = new Workspace(results, run);
  const { method, context } = await loadFitting(workspace);
  await workspace.save('ranked', method.rank(contextOf(context, 'rank', item), item), item);
};

export const cluster: Task<ItemInput> = async ({ run, item }, { results }) => {
  const workspace = new Workspace(results, run);
  const { job, method, context } = await loadFitting(workspace);
  const ranked = await workspace.all('ranked', job.items.rank);
  await workspace.save('candidate', method.cluster(contextOf(context, 'cluster', item), item, ranked), item);
};

/** Settles the model and the labels, and plans their validation. */
export const choose: Task<RunInput, { fold: number[]; bootstrap: number[] }> = async ({ run }, services) => {
  const workspace = new Workspace(services.results, run);
  const [job, roster, method] = await Promise.all([
    workspace.load('job'),
    workspace.load('roster'),
    workspace.method(),
  ]);
  const { mostRefits, ...fit } = await (job.fitting === 'saved' ? reuse(workspace, method) : fitAfresh(workspace, run));

  const score = fit.scores.score.map(roundScore);
  const capacity = capacityOf(job.settings.used.flag, score);
  const atRisk = capacity === null ? fit.scores.atRisk : flagRiskiest(score, capacity);
  const notices = [...fit.notices];
  if (capacity !== null && sum(atRisk) !== capacity) {
    notices.push(
      `"flag" allows ${capacity} students, but equal scores get equal labels, so ${sum(atRisk)} are flagged.`,
    );
  }

  const refits = Math.min(job.settings.used.bootstrap ?? DEFAULT_REFITS, mostRefits);
  const seconds = refits && method.secondsPerRefit(fit.model, roster.students, capacity !== null);
  const items = {
    fold: job.fitting === 'students' ? foldCount(roster) : 0,
    bootstrap: bootstrapShards(refits, seconds, services.parallelism),
  };
  await Promise.all([
    workspace.save('choice', { ...fit, scores: { ...fit.scores, score, atRisk }, notices, capacity, refits, items }),
    advanceRun(services.items, run, { step: 'validating' }),
  ]);
  return { fold: itemNumbers(items.fold), bootstrap: itemNumbers(items.bootstrap) };
};

type Settled = Fit & Pick<Choice, 'file'> & { mostRefits: number };

async function fitAfresh(workspace: Workspace, run: RunRef): Promise<Settled> {
  const { job, method, context } = await loadFitting(workspace);
  const fit = await method.choose(
    contextOf(context, 'choose'),
    await workspace.all('ranked', job.items.rank),
    await workspace.all('candidate', job.items.cluster),
  );
  const file: Choice['file'] = {
    format: MODEL_FORMAT,
    version: VERSION,
    method: job.method,
    fitted: { term: run.term, students: context.students.count },
    settings: { given: settingsToKeep(job.settings.given), used: settingsToKeep(job.settings.used) },
    periods: job.periods,
    profile: profileOf(context.students, method.columnsRead(fit.model)),
    ranking: fit.ranking,
    separation: fit.separation,
    model: fit.model,
  };
  const { students } = await workspace.load('roster');
  const scores = job.fitting === 'history' ? method.score(fit.model, students) : fit.scores;
  return { ...fit, scores, file, mostRefits: method.mostRefits ?? Number.POSITIVE_INFINITY };
}

async function reuse(workspace: Workspace, method: Method): Promise<Settled> {
  const [{ refits, ...file }, { students }] = await Promise.all([workspace.load('saved'), workspace.load('roster')]);
  const { model, ranking, separation } = file;
  const scores = method.score(model, students);
  return { model, scores, ranking, separation, findings: null, notices: [], file, mostRefits: refits.length };
}
