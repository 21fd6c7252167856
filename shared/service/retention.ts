// Deletes a term once `retention` has passed. One write hides it from every reader. The deleting then takes as many
// ticks as it needs, and each step leaves what the next try needs to find the rest.
import { DAY_MS } from '../days.ts';
import { currentModel } from '../pipeline/basis.ts';
import { labelKey } from '../store/labels.ts';
import { ATHENA, CURRENT, runFolder, termFolder, WORKING, WORKING_DAYS } from '../store/layout.ts';
import { drainLists } from '../store/list-removal.ts';
import { removeNotes } from '../store/notes.ts';
import { type Expiry, listRuns, listTerms, type Run, runKey, type Term, termKey } from '../store/records.ts';
import { rewriteKey, trace } from '../store/rewrites.ts';
import type { Services } from '../store/services.ts';
import { getSummary, metricsKey, summaryKey } from '../store/summaries.ts';
import { inTermOrder } from './calendar.ts';
import { isAmong, readInbox } from './inbox.ts';
import { mirrorCurrent } from './mirror.ts';

/** `terms` need not be fresh: it only tells whether there is anything to look into. */
export async function applyRetention(
  services: Services,
  { dataset, terms, days }: { dataset: string; terms: Term[]; days: number | undefined },
  hasTime: () => boolean,
): Promise<void> {
  const { items, now } = services;
  const isPast = (time: string): boolean => days !== undefined && now().getTime() >= Date.parse(time) + days * DAY_MS;
  const isDue = ({ latest, current }: Term): boolean =>
    latest !== undefined && isPast(latest.requestedAt) && isPast(current?.at ?? latest.requestedAt);
  if (!terms.some((term) => isDue(term) || term.expired?.exports)) return;

  // A run may be about to read an earlier term's labels, model or files.
  const isBusy = async (): Promise<boolean> =>
    (await listRuns(items, dataset)).some(({ status }) => status === 'running');
  if (await isBusy()) return;
  const known = await listTerms(items, dataset);
  const inbox = await readInbox(services, dataset, known);
  const model = currentModel(inTermOrder(known));
  for (const term of known.filter((each) => isDue(each) && !each.expired?.exports)) {
    const exports = inbox.exports.get(term.term) ?? [];
    // An upload that has not run yet is kept as long as one that has.
    if (!exports.every((file) => isAmong(term.latest?.exports ?? [], file) || isPast(file.modified))) continue;
    const holdsModel = model?.key.split('/')[2] === term.term;
    const expired = { at: now().toISOString(), request: term.requests, exports, ...(holdsModel && { model }) };
    await items.change<Term>(termKey(term), (stored) =>
      stored?.requests === term.requests ? { ...stored, latest: undefined, current: undefined, expired } : undefined,
    );
  }

  if (await isBusy()) return;
  for (const term of await listTerms(items, dataset)) {
    if (term.expired?.exports && hasTime()) await deleteExpired(services, term, term.expired, hasTime);
  }
}

async function deleteExpired(services: Services, term: Term, expiry: Expiry, hasTime: () => boolean): Promise<void> {
  const { items, results } = services;
  await deleteExports(services, term, expiry);
  if (!term.current) {
    for (const area of [CURRENT, ATHENA]) await results.remove(termFolder(area, term));
    // In case a new upload has been published this very moment.
    await mirrorCurrent(services, term);
  }
  const runs = await listRuns(items, term.dataset);
  for (const run of runs.filter((each) => each.term === term.term && each.request <= expiry.request)) {
    if (!(await deleteRun(services, run, expiry, hasTime))) return;
  }
  await items.change<Term>(termKey(term), (stored) =>
    stored?.expired?.at === expiry.at ? { ...stored, expired: { ...expiry, exports: undefined } } : undefined,
  );
}

/** With their old versions, and those of files that were deleted from the term's folder. A newer upload stays. */
async function deleteExports(services: Services, { dataset, term }: Term, { exports = [] }: Expiry): Promise<void> {
  const { inbox, items } = services;
  const files = await trace(services, dataset, await inbox.list(dataset));
  const due = files.filter(({ stored, rewrite }) => isAmong(exports, rewrite?.uploaded ?? stored));
  const isOfTerm = (key: string): boolean =>
    key.startsWith(`${dataset}/${term}/`) || exports.some((file) => file.key === key);
  // Old versions go first, as S3 would make one current again if the current one went before it.
  await inbox.remove(dataset, (key, isCurrent) => isCurrent || !isOfTerm(key));
  const keys = new Set(due.map(({ stored }) => stored.key));
  await inbox.remove(dataset, (key) => !keys.has(key));
  await items.deleteMany([...keys].map((key) => rewriteKey(dataset, key)));
}

/** False if time ran out. */
async function deleteRun(services: Services, run: Run, expiry: Expiry, hasTime: () => boolean): Promise<boolean> {
  const { items, results } = services;
  await results.remove(runFolder(run), (key) => key === expiry.model?.key);
  const groups = (await getSummary(items, run))?.groups.flatMap(({ group }) => group ?? []) ?? [];
  for await (const ids of drainLists(items, run, groups)) {
    if (!hasTime()) return false;
    await removeNotes(items, run.dataset, ids, ({ term, at }) => term === run.term && at <= expiry.at);
    await items.deleteMany(ids.map((id) => labelKey(run, id)));
  }
  await items.deleteMany([summaryKey(run), metricsKey(run)]);
  await items.deleteMany([runKey(run)]);
  return true;
}

/** A run clears its own. These are what a killed task left, where no lifecycle rule will: on a laptop. */
export async function expireWorkingFiles({ items, results, now }: Services): Promise<void> {
  for (const { key, modified } of await results.list(WORKING)) {
    if (now().getTime() - Date.parse(modified) < WORKING_DAYS * DAY_MS) continue;
    const [, dataset, , id] = key.split('/');
    const run = id ? await items.get<Run>(runKey({ dataset, id })) : undefined;
    if (run?.status !== 'running') await results.remove(key, (other) => other !== key);
  }
}
