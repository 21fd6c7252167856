import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { median, quantileOfSorted, sortKnown } from '../../shared/numerics/statistics.ts';

it('selects the median that sorting gives, with ties, gaps or no values', async () => {
  const value = fc.oneof(fc.nat(3), fc.integer(), fc.constant(Number.NaN));
  const property = fc.property(fc.array(value, { maxLength: 60, size: 'max' }), (values) => {
    expect(median(values)).toBe(quantileOfSorted(sortKnown(values), 0.5));
  });
  await fc.assert(property, { seed: 1, numRuns: 500, examples: [[[]]] });
});
