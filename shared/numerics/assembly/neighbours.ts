// Searches in a k-d tree with 16 children a node, so that a node costs one block of distances.
// Level 0 holds the points, in k-d order, and box i of each higher level encloses block i of the level below.
// Boxes and points are screened in rounded blocks, and points are measured in f64 where that leaves any doubt.
// Every point has a group, and a box has the group that all its points share: a search can pass over one group.
// Once the table of lib/gaps.ts is filled, searches from the tree's own points go by that, and not by the boxes.
import { enclose, squaresToBoxes } from './lib/boxes';
import { at4, at8, BLOCK, bitsOf, exactSquare, pairedSquare, pointIn, SQUARES } from './lib/distances';
import { origin, radius } from './lib/frame';
import { fillTable, gapsOf, gapsWithin, gapToSpans, SLACK, setTable, spanShift, spans, spansWithin } from './lib/gaps';
import { LENGTH, placeRounded, roundedSquaresToBlock, wordsFor } from './lib/rounded';
import { addCandidate, candidateAt, clearCandidates, countCandidates, keepNearest } from './lib/selection';

export { measureFrame } from './lib/frame';
export { kdOrder } from './lib/kd-order';

enum Search {
  Count,
  Flood,
  Nearest,
  Gather,
}

const MIXED: i32 = -1;
const NO_GROUP: i32 = -2;
const MOST_LEVELS: i32 = 8;
/** For each level: its first slot in `groups`, its number of entries, and the squares to the 16 being visited. */
const FIRST_SLOTS: usize = memory.data(4 * MOST_LEVELS);
const COUNTS: usize = memory.data(4 * MOST_LEVELS);
const GAPS: usize = memory.data(64 * MOST_LEVELS, 64);

let columns: i32;
let top: i32;
let rows: usize;
let weights: usize;
let rounded: usize;
let words: i32;
let boxes: usize;
let groups: usize;
let scratch: usize;
let scale: f64;
/** Rounding moves a distance by at most half a step a column at each end. */
let error: f64;
let tabulated: bool;
let lightest: f64;
let blocksVisited: f64;

let search: Search;
let queryRow: usize;
let queryRounded: usize;
let skippedGroup: i32;
/** The squared radius of the search, and the screened squares above and below which no f64 check is needed. */
let bound: f64;
let surelyOutside: i32;
let surelyInside: i32;
/** The rounded distance that `surelyOutside` is the square of. */
let reach: i32;
/** What has been found (a weight, a point or a queue's length), and the figure at which the search acts or ends. */
let foundWeight: f64;
let found: i32;
let goal: f64;
let floors: usize;

function countOn(level: i32): i32 {
  return load<i32>(at4(COUNTS, level));
}

function groupAt(level: i32, index: i32): usize {
  return at4(groups, load<i32>(at4(FIRST_SLOTS, level)) + index);
}

function boxAt(level: i32, index: i32): usize {
  return pointIn(boxes, load<i32>(at4(FIRST_SLOTS, level)) - load<i32>(FIRST_SLOTS, 4) + index, 2 * words);
}

/** `rows` is f64 and `weights` f32, both in tree order. `scratch` has 16 bytes a point. */
export function setPoints(d: i32, rowsAt: usize, weightsAt: usize, scratchAt: usize): void {
  columns = d;
  words = wordsFor(d);
  rows = rowsAt;
  weights = weightsAt;
  scratch = scratchAt;
  scale = LENGTH / radius;
  error = sqrt(d as f64) + 0.01;
  tabulated = false;
  blocksVisited = 0;
}

/** The last block of each level is filled up with copies of its last entry. */
export function build(count: i32, roundedAt: usize, boxesAt: usize, groupsAt: usize): void {
  rounded = roundedAt;
  boxes = boxesAt;
  groups = groupsAt;
  for (let point = 0; point < ((count + 15) & ~15); point++) {
    placeRounded(pointIn(rounded, point, words), at8(rows, min(point, count - 1) * columns), scale, columns);
  }
  store<i32>(COUNTS, count);
  for (top = 0; countOn(top) > BLOCK; top++) {
    const parents = (countOn(top) + 15) >> 4;
    store<i32>(at4(COUNTS, top + 1), parents);
    store<i32>(at4(FIRST_SLOTS, top + 1), load<i32>(at4(FIRST_SLOTS, top)) + parents * BLOCK);
    for (let parent = 0; parent < ((parents + 15) & ~15); parent++) {
      const first = min(parent, parents - 1) * BLOCK;
      const lows = top ? boxAt(top, first) : pointIn(rounded, first, words);
      enclose(boxAt(top + 1, parent), lows, top ? at4(lows, words * BLOCK) : lows, words);
    }
  }
}

/** How many blocks of points all the searches have measured. */
export function work(): f64 {
  return blocksVisited;
}

