// Sums of distances between clusters. Each pair of points is measured once, and credited to both.
import { at4, at8, BLOCK, pointIn, sumOfLanes } from './lib/distances';
import { origin, radius } from './lib/frame';
import { squaresByGaps, squaresByProducts } from './lib/singles';

export { measureFrame } from './lib/frame';

/** f32 sums are flushed to f64 after this many terms, and this many points stay in cache. */
const TILE: i32 = 256;
const TILE_SUMS: usize = memory.data(TILE * 4, 64);
/** The squares from two points to one block. */
const UPPER: usize = memory.data(128, 64);
const LOWER: usize = UPPER + 64;
/** In fewer columns, products save little and would often have to be done again. */
const FEWEST_COLUMNS_FOR_PRODUCTS: i32 = 12;

let columns: i32;
let blocks: usize;
let lengths: usize;
let weights: usize;
let sums: usize;

/** Each cluster starts a new block. Squared lengths and weights are f32, with 0 for padding; sums are f64. */
export function setPoints(d: i32, blocksAt: usize, lengthsAt: usize, weightsAt: usize, sumsAt: usize): void {
  columns = d;
  blocks = blocksAt;
  lengths = lengthsAt;
  weights = weightsAt;
  sums = sumsAt;
}

/** Writes f64 rows as the points from `start`. */
export function placeRows(rows: usize, count: i32, start: i32): void {
  const scale = 1 / radius;
  for (let i = 0; i < count; i++) {
    const point = pointIn(blocks, start + i, columns);
    let length: f64 = 0;
    for (let c = 0; c < columns; c++) {
      const coordinate = ((load<f64>(at8(rows, i * columns + c)) - load<f64>(at8(origin, c))) * scale) as f32;
      store<f32>(at4(point, c * BLOCK), coordinate);
      length += (coordinate as f64) * coordinate;
    }
    store<f32>(at4(lengths, start + i), length as f32);
  }
}

function add(point: i32, amount: f64): void {
  store<f64>(at8(sums, point), load<f64>(at8(sums, point)) + amount);
}

function measureTiles(rowStart: i32, rowEnd: i32, tileStart: i32, tileEnd: i32): void {
  const d = columns;
  memory.fill(TILE_SUMS, 0, ((tileEnd - tileStart + 15) & ~15) << 2);
  // Where products fail for many blocks, as inside a tight cluster, they are given up for the rest of the tile.
  let failuresLeft = d < FEWEST_COLUMNS_FOR_PRODUCTS ? 0 : tileEnd - tileStart;
  for (let row = rowStart; row < rowEnd; row += 2) {
    const point = pointIn(blocks, row, d);
    let upperTotal = f32x4.splat(0);
    let lowerTotal = upperTotal;
    for (let start = tileStart; start < tileEnd; start += BLOCK) {
      const block = at4(blocks, start * d);
      if (failuresLeft <= 0 || !squaresByProducts(point, at4(lengths, row), block, at4(lengths, start), d, UPPER)) {
        failuresLeft--;
        inline.always(squaresByGaps(point, block, d, UPPER));
        inline.always(squaresByGaps(point + 4, block, d, LOWER));
      }
      const upperWeight = v128.load32_splat(at4(weights, row));
      const lowerWeight = v128.load32_splat(at4(weights, row), 4);
      const tileSums = at4(TILE_SUMS, start - tileStart);
      const theirs = at4(weights, start);
      for (let lane: usize = 0; lane < 64; lane += 16) {
        const upper = f32x4.sqrt(v128.load(UPPER + lane));
        const lower = f32x4.sqrt(v128.load(LOWER + lane));
        const both = f32x4.add(f32x4.mul(upper, upperWeight), f32x4.mul(lower, lowerWeight));
        v128.store(tileSums + lane, f32x4.add(v128.load(tileSums + lane), both));
        upperTotal = f32x4.add(upperTotal, f32x4.mul(upper, v128.load(theirs + lane)));
        lowerTotal = f32x4.add(lowerTotal, f32x4.mul(lower, v128.load(theirs + lane)));
      }
    }
    add(row, sumOfLanes(upperTotal));
    add(row + 1, sumOfLanes(lowerTotal));
  }
  // A tile against itself has already met each pair from both sides.
  if (rowStart === tileStart) return;
  for (let point = tileStart; point < tileEnd; point++) add(point, load<f32>(at4(TILE_SUMS, point - tileStart)));
}

/** Adds to each point of either cluster its weighted distances to the other. The two may be the same. */
function measureClusters(start: i32, end: i32, otherStart: i32, otherEnd: i32): void {
  for (let row = start; row < end; row += TILE) {
    for (let tile = max(row, otherStart); tile < otherEnd; tile += TILE) {
      measureTiles(row, min(row + TILE, end), tile, min(tile + TILE, otherEnd));
    }
  }
}

/** Lowers each point's entry of `least` to its sum over `size`, and clears the sums. */
function keepLeast(start: i32, end: i32, size: f64, least: usize): void {
  for (let point = start; point < end; point++) {
    store<f64>(at8(least, point), min(load<f64>(at8(least, point)), load<f64>(at8(sums, point)) / size));
    store<f64>(at8(sums, point), 0);
  }
}

/** Lowers, from infinity, each point's mean distance `within` its cluster and to the `nearest` other cluster. */
export function measure(clusters: i32, starts: usize, ends: usize, sizes: usize, within: usize, nearest: usize): void {
  for (let cluster = 0; cluster < clusters; cluster++) {
    const start = load<i32>(at4(starts, cluster));
    const end = load<i32>(at4(ends, cluster));
    const size = load<f64>(at8(sizes, cluster));
    measureClusters(start, end, start, end);
    keepLeast(start, end, size - 1, within);
    for (let other = cluster + 1; other < clusters; other++) {
      const otherStart = load<i32>(at4(starts, other));
      const otherEnd = load<i32>(at4(ends, other));
      measureClusters(start, end, otherStart, otherEnd);
      keepLeast(start, end, load<f64>(at8(sizes, other)), nearest);
      keepLeast(otherStart, otherEnd, size, nearest);
    }
  }
}
