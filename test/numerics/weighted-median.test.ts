import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { median } from '../../shared/numerics/statistics.ts';
import { weightedMedian } from '../../shared/numerics/weighted-median.ts';

test('a weighted median is the median of each value repeated by its weight', async () => {
  const pair = fc.tuple(fc.integer({ min: -8, max: 8 }), fc.constantFrom(1, 2, 5));
  await fc.assert(
    fc.property(fc.array(pair, { maxLength: 30 }), (pairs) => {
      const [values, weights] = [0, 1].map((at) => Float64Array.from([...pairs, [99, 99]], (each) => each[at]));
      const repeated = pairs.flatMap(([value, weight]) => Array(weight).fill(value));
      expect(weightedMedian(values, weights, pairs.length)).toBe(median(repeated));
    }),
    { seed: 1, numRuns: 2000 },
  );
});
