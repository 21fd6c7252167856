import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Random } from '../../shared/numerics/random.ts';
import { auditFairness, compareGroups } from '../../shared/validation/fairness.ts';

/** Each group is given as counts of: missed dropouts, flagged dropouts, flagged others, and the rest. */
function compare(groups, withOutcomes = true) {
  const entries = Object.entries(groups);
  const students = entries.flatMap(([, counts], code) =>
    counts.flatMap((count, cell) => new Array(count).fill({ code, left: cell < 2, flagged: cell === 1 || cell === 2 })),
  );
  const atRisk = Uint8Array.from(students, ({ flagged }) => flagged);
  return compareGroups(
    { codes: Int32Array.from(students, ({ code }) => code), names: entries.map(([name]) => name) },
    { score: Float64Array.from(atRisk), atRisk },
    withOutcomes ? Int8Array.from(students, ({ left }) => left) : null,
  );
}
const rates = ({ groups }) => groups.map(({ group, rate }) => [group, rate.value]);

test('equal flag rates can hide unequal shares of dropouts missed', () => {
  const { flagRates, missedDropoutRates } = compare({ f: [20, 180, 120, 680], m: [100, 100, 200, 600] });
  expect(rates(flagRates).flat()).toEqual(['f', 0.3, 'm', 0.3]);
  expect(flagRates.verdict).toBe('no clear difference');
  expect(rates(missedDropoutRates).flat()).toEqual(['f', 0.1, 'm', 0.5]);
  expect(missedDropoutRates.verdict).toBe('differs');
});

test('small groups that look alike are too few to tell, not alike', () => {
  const { flagRates, missedDropoutRates } = compare({ f: [0, 0, 12, 15], m: [0, 0, 13, 14] }, false);
  expect(flagRates.verdict).toBe('too few to tell');
  expect(missedDropoutRates).toBeNull();
});

test('a tiny group is not named, and does not cost the comparison of the large ones', () => {
  const result = compare({ f: [50, 150, 100, 900], m: [50, 250, 150, 450], rare: [1, 1, 0, 0] });
  expect(result.flagRates.groups.map(({ group }) => group)).toEqual(['f', 'm + smaller groups']);
  expect(result.flagRates.verdict).toBe('differs');
  expect(JSON.stringify(result)).not.toContain('rare');
});

test('a large group that is pooled to cover for a small one is not itself called too few', () => {
  const { flagRates } = compare({ f: [50, 150, 100, 900], m: [50, 250, 150, 450], x: [1, 1, 2, 20] });
  expect(flagRates).toMatchObject({ groups: [{ group: 'f' }, { group: 'm + x' }], tooFewToTell: ['x'] });
});

test('no count under ten is published, or left over when the published ones are taken from the totals', async () => {
  const count = fc.oneof(fc.nat(12), fc.nat(80));
  const groups = fc.array(fc.tuple(count, count, count, count), { minLength: 1, maxLength: 16 });
  const check = (cells) => {
    const { flagRates, missedDropoutRates } = compare({ ...cells });
    const total = (...at) => cells.reduce((sum, row) => at.reduce((more, cell) => more + row[cell], sum), 0);
    for (const [published, counted, rest] of [
      [flagRates, total(1, 2), total(0, 3)],
      [missedDropoutRates, total(0), total(1)],
    ]) {
      if (!published?.groups.length) continue;
      const shown = published.groups.map(({ students, rate }) =>
        [rate.value, 1 - rate.value].map((share) => Math.round(share * students)),
      );
      expect(Math.min(...shown.flat())).toBeGreaterThanOrEqual(10);
      expect(shown.reduce(([a, b], [c, d]) => [a + c, b + d])).toEqual([counted, rest]);
    }
  };
  await fc.assert(fc.property(groups, check), { seed: 1, numRuns: 300 });
});

test('an input that follows a protected column is named as a proxy, and chance in a small file is not', () => {
  const proxiesAmong = (students, gap) => {
    const random = new Random(1, 'proxies', students);
    const codes = Int32Array.from({ length: students }, () => random.integer(4));
    const input = (name, pull) => ({ name, values: Float64Array.from(codes, (code) => pull * code + random.normal()) });
    const inputs = [input('commute', gap), ...Array.from({ length: 20 }, (_, i) => input(`noise ${i}`, 0))];
    const roster = {
      outcomes: null,
      protected: [{ column: 'region', groups: { codes, names: ['a', 'b', 'c', 'd'] } }],
    };
    const risk = { score: new Float64Array(students), atRisk: new Uint8Array(students) };
    return auditFairness(roster, risk, inputs)[0].proxies.map(({ signal }) => signal);
  };
  expect(proxiesAmong(2000, 0.5)).toEqual(['commute']);
  expect(proxiesAmong(30, 0)).toEqual([]);
});
