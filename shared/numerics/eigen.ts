// The largest eigenvalues, and their vectors, of a symmetric matrix that has no negative ones.
import { EigenvalueDecomposition } from 'ml-matrix';
import { range } from './arrays.ts';
import { fromRows, type Matrix, rowOf, takeRows } from './matrix.ts';
import { roundUp } from './products.ts';
import { denseOf, LANES, type SparseMatrix, Subspace } from './subspace.ts';

export interface Eigenpairs {
  /** Descending. */
  values: Float64Array;
  /** One unit vector a row, signed so that its largest entry is positive. */
  vectors: Matrix;
}

/** Up to this size, a full decomposition is quicker than iterating. */
const LARGEST_SOLVED_WHOLE = 64;
const SPARE_VECTORS = 3;
const MOST_ROUNDS = 200;
const HIGHEST_DEGREE = 40;
/** One filter may favour the first vector over the last by this much before rounding would swamp the last. */
const MOST_GAIN = 1e9;

/** `tolerance` bounds each residual |Av - λv|, as a share of the largest eigenvalue. */
export function leadingEigenpairs(matrix: Matrix | SparseMatrix, count: number, tolerance = 1e-10): Eigenpairs {
  const width = roundUp(count + SPARE_VECTORS, LANES);
  const whole = matrix.rows <= Math.max(LARGEST_SOLVED_WHOLE, 2 * width);
  return leadingOf(whole ? decompose(denseOf(matrix)) : iterate(matrix, count, width, tolerance), count);
}

/** The first `count` pairs, with their signs settled. */
export function leadingOf({ values, vectors }: Eigenpairs, count: number): Eigenpairs {
  const leading = takeRows(vectors, range(0, Math.min(count, vectors.rows)));
  for (let row = 0; row < leading.rows; row++) {
    const vector = rowOf(leading, row);
    // The margin gives a tie, as between the two entries of (1, -1) / √2, to the first.
    let largest = 0;
    for (let i = 0; i < vector.length; i++)
      if (Math.abs(vector[i]) > Math.abs(largest) * (1 + 1e-9)) largest = vector[i];
    if (largest < 0) for (let i = 0; i < vector.length; i++) vector[i] = 0 - vector[i];
  }
  return { values: values.slice(0, count), vectors: leading };
}

const rowsOf = (matrix: Matrix) => Array.from({ length: matrix.rows }, (_, row) => rowOf(matrix, row));

/** Every pair of a small matrix. */
function decompose(matrix: Matrix): Eigenpairs {
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(rowsOf(matrix), { assumeSymmetric: true });
  return {
    values: Float64Array.from(realEigenvalues).reverse(),
    vectors: fromRows(eigenvectorMatrix.transpose().to2DArray().reverse()),
  };
}

/**
 * Chebyshev-filtered subspace iteration (Zhou and Saad, 2006). Unlike single-vector Lanczos it finds every copy of a
 * repeated eigenvalue, as a graph in several pieces has, and its memory does not grow with the steps.
 */
function iterate(matrix: Matrix | SparseMatrix, count: number, width: number, tolerance: number): Eigenpairs {
  const subspace = new Subspace(matrix, width);
  for (let round = 1; ; round++) {
    const { values, vectors: mixes } = decompose(subspace.project());
    const residual = subspace.rotate(mixes, values.subarray(0, count));
    if (residual <= tolerance * values[0] || round === MOST_ROUNDS) return { values, vectors: subspace.close(count) };
    const cut = Math.max(values[width - 1], values[0] / MOST_GAIN);
    const growth = (value: number) => Math.acosh(Math.max(1, (2 * value) / cut - 1));
    const enough = Math.log((4 * residual) / (tolerance * values[0])) / growth(values[count - 1]);
    // Random vectors say little about the spectrum, so the first filter is a short one.
    const degree = Math.min(round === 1 ? 2 : HIGHEST_DEGREE, Math.log(MOST_GAIN) / growth(values[0]), enough + 1);
    subspace.filter(Math.max(1, Math.floor(degree)), cut);
  }
}
