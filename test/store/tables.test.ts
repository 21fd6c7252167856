import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { startTable } from '../../cli/runtime/table.ts';
import { ItemStore } from '../../shared/store/items.ts';
import { localTable } from '../../shared/store/local-table.ts';
import { MemoryTable } from '../../shared/store/memory-table.ts';
import { scratchFolder } from '../support/built.ts';

// The last two sort one way in UTF-16, and the other way in UTF-8.
const sortKey = fc.constantFrom('a', 'B', 'a#1', '__proto__', '\uffee', '😀');
const sortKeys = fc.uniqueArray(sortKey);
const value = fc.record({ n: fc.integer(), list: fc.array(fc.boolean()), absent: fc.constant(undefined) });
const call = fc.oneof(
  fc.tuple(fc.constantFrom('get'), sortKey),
  fc.tuple(fc.constant('put'), sortKey, value),
  fc.tuple(fc.constant('putIf'), sortKey, fc.nat(2), fc.integer({ min: 1, max: 2 })),
  fc.tuple(fc.constantFrom('getMany', 'putMany', 'deleteMany'), sortKeys, value),
  fc.tuple(
    fc.constant('query'),
    fc.record(
      { after: sortKey, limit: fc.integer({ min: 1, max: 3 }), descending: fc.boolean() },
      { requiredKeys: [] },
    ),
  ),
);

async function answerOf(table, pk, [name, subject, detail, revision]) {
  if (name === 'query') return table.query(pk, subject);
  if (name === 'get') return table.get({ pk, sk: subject });
  if (name === 'put') return table.put({ pk, sk: subject, ...detail });
  if (name === 'putIf') return table.putIf({ pk, sk: subject, revision }, detail);
  const items = await table[name](subject.map((sk) => ({ pk, sk, ...(name === 'putMany' && detail) })));
  return items?.sort((a, b) => (a.sk < b.sk ? -1 : 1));
}

it('the table in memory answers any calls as dynalite does', async () => {
  const socket = join(scratchFolder(), 'socket');
  onTestFinished(await startTable(socket));
  const [dynalite, memory] = [localTable(socket), new MemoryTable()];
  let partitions = 0;
  await fc.assert(
    fc.property(fc.array(call, { minLength: 15, maxLength: 25 }), async (calls) => {
      const pk = `P#${partitions++}`;
      for (const each of calls)
        expect(await answerOf(memory, pk, each)).toStrictEqual(await answerOf(dynalite, pk, each));
    }),
    { seed: 1, numRuns: 25 },
  );
});

it('changes to one item in memory that race all take effect', async () => {
  const items = new ItemStore(new MemoryTable());
  const key = { pk: 'counter', sk: 'one' };
  await Promise.all(Array.from({ length: 5 }, () => items.change(key, (stored) => ({ n: (stored?.n ?? 0) + 1 }))));
  expect(await items.get(key)).toEqual({ n: 5 });
});
