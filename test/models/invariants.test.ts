import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  classifierSchema,
  contributions,
  fitClassifier,
  predictClasses,
  predictLogOdds,
  predictProbabilities,
} from '../../shared/models/classifier.ts';
import { repeatRows, takeExamples } from '../../shared/models/examples.ts';
import { MOST_SVM_ROWS } from '../../shared/models/svm.ts';
import { meanImportances, treeImportances } from '../../shared/models/trees/forest.ts';
import { columnOf, createMatrix, fromRows, rowOf, takeRows } from '../../shared/numerics/matrix.ts';
import { Random } from '../../shared/numerics/random.ts';
import { mean, sum } from '../../shared/numerics/statistics.ts';
import { examplesOf, expectWithin } from './reference.ts';

const RECIPES = [
  { kind: 'decision-tree' },
  { kind: 'random-forest', trees: 10 },
  { kind: 'extra-trees', trees: 10 },
  { kind: 'boosting', trees: 20, fewestInLeaf: 2 },
  { kind: 'boosting', trees: 20, growth: { depth: 4 }, columnShare: 0.5, randomCuts: true, fewestInLeaf: 1, l2: 0 },
  { kind: 'logistic' },
  { kind: 'svm' },
  { kind: 'neural-network', hidden: 9, epochs: 10 },
];
const random = new Random(1);
const { train, test } = examplesOf('two', { gaps: true });
const saved = (model) => classifierSchema.parse(JSON.parse(JSON.stringify(model)));

/** Tiny tables of ties, gaps, constants and wild values, which may hold one class only. */
const awkwardExamples = fc
  .tuple(fc.integer({ min: 1, max: 30 }), fc.integer({ min: 1, max: 5 }))
  .chain(([rows, columns]) => {
    const cell = fc.oneof(fc.constantFrom(0, 1, Number.NaN, -1e12, 1e-12), fc.integer({ min: -50, max: 50 }));
    const sized = (item, length) => fc.array(item, { minLength: length, maxLength: length });
    return fc.tuple(sized(sized(cell, columns), rows), sized(fc.nat(1), rows));
  })
  .map(([rows, labels]) => ({ inputs: fromRows(rows), labels: Int8Array.from(labels), classes: 2 }));

