// Sums of f64 vectors. A basis holds its vectors one after another, each padded with zeros to a multiple of 8.
import { at8 } from './distances';

/** target += factor · source, for any length. */
export function addMultiple(target: usize, source: usize, factor: f64, length: i32): void {
  const factors = f64x2.splat(factor);
  for (const end = at8(target, length & ~1); target < end; target += 16, source += 16) {
    v128.store(target, f64x2.add(v128.load(target), f64x2.mul(factors, v128.load(source))));
  }
  if (length & 1) store<f64>(target, load<f64>(target) + factor * load<f64>(source));
}

export function dot(first: usize, second: usize, length: i32): f64 {
  let sum0 = f64x2.splat(0);
  let sum1 = sum0;
  let sum2 = sum0;
  let sum3 = sum0;
  for (const end = at8(first, length); first < end; first += 64, second += 64) {
    sum0 = f64x2.add(sum0, f64x2.mul(v128.load(first), v128.load(second)));
    sum1 = f64x2.add(sum1, f64x2.mul(v128.load(first, 16), v128.load(second, 16)));
    sum2 = f64x2.add(sum2, f64x2.mul(v128.load(first, 32), v128.load(second, 32)));
    sum3 = f64x2.add(sum3, f64x2.mul(v128.load(first, 48), v128.load(second, 48)));
  }
  const sum = f64x2.add(f64x2.add(sum0, sum1), f64x2.add(sum2, sum3));
  return f64x2.extract_lane(sum, 0) + f64x2.extract_lane(sum, 1);
}

/** One pass of Gram-Schmidt on the vector that follows `count` unit ones. Returns the share of its length that was left. */
export function orthonormalise(basis: usize, count: i32, length: i32): f64 {
  const vector = at8(basis, count * length);
  const before = sqrt(dot(vector, vector, length));
  for (let other = basis; other < vector; other = at8(other, length)) {
    addMultiple(vector, other, -dot(vector, other, length), length);
  }
  const after = sqrt(dot(vector, vector, length));
  if (after === 0) return 0;
  const inverse = f64x2.splat(1 / after);
  for (let i = 0; i < length; i += 2) v128.store(at8(vector, i), f64x2.mul(v128.load(at8(vector, i)), inverse));
  return after / before;
}

/** target = mixes · basis, where `mixes` is `rows` × `count`. The basis is read once, a cache line of each vector at a time. */
export function combine(mixes: usize, rows: i32, count: i32, basis: usize, length: i32, target: usize): void {
  for (let start = 0; start < length; start += 8) {
    for (let row = 0; row < rows; row++) {
      let sum0 = f64x2.splat(0);
      let sum1 = sum0;
      let sum2 = sum0;
      let sum3 = sum0;
      let source = at8(basis, start);
      for (let mix = at8(mixes, row * count), end = at8(mix, count); mix < end; mix += 8) {
        const factor = v128.load64_splat(mix);
        sum0 = f64x2.add(sum0, f64x2.mul(factor, v128.load(source)));
        sum1 = f64x2.add(sum1, f64x2.mul(factor, v128.load(source, 16)));
        sum2 = f64x2.add(sum2, f64x2.mul(factor, v128.load(source, 32)));
        sum3 = f64x2.add(sum3, f64x2.mul(factor, v128.load(source, 48)));
        source = at8(source, length);
      }
      const line = at8(target, row * length + start);
      v128.store(line, sum0);
      v128.store(line, sum1, 16);
      v128.store(line, sum2, 32);
      v128.store(line, sum3, 48);
    }
  }
}