/** For a tree of more than one block. A row of the table has `rowLength` spans, each of 2 ^ `shift` blocks. */
export function tabulate(tableAt: usize, rowLength: i32, shift: i32): void {
  setTable(tableAt, rowLength, shift);
  fillTable(rounded, countOn(1), words);
  tabulated = true;
  lightest = Infinity;
  for (let point = 0; point < countOn(0); point++) lightest = min<f64>(lightest, load<f32>(at4(weights, point)));
}

/** One bit for each entry of a block that exists and is not of this group. */
function outsideGroup(level: i32, block: i32, group: i32): i32 {
  const held = groupAt(level, block * BLOCK);
  const own = i32x4.splat(group);
  const differing = bitsOf(
    i32x4.ne(v128.load(held), own),
    i32x4.ne(v128.load(held, 16), own),
    i32x4.ne(v128.load(held, 32), own),
    i32x4.ne(v128.load(held, 48), own),
  );
  return differing & ((1 << min(BLOCK, countOn(level) - block * BLOCK)) - 1);
}

/** Brings the boxes' groups up to date with the points'. */
export function regroup(): void {
  for (let level = 0; level < top; level++) {
    for (let block = 0; block < countOn(level + 1); block++) {
      const group = load<i32>(groupAt(level, block * BLOCK));
      store<i32>(groupAt(level + 1, block), outsideGroup(level, block, group) ? MIXED : group);
    }
  }
}

function setBound(square: f64): void {
  bound = square;
  const distance = sqrt(square) * scale;
  // Conversions saturate, so an infinite bound leaves nothing outside.
  surelyOutside = ((distance + error) * (distance + error)) as i32;
  surelyInside = distance > error ? (((distance - error) * (distance - error)) as i32) : 0;
  reach = min((distance + error) as i32, 0xfffe);
}

function finish(): void {
  surelyOutside = -1;
}

function withinBound(squares: usize): i32 {
  const limit = i32x4.splat(surelyOutside);
  return ~bitsOf(
    i32x4.gt_s(v128.load(squares), limit),
    i32x4.gt_s(v128.load(squares, 16), limit),
    i32x4.gt_s(v128.load(squares, 32), limit),
    i32x4.gt_s(v128.load(squares, 48), limit),
  );
}

function squareTo(point: i32): f64 {
  return inline.always(exactSquare(queryRow, at8(rows, point * columns), columns));
}

function isInside(point: i32): bool {
  return load<i32>(at4(SQUARES, point & 15)) < surelyInside || squareTo(point) <= bound;
}

function countPoints(start: i32, near: i32): void {
  for (; near; near &= near - 1) {
    if (inline.always(isInside(start + ctz(near)))) foundWeight += load<f32>(at4(weights, start + ctz(near)));
  }
  if (foundWeight >= goal) finish();
}

/** Queues a point and moves it to group 0, with every box that this empties. */
function claim(point: i32): void {
  store<i32>(at4(scratch, found++), point);
  store<i32>(groupAt(0, point), 0);
  for (let level = 0; level < top && !outsideGroup(level, point >> 4, 0); level++) {
    point >>= 4;
    store<i32>(groupAt(level + 1, point), 0);
  }
}

function floodPoints(start: i32, near: i32): void {
  for (; near; near &= near - 1) if (isInside(start + ctz(near))) claim(start + ctz(near));
}

function keepNearestPoint(start: i32, near: i32): void {
  for (; near; near &= near - 1) {
    const point = start + ctz(near);
    const floor = floors ? max(goal, load<f64>(at8(floors, point))) : 0;
    if (floor >= bound || load<i32>(at4(SQUARES, point & 15)) > surelyOutside) continue;
    const square = max(floor, squareTo(point));
    if (square >= bound) continue;
    found = point;
    setBound(square);
    if (square <= goal) finish();
  }
}

function gatherPoints(start: i32, near: i32): void {
  for (; near; near &= near - 1) {
    const point = start + ctz(near);
    const weight = load<f32>(at4(weights, point));
    addCandidate(squareTo(point), point, weight);
    foundWeight += weight;
  }
  if (foundWeight < goal || 2 * countCandidates() < 3 * found) return;
  setBound(keepNearest(goal));
  found = countCandidates();
}

function visitPoints(block: i32): void {
  const start = block * BLOCK;
  const least = inline.always(roundedSquaresToBlock(queryRounded, at4(rounded, start * words), words));
  blocksVisited++;
  if (i32x4.all_true(i32x4.gt_s(least, i32x4.splat(surelyOutside)))) return;
  const near = withinBound(SQUARES) & outsideGroup(0, block, skippedGroup);
  if (!near) return;
  if (search === Search.Count) countPoints(start, near);
  else if (search === Search.Flood) floodPoints(start, near);
  else if (search === Search.Nearest) keepNearestPoint(start, near);
  else gatherPoints(start, near);
}

