// What a dashboard shows of a run, counted once when it is made.
import { LEVELS, type Level } from '../levels.ts';
import { CHANGES, type Change, LABELS, type LabelName } from '../outputs/label.ts';
import type { Metrics } from '../validation/metrics.ts';
import type { ItemStore } from './items.ts';
import type { ListEntry } from './label-lists.ts';
import type { RunRef } from './records.ts';
import type { Key } from './table.ts';

export interface Counts {
  students: number;
  labels: Record<LabelName, number>;
  levels: Record<Level, number>;
  changes: Record<Change, number>;
  /** Students whose label differs from the run that this one corrected. */
  corrected: number;
}

export interface GroupCounts extends Counts {
  /** Null for the students who have no group. */
  group: string | null;
}

export interface Summary {
  groups: GroupCounts[];
  /** The term that `changes` compares with. */
  previousTerm: string | null;
  /** The earlier run of this term, and how many of its students this one lacks. */
  corrects: { run: string; left: number } | null;
}

export const summaryKey = (run: RunRef): Key => ({ pk: `SUMMARY#${run.dataset}`, sk: run.id });
export const metricsKey = (run: RunRef): Key => ({ pk: `METRICS#${run.dataset}`, sk: run.id });

export function getSummary(items: ItemStore, run: RunRef): Promise<Summary | undefined> {
  return items.get(summaryKey(run));
}

/** The part of `metrics.json` that dashboards query. The rest grows with the columns, and could pass an item's size. */
export type Headline = Pick<Metrics, 'method' | 'verdicts' | 'counts' | 'model' | 'indices' | 'stability' | 'accuracy'>;

export function putMetrics(items: ItemStore, run: RunRef, metrics: Metrics): Promise<void> {
  const { method, verdicts, counts, model, indices, stability, accuracy } = metrics;
  const headline: Headline = { method, verdicts, counts, model, indices, stability, accuracy };
  // As text, because DynamoDB's numbers do not reach the range of a double.
  return items.put(metricsKey(run), { json: JSON.stringify(headline) });
}

export async function getMetrics(items: ItemStore, run: RunRef): Promise<Headline | undefined> {
  const item = await items.get<{ json: string }>(metricsKey(run));
  return item && JSON.parse(item.json);
}

/** A run's own counts still include anyone who has been erased since. The summary's do not. */
export function withoutCounts({ counts: _counts, ...rest }: Headline): Omit<Headline, 'counts'> {
  return rest;
}

function noCounts(): Counts {
  const zeros = <Name extends string>(names: readonly Name[]): Record<Name, number> =>
    Object.fromEntries(names.map((name) => [name, 0])) as Record<Name, number>;
  return { students: 0, labels: zeros(LABELS), levels: zeros(LEVELS), changes: zeros(CHANGES), corrected: 0 };
}

export function countByGroup(entries: Iterable<Omit<ListEntry, 'student_id'>>): GroupCounts[] {
  const groups = new Map<string | null, GroupCounts>();
  for (const { group, label, level, change, corrected } of entries) {
    const counts = groups.get(group) ?? { group, ...noCounts() };
    if (counts.students++ === 0) groups.set(group, counts);
    counts.labels[label]++;
    if (level) counts.levels[level]++;
    if (change) counts.changes[change]++;
    if (corrected) counts.corrected++;
  }
  return [...groups.values()].sort((a, b) => (a.group ?? '').localeCompare(b.group ?? ''));
}

export function totalOf(groups: Counts[]): Counts {
  const total = noCounts();
  for (const counts of groups) {
    total.students += counts.students;
    total.corrected += counts.corrected;
    for (const label of LABELS) total.labels[label] += counts.labels[label];
    for (const level of LEVELS) total.levels[level] += counts.levels[level];
    for (const change of CHANGES) total.changes[change] += counts.changes[change];
  }
  return total;
}
