import type { Scores } from '../methods/method.ts';
import { take } from '../numerics/arrays.ts';
import { labelsCsv } from '../outputs/labels-csv.ts';
import { parquetPart } from '../outputs/labels-parquet.ts';
import { putLabels } from '../store/labels.ts';
import { takeStudents } from '../students.ts';
import { labelOf } from './issued.ts';
import { type ItemInput, shareOfItem, type Task } from './task.ts';
import { Workspace } from './workspace.ts';

/** At the slowest method's 1 ms a student, a shard takes under half a minute. */
const SHARD_STUDENTS = { least: 2_000, most: 25_000 };

export function rowShards(students: number, parallelism: number): number {
  const toShare = Math.min(parallelism, Math.floor(students / SHARD_STUDENTS.least));
  return Math.max(toShare, Math.ceil(students / SHARD_STUDENTS.most));
}

/** Explains one run of students, in input order, and writes their labels. No reader sees them before `publish`. */
export const score: Task<ItemInput> = async ({ run, item }, { results, items }) => {
  const workspace = new Workspace(results, run);
  const [job, roster, { model }, issued] = await Promise.all([
    workspace.load('job'),
    workspace.load('roster'),
    workspace.load('choice'),
    workspace.load('issued'),
  ]);
  const [first, end] = shareOfItem(item, issued.shards, roster.students.count);
  const rows = roster.inputOrder.subarray(first, end);

  const reasons = (await workspace.method()).explain(
    model,
    takeStudents(roster.students, rows),
    takeScores(issued.scores, rows),
  );
  const labels = Array.from(rows, (row, i) => labelOf(roster, issued, row, reasons[i]));
  const parquet = await parquetPart(labels);
  await Promise.all([
    workspace.save('parquet', parquet, item),
    workspace.save('csv', Buffer.from(labelsCsv(labels)), item),
    job.options.filesOnly || putLabels(items, run, labels),
  ]);
};

function takeScores({ score, atRisk, level, cluster }: Scores, rows: Int32Array): Scores {
  return {
    score: take(score, rows),
    atRisk: take(atRisk, rows),
    level: take(level, rows),
    cluster: take(cluster, rows),
  };
}
