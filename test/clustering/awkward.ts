import * as fc from 'fast-check';
import { Random } from '../../shared/numerics/random.ts';
import { blobs } from './support.ts';

/** Ways to spoil a cell, given its row and column, that screening in low precision must survive. */
const SPOILERS = {
  plain: (value) => value,
  'ties and duplicates': (value, row) => (row % 9 === 0 ? 1 : Math.round(value / 2)),
  'constant columns': (value, _, column) => (column % 3 === 1 ? 7.3 : value),
  huge: (value) => value * 1e60,
  tiny: (value) => value * 1e-60,
  'far from the origin': (value) => value + 1e6,
  'one outlier': (value, row) => (row === 5 ? value * 1e5 : value),
  'tight clusters': (value, row, column) => value * 1e-4 + ((row % 3) * column) / 10,
};

export const SPOILS = Object.keys(SPOILERS);

/** Seeded points with weights of 1, whole weights that include 0, or weights below 1. */
export function awkwardPoints(spoil, [fewestRows, mostRows], [fewestColumns, mostColumns]) {
  return fc
    .record({
      rows: fc.integer({ min: fewestRows, max: mostRows }),
      columns: fc.integer({ min: fewestColumns, max: mostColumns }),
      weighing: fc.constantFrom([1], [0, 1, 2, 5], [0.25, 1, 1.5]),
    })
    .map(({ rows, columns, weighing }) => {
      const points = blobs({ rows, columns, clusters: 3, apart: 6 });
      points.values = points.values.map((value, i) => SPOILERS[spoil](value, Math.floor(i / columns), i % columns));
      const random = new Random('weights', rows);
      return { points, weights: Float64Array.from({ length: rows }, () => weighing[random.integer(weighing.length)]) };
    });
}

export const check = (cases, numRuns, test) =>
  fc.assert(fc.property(cases, test), { seed: 1, numRuns, endOnFailure: true });
