import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { calibrate, fitCalibration } from '../../shared/models/calibration.ts';
import { sigmoid } from '../../shared/models/examples.ts';
import { howItGivesAway } from '../../shared/models/giveaways.ts';
import { runOuterFold, tune } from '../../shared/models/nested.ts';
import { summariseCalibration, summariseShap } from '../../shared/models/sections.ts';
import { groupedFolds, stratifiedFolds, stratifiedSplit } from '../../shared/models/splits.ts';
import { take } from '../../shared/numerics/arrays.ts';
import { fromColumns } from '../../shared/numerics/matrix.ts';
import { Random } from '../../shared/numerics/random.ts';
import { sum } from '../../shared/numerics/statistics.ts';
import { examplesOf } from './reference.ts';

const random = new Random(1);
const codes = fc.array(fc.nat(6), { minLength: 2, maxLength: 80 });

function expectPartition(splits, count) {
  const all = Array.from({ length: count }, (_, row) => row);
  const sorted = (rows) => rows.sort((a, b) => a - b);
  expect(sorted(splits.flatMap(({ test }) => [...test]))).toEqual(all);
  for (const { train, test } of splits) expect(sorted([...train, ...test])).toEqual(all);
}

describe('splits', () => {
  it('hold each row out once, with each class spread evenly', async () => {
    const property = fc.property(codes, (labels) => {
      const splits = stratifiedFolds(labels, 5, random.fork('folds'));
      expectPartition(splits, labels.length);
      for (const label of labels) {
        const counts = splits.map(({ test }) => test.filter((row) => labels[row] === label).length);
        expect(Math.max(...counts) - Math.min(...counts)).toBeLessThanOrEqual(1);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  it('never put a group on both sides', async () => {
    const property = fc.property(codes, (groups) => {
      const splits = groupedFolds(groups, 3);
      expectPartition(splits, groups.length);
      for (const { train, test } of splits)
        expect(train.some((row) => test.some((held) => groups[held] === groups[row]))).toBe(false);
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  it('keep a rare class on both sides of a single split', () => {
    const labels = Int8Array.from({ length: 102 }, (_, row) => +(row < 2));
    const { train, test } = stratifiedSplit(labels, 0.2, random);
    expect([test.length, sum(take(labels, train)), sum(take(labels, test))]).toEqual([21, 1, 1]);
  });
});

describe('calibration', () => {
  const draws = new Random(3);
  const scores = Float64Array.from({ length: 20_000 }, () => 3 * draws.normal());
  const labels = Int8Array.from(scores, (score) => +(draws.next() < sigmoid(0.4 * score - 1)));

  it('recovers the line that made the outcomes', () => {
    const calibration = fitCalibration(scores, labels);
    expect(calibration.slope).toBeCloseTo(0.4, 1);
    expect(calibration.intercept).toBeCloseTo(-1, 1);
    const { bands } = summariseCalibration(calibrate(calibration, scores), labels);
    expect(bands).toHaveLength(10);
    for (const [predicted, observed] of bands) expect(Math.abs(predicted - observed)).toBeLessThan(0.03);
  });

  it('flattens scores that point the wrong way to the base rate, and does not reverse them', () => {
    const [low, high] = calibrate(
      fitCalibration(
        scores.map((score) => -score),
        labels,
      ),
      Float64Array.of(-3, 3),
    );
    expect(high).toBeGreaterThan(low);
    expect(high).toBeCloseTo(sum(labels) / labels.length, 2);
  });
});

describe('nested cross-validation', () => {
  const { train: examples } = examplesOf('two');
  const recipes = [{ kind: 'logistic' }, { kind: 'svm' }, { kind: 'decision-tree' }];

  it('picks the model that can see an interaction, and not the one that memorises', () => {
    expect(tune(recipes, examples, random).recipe.kind).toBe('svm');
  });

  it("never reads a held-out row's label, also when it selects columns", () => {
    const [split] = stratifiedFolds(examples.labels, 5, random);
    const flipped = examples.labels.map((label, row) => (split.test.includes(row) ? 1 - label : label));
    const select = ({ labels }) => (labels.length === split.train.length ? [0, 2, 3] : []);
    const fold = runOuterFold([recipes], examples, split, random, select);
    expect(fold.columns).toEqual([0, 2, 3]);
    expect(runOuterFold([recipes], { ...examples, labels: flipped }, split, random, select)).toEqual(fold);
  });
});

it('the beeswarm draws sets of ten students or more, strongest column first', () => {
  const values = Float64Array.from({ length: 45 }, (_, row) => row);
  const blank = values.map(() => Number.NaN);
  const [strong, weak] = summariseShap(
    ['weak', 'strong'],
    fromColumns([values.map((v) => v / 10), values]),
    fromColumns([blank, values]),
  );
  expect(strong).toMatchObject({ name: 'strong', weight: 22 });
  expect(strong.points.map(([push]) => push)).toEqual([5, 16.5, 28, 39]);
  expect(weak.points.map(([, height]) => height)).toEqual([null, null, null, null]);
});

describe('a column that gives the outcome away', () => {
  const check = (count, cell, scale = 'number') => {
    const draws = new Random(4);
    const outcomes = Int8Array.from({ length: count }, (_, row) => (row % 10 === 0 ? -1 : +(row % 3 === 0)));
    const values = Float64Array.from(outcomes, (outcome, row) => cell(outcome === 1, draws, row));
    return howItGivesAway({ name: 'column', scale, values }, outcomes);
  };
  const blank = Number.NaN;

  it.each([
    [
      'a withdrawal date that a third of dropouts have',
      3000,
      (left, r) => (r.next() < (left ? 0.3 : 0.001) ? r.integer(200) : blank),
    ],
    ['a withdrawal date in a class of 50', 50, (left, r) => (left ? r.integer(200) : blank)],
    [
      'a graduation date that half of the others have',
      300,
      (left, r) => (!left && r.next() < 0.5 ? r.integer(200) : blank),
    ],
    [
      'a later grade that is blank for most dropouts',
      3000,
      (left, r) => (r.next() < (left ? 0.9 : 0.03) ? blank : r.normal()),
    ],
    ['a withdrawal day with 0 for none', 3000, (left, r) => (left && r.next() < 0.4 ? 1 + r.integer(200) : 0)],
    ['a final grade that defines the outcome', 100, (left, r) => r.integer(10) + (left ? 0 : 10)],
    [
      'a status with a few errors',
      3000,
      (left, r) => (left === r.next() < 0.995 ? [0, 2] : [1, 3])[r.integer(2)],
      'category',
    ],
  ])('is found: %s', (_, count, cell, scale) => {
    expect(check(count, cell, scale)).not.toBeNull();
  });

  it.each([
    ['a grade with an AUC of 0.96', 3000, (left, r) => r.normal() - (left ? 2.5 : 0)],
    ['unpaid fees, which few who stay have', 3000, (left, r) => +(r.next() < (left ? 0.33 : 0.012))],
    ['unpaid fees that nobody who stayed has, in a small class', 120, (left, r) => +(left && r.next() < 0.33)],
    [
      'a mark that is blank when nothing was handed in',
      3000,
      (left, r) => (left && r.next() < 0.3 ? blank : r.normal()),
    ],
    ['a test that few took', 3000, (left, r) => (r.next() < (left ? 0.01 : 0.004) ? r.normal() : blank)],
    ['a category with a level for nearly each student', 3000, (_, __, row) => row, 'category'],
    ['an empty column', 3000, () => blank],
  ])('is not confused with %s', (_, count, cell, scale) => {
    expect(check(count, cell, scale)).toBeNull();
  });
});
