// Passes down columns of f64, where each row may also have a one-byte key into a small table.
//
// A pass visits blocks of four rows. `blocks` lists the first row of each, ascending, and the pass stops at the first
// that is not below `end`. Keys, fractions and `values` hold the listed blocks alone, end to end, so they are indexed
// by `cell`. Every other column is indexed by `row`.
import { at4, at8 } from './lib/distances';

/** A tally alternates between two tables of 256 pairs, so that a row need not wait for the last one with its key. */
const TALLY_BYTES = 256 * 16;

/** An entry of the list takes four bytes, and stands for four cells. */
function rowOf(blocks: usize, cell: i32): i32 {
  return load<i32>(blocks + cell);
}

function twoValues<Value>(values: usize, cell: i32): v128 {
  return sizeof<Value>() === 4
    ? f64x2.promote_low_f32x4(v128.load64_zero(at4(values, cell)))
    : v128.load(at8(values, cell));
}

function keyAt(keys: usize, cell: i32): i32 {
  return load<u8>(keys + cell);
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

function sumsOf(left: v128, right: v128): v128 {
  return f64x2.add(firsts(left, right), seconds(left, right));
}

function tallyTwo(keys: usize, cell: i32, values: v128, weights: v128, sums: usize): void {
  const moments = f64x2.mul(weights, values);
  inline.always(addAt(sums + (keyAt(keys, cell) << 4), firsts(weights, moments)));
  inline.always(addAt(sums + TALLY_BYTES + (keyAt(keys, cell + 1) << 4), seconds(weights, moments)));
}

/** For each key below `size`, the pair (Σ weight, Σ weight · value). `sums` has room for two tables. */
function tally<Value>(
  blocks: usize,
  end: i32,
  keys: usize,
  values: usize,
  weights: usize,
  sums: usize,
  size: i32,
): void {
  const odd = sums + TALLY_BYTES;
  for (let key = 0; key < size; key++) {
    v128.store(sums + (key << 4), f64x2.splat(0));
    v128.store(odd + (key << 4), f64x2.splat(0));
  }
  for (let cell = 0, row = rowOf(blocks, 0); row < end; cell += 4, row = rowOf(blocks, cell)) {
    const first = inline.always(twoValues<Value>(values, cell));
    const second = inline.always(twoValues<Value>(values, cell + 2));
    inline.always(tallyTwo(keys, cell, first, v128.load(at8(weights, row)), sums));
    inline.always(tallyTwo(keys, cell + 2, second, v128.load(at8(weights, row), 16), sums));
  }
  for (let key = 0; key < size; key++) inline.always(addAt(sums + (key << 4), v128.load(odd + (key << 4))));
}

export function tallySingles(
  blocks: usize,
  end: i32,
  keys: usize,
  values: usize,
  weights: usize,
  sums: usize,
  size: i32,
): void {
  tally<f32>(blocks, end, keys, values, weights, sums, size);
}

export function tallyDoubles(
  blocks: usize,
  end: i32,
  keys: usize,
  values: usize,
  weights: usize,
  sums: usize,
  size: i32,
): void {
  tally<f64>(blocks, end, keys, values, weights, sums, size);
}

/** For two cells, table[key] + fraction · (table[key + 1] − table[key]). The fractions are f32. */
function interpolateTwo(keys: usize, fractions: usize, table: usize, cell: i32): v128 {
  const first = v128.load(at8(table, keyAt(keys, cell)));
  const second = v128.load(at8(table, keyAt(keys, cell + 1)));
  const below = inline.always(firsts(first, second));
  const rise = f64x2.sub(inline.always(seconds(first, second)), below);
  return f64x2.add(below, f64x2.mul(inline.always(twoValues<f32>(fractions, cell)), rise));
}

export function setInterpolated(cells: i32, keys: usize, fractions: usize, table: usize, values: usize): void {
  for (let cell = 0; cell < cells; cell += 4) {
    v128.store(at8(values, cell), inline.always(interpolateTwo(keys, fractions, table, cell)));
    v128.store(at8(values, cell), inline.always(interpolateTwo(keys, fractions, table, cell + 2)), 16);
  }
}

export function addInterpolated(
  blocks: usize,
  end: i32,
  keys: usize,
  fractions: usize,
  table: usize,
  totals: usize,
): void {
  for (let cell = 0, row = rowOf(blocks, 0); row < end; cell += 4, row = rowOf(blocks, cell)) {
    inline.always(addAt(at8(totals, row), inline.always(interpolateTwo(keys, fractions, table, cell))));
    inline.always(addAt(at8(totals, row) + 16, inline.always(interpolateTwo(keys, fractions, table, cell + 2))));
  }
}

function lookUpTwo(keys: usize, table: usize, cell: i32): v128 {
  return v128.load64_lane(at8(table, keyAt(keys, cell + 1)), v128.load64_zero(at8(table, keyAt(keys, cell))), 1);
}

/** totals += table[key]. */
export function addLookedUp(blocks: usize, end: i32, keys: usize, table: usize, totals: usize): void {
  for (let cell = 0, row = rowOf(blocks, 0); row < end; cell += 4, row = rowOf(blocks, cell)) {
    inline.always(addAt(at8(totals, row), inline.always(lookUpTwo(keys, table, cell))));
    inline.always(addAt(at8(totals, row) + 16, inline.always(lookUpTwo(keys, table, cell + 2))));
  }
}

/** totals += factor · values. */
export function addScaled(blocks: usize, end: i32, values: usize, factor: f64, totals: usize): void {
  const factors = f64x2.splat(factor);
  for (let cell = 0, row = rowOf(blocks, 0); row < end; cell += 4, row = rowOf(blocks, cell)) {
    inline.always(addAt(at8(totals, row), f64x2.mul(factors, v128.load(at8(values, cell)))));
    inline.always(addAt(at8(totals, row) + 16, f64x2.mul(factors, v128.load(at8(values, cell), 16))));
  }
}

/** The pair (Σ weight · value, Σ weight · value²). */
export function sumPowers(blocks: usize, end: i32, values: usize, weights: usize, sums: usize): void {
  let first0 = f64x2.splat(0);
  let first1 = first0;
  let second0 = first0;
  let second1 = first0;
  for (let cell = 0, row = rowOf(blocks, 0); row < end; cell += 4, row = rowOf(blocks, cell)) {
    const value0 = v128.load(at8(values, cell));
    const value1 = v128.load(at8(values, cell), 16);
    const weighted0 = f64x2.mul(value0, v128.load(at8(weights, row)));
    const weighted1 = f64x2.mul(value1, v128.load(at8(weights, row), 16));
    first0 = f64x2.add(first0, weighted0);
    first1 = f64x2.add(first1, weighted1);
    second0 = f64x2.add(second0, f64x2.mul(weighted0, value0));
    second1 = f64x2.add(second1, f64x2.mul(weighted1, value1));
  }
  v128.store(sums, sumsOf(f64x2.add(first0, first1), f64x2.add(second0, second1)));
}

/** The pair (Σ weight · value · first, Σ weight · value · second). */
export function sumProducts(
  blocks: usize,
  end: i32,
  values: usize,
  first: usize,
  second: usize,
  weights: usize,
  sums: usize,
): void {
  let first0 = f64x2.splat(0);
  let first1 = first0;
  let second0 = first0;
  let second1 = first0;
  for (let cell = 0, row = rowOf(blocks, 0); row < end; cell += 4, row = rowOf(blocks, cell)) {
    const weighted0 = f64x2.mul(v128.load(at8(values, cell)), v128.load(at8(weights, row)));
    const weighted1 = f64x2.mul(v128.load(at8(values, cell), 16), v128.load(at8(weights, row), 16));
    first0 = f64x2.add(first0, f64x2.mul(weighted0, v128.load(at8(first, row))));
    first1 = f64x2.add(first1, f64x2.mul(weighted1, v128.load(at8(first, row), 16)));
    second0 = f64x2.add(second0, f64x2.mul(weighted0, v128.load(at8(second, row))));
    second1 = f64x2.add(second1, f64x2.mul(weighted1, v128.load(at8(second, row), 16)));
  }
  v128.store(sums, sumsOf(f64x2.add(first0, first1), f64x2.add(second0, second1)));
}

/** For a block's four cells, 32 bits that are set where the key is not `key`. */
function otherThan(keys: usize, cell: i32, key: v128): v128 {
  return i32x4.ne(i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(v128.load32_zero(keys + cell))), key);
}

