// Ward's linkage by the nearest-neighbour chain, over centroids. Live clusters stay packed in the first slots of the
// rounded blocks, which screen each search; whatever might be nearest is then measured in f64.
// A third of the searches are repeats, by a link of the chain that has lost its partner. So the last few links remember
// each block's least squares, and a repeat measures only the blocks that were near, or have changed.
import { at4, at8, BLOCK, bitsOf, exactSquare, pointIn, SQUARES } from './lib/distances';
import { radius } from './lib/frame';
import { LENGTH, placeRounded, roundedSquaresToBlock, wordsFor } from './lib/rounded';

export { measureFrame } from './lib/frame';

const MEMORIES: i32 = 8;
/** The cluster that each memory belongs to, or -1. */
const OWNERS: usize = memory.data(4 * MEMORIES);

let live: i32;
let columns: i32;
let centroids: usize;
let sizes: usize;
let blocks: usize;
let inverseSizes: usize;
let clusterInSlot: usize;
let slotOfCluster: usize;
/** Each memory has a vector for each block: one byte a slot. */
let memories: usize;
let memoryBytes: i32;
let scale: f64;
let onChain: usize;
let largestInverse: f32;
let leastCost: f64;

/** `centroids` and `sizes` are f64, by cluster. A cluster is named after its last point. */
export function setClusters(n: i32, d: i32, centroidsAt: usize, sizesAt: usize): void {
  live = n;
  columns = d;
  centroids = centroidsAt;
  sizes = sizesAt;
  scale = LENGTH / radius;
}

export function setSlots(
  blocksAt: usize,
  inverseSizesAt: usize,
  clustersAt: usize,
  slotsAt: usize,
  memoriesAt: usize,
): void {
  blocks = blocksAt;
  inverseSizes = inverseSizesAt;
  clusterInSlot = clustersAt;
  slotOfCluster = slotsAt;
  memories = memoriesAt;
  memoryBytes = (live + 15) & ~15;
  memory.fill(OWNERS, 255, 4 * MEMORIES);
  largestInverse = 0;
  for (let cluster = 0; cluster < live; cluster++) {
    place(cluster, cluster);
    largestInverse = max(largestInverse, load<f32>(at4(inverseSizes, cluster)));
  }
}

function centroidOf(cluster: i32): usize {
  return at8(centroids, cluster * columns);
}

function sizeOf(cluster: i32): f64 {
  return load<f64>(at8(sizes, cluster));
}

function slotOf(cluster: i32): i32 {
  return load<i32>(at4(slotOfCluster, cluster));
}

function place(cluster: i32, slot: i32): void {
  store<i32>(at4(clusterInSlot, slot), cluster);
  store<i32>(at4(slotOfCluster, cluster), slot);
  store<f32>(at4(inverseSizes, slot), (1 / sizeOf(cluster)) as f32);
  placeRounded(pointIn(blocks, slot, wordsFor(columns)), centroidOf(cluster), scale, columns);
}

/** What a merge adds to the sum of squares: |a - b|² / (1/|A| + 1/|B|). */
function costOf(first: i32, second: i32): f64 {
  const square = exactSquare(centroidOf(first), centroidOf(second), columns);
  return square * ((sizeOf(first) * sizeOf(second)) / (sizeOf(first) + sizeOf(second)));
}

function mightBeat(lane: usize, inverses: usize, slope: v128, offset: v128): v128 {
  return f32x4.le(
    f32x4.convert_i32x4_s(v128.load(SQUARES + lane)),
    f32x4.add(offset, f32x4.mul(slope, v128.load(inverses + lane))),
  );
}

/** The first block from `start` with a square of at most `limit`, or the end. Nearly all the time is spent here. */
function nextNearBlock(point: usize, start: i32, limit: v128, remembered: usize, repeat: bool): i32 {
  const words = wordsFor(columns);
  const end = live;
  for (let block = at4(blocks, start * words); start < end; start += BLOCK, block = at4(block, words * BLOCK)) {
    if (repeat && i32x4.all_true(i32x4.gt_s(v128.load(remembered + start), limit))) continue;
    const least = inline.always(roundedSquaresToBlock(point, block, words));
    v128.store(remembered + start, least);
    if (!i32x4.all_true(i32x4.gt_s(least, limit))) break;
  }
  return start;
}

