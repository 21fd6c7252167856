// Vectors that stay in the kernel's memory while an eigen-solver works on them.
import { range } from './arrays.ts';
import type { Workspace } from './kernel.ts';
import { createMatrix, type Matrix } from './matrix.ts';
import { type Algebra, algebra, roundUp } from './products.ts';
import { Random } from './random.ts';

/** A square matrix in compressed rows: row i has the entries from `starts[i]` up to `starts[i + 1]`. */
export interface SparseMatrix {
  rows: number;
  starts: Int32Array;
  indices: Int32Array;
  values: Float64Array;
}

/** The kernel multiplies this many vectors in one pass over the matrix, and pads each to a multiple of it. */
export const LANES = 8;

export function denseOf(matrix: Matrix | SparseMatrix): Matrix {
  if (!('starts' in matrix)) return matrix;
  const { rows, starts, indices, values } = matrix;
  const dense = createMatrix(rows, rows);
  for (let row = 0; row < rows; row++) {
    for (let entry = starts[row]; entry < starts[row + 1]; entry++)
      dense.values[row * rows + indices[entry]] = values[entry];
  }
  return dense;
}

/** A square matrix and `width` vectors, a multiple of `LANES`, with their images under it. */
export class Subspace {
  readonly #workspace;
  readonly #size: number;
  readonly #length: number;
  readonly #width: number;
  readonly #random = new Random('eigen');

  constructor(matrix: Matrix | SparseMatrix, width: number) {
    const { rows, values } = matrix;
    const sparse = 'starts' in matrix;
    const length = roundUp(rows, LANES);
    this.#size = rows;
    this.#length = length;
    this.#width = width;
    this.#workspace = algebra.open({
      entries: [Float64Array, values.length],
      starts: [Int32Array, rows + 1],
      indices: [Int32Array, sparse ? values.length : 0],
      lanes: [Float64Array, 2 * rows * LANES],
      basis: [Float64Array, width * length],
      images: [Float64Array, width * length],
      vectors: [Float64Array, width * length],
      small: [Float64Array, width * width],
    });
    const { run, arrays, at } = this.#workspace;
    arrays.entries.set(values);
    arrays.starts.set(sparse ? matrix.starts : range(0, rows + 1).map((row) => row * rows));
    if (sparse) arrays.indices.set(matrix.indices);
    run.setOperator(rows, at.entries, at.starts, sparse ? at.indices : 0, at.lanes);
  }

  /** Makes the basis orthonormal, and returns the matrix as it acts within it. */
  project(): Matrix {
    const { run, arrays, at } = this.#workspace;
    const width = this.#width;
    for (let row = 0; row < width; row++) orthonormalise(this.#workspace, row, this.#size, this.#random);
    run.applyChebyshev(at.basis, width, this.#length, at.images, 1, 1, 0);
    run.dotRows(at.basis, width, at.images, width, this.#length, at.small);
    return { rows: width, columns: width, values: arrays.small.slice() };
  }

  /** Sets the vectors to mixes · basis. Returns the largest |Av - λv| of the first few, whose `values` are given. */
  rotate(mixes: Matrix, values: Float64Array): number {
    const { run, arrays, at } = this.#workspace;
    const length = this.#length;
    arrays.small.set(mixes.values);
    run.combine(at.small, this.#width, this.#width, at.basis, length, at.vectors);
    // The basis is spent, so the residuals take its place.
    run.combine(at.small, values.length, this.#width, at.images, length, at.basis);
    const squares = values.map((value, row) => {
      const residual = at.basis + 8 * row * length;
      run.addMultiple(residual, at.vectors + 8 * row * length, -value, length);
      return run.dot(residual, residual, length);
    });
    return Math.sqrt(Math.max(...squares));
  }

  /** The next basis: the vectors under the Chebyshev polynomial that stays within ±1 on [0, cut], and grows fastest above. */
  filter(degree: number, cut: number): void {
    const { run, at } = this.#workspace;
    run.applyChebyshev(at.vectors, this.#width, this.#length, at.basis, degree, 2 / cut, 1);
  }

  /** Returns the first vectors, and frees the memory. */
  close(count: number): Matrix {
    const vectors = unpadded(this.#workspace.arrays.vectors, count, this.#size);
    this.#workspace.release();
    return vectors;
  }
}

/** A copy of the first `count` vectors, of `size` entries each. */
export function unpadded(padded: Float64Array, count: number, size: number): Matrix {
  const vectors = createMatrix(count, size);
  const length = roundUp(size, LANES);
  for (let row = 0; row < count; row++)
    vectors.values.set(padded.subarray(row * length, row * length + size), row * size);
  return vectors;
}

type WithBasis = Workspace<Algebra, { basis: [Float64ArrayConstructor, number] }>;

/** Gram-Schmidt against the rows before, repeated where it cancels much. A row that adds no direction is drawn afresh. */
export function orthonormalise({ run, arrays, at }: WithBasis, row: number, size: number, random: Random): void {
  const length = roundUp(size, LANES);
  for (let left = 0; left <= 1 / 4;) {
    left = run.orthonormalise(at.basis, row, length);
    if (!Number.isFinite(left)) throw new RangeError('The matrix holds values that are not finite, or too large.');
    if (left === 0) for (let i = 0; i < size; i++) arrays.basis[row * length + i] = random.next() - 0.5;
  }
}
