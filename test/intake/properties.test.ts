import { gzipSync } from 'node:zlib';
import { stringify } from 'csv-stringify/sync';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Refusal } from '../../shared/errors.ts';
import { delimitedRecords } from '../../shared/intake/files/records.ts';
import { writeWorkbook } from '../../shared/intake/files/write-workbook.ts';
import { readTable } from '../../shared/intake/read-table.ts';
import { contentOf, csv, fileOf, read, valuesOf } from './support.ts';

const runs = (numRuns) => ({ seed: 1, numRuns });
const awkward = fc.string({ unit: fc.constantFrom(...'ab,;|\t"\n\r é€😀=\'<&'), maxLength: 6 });
const students = fc.array(
  fc.record({
    id: awkward,
    hundredths: fc.option(fc.integer({ min: -999_999, max: 999_999 })),
    count: fc.nat(5000),
    town: fc.constantFrom('Ely, UK', 'Köln', 'a;b', 'say "hi"'),
  }),
  { minLength: 1, maxLength: 30 },
);
const dialects = fc.record({
  delimiter: fc.constantFrom(',', ';', '\t', '|'),
  record_delimiter: fc.constantFrom('\n', '\r\n', '\r'),
  quoted: fc.boolean(),
  bom: fc.boolean(),
  eof: fc.boolean(),
  locale: fc.constantFrom('en-US', 'de-DE', 'fr-FR'),
  useGrouping: fc.boolean(),
  missing: fc.constantFrom('', 'NA', '-'),
  container: fc.constantFrom('plain', 'gzip', 'xlsx'),
  chunkSize: fc.integer({ min: 3, max: 500 }),
});

test('a random table in a random dialect reads back the same', async () => {
  await fc.assert(
    fc.property(
      students,
      dialects,
      async (rows, { locale, useGrouping, missing, container, chunkSize, ...dialect }) => {
        const ids = rows.map(({ id }, i) => `s${i}x${id}x`);
        const amounts = rows.map(({ hundredths }) => (hundredths === null ? null : hundredths / 100));
        const written = amounts.map(
          (amount) => amount?.toLocaleString(locale, { useGrouping, minimumFractionDigits: 2 }) ?? missing,
        );
        const records = [
          ['student_id', 'amount', 'count', 'town'],
          ...rows.map((row, i) => [ids[i], written[i], String(row.count), row.town]),
        ];
        const text = stringify(records, { ...dialect, quoted_match: /[\r\n]/ });
        const bytes =
          container === 'xlsx'
            ? writeWorkbook([{ name: 'A', rows: records }])
            : container === 'gzip'
              ? gzipSync(text)
              : text;
        const table = await readTable([fileOf('export.csv', bytes, chunkSize)], {});
        expect(table.ids).toEqual(ids);
        expect(valuesOf(table, 'amount')).toEqual(amounts);
        expect(valuesOf(table, 'count')).toEqual(rows.map(({ count }) => count));
        expect(valuesOf(table, 'town')).toEqual(rows.map(({ town }) => town));
      },
    ),
    runs(200),
  );
});

test('columns with too many values for a dictionary read back the same', async () => {
  const values = (await fc.sample(fc.double({ min: -1e6, max: 1e6, noNaN: true }), { seed: 1, numRuns: 5000 })).map(
    (value) => value + 0,
  );
  const table = await read(csv('id,x', ...values.map((value, i) => `a-rather-long-id-${i},${value}`)));
  expect(valuesOf(table, 'x')).toEqual(values);
  expect(table.ids[4999]).toBe('a-rather-long-id-4999');
});

test('the order of rows and files changes no value, to the last bit', async () => {
  const row = fc.tuple(
    fc.nat(3),
    fc.integer({ min: 1, max: 4 }),
    fc.double({ min: 0, max: 9, noNaN: true }),
    fc.constantFrom('Law', 'law', 'Arts'),
  );
  const orders = fc
    .array(row, { minLength: 8, maxLength: 40 })
    .chain((rows) => fc.tuple(fc.constant(rows), fc.shuffledSubarray(rows, { minLength: rows.length })));
  const files = (rows) => [
    ['grades.csv', csv('id,term,grade,major', ...rows.map((cells) => `s${cells.join()}`))],
    ['log.csv', csv('id,day,minutes', ...rows.map((cells) => `s${cells.slice(0, 3).join()}`))],
  ];
  const sources = {
    'grades.csv': { shape: 'long', time: 'term' },
    'log.csv': { shape: 'events', amounts: ['minutes'] },
  };
  await fc.assert(
    fc.property(orders, async ([rows, shuffled]) => {
      const reordered = await read(Object.fromEntries(files(shuffled).reverse()), { sources });
      expect(contentOf(reordered)).toEqual(contentOf(await read(Object.fromEntries(files(rows)), { sources })));
    }),
    runs(60),
  );
});

