// Matrix products in f64.
import { at4, at8 } from './lib/distances';
import { addGram as addGramOf, addTotals, dotTile } from './lib/products';

export { measureFrame } from './lib/frame';
export { diagonalise } from './lib/tridiagonal';
export { addMultiple, combine, dot, orthonormalise } from './lib/vectors';

export function addGram(rows: usize, count: i32, length: i32, stride: i32, target: usize): void {
  addGramOf<f64>(rows, count, length, stride, target);
}

/** target = left · rightᵀ. `leftRows` and `length` are even, and `rightRows` is a multiple of 4. */
export function dotRows(left: usize, leftRows: i32, right: usize, rightRows: i32, length: i32, target: usize): void {
  memory.fill(target, 0, (leftRows * rightRows) << 3);
  for (let i = 0; i < leftRows; i += 2) {
    for (let j = 0; j < rightRows; j += 4) {
      const tile = at8(target, i * rightRows + j);
      dotTile<f64>(at8(left, i * length), at8(right, j * length), length << 3, length << 3, tile, rightRows << 3);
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

/**
 * Writes (gamma · x · y + 1)³ for each pair of `count` rows to a zeroed `matrix`. It is packed in panels of four rows,
 * each as long as it must be to reach the diagonal. `count` is a multiple of 4, and `length` is even.
 */
export function cubicGram(rows: usize, count: i32, length: i32, gamma: f64, matrix: usize): void {
  const gammas = f64x2.splat(gamma);
  const ones = f64x2.splat(1);
  for (let width = 4; width <= count; width += 4) {
    for (let column = 0; column < width; column += 4) {
      for (let i = 0; i < 4; i += 2) {
        const left = at8(rows, (width - 4 + i) * length);
        inline.always(
          dotTile<f64>(
            left,
            at8(rows, column * length),
            length << 3,
            length << 3,
            at8(matrix, i * width + column),
            width << 3,
          ),
        );
      }
    }
    for (const end = at8(matrix, 4 * width); matrix < end; matrix += 16) {
      const base = f64x2.add(f64x2.mul(v128.load(matrix), gammas), ones);
      v128.store(matrix, f64x2.mul(base, f64x2.mul(base, base)));
    }
  }
}

/** target = matrix · vector, reading each entry of those panels once for both of its places. */
export function multiplyPanels(matrix: usize, count: i32, vector: usize, target: usize): void {
  for (let row = 0; row < count; row += 4) {
    const diagonal = at8(0, row);
    const next = diagonal + 32;
    const factor0 = v128.load64_splat(vector + diagonal);
    const factor1 = v128.load64_splat(vector + diagonal, 8);
    const factor2 = v128.load64_splat(vector + diagonal, 16);
    const factor3 = v128.load64_splat(vector + diagonal, 24);
    let sum0 = f64x2.splat(0);
    let sum1 = sum0;
    let sum2 = sum0;
    let sum3 = sum0;
    for (let offset: usize = 0; offset < next; offset += 16, matrix += 16) {
      const factors = v128.load(vector + offset);
      const entries0 = v128.load(matrix);
      const entries1 = v128.load(matrix + next);
      const entries2 = v128.load(matrix + 2 * next);
      const entries3 = v128.load(matrix + 3 * next);
      sum0 = f64x2.add(sum0, f64x2.mul(entries0, factors));
      sum1 = f64x2.add(sum1, f64x2.mul(entries1, factors));
      sum2 = f64x2.add(sum2, f64x2.mul(entries2, factors));
      sum3 = f64x2.add(sum3, f64x2.mul(entries3, factors));
      const upper = f64x2.add(f64x2.mul(entries0, factor0), f64x2.mul(entries1, factor1));
      const lower = f64x2.add(f64x2.mul(entries2, factor2), f64x2.mul(entries3, factor3));
      v128.store(target + offset, f64x2.add(v128.load(target + offset), f64x2.add(upper, lower)));
    }
    // The square on the diagonal is whole, so its mirror image is dropped.
    v128.store(target + diagonal, f64x2.splat(0));
    v128.store(target + diagonal, f64x2.splat(0), 16);
    addTotals(target + diagonal, sum0, sum1);
    addTotals(target + diagonal + 16, sum2, sum3);
    matrix += 3 * next;
  }
}
