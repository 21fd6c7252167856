// Dot products of rows of f64, or of f32 where T says so. Totals are always f64.
import { at8 } from './distances';

/** Adds the sum of each vector's lanes to the two values at `target`. */
export function addTotals(target: usize, first: v128, second: v128): void {
  const totals = f64x2.add(f64x2.shuffle(first, second, 0, 2), f64x2.shuffle(first, second, 1, 3));
  v128.store(target, f64x2.add(v128.load(target), totals));
}

/** Two f64 lanes with the same sum. */
function widened<T>(sums: v128): v128 {
  if (sizeof<T>() === 8) return sums;
  return f64x2.promote_low_f32x4(f32x4.add(sums, f32x4.shuffle(sums, sums, 2, 3, 2, 3)));
}

/** Adds the dot products of two rows with four, which reads each value once for several products. Sizes are in bytes. */
export function dotTile<T>(
  left: usize,
  right: usize,
  length: usize,
  stride: usize,
  target: usize,
  targetStride: usize,
): void {
  let upper0 = f64x2.splat(0);
  let upper1 = upper0;
  let upper2 = upper0;
  let upper3 = upper0;
  let lower0 = upper0;
  let lower1 = upper0;
  let lower2 = upper0;
  let lower3 = upper0;
  for (const end = left + length; left < end; left += 16, right += 16) {
    const upper = v128.load(left);
    const lower = v128.load(left + stride);
    let other = v128.load(right);
    upper0 = v128.add<T>(upper0, v128.mul<T>(upper, other));
    lower0 = v128.add<T>(lower0, v128.mul<T>(lower, other));
    other = v128.load(right + stride);
    upper1 = v128.add<T>(upper1, v128.mul<T>(upper, other));
    lower1 = v128.add<T>(lower1, v128.mul<T>(lower, other));
    other = v128.load(right + 2 * stride);
    upper2 = v128.add<T>(upper2, v128.mul<T>(upper, other));
    lower2 = v128.add<T>(lower2, v128.mul<T>(lower, other));
    other = v128.load(right + 3 * stride);
    upper3 = v128.add<T>(upper3, v128.mul<T>(upper, other));
    lower3 = v128.add<T>(lower3, v128.mul<T>(lower, other));
  }
  inline.always(addTotals(target, widened<T>(upper0), widened<T>(upper1)));
  inline.always(addTotals(target + 16, widened<T>(upper2), widened<T>(upper3)));
  inline.always(addTotals(target + targetStride, widened<T>(lower0), widened<T>(lower1)));
  inline.always(addTotals(target + targetStride + 16, widened<T>(lower2), widened<T>(lower3)));
}

/** Adds rows · rowsᵀ to the lower triangle of `target`. `count` is a multiple of 4, and `length` fills whole vectors. */
export function addGram<T>(rows: usize, count: i32, length: i32, stride: i32, target: usize): void {
  for (let i = 0; i < count; i += 2) {
    for (let j = 0; j <= i; j += 4) {
      dotTile<T>(
        rows + i * stride * sizeof<T>(),
        rows + j * stride * sizeof<T>(),
        length * sizeof<T>(),
        stride * sizeof<T>(),
        at8(target, i * count + j),
        count << 3,
      );
    }
  }
}
