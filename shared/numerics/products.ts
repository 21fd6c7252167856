import type { Framed } from './blocks.ts';
import bytes from './compiled/algebra.ts';
import { Kernel } from './kernel.ts';
import { createMatrix, type Matrix, requireColumns } from './matrix.ts';

/** `assembly/algebra.ts` describes each, or the file that it takes it from. */
export interface Algebra extends Framed {
  dotRows(left: number, leftRows: number, right: number, rightRows: number, length: number, target: number): void;
  addGram(rows: number, count: number, length: number, stride: number, target: number): void;
  cubicGram(rows: number, count: number, length: number, gamma: number, matrix: number): void;
  multiplyPanels(matrix: number, count: number, vector: number, target: number): void;
  setOperator(rows: number, entries: number, starts: number, indices: number, lanes: number): void;
  applyChebyshev(from: number, count: number, length: number, to: number, n: number, gain: number, shift: number): void;
  addMultiple(target: number, source: number, factor: number, length: number): void;
  dot(first: number, second: number, length: number): number;
  orthonormalise(basis: number, count: number, length: number): number;
  combine(mixes: number, rows: number, count: number, basis: number, length: number, target: number): void;
  diagonalise(diagonal: number, beside: number, size: number, vectors: number, width: number): void;
}

export const algebra = new Kernel<Algebra>(bytes);

/** Rows go through the kernel this many at a time, so its memory stays in cache however many there are. */
const CHUNK = 128;

export const roundUp = (count: number, step: number) => Math.ceil(count / step) * step;

/** (left - origin) · rightᵀ: the dot product of every row of one with every row of the other. */
export function dotRows(left: Matrix, right: Matrix, origin: Float64Array = new Float64Array(left.columns)): Matrix {
  const { columns } = left;
  requireColumns(right, columns);
  const length = roundUp(columns, 2);
  const width = roundUp(right.rows, 4);
  const height = roundUp(Math.min(CHUNK, left.rows), 2);
  const { run, arrays, at, release } = algebra.open({
    left: [Float64Array, height * length],
    right: [Float64Array, width * length],
    target: [Float64Array, height * width],
  });
  const { left: chunk, target } = arrays;
  for (let row = 0; row < right.rows; row++) {
    for (let c = 0; c < columns; c++) arrays.right[row * length + c] = right.values[row * columns + c];
  }
  const product = createMatrix(left.rows, right.rows);
  for (let start = 0; start < left.rows; start += CHUNK) {
    const count = Math.min(CHUNK, left.rows - start);
    for (let row = 0; row < count; row++) {
      for (let c = 0; c < columns; c++) chunk[row * length + c] = left.values[(start + row) * columns + c] - origin[c];
    }
    run.dotRows(at.left, roundUp(count, 2), at.right, width, length, at.target);
    for (let row = 0; row < count; row++) {
      for (let c = 0; c < right.rows; c++) product.values[(start + row) * right.rows + c] = target[row * width + c];
    }
  }
  release();
  return product;
}

/** Σ (x - origin)(x - origin)ᵀ over the rows x. */
export function scatterMatrix({ rows, columns, values }: Matrix, origin: Float64Array): Matrix {
  const width = roundUp(columns, 4);
  const { run, arrays, at, release } = algebra.open({
    transposed: [Float64Array, width * CHUNK],
    target: [Float64Array, width * width],
  });
  const { transposed, target } = arrays;
  const scatter = createMatrix(columns, columns);
  for (let start = 0; start < rows; start += CHUNK) {
    const count = Math.min(CHUNK, rows - start);
    if (count < CHUNK) transposed.fill(0);
    for (let row = 0; row < count; row++) {
      for (let c = 0; c < columns; c++) transposed[c * CHUNK + row] = values[(start + row) * columns + c] - origin[c];
    }
    run.addGram(at.transposed, width, CHUNK, CHUNK, at.target);
  }
  for (let row = 0; row < columns; row++) {
    for (let c = 0; c <= row; c++) {
      scatter.values[row * columns + c] = scatter.values[c * columns + row] = target[row * width + c];
    }
  }
  release();
  return scatter;
}
