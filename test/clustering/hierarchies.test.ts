import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { averageLinkage } from '../../shared/clustering/average-linkage.ts';
import { cutTree } from '../../shared/clustering/dendrogram.ts';
import { ward } from '../../shared/clustering/ward.ts';
import { fromRows, squaredDistance } from '../../shared/numerics/matrix.ts';
import { sum } from '../../shared/numerics/statistics.ts';
import { blobs, expectClose } from './support.ts';

const overPairs = (first, second, measure) => sum(first.flatMap((a) => second.map((b) => measure(a, b))));

/** Each linkage's height for two sets of rows, straight from its definition. */
const definitions = {
  Ward: [
    ward,
    (points, first, second) => {
      const scatter = (rows) => overPairs(rows, rows, (a, b) => squaredDistance(points, a, points, b)) / rows.length;
      return Math.sqrt(scatter([...first, ...second]) - scatter(first) - scatter(second));
    },
  ],
  average: [
    averageLinkage,
    (points, first, second) =>
      overPairs(first, second, (a, b) => Math.sqrt(squaredDistance(points, a, points, b))) /
      first.length /
      second.length,
  ],
};

// Exact ties, and gaps of 1e-8 that f32 cannot see.
const cell = fc.tuple(fc.nat(3), fc.nat(2)).map(([whole, nudge]) => whole / 10 + nudge * 1e-8);
const tiedRows = fc.array(fc.tuple(cell, cell), { minLength: 2, maxLength: 40, size: 'max' });

it.each(Object.entries(definitions))('%s linkage always makes a cheapest merge', async (_, [link, heightOf]) => {
  const property = fc.property(tiedRows, (rows) => {
    const points = fromRows(rows);
    const { leaves, left, right, heights, sizes, pointOfRow } = link(points);
    const live = new Map();
    for (const [row, leaf] of pointOfRow.entries()) live.set(leaf, [...(live.get(leaf) ?? []), row]);
    heights.forEach((height, merge) => {
      const sets = [...live.values()];
      const cheapest = Math.min(...sets.flatMap((a, i) => sets.slice(0, i).map((b) => heightOf(points, a, b))));
      const [first, second] = [live.get(left[merge]), live.get(right[merge])];
      expectClose([height, heightOf(points, first, second)], [cheapest, cheapest], 1e-12);
      expect(sizes[leaves + merge]).toBe(first.length + second.length);
      live.set(leaves + merge, [...first, ...second]).delete(left[merge]);
      live.delete(right[merge]);
    });
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

it('cuts into as many clusters as asked, up to the number of distinct rows', () => {
  const dendrogram = ward(blobs({ rows: 30, columns: 2, clusters: 2, apart: 3 }));
  expect([1, 7, 30, 99].map((clusters) => new Set(cutTree(dendrogram, clusters)).size)).toEqual([1, 7, 30, 30]);
});

it('gives -1 to a row with a weight of 0', () => {
  const dendrogram = ward(fromRows([[0], [5], [1], [9]]), { weights: Float64Array.of(1, 0, 2, 1) });
  expect(cutTree(dendrogram, 2)).toEqual(Int32Array.of(0, -1, 0, 1));
});
