import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { oneWayAnova } from '../../shared/numerics/hypothesis/anova.ts';
import { chiSquareTest } from '../../shared/numerics/hypothesis/chi-square.ts';
import { kendallW } from '../../shared/numerics/hypothesis/kendall-w.ts';
import { mannWhitneyTest } from '../../shared/numerics/hypothesis/mann-whitney.ts';
import { manova } from '../../shared/numerics/hypothesis/manova.ts';
import { pairedTTest } from '../../shared/numerics/hypothesis/paired-t.ts';
import { wilcoxonTest } from '../../shared/numerics/hypothesis/wilcoxon.ts';
import { fromColumns, fromRows } from '../../shared/numerics/matrix.ts';
import fixtures from '../fixtures/selection/hypothesis.json' with { type: 'json' };

const manovaOfRows = (rows, groups) => manova(fromRows(rows), Int32Array.from(groups));
const UNDEFINED = { statistic: null, pValue: null };

describe.each(
  Object.entries({
    pairedT: pairedTTest,
    wilcoxon: wilcoxonTest,
    mannWhitney: mannWhitneyTest,
    chiSquare: chiSquareTest,
    kendallW,
    anova: oneWayAnova,
    manova: manovaOfRows,
  }),
)('%s', (name, test) => {
  it.each(fixtures[name])('matches SciPy or statsmodels to nine digits: $title', ({ inputs, expected }) => {
    const result = test(...inputs);
    for (const [field, value] of Object.entries(expected)) {
      expect(result[field], field).not.toBeNull();
      expect(Math.abs(result[field] - value), field).toBeLessThanOrEqual(1e-9 * Math.abs(value));
    }
  });
});

describe('degenerate data', () => {
  it('leaves a test undefined when there is nothing to compare', () => {
    expect(pairedTTest([0.3, 0.2], [0.2, 0.1])).toEqual(UNDEFINED);
    expect(wilcoxonTest([1, 2], [1, 2])).toEqual(UNDEFINED);
    expect(mannWhitneyTest([], [1])).toEqual(UNDEFINED);
    expect(
      chiSquareTest([
        [3, 0],
        [5, 0],
      ]),
    ).toMatchObject(UNDEFINED);
    expect(
      kendallW([
        [1, 1],
        [2, 2],
      ]),
    ).toEqual(UNDEFINED);
    expect(oneWayAnova([0.1, 0.1, 0.1, 0.1, 0.1], [0, 0, 0, 1, 1])).toEqual({ ...UNDEFINED, etaSquared: null });
    expect(
      manovaOfRows(
        [
          [1, 5],
          [2, 3],
          [4, 9],
        ],
        [0, 0, 1],
      ),
    ).toEqual({ ...UNDEFINED, wilksLambda: null });
  });

  it('gives a p-value of 0 and no statistic when the groups explain everything', () => {
    const [values, groups] = [
      [0.1, 0.1, 0.1, 0.7, 0.7],
      [0, 0, 0, 1, 1],
    ];
    expect(oneWayAnova(values, groups)).toEqual({ statistic: null, pValue: 0, etaSquared: 1 });
    expect(manova(fromColumns([values]), Int32Array.from(groups)).pValue).toBeCloseTo(0, 12);
  });

  it('passes over constant and dependent columns, and rows of no group, in a MANOVA', () => {
    const {
      inputs: [rows, groups],
      expected,
    } = fixtures.manova[1];
    const padded = [...rows, [9, 9, 9, 9, 9]].map((row) => [0.1, ...row, row[0] - 2 * row[1]]);
    expect(manovaOfRows(padded, [...groups, -1]).statistic).toBeCloseTo(expected.statistic, 9);
  });

  it('gives finite numbers or null, and p-values from 0 to 1, on any small tied data', async () => {
    const row = fc.tuple(fc.nat(2), fc.nat(2), fc.integer({ min: -1, max: 2 }));
    const property = fc.property(fc.array(row, { maxLength: 12 }), (rows) => {
      const [first, second, groups] = [0, 1, 2].map((column) => rows.map((values) => values[column]));
      for (const result of [
        pairedTTest(first, second),
        wilcoxonTest(first, second),
        mannWhitneyTest(first, second),
        chiSquareTest([first, second]),
        kendallW([first, second]),
        oneWayAnova(first, groups),
        manova(fromColumns([first, second]), Int32Array.from(groups)),
      ]) {
        for (const value of Object.values(result)) expect(value === null || Number.isFinite(value)).toBe(true);
        expect(Math.abs((result.pValue ?? 0.5) - 0.5)).toBeLessThanOrEqual(0.5);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
