import {
  addRecord,
  binStarts,
  binsByColumn,
  binsByRow,
  clearRecord,
  columns,
  goesRight,
  histograms,
  intAt,
  Node,
  order,
  recordBytes,
  records,
  rows,
} from './state';

/** u8: the bins of one column that hold a row of the node, ascending. */
export const occupied = memory.data(272, 16);
const seen = memory.data(256, 16);

export function histogramOf(node: Node): usize {
  return histograms + node.slot * intAt(binStarts, columns) * recordBytes;
}

/**
 * Sums one column of a node into the start of `histograms`, and returns how many bins are `occupied`.
 * Most nodes of a deep tree hold a few rows, so nothing here, or in clearing up, visits an empty bin.
 */
export function sumColumn(node: Node, column: i32): i32 {
  const bins = binsByColumn + column * rows;
  const histogram = histograms;
  const rowRecords = records;
  const bytes = recordBytes;
  const end = order + (node.end << 2);
  let at = order + (node.start << 2);
  if (bytes === 16) {
    for (; at < end; at += 4) {
      const row = load<i32>(at);
      const bin = i32(load<u8>(bins + row));
      const sum = histogram + (bin << 4);
      v128.store(sum, i32x4.add(v128.load(sum), v128.load(rowRecords + (row << 4))));
      store<u8>(bin, 255, seen);
    }
  }
  for (; at < end; at += 4) {
    const row = load<i32>(at);
    const bin = i32(load<u8>(bins + row));
    addRecord(histogram + bin * bytes, rowRecords + row * bytes);
    store<u8>(bin, 255, seen);
  }

  let count = 0;
  for (let first = 0, last = intAt(binStarts, column + 1) - intAt(binStarts, column); first < last; first += 16) {
    for (let mask = i8x16.bitmask(v128.load(first, seen)); mask !== 0; mask &= mask - 1) {
      store<u8>(count++, first + ctz(mask), occupied);
    }
    v128.store(first, i32x4.splat(0), seen);
  }
  return count;
}

export function clearColumn(count: i32): void {
  for (let i = 0; i < count; i++) clearRecord(histograms + i32(load<u8>(i, occupied)) * recordBytes);
}

/**
 * Sums every column of a node. Boosting only: one vector a record. It goes row by row, as two rows often share a bin,
 * and the second would have to wait for the first.
 */
export function sumAllColumns(node: Node): void {
  const histogram = histogramOf(node);
  const width = columns;
  memory.fill(histogram, 0, intAt(binStarts, width) << 4);
  for (let i = node.start, end = node.end; i < end; i++) {
    const record = v128.load(records + (intAt(order, i) << 4));
    const first = binsByRow + intAt(order, i) * width;
    let bins = first;
    let starts = binStarts;
    for (const last = first + (width & ~3); bins < last; bins += 4, starts += 16) {
      addToBin(histogram, load<i32>(starts) + load<u8>(bins), record);
      addToBin(histogram, load<i32>(starts, 4) + load<u8>(bins, 1), record);
      addToBin(histogram, load<i32>(starts, 8) + load<u8>(bins, 2), record);
      addToBin(histogram, load<i32>(starts, 12) + load<u8>(bins, 3), record);
    }
    for (; bins < first + width; bins++, starts += 4) addToBin(histogram, load<i32>(starts) + load<u8>(bins), record);
  }
}

function addToBin(histogram: usize, bin: i32, record: v128): void {
  const sum = histogram + (bin << 4);
  v128.store(sum, i32x4.add(v128.load(sum), record));
}

/** Turns the parent's histogram, which the larger child has inherited, into that child's own. */
export function subtractSibling(larger: Node, smaller: Node): void {
  const to = histogramOf(larger);
  const from = histogramOf(smaller);
  for (let at = 0, end = intAt(binStarts, columns) << 4; at < end; at += 16) {
    v128.store(to + at, i32x4.sub(v128.load(to + at), v128.load(from + at)));
  }
}

/** The total of one side of a node's split, 0 for left or 1 for right, read from its full histogram. */
export function sumSide(node: Node, side: i32): v128 {
  const first = intAt(binStarts, node.column);
  const histogram = histogramOf(node) + (first << 4);
  let sum = i32x4.splat(0);
  for (let bin = 0, end = intAt(binStarts, node.column + 1) - first; bin < end; bin++) {
    if (goesRight(bin, node.cut, i32(node.missingRight > 0)) === side)
      sum = i32x4.add(sum, v128.load(histogram + (bin << 4)));
  }
  return sum;
}

/** Lists the `occupied` bins of one column of a full histogram, and returns how many there are. */
export function listOccupied(histogram: usize, bins: i32): i32 {
  let count = 0;
  for (let bin = 0; bin < bins; bin++) {
    store<u8>(count, bin, occupied);
    count += i32(load<i32>(histogram + (bin << 4)) > 0);
  }
  return count;
}
