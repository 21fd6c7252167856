// One item for each student in each run. A student is a partition, so writes spread evenly.
import { digestOf } from '../digest.ts';
import type { StoredLabel } from '../outputs/label.ts';
import type { ItemStore } from './items.ts';
import type { RunRef } from './records.ts';
import type { Key } from './table.ts';

export function studentPartition(dataset: string, studentId: string): string {
  return `STUDENT#${digestOf(dataset, studentId)}`;
}

export function labelKey(run: RunRef, studentId: string): Key {
  return { pk: studentPartition(run.dataset, studentId), sk: run.id };
}

export function putLabels(items: ItemStore, run: RunRef, labels: StoredLabel[]): Promise<void> {
  return items.putMany(labels.map((label) => [labelKey(run, label.student_id), { ...label, dataset: run.dataset }]));
}

export async function getLabels(
  items: ItemStore,
  wanted: { run: RunRef; studentId: string }[],
): Promise<(StoredLabel | undefined)[]> {
  const keys = wanted.map(({ run, studentId }) => labelKey(run, studentId));
  const found = await items.getMany<StoredLabel & { dataset: string }>(keys);
  return found.map((item) => {
    if (!item) return undefined;
    const { dataset: _dataset, ...label } = item;
    return label;
  });
}
