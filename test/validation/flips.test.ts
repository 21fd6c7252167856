import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { adjustedRandIndex } from '../../shared/validation/agreement.ts';
import { FlipTally } from '../../shared/validation/flips.ts';

describe('FlipTally', () => {
  it("counts each student's changes, and gives the ARI of the scored", async () => {
    const flag = fc.nat(1);
    await fc.assert(
      fc.property(fc.array(fc.tuple(flag, flag, flag), { minLength: 2, maxLength: 41 }), (rows) => {
        const scored = [0, 1, 2].map((column) => rows.map((row) => row[column]));
        const [issued, ...refits] = scored.map((labels) => Uint8Array.of(...labels, 0));
        const tally = new FlipTally({ atRisk: issued, score: Float64Array.of(...scored[0], Number.NaN) });
        for (const [at, refit] of refits.entries()) {
          expect(tally.add(refit)).toBeCloseTo(adjustedRandIndex(scored[0], scored[at + 1]), 12);
        }
        expect([...tally.flips]).toEqual([...rows.map(([own, a, b]) => (own ^ a) + (own ^ b)), 0]);
      }),
      { seed: 1 },
    );
  });
});
