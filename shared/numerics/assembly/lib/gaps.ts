// In many columns a box prunes nothing. What can stand in for boxes is a table of each point's distance to the nearest
// point of each span of blocks. Filling it takes every pair, but once for both ends, with no branch and few loads.
// A point's row of the table holds a u16 for each span: the distance between rounded points, less up to `SLACK`.
import { at4, BLOCK } from './distances';
import { productsOfPair } from './rounded';

export const SLACK: f64 = 3;
const MOST_SPANS: i32 = 512;
/** This many blocks meet each other block in turn, while it is in cache. */
const PANEL: i32 = 16;

/** The products of a pair of blocks: 16 for each point of the first. */
const PRODUCTS: usize = memory.data(1024, 64);
/** One block's part of the table, while it is turned round. */
const TURNED: usize = memory.data(MOST_SPANS * 32, 64);

let table: usize;
/** A row's length, in spans and a multiple of 16, and the log of the blocks in a span. */
export let spans: i32;
export let spanShift: i32;

export function setTable(tableAt: usize, rowLength: i32, shift: i32): void {
  table = tableAt;
  spans = rowLength;
  spanShift = shift;
}

export function gapsOf(point: i32): usize {
  return table + ((point * spans) << 1);
}

/** A score, x · y - |y|² / 2, is highest for the y that is nearest to x. */
function scoreOf(products: usize, halves: v128): v128 {
  return i32x4.sub(v128.load(products), halves);
}

function halvesAt(lengths: usize): v128 {
  return i32x4.shr_s(v128.load(lengths), 1);
}

/** One point's best scores against a block, lane by lane. */
function bestAlong(products: usize, block: usize): v128 {
  return i32x4.max_s(
    i32x4.max_s(scoreOf(products, halvesAt(block)), scoreOf(products + 16, halvesAt(block + 16))),
    i32x4.max_s(scoreOf(products + 32, halvesAt(block + 32)), scoreOf(products + 48, halvesAt(block + 48))),
  );
}

/** The higher of each two neighbouring lanes, of one vector and then of the other. */
function higherOfPairs(first: v128, second: v128): v128 {
  return i32x4.max_s(f32x4.shuffle(first, second, 0, 2, 4, 6), f32x4.shuffle(first, second, 1, 3, 5, 7));
}

/** Lowers four points' gaps to those that their squared lengths and best scores give. */
function record(gaps: usize, lengths: usize, best: v128): void {
  const squares = f32x4.convert_i32x4_s(i32x4.sub(v128.load(lengths), i32x4.add(best, best)));
  // Adding 2²³ leaves the nearest whole number in the low bits.
  const whole = f32x4.add(f32x4.sqrt(f32x4.abs(squares)), f32x4.splat(8388608));
  const lower = i16x8.sub_sat_u(i16x8.shuffle(whole, whole, 0, 2, 4, 6, 0, 2, 4, 6), i16x8.splat(1));
  v128.store64_lane(gaps, i16x8.min_u(lower, v128.load64_zero(gaps)), 0);
}

/** While the table is being filled, a block's rows are interleaved: its 16 gaps to a span lie together. */
function gapsBetween(block: i32, other: i32): usize {
  return gapsOf(block * BLOCK) + ((other >> spanShift) << 5);
}

function measureBlocks(rounded: usize, own: i32, other: i32, words: i32): void {
  const points = at4(rounded, own * BLOCK * words);
  const block = at4(rounded, other * BLOCK * words);
  for (let i = 0; i < BLOCK; i += 2)
    inline.always(productsOfPair(at4(points, i), block, words, at4(PRODUCTS, i * BLOCK)));

  const ownGaps = gapsBetween(own, other);
  for (let i = 0; i < BLOCK; i += 4) {
    const products = at4(PRODUCTS, i * BLOCK);
    const best = higherOfPairs(
      higherOfPairs(inline.always(bestAlong(products, block)), inline.always(bestAlong(products + 64, block))),
      higherOfPairs(inline.always(bestAlong(products + 128, block)), inline.always(bestAlong(products + 192, block))),
    );
    inline.always(record(ownGaps + 2 * i, at4(points, i), best));
  }

  let best0 = i32x4.splat(i32.MIN_VALUE);
  let best1 = best0;
  let best2 = best0;
  let best3 = best0;
  for (let point = points, products = PRODUCTS; point < points + 64; point += 4, products += 64) {
    const half = i32x4.shr_s(v128.load32_splat(point), 1);
    best0 = i32x4.max_s(best0, scoreOf(products, half));
    best1 = i32x4.max_s(best1, scoreOf(products + 16, half));
    best2 = i32x4.max_s(best2, scoreOf(products + 32, half));
    best3 = i32x4.max_s(best3, scoreOf(products + 48, half));
  }
  const theirGaps = gapsBetween(other, own);
  inline.always(record(theirGaps, block, best0));
  inline.always(record(theirGaps + 8, block + 16, best1));
  inline.always(record(theirGaps + 16, block + 32, best2));
  inline.always(record(theirGaps + 24, block + 48, best3));
}

/** Gives each of a block's points its own row. */
function separateRows(block: i32): void {
  let cell = gapsOf(block * BLOCK);
  memory.copy(TURNED, cell, spans << 5);
  for (let lane = TURNED; lane < TURNED + 32; lane += 2) {
    for (let gap = lane, end = lane + (spans << 5); gap < end; gap += 128, cell += 8) {
      store<u16>(cell, load<u16>(gap));
      store<u16>(cell, load<u16>(gap, 32), 2);
      store<u16>(cell, load<u16>(gap, 64), 4);
      store<u16>(cell, load<u16>(gap, 96), 6);
    }
  }
}

export function fillTable(rounded: usize, blocks: i32, words: i32): void {
  memory.fill(table, 255, gapsOf(blocks * BLOCK) - table);
  for (let panel = 0; panel < blocks; panel += PANEL) {
    const end = min(panel + PANEL, blocks);
    for (let other = 0; other < end; other++) {
      for (let own = max(panel, other); own < end; own++) measureBlocks(rounded, own, other, words);
    }
  }
  for (let block = 0; block < blocks; block++) separateRows(block);
}

/** One bit for each of the 16 gaps from `gaps` that is at most `reach`. */
export function gapsWithin(gaps: usize, reach: i32): i32 {
  const limit = i16x8.splat(reach as i16);
  return i8x16.bitmask(
    i8x16.narrow_i16x8_s(i16x8.le_u(v128.load(gaps), limit), i16x8.le_u(v128.load(gaps, 16), limit)),
  );
}

export function spansWithin(point: i32, reach: i32): i32 {
  let within = 0;
  for (let gaps = gapsOf(point), end = gapsOf(point + 1); gaps < end; gaps += 32) {
    within += popcnt(inline.always(gapsWithin(gaps, reach)));
  }
  return within;
}

/** A gap that `count` of a point's spans are within, by bisection. It stops early at one that just so many are. */
export function gapToSpans(point: i32, count: i32): i32 {
  let low = 0;
  let high = 0xffff;
  while (low < high) {
    const middle = (low + high) >> 1;
    const within = spansWithin(point, middle);
    if (within === count) return middle;
    low = select(middle + 1, low, within < count);
    high = select(high, middle, within < count);
  }
  return high;
}
