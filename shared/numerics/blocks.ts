// The layout that the distance kernels read. Points go in blocks of 16. A block holds its points' first coordinates,
// then their second, and so on: one cache line a column, so 16 distances need no shuffles.
import { type Matrix, takeRows } from './matrix.ts';
import { algebra } from './products.ts';

export const BLOCK = 16;

export const paddedToBlocks = (count: number): number => Math.ceil(count / BLOCK) * BLOCK;

/** The 32-bit words of a point in the rounded blocks of `assembly/lib/rounded.ts`. */
export const roundedWords = (columns: number): number => 1 + Math.ceil(columns / 2);

/** What each kernel that fills blocks exports from `assembly/lib/frame.ts`. */
export interface Framed {
  measureFrame(values: number, rows: number, weights: number, count: number, columns: number, mean: number): number;
}

/** Sets a kernel's frame around points that are in its memory, and returns their sum of squares about their mean. */
export function setFrame(run: Framed, ...place: Parameters<Framed['measureFrame']>): number {
  const scatter = run.measureFrame(...place);
  const [, , , , columns] = place;
  if (columns === 0 || !Number.isFinite(scatter)) {
    throw new RangeError('Distances need at least one column, and a finite value in every cell.');
  }
  return scatter;
}

/** The weighted mean of `rows`, and their weighted sum of squares about it. `weights` follows `rows`. */
export function frameOf(matrix: Matrix, rows: Int32Array, weights?: Float64Array) {
  const { run, arrays, at, release } = algebra.open({
    values: [Float64Array, rows.length * matrix.columns],
    weights: [Float64Array, rows.length],
    origin: [Float64Array, matrix.columns],
  });
  takeRows(matrix, rows, arrays.values);
  if (weights) arrays.weights.set(weights);
  const scatter = setFrame(run, at.values, 0, weights ? at.weights : 0, rows.length, matrix.columns, at.origin);
  const origin = arrays.origin.slice();
  release();
  return { origin, scatter };
}
