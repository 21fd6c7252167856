// L2-penalised logistic regression, by Newton's method. A step costs rows × columns², and about seven are needed.
import * as z from 'zod';
import { applyScaler, scalerSchema } from '../features/scaling.ts';
import { choleskyInPlace } from '../numerics/cholesky.ts';
import { createMatrix, type Matrix, requireColumns } from '../numerics/matrix.ts';
import { scatterMatrix } from '../numerics/products.ts';
import { scalerOf } from './dense.ts';
import { type Examples, priorLogOdds, sigmoid, weightsOf } from './examples.ts';

export interface LogisticRecipe {
  kind: 'logistic';
  /** Minimises Σ log loss + |coefficients|² / 2c, as in scikit-learn. Default: 1. */
  c?: number;
  /** False centres the columns but keeps their units, for inputs whose scale already says how much to penalise them. */
  rescale?: boolean;
}

export const logisticSchema = z
  .strictObject({
    kind: z.literal('logistic'),
    scaler: scalerSchema,
    coefficients: z.array(z.number()),
    intercept: z.number(),
  })
  .refine(({ scaler, coefficients }) => scaler.length === coefficients.length, 'Each column needs one coefficient');
/** The coefficients apply to the scaled columns, so their sizes can be compared. */
export type Logistic = z.output<typeof logisticSchema>;

const MOST_STEPS = 50;
/** Newton's method squares its error with each step, so the step that gains this share of the loss is the last. */
const TOLERANCE = 1e-7;
/** Rows are weighted for the hessian this many at a time. */
const BLOCK = 1024;

export function fitLogistic({ c = 1, rescale = true }: LogisticRecipe, examples: Examples): Logistic {
  const prior = priorLogOdds(examples);
  const scaler = scalerOf(examples).map((column) => (rescale ? column : { ...column, spread: 1 }));
  const points = applyScaler(scaler, examples.inputs);
  const problem = { points, labels: examples.labels, weights: weightsOf(examples), penalty: 1 / c };
  let current = evaluate(
    problem,
    Float64Array.from({ length: points.columns + 1 }, (_, i) => (i < points.columns ? 0 : prior)),
  );
  for (let step = 0; step < MOST_STEPS; step++) {
    const { coefficients, loss } = current;
    const direction = newtonDirection(problem, current);
    for (let length = 1; length > 1e-6; length /= 2) {
      const next = evaluate(
        problem,
        coefficients.map((value, i) => value + length * direction[i]),
      );
      if (next.loss > loss || Number.isNaN(next.loss)) continue;
      current = next;
      break;
    }
    if (loss - current.loss <= TOLERANCE * (1 + loss)) break;
  }
  const coefficients = [...current.coefficients];
  return { kind: 'logistic', scaler, intercept: coefficients.pop() ?? prior, coefficients };
}

export function logisticLogOdds({ scaler, coefficients, intercept }: Logistic, inputs: Matrix): Float64Array {
  requireColumns(inputs, scaler.length);
  const { rows, columns, values } = inputs;
  const slopes = Float64Array.from(scaler, ({ spread }, column) => coefficients[column] / spread);
  const offsets = Float64Array.from(scaler, ({ offset }) => offset);
  const logOdds = new Float64Array(rows);
  for (let row = 0, cell = 0; row < rows; row++) {
    let sum = intercept;
    for (let column = 0; column < columns; column++, cell++) {
      sum += ((Number.isNaN(values[cell]) ? scaler[column].fill : values[cell]) - offsets[column]) * slopes[column];
    }
    logOdds[row] = sum;
  }
  return logOdds;
}

/** Each cell's term of the log odds. The columns are centred, so these are the SHAP values of independent columns. */
export function logisticTerms({ scaler, coefficients }: Logistic, inputs: Matrix): Matrix {
  const terms = applyScaler(scaler, inputs);
  for (let row = 0, cell = 0; row < terms.rows; row++) {
    for (let column = 0; column < terms.columns; column++) terms.values[cell++] *= coefficients[column];
  }
  return terms;
}

interface Problem {
  points: Matrix;
  labels: Examples['labels'];
  weights: Float64Array;
  penalty: number;
}

/** The last coefficient is the intercept. */
function linear({ rows, columns, values }: Matrix, coefficients: Float64Array): Float64Array {
  const sums = new Float64Array(rows);
  for (let row = 0, cell = 0; row < rows; row++) {
    let sum = coefficients[columns];
    for (let column = 0; column < columns; column++) sum += values[cell++] * coefficients[column];
    sums[row] = sum;
  }
  return sums;
}

function evaluate({ points, labels, weights, penalty }: Problem, coefficients: Float64Array) {
  const logOdds = linear(points, coefficients);
  let loss = 0;
  for (let row = 0; row < points.rows; row++) loss += weights[row] * logLoss(logOdds[row], labels[row]);
  for (let column = 0; column < points.columns; column++) loss += (penalty * coefficients[column] ** 2) / 2;
  return { coefficients, logOdds, loss };
}

/** -y log p - (1 - y) log(1 - p), in a form that cannot overflow. */
export function logLoss(logOdds: number, label: number): number {
  return Math.max(logOdds, 0) - label * logOdds + Math.log1p(Math.exp(-Math.abs(logOdds)));
}

function newtonDirection(
  { points, labels, weights, penalty }: Problem,
  { coefficients, logOdds }: ReturnType<typeof evaluate>,
): Float64Array {
  const { rows, columns, values } = points;
  const size = columns + 1;
  const descent = coefficients.map((value, column) => (column < columns ? -penalty * value : 0));
  const hessian = new Float64Array(size * size);
  const block = createMatrix(Math.min(rows, BLOCK), size);
  const weighted = block.values;
  for (let start = 0; start < rows; start += BLOCK) {
    const end = Math.min(rows, start + BLOCK);
    for (let row = start, cell = 0; row < end; row++) {
      const probability = sigmoid(logOdds[row]);
      const residual = weights[row] * (labels[row] - probability);
      const root = Math.sqrt(weights[row] * probability * (1 - probability));
      for (let column = 0; column < columns; column++) {
        descent[column] += residual * values[row * columns + column];
        weighted[cell++] = root * values[row * columns + column];
      }
      descent[columns] += residual;
      weighted[cell++] = root;
    }
    const scatter = scatterMatrix({ ...block, rows: end - start }, new Float64Array(size)).values;
    for (let cell = 0; cell < hessian.length; cell++) hessian[cell] += scatter[cell];
  }
  for (let column = 0; column < size; column++) hessian[column * size + column] += column < columns ? penalty : 1e-10;
  return solvePositiveDefinite(hessian, descent);
}

/** By Cholesky's factorisation, in place. */
function solvePositiveDefinite(matrix: Float64Array, vector: Float64Array): Float64Array {
  const size = vector.length;
  choleskyInPlace(matrix, size, 1e-12);
  for (let i = 0; i < size; i++) {
    for (let k = 0; k < i; k++) vector[i] -= matrix[i * size + k] * vector[k];
    vector[i] /= matrix[i * size + i];
  }
  for (let i = size - 1; i >= 0; i--) {
    for (let k = i + 1; k < size; k++) vector[i] -= matrix[k * size + i] * vector[k];
    vector[i] /= matrix[i * size + i];
  }
  return vector;
}