/** Searches under those boxes of a block that are in `allowed`, the nearest first where that tightens the bound. */
function visitBoxes(level: i32, block: i32, allowed: i32): void {
  let near = allowed & outsideGroup(level, block, skippedGroup);
  if (!near) return;
  const gaps = at4(GAPS, level * BLOCK);
  squaresToBoxes(queryRounded, boxAt(level, block * BLOCK), words, gaps);
  near &= withinBound(gaps);
  let child = ctz(near);
  for (let rest = search >= Search.Nearest ? near : 0; rest; rest &= rest - 1) {
    child = select(ctz(rest), child, load<i32>(at4(gaps, ctz(rest))) < load<i32>(at4(gaps, child)));
  }
  for (; near; near ^= 1 << child, child = ctz(near)) {
    if (load<i32>(at4(gaps, child)) > surelyOutside) continue;
    if (level === 1) visitPoints(block * BLOCK + child);
    else visitBoxes(level - 1, block * BLOCK + child, -1);
  }
}

function visitSpans(gaps: usize): void {
  for (let first = 0; first < spans; first += 16, gaps += 32) {
    for (let near = inline.always(gapsWithin(gaps, reach)); near; near &= near - 1) {
      const start = (first + ctz(near)) << spanShift;
      for (let block = start, end = min(start + (1 << spanShift), countOn(1)); block < end; block++) {
        if (surelyOutside < 0) return;
        if (load<i32>(groupAt(1, block)) !== skippedGroup) visitPoints(block);
      }
    }
  }
}

/** Searches outwards from one of the tree's own points. */
function searchFrom(point: i32, kind: Search, square: f64, skipped: i32): void {
  search = kind;
  skippedGroup = skipped;
  queryRow = at8(rows, point * columns);
  queryRounded = pointIn(rounded, point, words);
  setBound(square);
  if (tabulated) {
    visitSpans(gapsOf(point));
    return;
  }
  visitPoints(point >> 4);
  for (let level = 1; level <= top && surelyOutside >= 0; level++) {
    point >>= 4;
    visitBoxes(level, point >> 4, ~(1 << (point & 15)));
  }
}

/** The weight within a squared radius of a point, its own included. Counting stops at `enough`. */
export function weightWithin(point: i32, square: f64, enough: f64): f64 {
  // A span that is well within the radius holds at least one point that is.
  const inside = sqrt(square) * scale - error - SLACK;
  if (tabulated && inside >= 0 && spansWithin(point, min(inside as i32, 0xfffe)) * lightest >= enough) return enough;
  foundWeight = 0;
  goal = enough;
  searchFrom(point, Search.Count, square, NO_GROUP);
  return foundWeight;
}

/** Lists in the scratch the points outside group 0 that steps within a squared radius reach, and returns how many. */
export function flood(point: i32, square: f64): i32 {
  found = 0;
  claim(point);
  for (let next = 0; next < found; next++) searchFrom(load<i32>(at4(scratch, next)), Search.Flood, square, 0);
  return found;
}

/**
 * The nearest point of another group that is closer than `square`, or -1. Unless `floorsAt` is 0, no point counts as
 * nearer than its own floor, or than `least`. `lastSquare` then gives its square.
 */
export function nearestOutside(point: i32, square: f64, least: f64, floorsAt: usize): i32 {
  found = -1;
  goal = least;
  floors = floorsAt;
  searchFrom(point, Search.Nearest, square, load<i32>(groupAt(0, point)));
  return found;
}

export function lastSquare(): f64 {
  return bound;
}

/** The nearest point to an f64 row. `placed` has room for one rounded block. */
export function nearestTo(row: usize, placed: usize): i32 {
  search = Search.Nearest;
  skippedGroup = NO_GROUP;
  found = 0;
  goal = 0;
  floors = 0;
  queryRow = row;
  // A row beyond the rounded ball is drawn in to its edge, which can only bring it nearer to the points.
  queryRounded = placed;
  placeRounded(queryRounded, row, min(scale, LENGTH / sqrt(pairedSquare(row, origin, columns))), columns);
  setBound(Infinity);
  if (top) visitBoxes(top, 0, -1);
  else visitPoints(0);
  return found;
}

/** Gathers at least the nearest points that weigh `needed`, this one included, for `keepNearest` to cut down. */
export function gather(point: i32, needed: f64): void {
  clearCandidates(scratch);
  foundWeight = 0;
  found = 0;
  goal = needed;
  // Each span holds a point at its gap, give or take rounding. With too few spans, this is beyond every point.
  const enough = tabulated ? (gapToSpans(point, ceil(needed / lightest) as i32) + SLACK + error) / scale : Infinity;
  searchFrom(point, Search.Gather, enough * enough, NO_GROUP);
}

export { candidateAt, keepNearest };
