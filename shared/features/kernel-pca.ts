// Kernel PCA (Schölkopf, Smola and Müller, 1998) with scikit-learn's cubic kernel, (x · y / columns + 1)³.

import { type LandmarkOptions, summarise } from '../clustering/landmarks.ts';
import { dot } from '../numerics/arrays.ts';
import { lanczos } from '../numerics/lanczos.ts';
import { createMatrix, fromRows, type Matrix, rowOf } from '../numerics/matrix.ts';
import { algebra, dotRows, roundUp } from '../numerics/products.ts';
import { sum } from '../numerics/statistics.ts';

const EXACT_UP_TO = 2000;
const TOLERANCE = 1e-6;
/** An eigenvalue below this share of the kernel's size is rounding, and its component is left at 0. */
const NEGLIGIBLE = 1e-11;
const ROWS_PER_CHUNK = 128;

/** Component c of x is Σᵢ coefficients[c][i] · k(x, points[i]) - offsets[c]. */
export interface KernelPca {
  /** The distinct training rows, or landmarks. They are student data, so this never goes in a saved model. */
  points: Matrix;
  coefficients: Matrix;
  offsets: number[];
  variances: number[];
  landmarks: number | null;
}

export function fitKernelPca(matrix: Matrix, components: number, options: LandmarkOptions = {}): KernelPca {
  const { points, weights, landmarks } = summarise(matrix, EXACT_UP_TO, options);
  const gram = gramOf(points);
  const total = sum(weights);
  const roots = weights.map(Math.sqrt);
  const scaled = (vector: Float64Array) => {
    for (let i = 0; i < vector.length; i++) vector[i] *= roots[i];
    return vector;
  };
  // Centring the weighted kernel matrix is the same as taking the roots' direction out of what goes in and comes out.
  const centred = (vector: Float64Array) => {
    const along = dot(vector, roots) / total;
    for (let i = 0; i < vector.length; i++) vector[i] -= along * roots[i];
    return vector;
  };
  const multiply = (vector: Float64Array) => centred(scaled(gram.multiply(scaled(centred(vector.slice())))));
  const { values, vectors } = lanczos(multiply, points.rows, components, TOLERANCE);
  const sums = gram.multiply(weights);
  gram.release();

  const negligible = NEGLIGIBLE * Math.max(values[0], dot(sums, weights) / total);
  const coefficients = Array.from(values, (value, component) => {
    const direction = scaled(centred(rowOf(vectors, component)));
    return direction.map((entry) => (value > negligible ? entry / Math.sqrt(value) : 0));
  });
  return {
    points,
    coefficients: fromRows(coefficients),
    offsets: coefficients.map((row) => dot(row, sums) / total),
    variances: Array.from(values, (value) => Math.max(0, value) / total),
    landmarks,
  };
}

export function projectKernel(pca: KernelPca, { rows, columns, values }: Matrix): Matrix {
  const { points, coefficients } = pca;
  const projected = createMatrix(rows, coefficients.rows);
  for (let start = 0; start < rows; start += ROWS_PER_CHUNK) {
    const end = Math.min(rows, start + ROWS_PER_CHUNK);
    const chunk = { rows: end - start, columns, values: values.subarray(start * columns, end * columns) };
    const sums = dotRows(kernelBetween(chunk, points), coefficients).values;
    projected.values.set(
      sums.map((value, cell) => value - pca.offsets[cell % coefficients.rows]),
      start * coefficients.rows,
    );
  }
  return projected;
}

function kernelBetween(first: Matrix, second: Matrix): Matrix {
  const products = dotRows(first, second);
  const { values } = products;
  const gamma = 1 / first.columns;
  for (let cell = 0; cell < values.length; cell++) {
    const base = values[cell] * gamma + 1;
    values[cell] = base * base * base;
  }
  return products;
}

/** The kernel matrix of the points. Only its lower triangle is kept: 16 MB at most, by default. */
function gramOf({ rows, columns, values }: Matrix) {
  const count = roundUp(rows, 4);
  const length = roundUp(columns, 2);
  const { run, arrays, at, release } = algebra.open({
    points: [Float64Array, count * length],
    vector: [Float64Array, count],
    product: [Float64Array, count],
    gram: [Float64Array, (count * (count + 4)) / 2],
  });
  for (let row = 0; row < rows; row++)
    arrays.points.set(values.subarray(row * columns, (row + 1) * columns), row * length);
  run.cubicGram(at.points, count, length, 1 / columns, at.gram);
  const multiply = (vector: Float64Array) => {
    arrays.vector.set(vector);
    run.multiplyPanels(at.gram, count, at.vector, at.product);
    return arrays.product.slice(0, rows);
  };
  return { multiply, release };
}
