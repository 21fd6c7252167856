// Passes down columns of f64, where each row may also have a one-byte key into a small table.
// `rows` is a multiple of 4 throughout.
import { at4, at8 } from './lib/distances';

/** A tally alternates between two tables of 256 pairs, so that a row need not wait for the last one with its key. */
const TALLY_BYTES = 256 * 16;

function twoValues<Value>(values: usize, row: i32): v128 {
  return sizeof<Value>() === 4
    ? f64x2.promote_low_f32x4(v128.load64_zero(at4(values, row)))
    : v128.load(at8(values, row));
}

function keyAt(keys: usize, row: i32): i32 {
  return load<u8>(keys + row);
}

function addAt(target: usize, amounts: v128): void {
  v128.store(target, f64x2.add(v128.load(target), amounts));
}

function firsts(left: v128, right: v128): v128 {
  return f64x2.shuffle(left, right, 0, 2);
}

function seconds(left: v128, right: v128): v128 {
  return f64x2.shuffle(left, right, 1, 3);
}

/** For each key below `size`, the pair (Σ weight, Σ weight · value). `sums` has room for two tables. */
function tally<Value>(keys: usize, values: usize, weights: usize, rows: i32, sums: usize, size: i32): void {
  const odd = sums + TALLY_BYTES;
  memory.fill(sums, 0, size << 4);
  memory.fill(odd, 0, size << 4);
  for (let row = 0; row < rows; row += 2) {
    const weight = v128.load(at8(weights, row));
    const moment = f64x2.mul(weight, inline.always(twoValues<Value>(values, row)));
    inline.always(addAt(sums + (keyAt(keys, row) << 4), firsts(weight, moment)));
    inline.always(addAt(odd + (keyAt(keys, row + 1) << 4), seconds(weight, moment)));
  }
  for (let key = 0; key < size; key++) inline.always(addAt(sums + (key << 4), v128.load(odd + (key << 4))));
}

export function tallySingles(keys: usize, values: usize, weights: usize, rows: i32, sums: usize, size: i32): void {
  tally<f32>(keys, values, weights, rows, sums, size);
}

export function tallyDoubles(keys: usize, values: usize, weights: usize, rows: i32, sums: usize, size: i32): void {
  tally<f64>(keys, values, weights, rows, sums, size);
}

/** totals += table[key] + fraction · (table[key + 1] − table[key]). The fractions are f32. */
export function addInterpolated(keys: usize, fractions: usize, table: usize, rows: i32, totals: usize): void {
  for (let row = 0; row < rows; row += 2) {
    const first = v128.load(at8(table, keyAt(keys, row)));
    const second = v128.load(at8(table, keyAt(keys, row + 1)));
    const below = inline.always(firsts(first, second));
    const rise = f64x2.sub(inline.always(seconds(first, second)), below);
    const fraction = inline.always(twoValues<f32>(fractions, row));
    inline.always(addAt(at8(totals, row), f64x2.add(below, f64x2.mul(fraction, rise))));
  }
}

/** totals += table[key]. */
export function addLookedUp(keys: usize, table: usize, rows: i32, totals: usize): void {
  for (let row = 0; row < rows; row += 2) {
    const first = v128.load64_zero(at8(table, keyAt(keys, row)));
    inline.always(addAt(at8(totals, row), v128.load64_lane(at8(table, keyAt(keys, row + 1)), first, 1)));
  }
}

/** totals += factor · values. */
export function addScaled(values: usize, factor: f64, rows: i32, totals: usize): void {
  const factors = f64x2.splat(factor);
  for (let offset: usize = 0; offset < at8(0, rows); offset += 32) {
    inline.always(addAt(totals + offset, f64x2.mul(factors, v128.load(values + offset))));
    inline.always(addAt(totals + offset + 16, f64x2.mul(factors, v128.load(values + offset, 16))));
  }
}

/** The pair of weighted means of value · first, and of value · second. */
export function meanProducts(
  values: usize,
  first: usize,
  second: usize,
  weights: usize,
  rows: i32,
  means: usize,
): void {
  let total = f64x2.splat(0);
  let first0 = total;
  let first1 = first0;
  let second0 = first0;
  let second1 = first0;
  for (let offset: usize = 0; offset < at8(0, rows); offset += 32) {
    const weight0 = v128.load(weights + offset);
    const weight1 = v128.load(weights + offset, 16);
    const weighted0 = f64x2.mul(weight0, v128.load(values + offset));
    const weighted1 = f64x2.mul(weight1, v128.load(values + offset, 16));
    total = f64x2.add(total, f64x2.add(weight0, weight1));
    first0 = f64x2.add(first0, f64x2.mul(weighted0, v128.load(first + offset)));
    first1 = f64x2.add(first1, f64x2.mul(weighted1, v128.load(first + offset, 16)));
    second0 = f64x2.add(second0, f64x2.mul(weighted0, v128.load(second + offset)));
    second1 = f64x2.add(second1, f64x2.mul(weighted1, v128.load(second + offset, 16)));
  }
  v128.store(means, f64x2.div(sumsOf(f64x2.add(first0, first1), f64x2.add(second0, second1)), sumsOf(total, total)));
}

function sumsOf(left: v128, right: v128): v128 {
  return f64x2.add(firsts(left, right), seconds(left, right));
}
