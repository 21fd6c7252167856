import { describe, expect, it } from 'vitest';
import { dbscan, dbscanGrid } from '../../shared/clustering/dbscan.ts';
import { hdbscan, hdbscanGrid } from '../../shared/clustering/hdbscan.ts';
import { kDistanceCurve } from '../../shared/clustering/k-distance.ts';
import { nearestCentre } from '../../shared/clustering/k-means.ts';
import { kthSquares, nearestRow, neighbourTree } from '../../shared/clustering/neighbours.ts';
import { reachabilityTree } from '../../shared/clustering/spanning-tree.ts';
import { range, take } from '../../shared/numerics/arrays.ts';
import { fromRows, squaredDistance, takeRows } from '../../shared/numerics/matrix.ts';
import { Random } from '../../shared/numerics/random.ts';
import { adjustedRandIndex } from '../../shared/validation/agreement.ts';
import { blobs, expectClose, expectSamePartition } from './support.ts';

const squaresFrom = (points, row) =>
  Float64Array.from(range(0, points.rows), (other) => squaredDistance(points, row, points, other));

/** Synthetic questionnaire scores: five levels, three scales, and a third of the answers off by one. */
function questionnaire(rows) {
  const random = new Random('questionnaire');
  const answer = (level) => 5 * level + (random.next() < 0.33 ? 2 * random.integer(2) - 1 : 0);
  return fromRows(Array.from({ length: rows }, (_, row) => [0.13, 0.14, 0.15].map((unit) => unit * answer(row % 5))));
}

describe('a tree of four levels, with an outlier that coarsens f32', () => {
  const points = blobs({ rows: 4200, columns: 3, clusters: 4, apart: 6 });
  points.values[0] = 1e6;

  it('finds the same nearest rows as a full scan', () => {
    const queries = blobs({ rows: 300, columns: 3, clusters: 2, apart: 30 });
    expect(nearestRow(queries, points)).toEqual(nearestCentre(queries, points));
  });

  it('finds the same k-th neighbours as a full scan', () => {
    const tree = neighbourTree(points);
    const squares = kthSquares(tree, [1, 700, 12]);
    for (let point = 0; point < tree.count; point += 97) {
      const sorted = squaresFrom(tree.points, point).sort();
      for (const [k, found] of squares) expect(found[point]).toBe(sorted[k - 1]);
    }
  });

  it("spans the points with the same link lengths as Prim's algorithm", () => {
    const tree = neighbourTree(points);
    const cores = kthSquares(tree, [6]).get(6);
    const reaches = new Float64Array(tree.count).fill(Infinity);
    const outside = Array.from(range(1, tree.count));
    const lengths = [];
    for (let latest = 0; outside.length > 0;) {
      let nearest = 0;
      outside.forEach((point, i) => {
        const square = squaredDistance(tree.points, latest, tree.points, point);
        reaches[point] = Math.min(reaches[point], Math.max(square, cores[latest], cores[point]));
        if (reaches[point] < reaches[outside[nearest]]) nearest = i;
      });
      [latest] = outside.splice(nearest, 1);
      lengths.push(Math.sqrt(reaches[latest]));
    }
    expectClose(reachabilityTree(tree, cores).heights.sort(), Float64Array.from(lengths).sort(), 0);
  });
});

describe('a grid of settings', () => {
  const points = blobs({ rows: 900, columns: 3, clusters: 4, apart: 6 });

  it('gives what each DBSCAN setting gives alone', () => {
    const settings = [0.9, 0.3, 0.6].flatMap((radius) => [12, 3, 6].map((minPoints) => ({ radius, minPoints })));
    expect(dbscanGrid(points, settings)).toEqual(settings.map((setting) => dbscan(points, setting)));
  });

  it('gives what each HDBSCAN setting gives alone', () => {
    const settings = [40, 5].flatMap((minClusterSize) =>
      [3, 2000, 10].map((minSamples) => ({ minClusterSize, minSamples })),
    );
    expect(hdbscanGrid(points, settings)).toEqual(settings.map((setting) => hdbscan(points, setting)));
  });
});

it('puts every clustered row with its nearest core point, as it would a new row', () => {
  const points = blobs({ rows: 900, columns: 3, clusters: 4, apart: 6 });
  const { labels, core } = dbscan(points, { radius: 0.5, minPoints: 6 });
  const joined = take(take(labels, core), nearestRow(points, takeRows(points, core)));
  expect(labels.filter((label) => label >= 0).length).toBeGreaterThan(core.length);
  expect(labels).toEqual(labels.map((label, row) => (label < 0 ? -1 : joined[row])));
});

it('runs DBSCAN on 100,000 rows that are all neighbours, where lists would take 40 GB', () => {
  const { labels } = dbscan(blobs({ rows: 100_000, columns: 4, clusters: 3, apart: 3 }), { radius: 50, minPoints: 10 });
  expect(new Set(labels)).toEqual(new Set([0]));
});

describe('scores that are mostly duplicates', () => {
  const points = questionnaire(670);
  const levels = range(0, 670).map((row) => row % 5);

  it('are not split by HDBSCAN into their piles', () => {
    expectSamePartition(hdbscan(points, { minClusterSize: 8, minSamples: 5 }).labels, levels);
  });

  it('give a radius above 0 at the knee, which finds the levels', () => {
    const { radius } = kDistanceCurve(points, 6);
    expect(adjustedRandIndex(dbscan(points, { radius, minPoints: 6 }).labels, levels)).toBeGreaterThan(0.9);
  });

  it('stay apart when each level is a single pile', () => {
    const piles = fromRows(Array.from(levels, (level) => [level ** 1.2, level ** 1.2]));
    expectSamePartition(hdbscan(piles, { minClusterSize: 15, minSamples: 10 }).labels, levels);
  });
});

it.each([nearestRow, nearestCentre])('%o throws on a new row that it cannot measure', (nearest) => {
  const references = blobs({ rows: 40, columns: 2, clusters: 2, apart: 5 });
  for (const row of [[0, Number.NaN], [Infinity, 0], [0]])
    expect(() => nearest(fromRows([row]), references)).toThrow(RangeError);
});
