import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { LEVELS } from '../../shared/levels.ts';
import { Random } from '../../shared/numerics/random.ts';
import { CHANGES, LABELS } from '../../shared/outputs/label.ts';
import { putLists, queryLabels } from '../../shared/store/label-lists.ts';
import { putLabels } from '../../shared/store/labels.ts';
import { openService } from '../support/service.ts';

const GROUPS = ['Law', '__proto__', 'a#b', 'null'];

describe('label lists', () => {
  it('page through exactly the students that a filter on the whole list gives', async () => {
    const { items } = (await openService()).services;
    const random = new Random(1);
    const oneOf = (values) => values[random.integer(values.length)];
    const run = { dataset: 'd', term: 't', id: 'r' };
    const labels = Array.from({ length: 1300 }, (_, i) => ({
      student_id: `Id${i}`,
      label: LABELS[Math.floor(i / 600)],
      level: LEVELS[4 - Math.floor(i / 240)] ?? null,
      change: oneOf([...CHANGES, null]),
      corrected: random.next() < 0.01,
      group: oneOf([...GROUPS, 'Law', 'Law', 'Law', null]),
    }));
    await Promise.all([putLabels(items, run, labels), putLists(items, run, labels)]);

    const sometimes = (...values) => fc.option(fc.constantFrom(...values), { nil: undefined, freq: 2 });
    const queries = fc.record({
      groups: fc.option(fc.subarray([...GROUPS, 'absent'])),
      label: sometimes(...LABELS),
      level: sometimes(...LEVELS),
      change: sometimes(...CHANGES, 'corrected'),
      search: sometimes('id1', '99'),
      limit: fc.integer({ min: 20, max: 600 }),
    });
    const matches = (label, query) =>
      (query.groups?.includes(label.group) ?? true) &&
      label.label === (query.label ?? label.label) &&
      label.level === (query.level ?? label.level) &&
      (query.change === 'corrected' ? label.corrected : label.change === (query.change ?? label.change)) &&
      label.student_id.toLowerCase().includes(query.search ?? '');
    await fc.assert(
      fc.property(queries, async (query) => {
        const found = [];
        for (let after = -1; after !== null;) {
          const page = await queryLabels(items, run, { ...query, after });
          if (page.next !== null) expect(page.labels).toHaveLength(query.limit);
          found.push(...page.labels);
          after = page.next;
        }
        expect(found).toEqual(labels.filter((label) => matches(label, query)));
      }),
      { seed: 1, numRuns: 60 },
    );
  });
});
