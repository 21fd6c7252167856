// What the tick remembers of a dataset, and the jobs that it must do once. One partition, so one query reads it all.
import { randomUUID } from 'node:crypto';
import type { TermSettings } from '../settings/blocks/terms.ts';
import type { ItemStore } from './items.ts';
import type { Services } from './services.ts';
import type { Key } from './table.ts';

/** Longer than any job takes, and shorter than the time between two ticks on AWS. */
const CLAIM_MS = 10 * 60 * 1000;

export interface Schedule {
  /** The digest of the dataset's files when the tick last acted on them. */
  inbox?: string;
  /** The same, when they were last cleared of erased students. */
  scrubbed?: string;
  /** From the last settings that could be read, with the time at which they first gave these terms. */
  calendar?: { terms: TermSettings; since: string };
  /** Absent while the settings cannot be read, so that a doubt deletes nothing. */
  retention?: number;
  /** Every run up to this one has ended. */
  endedUpTo?: string;
}

interface Job {
  job: string;
  claim: string;
  claimedAt: string;
  isDone?: boolean;
}

const keyOf = (dataset: string, sk: string): Key => ({ pk: `SCHEDULE#${dataset}`, sk });

export async function getSchedule(items: ItemStore, dataset: string): Promise<Schedule & { done: Set<string> }> {
  const found = await items.query<Job | Schedule>(keyOf(dataset, '').pk);
  return {
    ...found.find((item) => !('job' in item)),
    done: new Set(found.flatMap((item) => ('job' in item && item.isDone ? [item.job] : []))),
  };
}

export async function updateSchedule(items: ItemStore, dataset: string, changes: Schedule): Promise<void> {
  await items.change<Schedule>(keyOf(dataset, 'STATE'), (stored) => ({ ...stored, ...changes }));
}

/** Of callers that race, one does the work. If it dies, its claim lapses, and a later caller does the work again. */
export async function once(
  { items, now }: Services,
  { dataset, job }: { dataset: string; job: string },
  work: () => Promise<void>,
): Promise<void> {
  const key = keyOf(dataset, `JOB#${job}`);
  const mine: Job = { job, claim: randomUUID(), claimedAt: now().toISOString() };
  const isTaken = ({ isDone, claimedAt }: Job): boolean => isDone || now().getTime() - Date.parse(claimedAt) < CLAIM_MS;
  const holder = await items.change<Job>(key, (stored) => (stored && isTaken(stored) ? undefined : mine));
  if (holder?.claim !== mine.claim) return;
  await work();
  await items.change<Job>(key, () => ({ ...mine, isDone: true }));
}
