import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { optimalBreaks } from '../../shared/clustering/one-dimensional.ts';
import { Random } from '../../shared/numerics/random.ts';
import { mean } from '../../shared/numerics/statistics.ts';
import { column, fitDirected, studentsOf } from './students.ts';

test('one-dimensional clustering finds the best of all partitions', async () => {
  const costOf = (points, starts) =>
    [0, ...starts].reduce((cost, start, at) => {
      const run = points.slice(start, starts[at]);
      const centre = run.reduce((sum, [x, w]) => sum + x * w, 0) / run.reduce((sum, [, w]) => sum + w, 0);
      return run.reduce((sum, [x, w]) => sum + w * (x - centre) ** 2, cost);
    }, 0);
  const partitions = (from, count, breaks) =>
    breaks === 0
      ? [[]]
      : column(count - from, (step) =>
          partitions(from + step + 1, count, breaks - 1).map((rest) => [from + step, ...rest]),
        ).flat();
  const point = fc.tuple(fc.integer({ min: -99, max: 99 }), fc.integer({ min: 1, max: 9 }));
  const lines = fc.uniqueArray(point, { minLength: 1, maxLength: 11, selector: ([x]) => x });
  const isOptimal = (unsorted, clusters) => {
    const points = unsorted.toSorted(([a], [b]) => a - b);
    const found = optimalBreaks(
      points.map(([x]) => x),
      points.map(([, w]) => w),
      clusters,
    );
    const all = partitions(1, points.length, Math.min(clusters, points.length) - 1);
    expect(all).toContainEqual(found);
    expect(costOf(points, found)).toBeCloseTo(Math.min(...all.map((starts) => costOf(points, starts))), 6);
  };
  await fc.assert(fc.property(lines, fc.integer({ min: 1, max: 5 }), isOptimal), { seed: 1 });
});

const ONE_HUMP = {
  bell: (random) => random.normal(),
  flat: (random) => random.next(),
  'long bad tail': (random) => -Math.exp(random.normal()),
  'long good tail': (random) => Math.exp(random.normal()),
  'five-point': (random) => Math.round(Math.max(1, Math.min(5, 3.4 + random.normal()))),
  'mostly zero': (random) => Math.ceil(Math.min(0, (3 * Math.log(1 - random.next())) / 2)),
};

test.each(Object.keys(ONE_HUMP))('one hump is not taken for two groups: %s', async (shape) => {
  for (const count of [10, 50, 500, 10_000]) {
    for (const seed of [1, 2, 3]) {
      const random = new Random(seed, shape, count);
      const { separation } = await fitDirected(studentsOf({ mark: column(count, () => ONE_HUMP[shape](random)) }));
      expect(separation.standsOut, `${count} students`).toBe(false);
    }
  }
});

test.each([0.1, 0.3, 0.5, 0.85])('two humps stand out, and are cut apart, when %f are in the worse', async (share) => {
  const random = new Random(1);
  const worse = column(1000, (row) => +(row < share * 1000));
  const mark = () => worse.map((isWorse) => random.normal() - 4 * isWorse);
  const { separation, scores } = await fitDirected(studentsOf({ a: mark(), b: mark(), c: mark() }));
  expect(separation.standsOut).toBe(true);
  expect(mean(scores.atRisk.map((label, i) => +(label === worse[i])))).toBeGreaterThan(0.98);
});

test('a nearly constant ratio does not draw the cut to its few outliers', async () => {
  const random = new Random(1);
  const passed = column(5000, (row) => (row % 50 ? 15 : random.integer(10)));
  const columns = { gpa: column(5000, () => random.normal()), passed, taken: column(5000, () => 15) };
  const { scores } = await fitDirected(studentsOf(columns, { ratios: [['passed', 'taken']] }));
  expect(scores.atRisk.filter((_, i) => i % 50 === 0)).not.toContain(0);
  expect(mean(scores.atRisk)).toBeGreaterThan(0.25);
});
