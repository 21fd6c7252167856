import { arrayBuffer } from 'node:stream/consumers';
import * as fc from 'fast-check';
import { parquetReadObjects } from 'hyparquet';
import { expect, it } from 'vitest';
import { LABEL_COLUMNS } from '../../shared/outputs/label.ts';
import { labelsParquet, parquetPart } from '../../shared/outputs/labels-parquet.ts';

it('parts that were encoded apart read back as one file, whatever is empty or null', async () => {
  const text = fc.option(fc.constantFrom('', 'low', 'é, "😀"'), { freq: 2 });
  const share = fc.option(fc.double({ min: 0, max: 1, noNaN: true }), { freq: 2 });
  const whole = fc.option(fc.integer({ min: -1, max: 1e6 }), { freq: 2 });
  const label = fc.record(
    {
      ...Object.fromEntries(LABEL_COLUMNS.map((column) => [column, text])),
      student_id: fc.string(),
      score: share,
      stability: share,
      rank: whole,
      cluster: whole,
    },
    { noNullPrototype: true },
  );
  await fc.assert(
    fc.property(fc.array(fc.array(label, { maxLength: 20 }), { maxLength: 4 }), async (shards) => {
      const file = await arrayBuffer(labelsParquet(await Promise.all(shards.map(parquetPart))));
      expect(await parquetReadObjects({ file })).toEqual(shards.flat());
    }),
    { seed: 1, numRuns: 100 },
  );
});