describe.each(RECIPES)('every classifier: %j', (recipe) => {
  const model = fitClassifier(recipe, train, random);

  it('predicts the same after it is saved and loaded, and whoever else is scored', () => {
    const all = predictLogOdds(model, test.inputs);
    expect(predictLogOdds(saved(model), test.inputs)).toEqual(all);
    expect([...predictLogOdds(model, takeRows(test.inputs, [57]))]).toEqual([all[57]]);
    expect(predictLogOdds(model, takeRows(test.inputs, []))).toHaveLength(0);
  });

  it('takes no notice of rows with a weight of 0', () => {
    const weights = Float64Array.from(train.labels, (_, row) => +(row % 3 > 0));
    const weighted = fitClassifier(recipe, { ...train, weights }, random);
    const without = fitClassifier(recipe, takeExamples(train, repeatRows({ ...train, weights })), random);
    expectWithin(predictLogOdds(weighted, test.inputs), predictLogOdds(without, test.inputs), 1e-6);
  });

  it('gives probabilities, and a model that can be saved, for any awkward table', async () => {
    const property = fc.property(awkwardExamples, (examples) => {
      const probabilities = predictProbabilities(saved(fitClassifier(recipe, examples, random)), examples.inputs);
      expect(probabilities.values.every((value) => value >= 0 && value <= 1)).toBe(true);
      expect(sum(probabilities.values)).toBeCloseTo(probabilities.rows, 4);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  it('refuses rows of the wrong width, and labels outside its classes', () => {
    expect(() => predictLogOdds(model, createMatrix(1, 7))).toThrow(RangeError);
    expect(() => fitClassifier(recipe, { ...train, labels: train.labels.map((label) => label - 1) }, random)).toThrow(
      /label/,
    );
  });
});

it.each(RECIPES.slice(0, -2))('SHAP values add up to the prediction of %j, once it is saved', (recipe) => {
  const model = fitClassifier(recipe, train, random);
  const predictions =
    model.kind === 'forest'
      ? columnOf(predictProbabilities(model, test.inputs), 1)
      : predictLogOdds(model, test.inputs);
  const { base, values } = contributions(saved(model), test.inputs);
  expectWithin(
    predictions.map((_, row) => base + sum(rowOf(values, row))),
    predictions,
    1e-9,
  );
});

describe('weights', () => {
  it.each([
    [{ kind: 'decision-tree' }, 0],
    [{ kind: 'random-forest', trees: 5 }, 0],
    [{ kind: 'boosting', trees: 5 }, 1e-5],
    [{ kind: 'logistic' }, 1e-9],
    [{ kind: 'svm' }, 0.01],
  ])('count as copies of a row for %j', (recipe, tolerance) => {
    const weighted = { ...train, weights: random.fork('weights').resample(train.labels.length) };
    const copies = takeExamples(train, repeatRows(weighted));
    const [first, second] = [weighted, copies].map((examples) =>
      predictLogOdds(fitClassifier(recipe, examples, random), test.inputs),
    );
    expectWithin(first, second, tolerance);
  });
});

describe('trees', () => {
  it('fit five classes exactly when grown in full', () => {
    const { train: five } = examplesOf('five');
    expect([...predictClasses(fitClassifier({ kind: 'decision-tree' }, five, random), five.inputs)]).toEqual([
      ...five.labels,
    ]);
  });

  it('learn from where a column is blank', () => {
    const inputs = fromRows([[1], [2], [Number.NaN], [Number.NaN], [3]]);
    const model = fitClassifier(
      { kind: 'decision-tree' },
      { inputs, labels: Int8Array.of(0, 0, 1, 1, 0), classes: 2 },
      random,
    );
    expect([...predictClasses(saved(model), fromRows([[-1e300], [Number.NaN], [1e300]]))]).toEqual([0, 1, 0]);
  });

  it('give the same importances however a forest is cut into shards', () => {
    const shard = (firstTree, trees) => treeImportances({ kind: 'random-forest', trees }, train, random, { firstTree });
    expect(meanImportances([shard(0, 7), shard(7, 1), shard(8, 22)])).toEqual(meanImportances([shard(0, 30)]));
  });

  it('keep SHAP values exact along a path of 60 columns', () => {
    const inputs = fromRows(
      Array.from({ length: 121 }, (_, row) => Array.from({ length: 60 }, (_, c) => +(c === row))),
    );
    const labels = Int8Array.from({ length: 121 }, (_, row) => +(row < 60));
    const model = fitClassifier({ kind: 'decision-tree' }, { inputs, labels, classes: 2 }, random);
    const { base, values } = contributions(model, inputs);
    expect(model.ensemble.trees[0].thresholds).toHaveLength(60);
    expectWithin(
      Array.from(labels, (_, row) => base + sum(rowOf(values, row))),
      labels,
      1e-9,
    );
  });

  const stump = { nodes: [0, -1, -1], thresholds: [1], missingRight: [0], values: [0, 1], covers: [1, 1] };
  const parse = (tree) =>
    classifierSchema.safeParse({ kind: 'boosting', ensemble: { columns: 1, outputs: 1, base: 0, trees: [tree] } });
  it.each([
    ['a split that is its own child', { nodes: [-1, 0, -1] }],
    ['a missing child', { nodes: [0, -1] }],
    ['no nodes', { nodes: [] }],
    ['a column that does not exist', { nodes: [1, -1, -1] }],
    ['no threshold', { thresholds: [] }],
    ['too few values', { values: [0] }],
    ['an empty leaf', { covers: [0, 1] }],
    ['a value that is not a number', { values: [0, null] }],
  ])('are refused with %s', (_, fault) => {
    expect(parse(stump).success).toBe(true);
    expect(parse({ ...stump, ...fault }).success).toBe(false);
  });
});

describe('on more rows than are sampled for bins or for the SVM', () => {
  const draws = new Random(2);
  const rows = Array.from({ length: 40_000 }, () => [draws.normal(), draws.normal()]);
  const circle = { inputs: fromRows(rows), labels: Int8Array.from(rows, ([x, y]) => +(x * x + y * y > 1)), classes: 2 };

  it.each([
    { kind: 'svm' },
    { kind: 'boosting', trees: 30, learningRate: 0.3 },
    { kind: 'random-forest', trees: 10, rowsPerTree: 5000 },
  ])('%j still learns a circle', (recipe) => {
    const model = fitClassifier(recipe, circle, random);
    expect(model.coefficients?.length ?? 0).toBeLessThan(MOST_SVM_ROWS);
    expect(
      mean(predictClasses(model, circle.inputs).map((label, row) => +(label === circle.labels[row]))),
    ).toBeGreaterThan(0.985);
  });
});
