import { stringify } from 'csv-stringify/sync';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { LABEL_COLUMNS } from '../../shared/outputs/label.ts';
import { labelsCsv } from '../../shared/outputs/labels-csv.ts';

describe('labels.csv', () => {
  it('quotes and escapes any text as csv-stringify does', async () => {
    const text = fc.string({ unit: fc.constantFrom(...'a1 é,"\r\n\t=+-@＝;\'') });
    const number = fc.option(fc.integer({ min: -1, max: 9 }));
    const label = fc.record({
      ...Object.fromEntries(LABEL_COLUMNS.map((column) => [column, fc.option(text)])),
      student_id: text,
      label: fc.constant('at_risk'),
      level: fc.constantFrom('low', null),
      score: fc.constant(0.5),
      rank: number,
      stability: number,
      cluster: number,
    });
    const options = { columns: LABEL_COLUMNS, escape_formulas: true, quoted_match: /\r/ };
    await fc.assert(
      fc.property(label, (row) => {
        expect(labelsCsv([row])).toBe(stringify([{ ...row, score: '0.500000000' }], options));
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});
