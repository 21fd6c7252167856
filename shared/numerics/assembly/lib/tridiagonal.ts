// Eigenpairs of a symmetric tridiagonal matrix, by QL steps with implicit shifts (Bowdler and others, 1968).
import { at8 } from './distances';

const MOST_STEPS: i32 = 60;

function get(array: usize, index: i32): f64 {
  return load<f64>(at8(array, index));
}

/** Turns a row of `width` values, and the row after it, in their plane. */
function rotate(row: usize, width: i32, cosine: f64, sine: f64): void {
  for (let cell = row, end = at8(row, width); cell < end; cell += 8) {
    const upper = load<f64>(cell);
    const lower = get(cell, width);
    store<f64>(cell, cosine * upper - sine * lower);
    store<f64>(at8(cell, width), sine * upper + cosine * lower);
  }
}

/** Chases a bulge from `last` up to `first`, shifted by the eigenvalue of the top 2 × 2 block that is nearer its corner. */
function sweep(diagonal: usize, beside: usize, first: i32, last: i32, vectors: usize, width: i32): void {
  const slope = (get(diagonal, first + 1) - get(diagonal, first)) / (2 * get(beside, first));
  let carried =
    get(diagonal, last) -
    get(diagonal, first) +
    get(beside, first) / (slope + copysign(sqrt(slope * slope + 1), slope));
  let sine: f64 = 1;
  let cosine: f64 = 1;
  let moved: f64 = 0;
  for (let i = last - 1; i >= first; i--) {
    const bulge = sine * get(beside, i);
    const kept = cosine * get(beside, i);
    const length = sqrt(bulge * bulge + carried * carried);
    store<f64>(at8(beside, i + 1), length);
    sine = length > 0 ? bulge / length : 0;
    cosine = length > 0 ? carried / length : 1;
    const lower = get(diagonal, i + 1) - moved;
    const mixed = (get(diagonal, i) - lower) * sine + 2 * cosine * kept;
    moved = sine * mixed;
    store<f64>(at8(diagonal, i + 1), lower + moved);
    carried = cosine * mixed - kept;
    inline.always(rotate(at8(vectors, i * width), width, cosine, sine));
  }
  store<f64>(at8(diagonal, first), get(diagonal, first) - moved);
  store<f64>(at8(beside, first), carried);
  store<f64>(at8(beside, last), 0);
}

/**
 * Leaves the eigenvalues in `diagonal`, in no order, and in each row of `vectors` the last `width` entries of that one's
 * vector. `beside[i]` joins i and i + 1, and is overwritten. The largest entry must be about 1.
 */
export function diagonalise(diagonal: usize, beside: usize, size: i32, vectors: usize, width: i32): void {
  memory.fill(vectors, 0, (size * width) << 3);
  for (let i = 0; i < width; i++) store<f64>(at8(vectors, (size - width + i) * width + i), 1);
  for (let first = 0; first < size; first++) {
    for (let step = 0; step < MOST_STEPS; step++) {
      let last = first;
      while (last < size - 1 && abs(get(beside, last)) > f64.EPSILON) last++;
      if (last === first) break;
      sweep(diagonal, beside, first, last, vectors, width);
    }
  }
}