/** The pair (Σ weight, Σ weight · column), over the rows whose key is not `key`. */
export function sumUnless(
  blocks: usize,
  end: i32,
  keys: usize,
  key: i32,
  column: usize,
  weights: usize,
  sums: usize,
): void {
  const unwanted = i32x4.splat(key);
  let total = f64x2.splat(0);
  let moment = total;
  for (let cell = 0, row = rowOf(blocks, 0); row < end; cell += 4, row = rowOf(blocks, cell)) {
    const mask = inline.always(otherThan(keys, cell, unwanted));
    const weight0 = v128.and(i64x2.extend_low_i32x4_s(mask), v128.load(at8(weights, row)));
    const weight1 = v128.and(i64x2.extend_high_i32x4_s(mask), v128.load(at8(weights, row), 16));
    const moment0 = f64x2.mul(weight0, v128.load(at8(column, row)));
    const moment1 = f64x2.mul(weight1, v128.load(at8(column, row), 16));
    total = f64x2.add(total, f64x2.add(weight0, weight1));
    moment = f64x2.add(moment, f64x2.add(moment0, moment1));
  }
  v128.store(sums, sumsOf(total, moment));
}

/** values += amount, where the key is not `key`. */
export function addUnless(cells: i32, keys: usize, key: i32, amount: f64, values: usize): void {
  const unwanted = i32x4.splat(key);
  const amounts = f64x2.splat(amount);
  for (let cell = 0; cell < cells; cell += 4) {
    const mask = inline.always(otherThan(keys, cell, unwanted));
    inline.always(addAt(at8(values, cell), v128.and(i64x2.extend_low_i32x4_s(mask), amounts)));
    inline.always(addAt(at8(values, cell) + 16, v128.and(i64x2.extend_high_i32x4_s(mask), amounts)));
  }
}
