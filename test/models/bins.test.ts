import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { findBins } from '../../shared/models/trees/bins.ts';
import { TreeBuilder } from '../../shared/models/trees/builder.ts';
import { range } from '../../shared/numerics/arrays.ts';
import { columnOf, fromColumns } from '../../shared/numerics/matrix.ts';
import { Random } from '../../shared/numerics/random.ts';

const KINDS = [
  (draw) => draw,
  (draw) => Math.round(3 * draw),
  (draw) => Math.round(40 * draw) * 1e-200,
  (draw) => draw * 1e200,
  (draw) => (draw < 0.3 ? 0 : draw),
  (draw) => (draw < -1 ? Number.NaN : draw > 2 ? Infinity : draw),
  () => 7,
  () => Number.NaN,
];

it('gives each cell the bin of a linear search, and each of a few distinct values its own', async () => {
  const kinds = fc.array(fc.constantFrom(...KINDS), { minLength: 1, maxLength: 19, size: 'max' });
  const property = fc.property(fc.integer({ min: 2, max: 900 }), kinds, (rows, kinds) => {
    const random = new Random(rows);
    const inputs = fromColumns(kinds.map((kind) => Array.from({ length: rows }, () => kind(random.normal()))));
    const labels = Int8Array.from(range(0, rows), (row) => row % 2);
    const { byColumn, byRow } = new TreeBuilder({ inputs, labels, classes: 2 }, {}).arrays;
    findBins(inputs, range(0, rows)).forEach(({ edges }, c) => {
      const values = columnOf(inputs, c);
      const wanted = Uint8Array.from(values, (value) => edges.filter((edge) => edge < value).length);
      expect(byColumn.slice(c * rows, (c + 1) * rows)).toEqual(wanted);
      expect(byRow.filter((_, cell) => cell % kinds.length === c)).toEqual(wanted);
      expect(edges.length).toBe(Math.min(255, new Set(values.filter(Number.isFinite)).size || 1));
    });
  });
  await fc.assert(property, { seed: 1, numRuns: 15 });
});
