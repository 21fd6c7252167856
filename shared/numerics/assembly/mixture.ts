// One pass of expectation-maximisation for a Gaussian mixture with full covariances. Points come in blocks of 8, column
// after column, and a chunk of them is finished while it is in cache. A component works on deviations from its mean.
// Those are f64, or f32 if the component is marked as single; T is that type.
import { at4, at8, SQUARES } from './lib/distances';
import { addGram } from './lib/products';

const CHUNK: i32 = 256;
/** A component that is less likely than the best by more than this, in logs, gets none of the point. */
const NEGLIGIBLE: f64 = -25;
/** Deviations are held within this in f32, where their squares must not overflow. */
const FARTHEST: f32 = 1e15;
const ROOTS: usize = memory.data((CHUNK + 4) * 8, 64);
const KEPT: usize = memory.data((CHUNK + 4) * 4, 64);

let count: i32;
let columns: i32;
let points: usize;
let weights: usize;
let labels: usize;

let components: i32;
let means: usize;
let singles: usize;
let whiteners: usize;
let constants: usize;

let shares: usize;
let deviations: usize;
let moments: usize;
let width: i32;

export function setPoints(n: i32, d: i32, pointsAt: usize, weightsAt: usize, labelsAt: usize): void {
  count = n;
  columns = d;
  points = pointsAt;
  weights = weightsAt;
  labels = labelsAt;
}

/** Where a point's first coordinate is, from the start of the blocks. The next ones follow at steps of 64 bytes. */
function offsetOf(point: i32): usize {
  return at8(0, (point & ~7) * columns + (point & 7));
}

/** Writes `length` rows as the points from `start`. */
export function placeRows(rows: usize, start: i32, length: i32): void {
  for (let i = 0; i < length; i++) {
    const end = at8(rows, columns);
    for (let cell = points + offsetOf(start + i); rows < end; rows += 8, cell += 64) store<f64>(cell, load<f64>(rows));
  }
}

/** A log density is constant - |W deviations|² / 2. W is lower triangular, in `width` × `width` places of 8 bytes. */
export function setComponents(k: i32, meansAt: usize, whitenersAt: usize, constantsAt: usize, singlesAt: usize): void {
  components = k;
  means = meansAt;
  whiteners = whitenersAt;
  constants = constantsAt;
  singles = singlesAt;
}

/** A component's moments are the lower triangle of Σ share · z zᵀ, `size` wide, where z is (1, deviations). */
export function setSums(sharesAt: usize, deviationsAt: usize, momentsAt: usize, size: i32): void {
  shares = sharesAt;
  deviations = deviationsAt;
  moments = momentsAt;
  width = size;
}

function isSingle(component: i32): bool {
  return load<bool>(singles + component);
}

/** Stores the i-th and the next of an array of T. */
function storePair<T>(array: usize, i: i32, pair: v128): void {
  if (sizeof<T>() === 8) v128.store(at8(array, i), pair);
  else
    v128.store64_lane(
      at4(array, i),
      f32x4.pmax(f32x4.pmin(f32x4.demote_f64x2_zero(pair), f32x4.splat(FARTHEST)), f32x4.splat(-FARTHEST)),
      0,
    );
}

/** Writes the deviations of one cache line of points, a line for each column. */
function deviate<T>(source: usize, component: i32): void {
  const block = at8(0, 8 * columns);
  for (let c = 0, line = deviations; c < columns; c++, source += 64, line += 64) {
    const mean = v128.load64_splat(at8(means, component * columns + c));
    for (let i = 0; i < 64 / sizeof<T>(); i += 2) {
      const pair = v128.load(at8(source + (i >> 3) * block, i & 7));
      inline.always(storePair<T>(line, i, f64x2.sub(pair, mean)));
    }
  }
}

function addSquares<T>(lane: usize, upper: v128, lower: v128): void {
  const squares = v128.add<T>(v128.mul<T>(upper, upper), v128.mul<T>(lower, lower));
  v128.store(SQUARES + lane, v128.add<T>(v128.load(SQUARES + lane), squares));
}

/** Leaves |W deviations|² in `SQUARES`. Two rows of W go at a time, so that each load serves both. */
function whiten<T>(row: usize): void {
  const next = width * sizeof<T>();
  for (let lane = SQUARES; lane < SQUARES + 64; lane += 16) v128.store(lane, i32x4.splat(0));
  for (let c = 0; c < columns; c += 2, row += 2 * next) {
    let upper0 = i32x4.splat(0);
    let upper1 = upper0;
    let upper2 = upper0;
    let upper3 = upper0;
    let lower0 = upper0;
    let lower1 = upper0;
    let lower2 = upper0;
    let lower3 = upper0;
    const end = at8(deviations, 8 * min(c + 2, columns));
    let line = deviations;
    let entry = row;
    do {
      const upper = v128.load_splat<T>(entry);
      const lower = v128.load_splat<T>(entry + next);
      let values = v128.load(line);
      upper0 = v128.add<T>(upper0, v128.mul<T>(upper, values));
      lower0 = v128.add<T>(lower0, v128.mul<T>(lower, values));
      values = v128.load(line, 16);
      upper1 = v128.add<T>(upper1, v128.mul<T>(upper, values));
      lower1 = v128.add<T>(lower1, v128.mul<T>(lower, values));
      values = v128.load(line, 32);
      upper2 = v128.add<T>(upper2, v128.mul<T>(upper, values));
      lower2 = v128.add<T>(lower2, v128.mul<T>(lower, values));
      values = v128.load(line, 48);
      upper3 = v128.add<T>(upper3, v128.mul<T>(upper, values));
      lower3 = v128.add<T>(lower3, v128.mul<T>(lower, values));
      entry += sizeof<T>();
      line += 64;
    } while (line < end);
    inline.always(addSquares<T>(0, upper0, lower0));
    inline.always(addSquares<T>(16, upper1, lower1));
    inline.always(addSquares<T>(32, upper2, lower2));
    inline.always(addSquares<T>(48, upper3, lower3));
  }
}

