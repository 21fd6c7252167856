import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { argsort } from '../../shared/numerics/argsort.ts';
import { Random } from '../../shared/numerics/random.ts';
import { averageRanks, correlation, mean, median, sum, variance } from '../../shared/numerics/statistics.ts';

describe('argsort', () => {
  it('agrees with a stable comparison sort, on short and long arrays', async () => {
    const value = fc.oneof(fc.double(), fc.integer({ min: -3, max: 3 }));
    await fc.assert(
      fc.property(fc.array(value, { maxLength: 900, size: 'max' }), (values) => {
        const indices = [...values.keys()];
        const known = indices.filter((i) => !Number.isNaN(values[i]));
        known.sort((a, b) => (values[a] < values[b] ? -1 : +(values[a] > values[b])));
        expect([...argsort(values)]).toEqual([...known, ...indices.filter((i) => Number.isNaN(values[i]))]);
      }),
      { seed: 1, numRuns: 60 },
    );
  });
});

describe('statistics', () => {
  it('passes over missing values', () => {
    const values = [4, Number.NaN, 1, 4, 7];
    expect([mean(values), median(values), variance(values), variance(values, 1)]).toEqual([4, 4, 4.5, 6]);
    expect([...averageRanks(values)]).toEqual([2.5, Number.NaN, 1, 2.5, 4]);
    expect(correlation(values, [-8, 100, -2, -8, -14])).toBeCloseTo(-1, 12);
  });

  it('gives a constant column no variance and no correlation', () => {
    const constant = new Float64Array(1000).fill(14.62);
    expect(variance(constant)).toBe(0);
    expect(correlation(constant, [...constant.keys()])).toBe(0);
  });
});

describe('Random', () => {
  it('gives a path the same stream whatever its parent has drawn', () => {
    const parent = new Random(7);
    parent.next();
    expect(parent.fork('shard', 2).next()).toBe(new Random(7, 'shard', 2).next());
    expect(parent.fork('shard', 3).next()).not.toBe(new Random(7, 'shard', 2).next());
  });

  it('resamples with replacement, leaving out about 1/e of the rows', () => {
    const weights = new Random(1).resample(50_000);
    expect(sum(weights)).toBe(50_000);
    expect(weights.filter((weight) => weight === 0).length / 50_000).toBeCloseTo(Math.exp(-1), 2);
  });
});
