// The order of a k-d tree's leaves. The lower side of every split holds a power of two, so each aligned run of 16, 256,
// 4,096... rows is a whole subtree, and the tree needs no pointers.
import { at4, at8, BLOCK } from './distances';
import { addCandidate, candidateAt, clearCandidates, keepNearest } from './selection';

const ROWS_TO_JUDGE_SPREAD: i32 = 48;

/** Sorts the `count` numbers of f64 rows that are in `order`. `scratch` has 16 bytes for each. */
export function kdOrder(values: usize, columns: i32, order: usize, count: i32, scratch: usize): void {
  if (count <= BLOCK) return;
  const column = at8(values, widestColumn(values, columns, order, count));
  clearCandidates(scratch);
  for (let i = 0; i < count; i++) {
    const row = load<i32>(at4(order, i));
    // Candidates are ranked by their bits, which are flipped here so that negative numbers come first.
    const bits = load<i64>(at8(column, row * columns));
    addCandidate(reinterpret<f64>(bits ^ ((bits >> 63) | i64.MIN_VALUE)), row, 1);
  }
  const lower = 1 << (31 - clz(count - 1));
  keepNearest(lower);
  for (let i = 0; i < count; i++) store<i32>(at4(order, i), candidateAt(i));
  kdOrder(values, columns, order, lower, scratch);
  kdOrder(values, columns, at4(order, lower), count - lower, scratch);
}

function widestColumn(values: usize, columns: i32, order: usize, count: i32): i32 {
  const step = (count + ROWS_TO_JUDGE_SPREAD - 1) / ROWS_TO_JUDGE_SPREAD;
  const share = f64x2.splat(1 / (((count + step - 1) / step) as f64));
  let widest = 0;
  let mostSpread: f64 = 0;
  for (let column = 0; column < columns; column += 2) {
    const first = v128.load(at8(values, load<i32>(order) * columns + column));
    let total = f64x2.splat(0);
    let squares = total;
    for (let i = 0; i < count; i += step) {
      const gap = f64x2.sub(v128.load(at8(values, load<i32>(at4(order, i)) * columns + column)), first);
      total = f64x2.add(total, gap);
      squares = f64x2.add(squares, f64x2.mul(gap, gap));
    }
    const spreads = f64x2.sub(squares, f64x2.mul(f64x2.mul(total, total), share));
    const second = column + 1 < columns && f64x2.extract_lane(spreads, 1) > f64x2.extract_lane(spreads, 0);
    const spread = second ? f64x2.extract_lane(spreads, 1) : f64x2.extract_lane(spreads, 0);
    if (spread <= mostSpread) continue;
    mostSpread = spread;
    widest = column + (second as i32);
  }
  return widest;
}
