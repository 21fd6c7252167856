// Nearest centres in f64.

import { at4, at8, pairedSquare } from '../lib/distances';
import { centres, clusters, columns, count, rowOf, scale } from './state';

/** A square, on the same grid, that is within the rounding of f64. */
const NEGLIGIBLE: f64 = 1e-18;
let leastSquare: f64;

/** The nearest of k centres to an f64 row, and the first of any that tie. Sets `leastSquare`. */
export function nearestOf(row: usize, centresAt: usize, k: i32, d: i32): i32 {
  let least: f64 = Infinity;
  let best = 0;
  for (let cluster = 0; cluster < k; cluster++) {
    const square = inline.always(pairedSquare(row, at8(centresAt, cluster * d), d));
    // Squares are never negative, so their bits compare as they do, and without a branch.
    const bits = reinterpret<u64>(square);
    const leastBits = reinterpret<u64>(least);
    best = select(cluster, best, bits < leastBits);
    least = reinterpret<f64>(select(bits, leastBits, bits < leastBits));
  }
  leastSquare = least;
  return best;
}

/** The point farthest from every centre, or -1 if each lies on one but for rounding. */
export function farthestPoint(): i32 {
  let farthest = -1;
  let most = NEGLIGIBLE / (scale * scale);
  for (let point = 0; point < count; point++) {
    nearestOf(rowOf(point), centres, clusters, columns);
    if (leastSquare <= most) continue;
    most = leastSquare;
    farthest = point;
  }
  return farthest;
}

/** Writes each f64 row's nearest centre and its squared distance. */
export function assignRows(
  rowsAt: usize,
  n: i32,
  d: i32,
  centresAt: usize,
  k: i32,
  chosen: usize,
  squares: usize,
): void {
  for (let row = 0; row < n; row++) {
    store<i32>(at4(chosen, row), nearestOf(at8(rowsAt, row * d), centresAt, k, d));
    store<f64>(at8(squares, row), leastSquare);
  }
}
