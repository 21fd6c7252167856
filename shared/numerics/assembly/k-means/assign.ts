// Lloyd's assignment step. Only the points that change cluster touch the sums.

import { at4, at8, BLOCK, bitsOf, pointIn } from '../lib/distances';
import { nearestOf } from './nearest';
import {
  blocks,
  centres,
  clusters,
  columns,
  count,
  labels,
  masses,
  roundedCentres,
  rowOf,
  sums,
  weights,
  words,
} from './state';

const CHOICES: usize = memory.data(64, 64);
const MOST_MOVES: i32 = 1024;
const MOVES: usize = memory.data((MOST_MOVES + BLOCK) * 8, 64);
const FETCHED: usize = memory.data(4);
/** From this many columns, the processor cannot see past one move to the next row. */
const WIDE: i32 = 16;
/** Rounding moves the gap between two distances by about 0.6, however many columns there are. */
const CLOSE_CALL: f32 = 2;

/** A score is x · c - |c|² / 2, highest for the nearest centre, with the cluster's number in its lowest bits. */
function tagged(score: v128, mask: v128, cluster: v128): v128 {
  return v128.or(v128.andnot(score, mask), cluster);
}

/** Writes four points' choices, and marks those whose two nearest centres are too close to call. */
function choose(lane: usize, block: usize, best: v128, second: v128, mask: v128): v128 {
  v128.store(CHOICES + lane, v128.and(best, mask));
  // √far - √near ≤ c only where (far - near)² ≤ 4 c² far, and far - near is twice the gap in score.
  const far = f32x4.convert_i32x4_s(i32x4.sub(v128.load(block + lane), i32x4.add(second, second)));
  const gap = f32x4.convert_i32x4_s(
    i32x4.max_s(i32x4.sub(i32x4.sub(best, second), i32x4.add(mask, mask)), i32x4.splat(0)),
  );
  return f32x4.le(f32x4.mul(gap, gap), f32x4.mul(f32x4.abs(far), f32x4.splat(CLOSE_CALL * CLOSE_CALL)));
}

/** Fills `CHOICES` for a block. Its running best and second-best scores stay in registers. */
function chooseCentres(start: i32): void {
  const block = at4(blocks, start * words);
  const end = at4(block, words * BLOCK);
  const mask = i32x4.splat((1 << (32 - clz(clusters - 1))) - 1);
  let best0 = i32x4.splat(-(1 << 30));
  let best1 = best0;
  let best2 = best0;
  let best3 = best0;
  let second0 = best0;
  let second1 = best0;
  let second2 = best0;
  let second3 = best0;
  for (let cluster = 0; cluster < clusters; cluster++) {
    let centre = pointIn(roundedCentres, cluster, words);
    let score0 = i32x4.splat(-(load<i32>(centre) >> 1));
    let score1 = score0;
    let score2 = score0;
    let score3 = score0;
    let line = block + 64;
    do {
      centre += 64;
      const pair = v128.load32_splat(centre);
      score0 = i32x4.add(score0, i32x4.dot_i16x8_s(v128.load(line), pair));
      score1 = i32x4.add(score1, i32x4.dot_i16x8_s(v128.load(line, 16), pair));
      score2 = i32x4.add(score2, i32x4.dot_i16x8_s(v128.load(line, 32), pair));
      score3 = i32x4.add(score3, i32x4.dot_i16x8_s(v128.load(line, 48), pair));
      line += 64;
    } while (line < end);
    const label = i32x4.splat(cluster);
    second0 = i32x4.max_s(second0, i32x4.min_s(best0, tagged(score0, mask, label)));
    second1 = i32x4.max_s(second1, i32x4.min_s(best1, tagged(score1, mask, label)));
    second2 = i32x4.max_s(second2, i32x4.min_s(best2, tagged(score2, mask, label)));
    second3 = i32x4.max_s(second3, i32x4.min_s(best3, tagged(score3, mask, label)));
    best0 = i32x4.max_s(best0, tagged(score0, mask, label));
    best1 = i32x4.max_s(best1, tagged(score1, mask, label));
    best2 = i32x4.max_s(best2, tagged(score2, mask, label));
    best3 = i32x4.max_s(best3, tagged(score3, mask, label));
  }
  let close = bitsOf(
    inline.always(choose(0, block, best0, second0, mask)),
    inline.always(choose(16, block, best1, second1, mask)),
    inline.always(choose(32, block, best2, second2, mask)),
    inline.always(choose(48, block, best3, second3, mask)),
  );
  for (; close && start + ctz(close) < count; close &= close - 1) {
    store<i32>(at4(CHOICES, ctz(close)), nearestOf(rowOf(start + ctz(close)), centres, clusters, columns));
  }
}