/** The cheapest partner. Ties go to `previous`, then to the first cluster, as in SciPy. Sets `leastCost`. */
function cheapestPartner(cluster: i32, previous: i32, depth: i32): i32 {
  const remembered = memories + (depth % MEMORIES) * memoryBytes;
  const repeat = load<i32>(at4(OWNERS, depth % MEMORIES)) === cluster;
  store<i32>(at4(OWNERS, depth % MEMORIES), cluster);
  const point = pointIn(blocks, slotOf(cluster), wordsFor(columns));
  const inverseSize = 1 / sizeOf(cluster);
  let best = previous;
  leastCost = previous < 0 ? Infinity : costOf(cluster, previous);
  for (let start = 0; start < live;) {
    // Rounding moves a distance x by e ≤ √columns, and (x + e)² ≤ x²(1 + r) + e²(1 + 1/r) for any r, best near e / x.
    const cost = leastCost * scale * scale;
    const ratio = max(1e-5, sqrt((columns as f64) / (cost * inverseSize + 1)));
    const bound = cost * (1 + 1e-5 + ratio);
    const slope = f32x4.splat(bound as f32);
    const offset = f32x4.splat((bound * inverseSize + (columns as f64) * (1 + 1 / ratio)) as f32);
    const limit = i32x4.trunc_sat_f32x4_s(f32x4.add(offset, f32x4.mul(slope, f32x4.splat(largestInverse))));
    let candidates = 0;
    for (; !candidates && start < live; start += BLOCK) {
      start = nextNearBlock(point, start, limit, remembered, repeat);
      if (start >= live) return best;
      const inverses = at4(inverseSizes, start);
      candidates = bitsOf(
        inline.always(mightBeat(0, inverses, slope, offset)),
        inline.always(mightBeat(16, inverses, slope, offset)),
        inline.always(mightBeat(32, inverses, slope, offset)),
        inline.always(mightBeat(48, inverses, slope, offset)),
      );
    }
    for (; candidates && start - BLOCK + ctz(candidates) < live; candidates &= candidates - 1) {
      const other = load<i32>(at4(clusterInSlot, start - BLOCK + ctz(candidates)));
      // Only rounding could favour an earlier link of the chain, and following it would close a loop.
      if (load<u8>(onChain + other)) continue;
      const cost = costOf(cluster, other);
      if (cost > leastCost || (cost === leastCost && (best === previous || best < other))) continue;
      leastCost = cost;
      best = other;
    }
  }
  return best;
}

function merge(lost: i32, kept: i32): void {
  const size = sizeOf(lost) + sizeOf(kept);
  const share = sizeOf(lost) / size;
  for (let c = 0; c < columns; c++) {
    const value = load<f64>(at8(centroidOf(kept), c));
    store<f64>(at8(centroidOf(kept), c), value + share * (load<f64>(at8(centroidOf(lost), c)) - value));
  }
  store<f64>(at8(sizes, kept), size);
  store<f64>(at8(sizes, lost), 0);
  for (let i = 0; i < MEMORIES; i++) {
    if (load<i32>(at4(OWNERS, i)) === kept) store<i32>(at4(OWNERS, i), -1);
    store<i32>(memories + i * memoryBytes + (slotOf(kept) & ~15), 0);
    store<i32>(memories + i * memoryBytes + (slotOf(lost) & ~15), 0);
  }
  place(kept, slotOf(kept));
  const last = load<i32>(at4(clusterInSlot, --live));
  if (last !== lost) place(last, slotOf(lost));
}

/** Writes every merge: a point of each side, and the height, √(2 · cost). */
export function link(chain: usize, onChainAt: usize, firsts: usize, seconds: usize, heights: usize): void {
  onChain = onChainAt;
  let length = 0;
  let firstLive = 0;
  for (let merges = 0; live > 1;) {
    while (sizeOf(firstLive) === 0) firstLive++;
    if (length === 0) store<i32>(at4(chain, length++), firstLive);
    const tip = load<i32>(at4(chain, length - 1));
    const previous = length > 1 ? load<i32>(at4(chain, length - 2)) : -1;
    store<u8>(onChain + tip, 1);
    const partner = cheapestPartner(tip, previous, length);
    if (partner !== previous) {
      store<i32>(at4(chain, length++), partner);
      continue;
    }
    length -= 2;
    store<u8>(onChain + max(tip, partner), 0);
    store<i32>(at4(firsts, merges), tip);
    store<i32>(at4(seconds, merges), partner);
    store<f64>(at8(heights, merges++), sqrt(2 * leastCost));
    merge(min(tip, partner), max(tip, partner));
  }
}
