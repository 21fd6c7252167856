// The job at the end of each term: run it, or say that its export never came.
import { DAY_MS, dateAt } from '../days.ts';
import { missingSources } from '../intake/file-names.ts';
import type { TermSettings } from '../settings/blocks/terms.ts';
import { addDataset, listTerms, type Run, type RunOptions, runKey, type Term, termKey } from '../store/records.ts';
import { once, type Schedule } from '../store/schedules.ts';
import type { Services } from '../store/services.ts';
import { type TermEnd, termEnds, wallClock } from './calendar.ts';
import { type DatasetInbox, readInbox } from './inbox.ts';
import { fileNameOf } from './keys.ts';
import { digestOfObjects, requestRuns } from './requests.ts';

const DEFAULT_TIME = '06:00';
/** An export is not expected for a term that ended this long before the settings first named it. */
const GRACE_MS = 7 * DAY_MS;

type Calendar = NonNullable<Schedule['calendar']>;

interface TermEndJob extends TermEnd {
  dataset: string;
  terms: TermSettings;
  /** On the dataset's wall clock. A time that a clock change skips is passed like any other. */
  dueAt: string;
}

export async function runTermEnds(
  services: Services,
  dataset: string,
  { calendar, done }: { calendar: Calendar; done: Set<string> },
  known: Term[],
): Promise<void> {
  for (const due of dueJobs(dataset, calendar, known, services.now())) {
    const job = `term-end/${due.term}/${due.lastDay}`;
    if (!done.has(job)) await once(services, { dataset, job }, () => endTerm(services, due));
  }
}

function dueJobs(dataset: string, { terms, since }: Calendar, known: Term[], now: Date): TermEndJob[] {
  const clock = wallClock(now, terms.timeZone);
  const expectedFrom = wallClock(new Date(Date.parse(since) - GRACE_MS), terms.timeZone);
  const names = new Set(known.map(({ term }) => term));
  const years = [clock, ...names].flatMap((text) => (/^[1-9]\d{3}-/.test(text) ? [Number.parseInt(text, 10)] : []));
  const ends = new Map([...new Set(years)].flatMap((year) => termEnds(terms, year)).map((end) => [end.term, end]));
  return [...ends.values()]
    .map((end) => ({ ...end, dataset, terms, dueAt: `${dayAfter(end.lastDay)} ${terms.at ?? DEFAULT_TIME}` }))
    .filter(({ term, dueAt }) => dueAt <= clock && (dueAt >= expectedFrom || names.has(term)))
    .sort((a, b) => a.dueAt.localeCompare(b.dueAt));
}

function dayAfter(day: string): string {
  return dateAt(Date.parse(day) + DAY_MS);
}

async function endTerm(services: Services, job: TermEndJob): Promise<void> {
  const { dataset, term, lastDay } = job;
  const { items, now } = services;
  const known = await listTerms(items, dataset);
  const inbox = await readInbox(services, dataset, known);
  const lack = whatIsMissing(inbox, job);
  if (!lack) {
    await requestRuns(services, dataset, 'schedule', (each, latest) =>
      each.term === term ? howToRun(services, each, latest, job) : null,
    );
  }

  await addDataset(items, dataset);
  const unknown: Term = { dataset, term, firstUpload: now().toISOString(), place: lastDay, requests: 0 };
  const stored = await items.change<Term>(termKey(job), (each = unknown) =>
    each.current || each.expired ? undefined : { ...each, overdue: true },
  );
  if (!lack || stored?.current || stored?.expired) return;
  await services.alert(
    'Cohortwise: an export never came',
    `Term ${term} of ${dataset} ended on ${lastDay}, and ${lack}. It will run as soon as that arrives.`,
  );
}

function whatIsMissing({ exports, settings }: DatasetInbox, { dataset, term }: TermEndJob): string | null {
  const names = (exports.get(term) ?? []).map(({ key }) => fileNameOf(key));
  const missing = missingSources(settings, names);
  if (names.length > 0 && missing.length === 0) return null;
  return `the inbox has no ${missing.join(' and no ') || 'export'} in ${dataset}/${term}/`;
}

/** This is decided afresh if another request gets in first, so a job that is repeated starts nothing more. */
async function howToRun(
  { items }: Services,
  { term, latest, current }: Term,
  inbox: DatasetInbox,
  { terms, dueAt }: TermEndJob,
): Promise<RunOptions | null> {
  if (!latest) return {};
  if (latest.trigger === 'schedule' && wallClock(new Date(latest.requestedAt), terms.timeZone) >= dueAt) return null;
  if (digestOfObjects(latest.exports) !== digestOfObjects(inbox.exports.get(term) ?? [])) return {};
  if (current?.rolledBack) return null;
  const { status } = (await items.get<Run>(runKey(latest))) ?? {};
  const gaveNoLabels = status === 'failed' || status === 'held';
  return terms.run === 'on-schedule' || gaveNoLabels ? { confirmed: latest.options.confirmed } : null;
}
