import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { capacityOf, flagRiskiest } from '../../shared/pipeline/capacity.ts';

describe('flag', () => {
  it('is a count, or a share of the scored students', () => {
    const scores = Float64Array.from({ length: 210 }, (_, i) => (i < 200 ? i / 200 : Number.NaN));
    expect([undefined, 30, 999, '15%', '2.5 %'].map((flag) => capacityOf(flag, scores))).toEqual([
      null,
      30,
      200,
      30,
      5,
    ]);
  });

  it('takes the longest list that fits, splits no tie, and is not empty', async () => {
    const score = fc.oneof(
      fc.integer({ min: 0, max: 12 }).map((step) => step / 12),
      fc.constant(Number.NaN),
    );
    await fc.assert(
      fc.property(fc.array(score, { maxLength: 60, size: 'max' }), fc.nat(60), (scores, capacity) => {
        const atOrAbove = (cut) => scores.filter((other) => other >= cut).length;
        const isHighest = (own) => own >= 0 && !scores.some((other) => other > own);
        const expected = scores.map(
          (own) => +(own >= 0 && (atOrAbove(own) <= capacity || (capacity > 0 && isHighest(own)))),
        );
        expect([...flagRiskiest(Float64Array.from(scores), capacity)]).toEqual(expected);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});
