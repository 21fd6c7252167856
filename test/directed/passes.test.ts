import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { bestSplit, optimalBreaks } from '../../shared/clustering/one-dimensional.ts';
import { Passes } from '../../shared/methods/directed/passes.ts';
import { Random } from '../../shared/numerics/random.ts';
import { column } from './students.ts';

const total = (values) => values.reduce((sum, value) => sum + value, 0);
const near = (values) => values.map((value) => expect.closeTo(value, 9));

test('each pass of the kernel gives what a plain loop does, for any number of rows, knots, groups and blanks', async () => {
  const sizes = [fc.nat(), fc.integer({ min: 1, max: 41 }), fc.integer({ min: 1, max: 23 }), fc.nat(200)];
  await fc.assert(
    fc.property(...sizes, fc.constantFrom(0, 0.8, 1), (seed, rows, knots, groupCount, blanks) => {
      const random = new Random(seed);
      // On or between knots, blank, or not applicable.
      const place = () => (random.next() < 0.5 ? random.integer(knots + 2) : random.next() * (knots - 1));
      const places = [0, 1].map(() =>
        Float32Array.from(column(rows, () => (random.next() < blanks ? knots : place()))),
      );
      const groups = Int32Array.from(column(rows, () => random.integer(groupCount + 1)));
      const grid = {
        measures: places.map(() => ({ knots: column(knots, (k) => k) })),
        groups: column(groupCount, String),
      };
      const [counts, others] = [column(rows, () => 1 + random.integer(3)), column(rows, () => random.normal())];
      const [curve, amounts] = [knots + 1, groupCount].map((length) => column(length, () => random.normal()));

      const passes = new Passes(grid, { placesOf: (m) => places[m], groups }, { columns: 3, keepsHeights: true });
      const [added, kept, spare] = passes.columns;
      passes.counts.set(counts);
      passes.recount();
      spare.set(others);

      const own = [...places[1]];
      const expected = own.map((at, i) => {
        const [below, above] = [curve[Math.floor(at)] ?? 0, curve[Math.ceil(at)] ?? 0];
        return below + (at % 1) * (above - below) + (at < knots ? (amounts[groups[i]] ?? 0) : 0) - curve[knots];
      });
      passes.addHeights(1, curve, added);
      passes.addByGroup(1, amounts, added);
      expect([...added]).toEqual(near(expected));

      passes.setHeights(1, [...curve.slice(0, knots), 0]);
      passes.setHeights(0, curve);
      passes.correctHeights(1, amounts);
      passes.raiseBlanks(1, curve[knots]);
      passes.addScaled(1, 0.5, kept);
      expect([...kept]).toEqual(near(expected.map((height) => height / 2)));
      expect(passes.hasBlanks(1)).toBe(own.includes(knots));

      const tally = (size, keyOf, values) =>
        column(size, (key) => counts.map((count, i) => (keyOf(i) === key ? count : 0))).flatMap((taken) => [
          total(taken),
          total(taken.map((count, i) => count * values[i])),
        ]);
      const fractions = own.map((at) => at % 1);
      expect([...passes.tallyKnots(1).subarray(0, 2 * knots)]).toEqual(
        near(tally(knots, (i) => Math.floor(own[i]), fractions)),
      );
      expect([...passes.tallyGroups(1).subarray(0, 2 * groupCount)]).toEqual(
        near(tally(groupCount, (i) => (own[i] < knots ? groups[i] : -1), expected)),
      );
      expect([...passes.tallyFilled(1, spare).subarray(0, 2)]).toEqual(
        near(tally(1, (i) => (own[i] === knots ? -1 : 0), others)),
      );

      const mean = (value) => total(counts.map((count, i) => count * value(i))) / total(counts);
      const centre = mean((i) => expected[i]);
      const spread = Math.sqrt(mean((i) => (expected[i] - centre) ** 2));
      expect(Object.values(passes.momentsOf(added))).toEqual(near([centre, spread]));
      expect(Object.values(passes.momentsOfHeights(1))).toEqual(near([centre, spread]));
      expect([...passes.meanProducts(1, spare, added).subarray(0, 2)]).toEqual(
        near([others, expected].map((values) => mean((i) => expected[i] * values[i]))),
      );
      passes.release();
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('the best split of a histogram is the one that optimal 2-means finds', async () => {
  await fc.assert(
    fc.property(fc.nat(), fc.integer({ min: 2, max: 80 }), (seed, bins) => {
      const random = new Random(seed);
      const points = Float64Array.from(column(bins, () => random.normal())).sort();
      const weights = points.map(() => (random.next() < 0.3 ? 0 : random.next() * 50));
      const traced = weights.map((weight) => weight + 0.01);
      expect([bestSplit(points, weights, 0.01)]).toEqual(optimalBreaks(points, traced, 2));
    }),
    { seed: 1, numRuns: 200 },
  );
});