function writeLogDensities<T>(chunk: usize, length: i32, component: i32): void {
  const constant = load<f64>(at8(constants, component));
  const lanes = (64 / sizeof<T>()) as i32;
  for (let start = 0; start < length; start += lanes) {
    inline.always(deviate<T>(at8(chunk, start * columns), component));
    inline.always(whiten<T>(at8(whiteners, component * width * width)));
    const target = at8(shares, component * CHUNK + start);
    for (let i = 0; i < lanes; i++)
      store<f64>(at8(target, i), constant - 0.5 * (load<T>(SQUARES + i * sizeof<T>()) as f64));
  }
}

/** Turns a point's log densities into shares of its weight, labels it, and returns its weighted log likelihood. */
function share(point: i32): f64 {
  const own = at8(shares, point % CHUNK);
  let best = 0;
  for (let k = 1; k < components; k++) {
    best = select(k, best, load<f64>(at8(own, k * CHUNK)) > load<f64>(at8(own, best * CHUNK)));
  }
  store<i32>(at4(labels, point), best);
  const highest = load<f64>(at8(own, best * CHUNK));
  let total: f64 = 0;
  for (let k = 0; k < components; k++) {
    const gap = load<f64>(at8(own, k * CHUNK)) - highest;
    const odds = gap < NEGLIGIBLE ? 0 : Math.exp(gap);
    store<f64>(at8(own, k * CHUNK), odds);
    total += odds;
  }
  const weight = load<f64>(at8(weights, point));
  const factor = weight / total;
  for (let k = 0; k < components; k++) store<f64>(at8(own, k * CHUNK), load<f64>(at8(own, k * CHUNK)) * factor);
  return weight * (highest + Math.log(total));
}

function addMoments<T>(chunk: usize, length: i32, component: i32): void {
  let kept = 0;
  for (let i = 0; i < length; i++) {
    const part = load<f64>(at8(shares, component * CHUNK + i));
    store<usize>(at4(KEPT, kept), offsetOf(i));
    store<f64>(at8(ROOTS, kept), part);
    kept += (part > 0) as i32;
  }
  for (; kept & 3; kept++) {
    store<usize>(at4(KEPT, kept), 0);
    store<f64>(at8(ROOTS, kept), 0);
  }
  for (let i = 0; i < kept; i += 2) {
    v128.store(at8(ROOTS, i), f64x2.sqrt(v128.load(at8(ROOTS, i))));
    inline.always(storePair<T>(deviations, i, v128.load(at8(ROOTS, i))));
  }
  for (let c = 0; c < columns; c++) {
    const mean = v128.load64_splat(at8(means, component * columns + c));
    const source = at8(chunk, c * 8);
    const target = deviations + (c + 1) * kept * sizeof<T>();
    for (let i = 0; i < kept; i += 2) {
      const first = v128.load64_zero(source + load<usize>(at4(KEPT, i)));
      const pair = v128.load64_lane(source + load<usize>(at4(KEPT, i), 4), first, 1);
      inline.always(storePair<T>(target, i, f64x2.mul(f64x2.sub(pair, mean), v128.load(at8(ROOTS, i)))));
    }
  }
  // The rows that pad the deviations hold whatever was there, and so do their moments.
  addGram<T>(deviations, width, kept, kept, at8(moments, component * width * width));
}

/** Sums the moments with each point wholly in the component that labels it. */
export function sumByLabel(): void {
  for (let start = 0; start < count; start += CHUNK) {
    const length = min(CHUNK, count - start);
    memory.fill(shares, 0, (components * CHUNK) << 3);
    for (let i = 0; i < length; i++) {
      store<f64>(at8(shares, load<i32>(at4(labels, start + i)) * CHUNK + i), load<f64>(at8(weights, start + i)));
    }
    for (let k = 0; k < components; k++) addMoments<f64>(at8(points, start * columns), length, k);
  }
}

/** Labels the points and returns the weighted log likelihood, summing the moments too if asked. */
export function expect(withMoments: bool): f64 {
  let logLikelihood: f64 = 0;
  for (let start = 0; start < count; start += CHUNK) {
    const chunk = at8(points, start * columns);
    const length = min(CHUNK, count - start);
    for (let k = 0; k < components; k++) {
      if (isSingle(k)) writeLogDensities<f32>(chunk, length, k);
      else writeLogDensities<f64>(chunk, length, k);
    }
    for (let i = 0; i < length; i++) logLikelihood += share(start + i);
    for (let k = 0; withMoments && k < components; k++) {
      if (isSingle(k)) addMoments<f32>(chunk, length, k);
      else addMoments<f64>(chunk, length, k);
    }
  }
  return logLikelihood;
}