/** Reads a word from each cache line of the listed rows, so that all are on their way at once. Nothing uses the sum. */
function fetchRows(entry: usize, end: usize): void {
  let sum = 0;
  for (; entry < end; entry += 8) {
    const row = inline.always(rowOf(load<i32>(entry)));
    for (let line = row, last = at8(row, columns); line < last; line += 64) sum += load<i32>(line);
  }
  store<i32>(FETCHED, sum);
}

/**
 * Carries out the listed moves, each a point and its new cluster. Apart from the search and its branches, the
 * processor can fetch many of these scattered rows at once.
 */
function moveListed(end: usize): void {
  const d = columns;
  const paired = at8(0, d & ~1);
  for (let entry = MOVES; entry < end; entry += 8) {
    if (d >= WIDE && !((entry - MOVES) & 127)) fetchRows(entry, min(entry + 128, end));
    const point = load<i32>(entry);
    const cluster = load<i32>(entry, 4);
    const former = load<i32>(at4(labels, point));
    const weight: f64 = load<f32>(at4(weights, point));
    const row = inline.always(rowOf(point));
    const from = at8(sums, former * d);
    const to = at8(sums, cluster * d);
    const fromMass = at8(masses, former);
    const toMass = at8(masses, cluster);
    store<i32>(at4(labels, point), cluster);
    store<f64>(fromMass, load<f64>(fromMass) - weight);
    store<f64>(toMass, load<f64>(toMass) + weight);
    for (let offset: usize = 0; offset < paired; offset += 16) {
      const amount = f64x2.mul(v128.load(row + offset), f64x2.splat(weight));
      v128.store(from + offset, f64x2.sub(v128.load(from + offset), amount));
      v128.store(to + offset, f64x2.add(v128.load(to + offset), amount));
    }
    if (d & 1) {
      const amount = weight * load<f64>(row + paired);
      store<f64>(from + paired, load<f64>(from + paired) - amount);
      store<f64>(to + paired, load<f64>(to + paired) + amount);
    }
  }
}

function listMove(end: usize, point: i32, cluster: i32): usize {
  store<i32>(end, point);
  store<i32>(end, cluster, 4);
  return end + 8;
}

export function move(point: i32, cluster: i32): void {
  moveListed(listMove(MOVES, point, cluster));
}

/** Assigns the points from `first`, which starts a block, up to `last`. */
export function assign(first: i32, last: i32): void {
  let end = MOVES;
  for (let start = first; start < last; start += BLOCK) {
    chooseCentres(start);
    const held = at4(labels, start);
    let moved = bitsOf(
      i32x4.ne(v128.load(CHOICES), v128.load(held)),
      i32x4.ne(v128.load(CHOICES, 16), v128.load(held, 16)),
      i32x4.ne(v128.load(CHOICES, 32), v128.load(held, 32)),
      i32x4.ne(v128.load(CHOICES, 48), v128.load(held, 48)),
    );
    for (; moved && start + ctz(moved) < count; moved &= moved - 1) {
      end = listMove(end, start + ctz(moved), load<i32>(at4(CHOICES, ctz(moved))));
    }
    if (end < at8(MOVES, MOST_MOVES)) continue;
    moveListed(end);
    end = MOVES;
  }
  moveListed(end);
}
