import { createHash } from 'node:crypto';
import * as z from 'zod';
import { mean, sortKnown, standardDeviation } from '../../numerics/statistics.ts';
import { nameKey } from '../../settings/names.ts';
import { type Categories, type Feature, featureNamed, type Students } from '../../students.ts';
import { scaleOf, scaleSchema } from './scale.ts';

const BINS = 10;
/** A category that fewer students share could identify one, so only a digest of it is kept. */
const FEWEST_TO_NAME_A_CATEGORY = 10;

const count = z.int().nonnegative();
const columnSchema = z
  .object({
    name: z.string(),
    scale: z.enum(['number', 'ordered', 'category']),
    /** For words: value i stands for level i. */
    levels: z.array(z.union([z.string(), z.object({ digest: z.string() })])).optional(),
    /** Bin i holds the values up to `edges[i]`, and the last bin those above every edge. */
    edges: z.array(z.number()),
    counts: z.array(count),
    missing: count,
    /** Whether some group of students mostly lacked it, so that a file of that group alone would too. */
    blankInAGroup: z.boolean(),
    mean: z.number(),
    spread: z.number().nonnegative(),
    range: scaleSchema.optional(),
  })
  .refine(({ edges, counts }) => counts.length === edges.length + 1);

/** What each column that a model reads looked like when it was fitted. It holds no ids and no rare text. */
export const profileSchema = z.object({ students: z.int().positive(), columns: z.array(columnSchema) });
export type Profile = z.infer<typeof profileSchema>;
export type ColumnProfile = Profile['columns'][number];

export function profileOf(students: Students, columnNames: readonly string[]): Profile {
  const columns = [...new Set(columnNames)].map((name) => profileColumn(featureNamed(students, name), students.group));
  return { students: students.count, columns };
}

export const digestOf = (level: string): string =>
  createHash('sha256').update(nameKey(level)).digest('hex').slice(0, 8);

export function binCounts(values: Float64Array, edges: number[]): number[] {
  const counts = new Int32Array(edges.length + 1);
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (Number.isNaN(value)) continue;
    let low = 0;
    for (let high = edges.length; low < high;) {
      const middle = (low + high) >> 1;
      if (value > edges[middle]) low = middle + 1;
      else high = middle;
    }
    counts[low]++;
  }
  return [...counts];
}

function profileColumn(feature: Feature, group: Categories | null): ColumnProfile {
  const { name, scale, values, levels } = feature;
  const sorted = sortKnown(values);
  const edges = levels ? levels.slice(1).map((_, level) => level) : decileEdges(sorted);
  const counts = binCounts(values, edges);
  const isRare = (level: number): boolean => scale === 'category' && counts[level] < FEWEST_TO_NAME_A_CATEGORY;
  return {
    name,
    scale,
    ...(levels && { levels: levels.map((text, level) => (isRare(level) ? { digest: digestOf(text) } : text)) }),
    edges,
    counts,
    missing: values.length - sorted.length,
    blankInAGroup: group !== null && isBlankInAGroup(values, group),
    mean: mean(values) || 0,
    spread: standardDeviation(values) || 0,
    ...(scale === 'number' && sorted[sorted.length - 1] > 0 && { range: scaleOf(feature, sorted) }),
  };
}

/** Deciles, without repeats. A value that many students share, such as full marks, also gets an edge below it. */
function decileEdges(sorted: Float64Array): number[] {
  if (sorted.length === 0) return [];
  const deciles = Array.from({ length: BINS - 1 }, (_, i) => sorted[Math.floor(((i + 1) * sorted.length) / BINS)]);
  const top = sorted[sorted.length - 1];
  const belowTop = sorted.findLast((value) => value < top) ?? top;
  return [...new Set(deciles.map((edge) => Math.min(edge, belowTop)))];
}

function isBlankInAGroup(values: Float64Array, { codes, names }: Categories): boolean {
  const blanksOverKnown = new Int32Array(names.length + 1);
  for (let row = 0; row < values.length; row++) blanksOverKnown[codes[row] + 1] += Number.isNaN(values[row]) ? 1 : -1;
  return blanksOverKnown.some((excess) => excess > 0);
}
