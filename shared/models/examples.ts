import { take } from '../numerics/arrays.ts';
import { type Matrix, takeRows } from '../numerics/matrix.ts';
import { sum } from '../numerics/statistics.ts';

/** What a classifier learns from. */
export interface Examples {
  /** NaN is missing. */
  inputs: Matrix;
  /** Each row's class, from 0 to `classes` - 1. */
  labels: Int32Array | Int8Array | Uint8Array;
  classes: number;
  /** How many times each row counts: a whole number, and 0 leaves the row out. */
  weights?: Float64Array;
}

export function takeExamples({ inputs, labels, classes, weights }: Examples, rows: ArrayLike<number>): Examples {
  return {
    inputs: takeRows(inputs, rows),
    labels: take(labels, rows),
    classes,
    weights: weights && take(weights, rows),
  };
}

export function weightsOf({ inputs, weights }: Examples): Float64Array {
  return weights ?? new Float64Array(inputs.rows).fill(1);
}

/** Lists each row as many times as it counts. */
export function repeatRows(examples: Examples): Int32Array {
  const weights = weightsOf(examples);
  const rows = new Int32Array(sum(classWeights(examples)));
  for (let row = 0, next = 0; row < weights.length; row++) {
    for (let copy = 0; copy < weights[row]; copy++) rows[next++] = row;
  }
  return rows;
}

/** The total weight of each class. Throws on examples that no classifier could learn from. */
export function classWeights({ inputs, labels, classes, weights }: Examples): Float64Array {
  if (labels.length !== inputs.rows) throw new RangeError(`${inputs.rows} rows have ${labels.length} labels`);
  const totals = new Float64Array(classes);
  for (let row = 0; row < inputs.rows; row++) {
    const weight = weights ? weights[row] : 1;
    if (weight === 0) continue;
    if (!Number.isInteger(weight) || weight < 0) throw new RangeError(`A weight must be a count, not ${weight}`);
    if (labels[row] < 0 || labels[row] >= classes) {
      throw new RangeError(`A label must be from 0 to ${classes - 1}, not ${labels[row]}`);
    }
    totals[labels[row]] += weight;
  }
  if (!totals.some((total) => total > 0)) throw new RangeError('There are no rows to learn from');
  return totals;
}

/** The log odds of class 1, kept finite when a class is absent. */
export function priorLogOdds(examples: Examples): number {
  if (examples.classes !== 2) throw new RangeError(`This model takes 2 classes, not ${examples.classes}`);
  const [negatives, positives] = classWeights(examples);
  return Math.log(Math.max(positives, 0.5) / Math.max(negatives, 0.5));
}

export function sigmoid(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}
