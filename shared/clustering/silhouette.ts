// Rousseeuw's silhouette (1987): (b - a) / max(a, b), from -1 to 1, where a is a row's mean distance to the rest of its
// cluster and b its mean distance to the nearest other cluster. A cluster of one scores 0. Noise takes no part.
import { take } from '../numerics/arrays.ts';
import { type Framed, paddedToBlocks, setFrame } from '../numerics/blocks.ts';
import bytes from '../numerics/compiled/silhouette.ts';
import { Kernel } from '../numerics/kernel.ts';
import { type Matrix, takeRows } from '../numerics/matrix.ts';
import { Random } from '../numerics/random.ts';
import { sum } from '../numerics/statistics.ts';
import { countClusters } from './labels.ts';
import type { LandmarkOptions } from './landmarks.ts';

const kernel = new Kernel<
  Framed & {
    setPoints(columns: number, blocks: number, lengths: number, weights: number, sums: number): void;
    placeRows(rows: number, count: number, start: number): void;
    measure(clusters: number, starts: number, ends: number, sizes: number, within: number, nearest: number): void;
  }
>(bytes);

const EXACT_UP_TO = 8000;
/** A sample takes this many rows of each cluster, if it has them, however small its share, unless that overfills it. */
const FEWEST_SAMPLED = 20;

export interface Silhouettes {
  /** Null with fewer than two clusters, or when every cluster is a single row. */
  mean: number | null;
  /** The rows that were measured, cluster by cluster, and the silhouette of each. */
  rows: Int32Array;
  values: Float64Array;
  /** The size of the sample, drawn from each cluster in proportion, or null when every row was measured. */
  sample: number | null;
}

/** Quadratic in time and linear in memory. Pass `exactUpTo: Infinity` never to sample. */
export function silhouettes(
  points: Matrix,
  labels: ArrayLike<number>,
  { weights = new Float64Array(points.rows).fill(1), exactUpTo = EXACT_UP_TO }: LandmarkOptions = {},
): Silhouettes {
  const clusters = membersOf(labels, weights);
  const sizes = clusters.map((members) => sum(take(weights, members)));
  if (clusters.length < 2 || sizes.every((size) => size <= 1)) {
    return { mean: null, rows: new Int32Array(), values: new Float64Array(), sample: null };
  }

  const count = sum(clusters.map((members) => members.length));
  const measured = count > exactUpTo ? sampleClusters(clusters, exactUpTo, count) : clusters;
  const rows = Int32Array.from(measured.flatMap((members) => Array.from(members)));
  const values = measureSilhouettes(points, rows, measured, weights);

  let total = 0;
  let next = 0;
  measured.forEach((members, cluster) => {
    const scaleUp = sizes[cluster] / sum(take(weights, members));
    for (const row of members) total += scaleUp * weights[row] * values[next++];
  });
  return { mean: total / sum(sizes), rows, values, sample: rows.length < count ? rows.length : null };
}

/** The rows of each cluster that has any. */
function membersOf(labels: ArrayLike<number>, weights: Float64Array): Int32Array[] {
  const counts = new Int32Array(countClusters(labels));
  for (let row = 0; row < labels.length; row++) if (labels[row] >= 0 && weights[row] > 0) counts[labels[row]]++;
  const clusters = Array.from(counts, (count) => new Int32Array(count));
  for (let row = labels.length - 1; row >= 0; row--) {
    if (labels[row] >= 0 && weights[row] > 0) clusters[labels[row]][--counts[labels[row]]] = row;
  }
  return clusters.filter((members) => members.length > 0).sort((first, second) => first[0] - second[0]);
}

function sampleClusters(clusters: Int32Array[], wanted: number, count: number): Int32Array[] {
  const fewest = Math.max(2, Math.min(FEWEST_SAMPLED, Math.floor(wanted / clusters.length)));
  const random = new Random('silhouette');
  return clusters.map((members) => {
    const size = Math.max(fewest, Math.round((members.length * wanted) / count));
    return take(members, random.sample(members.length, size));
  });
}

function measureSilhouettes(points: Matrix, rows: Int32Array, clusters: Int32Array[], weights: Float64Array) {
  const { columns } = points;
  const padded = sum(clusters.map((members) => paddedToBlocks(members.length)));
  const { run, arrays, at, release } = kernel.open({
    rows: [Float64Array, rows.length * columns],
    origin: [Float64Array, columns],
    blocks: [Float32Array, padded * columns],
    lengths: [Float32Array, padded],
    weights: [Float32Array, padded],
    sums: [Float64Array, padded],
    within: [Float64Array, padded],
    nearest: [Float64Array, padded],
    starts: [Int32Array, clusters.length],
    ends: [Int32Array, clusters.length],
    sizes: [Float64Array, clusters.length],
  });
  const { starts, ends, sizes, within, nearest } = arrays;
  takeRows(points, rows, arrays.rows);
  setFrame(run, at.rows, 0, 0, rows.length, columns, at.origin);
  run.setPoints(columns, at.blocks, at.lengths, at.weights, at.sums);
  let start = 0;
  let placed = 0;
  clusters.forEach((members, cluster) => {
    const ownWeights = take(weights, members);
    run.placeRows(at.rows + 8 * placed * columns, members.length, start);
    placed += members.length;
    arrays.weights.set(ownWeights, start);
    starts[cluster] = start;
    ends[cluster] = start + members.length;
    sizes[cluster] = sum(ownWeights);
    start += paddedToBlocks(members.length);
  });
  within.fill(Infinity);
  nearest.fill(Infinity);
  run.measure(clusters.length, at.starts, at.ends, at.sizes, at.within, at.nearest);

  const values = new Float64Array(rows.length);
  for (let cluster = 0, next = 0; cluster < clusters.length; cluster++) {
    for (let i = starts[cluster]; i < ends[cluster]; i++) {
      const larger = Math.max(within[i], nearest[i]);
      values[next++] = sizes[cluster] > 1 && larger > 0 ? (nearest[i] - within[i]) / larger : 0;
    }
  }
  release();
  return values;
}
