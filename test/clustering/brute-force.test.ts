// The kernels that screen, prune or batch, against plain loops in f64.
import { EigenvalueDecomposition } from 'ml-matrix';
import { describe, expect, it } from 'vitest';
import { clusterCentres } from '../../shared/clustering/centres.ts';
import { dbscan } from '../../shared/clustering/dbscan.ts';
import { collapseDuplicates } from '../../shared/clustering/duplicates.ts';
import { kMeans } from '../../shared/clustering/k-means.ts';
import { kthSquares, nearestRow, neighbourTree } from '../../shared/clustering/neighbours.ts';
import { silhouettes } from '../../shared/clustering/silhouette.ts';
import { reachabilityTree } from '../../shared/clustering/spanning-tree.ts';
import { ward } from '../../shared/clustering/ward.ts';
import { dot, range } from '../../shared/numerics/arrays.ts';
import { leadingEigenpairs } from '../../shared/numerics/eigen.ts';
import { lanczos } from '../../shared/numerics/lanczos.ts';
import { rowOf, squaredDistance, takeRows } from '../../shared/numerics/matrix.ts';
import { dotRows } from '../../shared/numerics/products.ts';
import { Random } from '../../shared/numerics/random.ts';
import { sum } from '../../shared/numerics/statistics.ts';
import { awkwardPoints, check, SPOILS } from './awkward.ts';
import { blobs, expectClose, expectSamePartition } from './support.ts';

const rowsOf = ({ rows }) => Array.from(range(0, rows));
const squaresFrom = (points, row, others = points) =>
  rowsOf(others).map((other) => squaredDistance(points, row, others, other));

function kthSquare(squares, weights, k) {
  let left = k;
  const order = [...squares.keys()].sort((a, b) => squares[a] - squares[b]);
  for (const other of order) {
    left -= weights[other];
    if (left <= 0) return squares[other];
  }
  return Infinity;
}

function plainWardHeights({ points, weights }) {
  const centroids = { ...points, values: points.values.slice() };
  const costOf = (a, b) =>
    squaredDistance(centroids, a, centroids, b) * ((weights[a] * weights[b]) / (weights[a] + weights[b]));
  const [live, chain, heights] = [new Set(rowsOf(points)), [], []];
  while (live.size > 1) {
    if (chain.length === 0) chain.push(Math.min(...live));
    const [tip, previous] = [chain.at(-1), chain.at(-2)];
    const others = [...live].filter((other) => other !== tip);
    const partner = others.reduce(
      (best, other) => (costOf(tip, other) < costOf(tip, best) ? other : best),
      previous ?? others[0],
    );
    if (partner !== previous) {
      chain.push(partner);
      continue;
    }
    heights.push(Math.sqrt(2 * costOf(tip, partner)));
    const [lost, kept] = chain.splice(-2).sort((a, b) => a - b);
    weights[kept] += weights[lost];
    const share = weights[lost] / weights[kept];
    rowOf(centroids, kept).set(
      rowOf(centroids, kept).map((value, c) => value + share * (rowOf(centroids, lost)[c] - value)),
    );
    live.delete(lost);
  }
  return heights.sort((a, b) => a - b);
}

