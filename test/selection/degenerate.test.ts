import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { Refusal } from '../../shared/errors.ts';
import { fitInTurn } from '../../shared/methods/fit.ts';
import { fusion } from '../../shared/methods/fusion.ts';
import { Random } from '../../shared/numerics/random.ts';
import { rank } from '../../shared/studies/rank.ts';
import { fitContext, rosterFromCsv } from '../support/roster.ts';
import { expectPlainJson, runRank, textOf } from './support.ts';

/** Small tables that are mostly duplicates, with gaps and outliers. */
const cell = fc.oneof({ arbitrary: fc.constant(1), weight: 4 }, fc.nat(3), fc.constantFrom('', 1e6));
const table = fc
  .tuple(fc.integer({ min: 1, max: 3 }), fc.integer({ min: 10, max: 30 }))
  .chain(([columns, rows]) =>
    fc.array(fc.tuple(fc.nat(2), fc.nat(1), ...Array(columns).fill(cell)), { minLength: rows, maxLength: rows }),
  );

/** Passes if `check` does or the input is refused, as long as most inputs are not. */
async function onDegenerateTables(check) {
  let accepted = 0;
  const property = fc.property(table, async (rows) => {
    const features = ['a', 'b', 'c'].slice(0, rows[0].length - 2);
    const csv = [['id', 'year', 'left', ...features], ...rows.map((row, i) => [`S${i}`, ...row])].join('\n');
    const achievement = Object.fromEntries(features.map((name) => [name, 'higher-is-better']));
    const outcome = { column: 'left', atRisk: ['1'] };
    try {
      await check(await rosterFromCsv(csv, { id: 'id', cohort: 'year', outcome, features, signals: { achievement } }));
      accepted++;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 40, endOnFailure: true });
  expect(accepted).toBeGreaterThan(30);
}

it('ranks any small table into plain JSON', () =>
  onDegenerateTables((assigned) => {
    const findings = runRank(assigned);
    expectPlainJson(findings);
    expect(textOf(rank.describe(findings))).not.toMatch(/NaN|undefined/);
  }));

it('fits fusion to any small table, with a model that can be saved and refitted', () =>
  onDegenerateTables(async (assigned) => {
    const context = fitContext(assigned);
    const { model, findings, ranking } = await fitInTurn(fusion, context);
    const refit = fusion.refitter(context, model)(new Random(1));
    expectPlainJson({ findings, ranking });
    expect(() => fusion.parse(...JSON.parse(JSON.stringify([model, [refit]])))).not.toThrow();
    expect(textOf(fusion.describe(findings))).not.toMatch(/NaN|undefined/);
  }));
