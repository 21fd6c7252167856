// What holds for every clustering algorithm.
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { averageLinkage } from '../../shared/clustering/average-linkage.ts';
import { birch } from '../../shared/clustering/birch.ts';
import { dbscan } from '../../shared/clustering/dbscan.ts';
import { cutTree } from '../../shared/clustering/dendrogram.ts';
import { collapseDuplicates } from '../../shared/clustering/duplicates.ts';
import { gaussianMixture } from '../../shared/clustering/gaussian-mixture.ts';
import { hdbscan } from '../../shared/clustering/hdbscan.ts';
import { kMeans } from '../../shared/clustering/k-means.ts';
import { pam } from '../../shared/clustering/pam.ts';
import { spectral } from '../../shared/clustering/spectral.ts';
import { ward } from '../../shared/clustering/ward.ts';
import { indicesWhere, range, take } from '../../shared/numerics/arrays.ts';
import { createMatrix, fromRows, takeColumns, takeRows } from '../../shared/numerics/matrix.ts';
import { Random } from '../../shared/numerics/random.ts';
import { adjustedRandIndex } from '../../shared/validation/agreement.ts';
import { clusterIndices } from '../../shared/validation/cluster-indices.ts';
import { blobs, expectSamePartition } from './support.ts';

const clusters = 3;
const algorithms = {
  'k-means': (points, weights) => kMeans(points, { clusters, restarts: 10, random: new Random(1), weights }).labels,
  Ward: (points, weights) => cutTree(ward(points, { weights }), clusters),
  'average linkage': (points, weights) => cutTree(averageLinkage(points, { weights }), clusters),
  PAM: (points, weights) => pam(points, { clusters, weights }).labels,
  BIRCH: (points, weights) => cutTree(birch(points, { threshold: 0.8, branching: 5, weights }), clusters),
  DBSCAN: (points, weights) => dbscan(points, { radius: 2.5, minPoints: 5, weights }).labels,
  HDBSCAN: (points, weights) => hdbscan(points, { minClusterSize: 15, minSamples: 4, weights }).labels,
  'a Gaussian mixture': (points, weights) =>
    gaussianMixture(points, { clusters, random: new Random(1), weights }).labels,
  'spectral clustering': (points, weights) => spectral(points, { clusters, random: new Random(1), weights }).labels,
};

const separated = blobs({ rows: 300, columns: 4, clusters, apart: 20 });
const touching = blobs({ rows: 300, columns: 4, clusters, apart: 7 });
const mapped = (points, change) => ({ ...points, values: points.values.map(change) });

/** Small tables full of duplicates, ties and constant columns, some with a wild value. */
const awkwardRows = fc.integer({ min: 1, max: 5 }).chain((columns) => {
  const cell = fc.oneof({ weight: 30, arbitrary: fc.constantFrom(0, -0, 1, 2, 0.1, 0.3) }, fc.constantFrom(1e9, -1e-9));
  return fc.array(fc.array(cell, { minLength: columns, maxLength: columns }), {
    minLength: 1,
    maxLength: 90,
    size: 'max',
  });
});

describe.each(Object.entries(algorithms))('%s', (_, cluster) => {
  it('recovers planted clusters', () => {
    const planted = range(0, separated.rows).map((row) => row % clusters);
    expect(adjustedRandIndex(cluster(separated), planted)).toBeGreaterThan(0.98);
  });

  it('leaves its input alone, and repeats itself whatever ran in between', () => {
    const copy = structuredClone(touching);
    const first = cluster(copy);
    cluster(blobs({ rows: 500, columns: 7, clusters, apart: 3 }));
    expect(cluster(copy)).toEqual(first);
    expect(copy).toEqual(touching);
  });

  it('treats weights as copies, and a weight of 0 as absence', () => {
    const weights = new Random(2).resample(touching.rows);
    const copies = Array.from(weights).flatMap((weight, row) => Array(weight).fill(row));
    expectSamePartition(take(cluster(touching, weights), copies), cluster(takeRows(touching, copies)));
  });

  it('does not depend on the order of rows or columns', () => {
    const order = new Random(3).sample(separated.rows);
    expectSamePartition(cluster(takeRows(separated, order)), take(cluster(separated), order));
    expectSamePartition(cluster(takeColumns(touching, [2, 0, 3, 1])), cluster(touching));
  });

  it('gives the same clusters far from the origin, where f32 could not tell the rows apart', () => {
    expectSamePartition(cluster(mapped(touching, (value) => value + 1e9)), cluster(touching));
  });

  it('puts identical rows, or a single one, in one cluster at most', () => {
    for (const rows of [1, 2, 40]) expect(new Set(cluster(mapped(createMatrix(rows, 2), () => 0.1))).size).toBe(1);
  });

  it('labels every row of an awkward table, never splits duplicates, and leads to no NaN', async () => {
    const property = fc.property(awkwardRows, (rows) => {
      const points = fromRows(rows);
      const labels = cluster(points);
      const { pointOfRow } = collapseDuplicates(points);
      expect(labels).toEqual(pointOfRow.map((point) => labels[pointOfRow.indexOf(point)]));
      expect(indicesWhere(rows.length, (row) => labels[row] >= -1 && labels[row] < rows.length)).toHaveLength(
        rows.length,
      );
      for (const index of Object.values(clusterIndices(points, labels))) expect(Number.isFinite(index ?? 0)).toBe(true);
    });
    await fc.assert(property, { seed: 1, numRuns: 150 });
  });

  it('throws on a missing value or no rows, and does not guess', () => {
    expect(() => cluster(mapped(touching, (value, cell) => (cell === 17 ? Number.NaN : value)))).toThrow(RangeError);
    expect(() => cluster(touching, new Float64Array(touching.rows))).toThrow(RangeError);
  });
});