const headers = [
  'id',
  'student_id',
  'term',
  'course',
  'date',
  'grade',
  'clicks',
  'action',
  'dropout',
  'cohort',
  'year',
  '',
  '__proto__',
];
const cells = [
  's1',
  's2',
  's1',
  '1',
  '2',
  '0',
  '',
  '1,5',
  '1.234',
  'A',
  'yes',
  'NA',
  '5%',
  '2024-01-05',
  '5/03/18',
  'Fall 2024',
  'Total',
  '1e999',
  '1700000000',
];
const tableLike = fc
  .array(fc.constantFrom(...headers), { minLength: 1, maxLength: 5 })
  .chain((header) => {
    const column = fc.array(fc.constantFrom(...cells), { minLength: 1, maxLength: 3 });
    return fc.tuple(fc.constant(header), fc.tuple(...header.map(() => column)), fc.array(fc.nat(), { maxLength: 12 }));
  })
  .map(([header, pools, picks]) =>
    csv(
      header.join(';'),
      ...picks.map((pick) => pools.map((pool, i) => pool[(pick >> (2 * i)) % pool.length]).join(';')),
    ),
  );
const packed = [
  gzipSync('id,gpa\ns1,3\n'),
  writeWorkbook([
    {
      name: 'A',
      rows: [
        ['id', 'gpa'],
        ['s1', { digits: '3' }],
      ],
    },
  ]),
];
const damaged = fc
  .tuple(fc.constantFrom(...packed), fc.nat(), fc.nat(255))
  .map(([bytes, at, byte]) => Uint8Array.from(bytes).with(at % bytes.length, byte));
const anyFile = fc.oneof(
  { arbitrary: tableLike, weight: 8 },
  fc.uint8Array(),
  fc.string({ unit: fc.constantFrom(...'id,;"\n\r 1\t'), maxLength: 60 }),
  damaged,
);
const anySettings = fc.constantFrom(
  {},
  {},
  { id: [] },
  { id: ['id', 'term'] },
  { asOf: '2024-01-05' },
  { encoding: 'utf-16' },
  { sources: { '*': { shape: 'long', pivot: { by: 'course' } } } },
  { sources: { '*': { shape: 'events' } }, asOf: '1' },
  { sources: { '*': { where: { grade: { atLeast: '1' } }, roster: true } } },
);

test('any bytes give a whole table or a refusal', async () => {
  const outcomes = { read: 0, refused: 0 };
  await fc.assert(
    fc.property(fc.array(anyFile, { minLength: 1, maxLength: 2 }), anySettings, async (contents, settings) => {
      const table = await readTable(
        contents.map((content, i) => fileOf(`${i}.csv`, content)),
        settings,
      ).catch((error) => {
        if (!(error instanceof Refusal)) throw error;
      });
      outcomes[table ? 'read' : 'refused']++;
      if (!table) return;
      expect(table.rows).toBeGreaterThan(0);
      expect(new Set(table.columns.map(({ name }) => name)).size).toBe(table.columns.length);
      expect(table.accounts).toHaveLength(contents.length);
      for (const { values } of table.columns)
        expect(values.filter((value) => Math.abs(value) !== Infinity)).toHaveLength(table.rows);
    }),
    runs(1500),
  );
  expect(Math.min(outcomes.read, outcomes.refused)).toBeGreaterThan(100);
});

test('a block that is split directly gives the records that csv-parse gives', async () => {
  const recordsOf = async (text) => {
    const records = [];
    for await (const batch of delimitedRecords('export.csv', [text])) records.push(...batch.records);
    return records;
  };
  const bare = fc.string({ unit: fc.constantFrom(...'a1; é\t'), maxLength: 4 });
  const cell = fc.oneof(
    bare,
    bare.map((text) => `"${text}"`),
    bare.map((text) => ` "${text}" `),
    bare.map((text) => `a"${text}`),
  );
  const line = fc.tuple(fc.array(cell, { maxLength: 4 }), fc.constantFrom('\n', '\r\n', '\r'));
  await fc.assert(
    fc.property(fc.array(line, { maxLength: 6 }), async (lines) => {
      const text = `sep=,\n${lines.map(([cells, end]) => cells.join(',') + end).join('')}`;
      // A quoted delimiter sends the whole block to csv-parse.
      expect(await recordsOf(`${text}"x,y"\n`)).toEqual([...(await recordsOf(text)), ['x,y']]);
    }),
    runs(500),
  );
});