describe.each(SPOILS)('points that are %s', (spoil) => {
  // Enough rows and columns for searches to go by the table of gaps, and not by boxes.
  const wide = awkwardPoints(spoil, [400, 520], [8, 45]);
  const small = awkwardPoints(spoil, [12, 150], [1, 40]);

  it('have the k-th neighbours and the spanning tree of a full scan', async () => {
    await check(wide, 2, ({ points, weights }) => {
      const tree = neighbourTree(points, { weights });
      const squares = rowsOf(tree.points).map((point) => squaresFrom(tree.points, point));
      for (const k of [4, 60, 5000]) {
        const found = kthSquares(tree, [k]).get(k);
        for (let point = 0; point < tree.count; point += 7) {
          expect(found[point]).toBe(kthSquare(squares[point], tree.weights, k));
        }
      }
      const cores = kthSquares(tree, [4]).get(4);
      const reaches = new Map(rowsOf(tree.points).map((point) => [point, Infinity]));
      const lengths = [];
      for (let latest = 0; reaches.delete(latest) && reaches.size > 0; lengths.push(Math.sqrt(reaches.get(latest)))) {
        const joined = latest;
        for (const [point, reach] of reaches) {
          reaches.set(point, Math.min(reach, Math.max(squares[joined][point], cores[joined], cores[point])));
          if (latest === joined || reaches.get(point) < reaches.get(latest)) latest = point;
        }
      }
      expect(reachabilityTree(tree, cores).heights.sort()).toEqual(Float64Array.from(lengths).sort());
    });
  });

  it("have the core points, clusters and noise of DBSCAN's definition", async () => {
    await check(wide, 3, ({ points, weights }) => {
      const rows = rowsOf(points).filter((row) => weights[row] > 0);
      const squares = rowsOf(points).map((row) => squaresFrom(points, row));
      const radius = Math.sqrt(kthSquare(squares[1], weights, 6));
      const near = squares.map((own) => rows.filter((other) => own[other] <= radius ** 2 * (1 + 1e-12)));
      const isCore = near.map((others) => sum(others.map((other) => weights[other])) >= 6);
      const cores = rows.filter((row) => isCore[row]);
      const wanted = new Int32Array(points.rows).fill(-1);
      for (const first of cores) {
        if (wanted[first] >= 0) continue;
        const reached = new Set([first]);
        for (const row of reached) for (const other of near[row]) if (isCore[other]) reached.add(other);
        for (const row of reached) wanted[row] = first;
      }
      const { labels } = dbscan(points, { radius, minPoints: 6, weights });
      expectSamePartition(
        cores.map((row) => labels[row]),
        cores.map((row) => wanted[row]),
      );
      expect(rows.map((row) => labels[row] >= 0)).toEqual(rows.map((row) => near[row].some((other) => isCore[other])));
    });
  });

  it('have a nearest row as near as that of a full scan', async () => {
    await check(wide, 2, ({ points }) => {
      const [queries, references] = [range(0, 60), range(60, points.rows)].map((rows) => takeRows(points, rows));
      nearestRow(queries, references).forEach((nearest, row) => {
        const squares = squaresFrom(queries, row, references);
        expect(squares[nearest]).toBe(Math.min(...squares));
      });
    });
  });

  it("have the silhouettes of Rousseeuw's definition", async () => {
    await check(small, 8, ({ points }) => {
      const labels = range(0, points.rows).map((row) => row % 3);
      const { rows, values } = silhouettes(points, labels);
      const wanted = Array.from(rows, (row) => {
        const distances = squaresFrom(points, row).map(Math.sqrt);
        const [within, ...between] = [0, 1, 2].map((step) => {
          const theirs = distances.filter((_, other) => labels[other] === (labels[row] + step) % 3);
          return sum(theirs) / (theirs.length - (step === 0 ? 1 : 0));
        });
        return (Math.min(...between) - within) / Math.max(within, Math.min(...between)) || 0;
      });
      expectClose(values, wanted, spoil === 'one outlier' ? 1e-3 : 2e-6);
    });
  });

  // A tie goes to the first centre, and runs in step number their centres differently.
  it.skipIf(spoil.includes('ties'))(
    'get from restarts of k-means in step the best of the same restarts one by one',
    async () => {
      await check(small, 8, ({ points, weights }) => {
        const options = { clusters: 2 + (points.rows % 5), weights };
        const together = kMeans(points, { ...options, restarts: 14, random: new Random(1) });
        const random = new Random(1);
        const alone = Array.from({ length: 14 }, () => kMeans(points, { ...options, restarts: 1, random }).inertia);
        expect(together.inertia / Math.min(...alone)).toBeCloseTo(1, 6);
      });
    },
  );

  it('have the Ward heights of a chain that screens nothing', async () => {
    await check(awkwardPoints(spoil, [100, 260], [1, 30]), 3, ({ points, weights }) => {
      const wanted = plainWardHeights(collapseDuplicates(points, { weights }));
      const relative = (heights) => heights.map((height) => height / wanted.at(-1));
      expectClose(relative(ward(points, { weights }).heights), relative(wanted), 1e-12);
    });
  });

  it('have products whose eigenvalues both solvers find as a full decomposition does', async () => {
    await check(awkwardPoints(spoil, [3, 90], [1, 40]), 4, ({ points }) => {
      const matrix = dotRows(points, points);
      const largest = Math.max(...matrix.values);
      matrix.values = matrix.values.map((value) => value / largest);
      const rows = rowsOf(matrix).map((row) => rowOf(matrix, row));
      const multiply = (vector) => Float64Array.from(rows, (row) => dot(row, vector));
      const wanted = new EigenvalueDecomposition(rows, { assumeSymmetric: true }).realEigenvalues.reverse().slice(0, 3);
      for (const { values, vectors } of [leadingEigenpairs(matrix, 3), lanczos(multiply, points.rows, 3, 1e-10)]) {
        expectClose(values, wanted, 1e-7);
        values.forEach((value, pair) => {
          const vector = rowOf(vectors, pair);
          expect(dot(vector, vector)).toBeCloseTo(1, 9);
          expectClose(
            multiply(vector),
            vector.map((entry) => entry * value),
            1e-7,
          );
        });
      }
    });
  });
});

it.each([
  [150, 40, 10],
  [273, 70, 8],
  [400, 101, 5],
])('finds every copy of a repeated eigenvalue, in %i one-hot rows of %i columns', (rows, columns, count) => {
  const entries = (row) => Array.from(range(0, rows), (other) => (other % columns === row % columns ? 1.03 : 1));
  const matrix = Array.from(range(0, rows), entries);
  const wanted = new EigenvalueDecomposition(matrix, { assumeSymmetric: true }).realEigenvalues.reverse();
  const multiply = (vector) => Float64Array.from(matrix, (row) => dot(row, vector));
  expectClose(lanczos(multiply, rows, count, 1e-6).values, wanted.slice(0, count), 1e-6);
});

it('finds k-th neighbours where a span of the table holds several blocks', () => {
  const tree = neighbourTree(blobs({ rows: 8300, columns: 30, clusters: 2, apart: 3 }));
  const found = kthSquares(tree, [10]).get(10);
  for (let point = tree.count - 1; point >= 0; point -= 211) {
    expect(found[point]).toBe(kthSquare(squaresFrom(tree.points, point), tree.weights, 10));
  }
});

it('ends k-means at the means of its clusters, over many stretches of points', () => {
  const points = blobs({ rows: 3000, columns: 41, clusters: 5, apart: 14 });
  const { labels, centres } = kMeans(points, { clusters: 5, restarts: 4, random: new Random(1) });
  expectClose(centres.values, clusterCentres(points, labels).centres.values);
});
