// Matrix products in f64.
import { at4, at8 } from './lib/distances';
import { addTotals, dotTile } from './lib/products';

export { measureFrame } from './lib/frame';
export { addGram } from './lib/products';
export { diagonalise } from './lib/tridiagonal';
export { addMultiple, combine, dot, orthonormalise } from './lib/vectors';

/** target = left · rightᵀ. `leftRows` and `length` are even, and `rightRows` is a multiple of 4. */
export function dotRows(left: usize, leftRows: i32, right: usize, rightRows: i32, length: i32, target: usize): void {
  memory.fill(target, 0, (leftRows * rightRows) << 3);
  for (let i = 0; i < leftRows; i += 2) {
    for (let j = 0; j < rightRows; j += 4) {
      const tile = at8(target, i * rightRows + j);
      dotTile(at8(left, i * length), at8(right, j * length), length << 3, length << 3, tile, rightRows << 3);
    }
  }
}

let size: i32;
let entries: usize;
let starts: usize;
let indices: usize;
/** Two sets of 8 vectors, each set stored side by side. */
let lanes: usize;

/** A square matrix in compressed rows: row i has the entries from `starts[i]`. With `indicesAt` of 0, rows are full. */
export function setOperator(rows: i32, entriesAt: usize, startsAt: usize, indicesAt: usize, lanesAt: usize): void {
  size = rows;
  entries = entriesAt;
  starts = startsAt;
  indices = indicesAt;
  lanes = lanesAt;
}

function recur(product: v128, current: usize, older: usize, gain: f64, shift: f64, carry: f64): void {
  const shifted = f64x2.sub(f64x2.mul(product, f64x2.splat(gain)), f64x2.mul(v128.load(current), f64x2.splat(shift)));
  v128.store(older, f64x2.sub(shifted, f64x2.mul(v128.load(older), f64x2.splat(carry))));
}

/** older = gain · operator · current - shift · current - carry · older, for 8 vectors stored side by side. */
function step(current: usize, older: usize, gain: f64, shift: f64, carry: f64): void {
  const sparse = indices;
  const values = entries;
  for (let row = 0; row < size; row++) {
    let sum0 = f64x2.splat(0);
    let sum1 = sum0;
    let sum2 = sum0;
    let sum3 = sum0;
    const first = load<i32>(at4(starts, row));
    const end = load<i32>(at4(starts, row + 1));
    for (let entry = first; entry < end; entry++) {
      const factor = v128.load64_splat(at8(values, entry));
      const source = at8(current, (sparse ? load<i32>(at4(sparse, entry)) : entry - first) << 3);
      sum0 = f64x2.add(sum0, f64x2.mul(factor, v128.load(source)));
      sum1 = f64x2.add(sum1, f64x2.mul(factor, v128.load(source, 16)));
      sum2 = f64x2.add(sum2, f64x2.mul(factor, v128.load(source, 32)));
      sum3 = f64x2.add(sum3, f64x2.mul(factor, v128.load(source, 48)));
    }
    const own = at8(current, row << 3);
    const target = at8(older, row << 3);
    inline.always(recur(sum0, own, target, gain, shift, carry));
    inline.always(recur(sum1, own + 16, target + 16, gain, shift, carry));
    inline.always(recur(sum2, own + 32, target + 32, gain, shift, carry));
    inline.always(recur(sum3, own + 48, target + 48, gain, shift, carry));
  }
}

/**
 * Writes Tₙ(X) v for `count` vectors, a multiple of 8, that lie `length` apart. X is gain · operator - shift, T₁ = X, and
 * Tₙ₊₁ = 2 X Tₙ - Tₙ₋₁.
 */
export function applyChebyshev(
  source: usize,
  count: i32,
  length: i32,
  target: usize,
  degree: i32,
  gain: f64,
  shift: f64,
): void {
  for (let first = 0; first < count; first += 8) {
    let current = lanes;
    let older = at8(lanes, size << 3);
    transpose(at8(source, first * length), length, 1, current, 1, 8);
    for (let n = 0; n < degree; n++) {
      step(current, older, n ? 2 * gain : gain, n ? 2 * shift : shift, n ? 1 : 0);
      const newest = older;
      older = current;
      current = newest;
    }
    transpose(current, 1, 8, at8(target, first * length), length, 1);
  }
}

/** Copies 8 vectors between layouts, each given by its steps from one vector, and from one entry, to the next. */
function transpose(source: usize, vectorStep: i32, entryStep: i32, target: usize, toVector: i32, toEntry: i32): void {
  for (let i = 0; i < size; i++, source = at8(source, entryStep), target = at8(target, toEntry)) {
    for (let lane = 0; lane < 8; lane++)
      store<u64>(at8(target, lane * toVector), load<u64>(at8(source, lane * vectorStep)));
  }
}

/** Turns each product p in the lower triangle that `addGram` left into (gamma · p + 1)³. */
export function cubeLower(matrix: usize, count: i32, gamma: f64): void {
  for (let row = 0; row < count; row++) {
    for (let cell = at8(matrix, row * count); cell <= at8(matrix, row * count + row); cell += 16) {
      const base = f64x2.add(f64x2.mul(v128.load(cell), f64x2.splat(gamma)), f64x2.splat(1));
      v128.store(cell, f64x2.mul(base, f64x2.mul(base, base)));
    }
  }
}

/** target = matrix · vector, reading each entry of that lower triangle once, two rows at a time. */
export function multiplyLower(matrix: usize, count: i32, vector: usize, target: usize): void {
  for (let row = 0; row < count; row += 2) {
    const upperRow = at8(matrix, row * count);
    const lowerRow = at8(upperRow, count);
    const upperFactor = v128.load64_splat(at8(vector, row));
    const lowerFactor = v128.load64_splat(at8(vector, row), 8);
    const end = at8(0, row);
    let upperSum = f64x2.mul(v128.load(upperRow + end), v128.load(vector + end));
    let lowerSum = f64x2.mul(v128.load(lowerRow + end), v128.load(vector + end));
    for (let offset: usize = 0; offset < end; offset += 16) {
      const upper = v128.load(upperRow + offset);
      const lower = v128.load(lowerRow + offset);
      const factors = v128.load(vector + offset);
      upperSum = f64x2.add(upperSum, f64x2.mul(upper, factors));
      lowerSum = f64x2.add(lowerSum, f64x2.mul(lower, factors));
      const mirrored = f64x2.add(f64x2.mul(upper, upperFactor), f64x2.mul(lower, lowerFactor));
      v128.store(target + offset, f64x2.add(v128.load(target + offset), mirrored));
    }
    v128.store(target + end, f64x2.splat(0));
    addTotals(target + end, upperSum, lowerSum);
  }
}
