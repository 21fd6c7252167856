import { range, take } from '../numerics/arrays.ts';
import { BLOCK, type Framed, paddedToBlocks, roundedWords, setFrame } from '../numerics/blocks.ts';
import bytes from '../numerics/compiled/neighbours.ts';
import { Kernel } from '../numerics/kernel.ts';
import { type Matrix, requireColumns, takeRows } from '../numerics/matrix.ts';
import { type Collapsed, collapseDuplicates } from './duplicates.ts';
import { labelRows } from './labels.ts';
import type { Weighted } from './weights.ts';

/** `assembly/neighbours.ts` describes each. */
const kernel = new Kernel<
  Framed & {
    setPoints(columns: number, rows: number, weights: number, scratch: number): void;
    build(count: number, rounded: number, boxes: number, groups: number): void;
    kdOrder(values: number, columns: number, order: number, count: number, scratch: number): void;
    work(): number;
    tabulate(table: number, spans: number, shift: number): void;
    regroup(): void;
    weightWithin(point: number, square: number, enough: number): number;
    flood(point: number, square: number): number;
    nearestOutside(point: number, square: number, least: number, floors: number): number;
    lastSquare(): number;
    nearestTo(row: number, placed: number): number;
    gather(point: number, needed: number): void;
    keepNearest(needed: number): number;
    candidateAt(index: number): number;
  }
>(bytes);

/** The table of `assembly/lib/gaps.ts` gets room only where it might be quicker than boxes. */
const FEWEST_COLUMNS_FOR_TABLE = 8;
const MOST_POINTS_FOR_TABLE = 2 ** 17;
/** `assembly/lib/gaps.ts` has room for no more. */
const MOST_SPANS = 512;
const TRIALS = 32;
/** Filling the table costs about as much as searches that each visit this share of the blocks. */
const MOST_SHARE_VISITED = 0.2;

export type NeighbourTree = ReturnType<typeof treeOver>;

/** An exact search tree over the distinct rows, which it numbers in its own order. Its memory is linear in them. */
export function neighbourTree(matrix: Matrix, options: Weighted = {}) {
  return treeOver(collapseDuplicates(matrix, options));
}

/** The same, for points that are known to be distinct. */
export function treeOver(distinct: Collapsed) {
  const { rows: count, columns } = distinct.points;
  const padded = paddedToBlocks(count);
  let boxes = 0;
  for (let below = padded; below > BLOCK; boxes += below) below = paddedToBlocks(below / BLOCK);
  const { spans, shift } = tableShape(padded / BLOCK, columns);

  const workspace = kernel.open({
    rows: [Float64Array, count * columns],
    order: [Int32Array, count],
    weights: [Float32Array, count],
    rounded: [Int32Array, padded * roundedWords(columns)],
    boxes: [Int32Array, 2 * boxes * roundedWords(columns)],
    groups: [Int32Array, padded + boxes],
    scratch: [Int32Array, 4 * count],
    floors: [Float64Array, count],
    origin: [Float64Array, columns],
    query: [Float64Array, columns],
    placed: [Int32Array, BLOCK * roundedWords(columns)],
    table: [Uint16Array, padded * spans],
  });
  const { run, arrays, at } = workspace;
  const { order } = arrays;
  order.set(range(0, count));
  arrays.rows.set(distinct.points.values);
  run.kdOrder(at.rows, columns, at.order, count, at.scratch);
  const weights = take(distinct.weights, order);
  const positions = new Int32Array(count);
  for (let point = 0; point < count; point++) positions[order[point]] = point;
  const points = takeRows(distinct.points, order, arrays.rows);
  arrays.weights.set(weights);
  setFrame(run, at.rows, 0, 0, count, columns, at.origin);
  run.setPoints(columns, at.rows, at.weights, at.scratch);
  run.build(count, at.rounded, at.boxes, at.groups);

  const pointOfRow = labelRows(positions, distinct.pointOfRow);
  const firstRows = new Int32Array(count);
  for (let row = pointOfRow.length - 1; row >= 0; row--) if (pointOfRow[row] >= 0) firstRows[pointOfRow[row]] = row;

  /** Readies the tree for searches from every point: a few are tried, and if boxes prune little, the table is filled. */
  const prepareFor = (search: (point: number) => void, passes = 1): void => {
    if (spans === 0) return;
    const before = run.work();
    for (let trial = 0; trial < TRIALS; trial++) search(Math.floor(((trial + 0.5) * count) / TRIALS));
    const share = (passes * (run.work() - before)) / TRIALS / (padded / BLOCK);
    if (share > MOST_SHARE_VISITED) run.tabulate(at.table, spans, shift);
  };
  return { ...workspace, count, points, weights, pointOfRow, firstRows, spans, prepareFor };
}

/** A point's row of the table has at most 1 kB, so in a larger tree a span has more blocks. */
function tableShape(blocks: number, columns: number) {
  const shift = Math.max(0, Math.ceil(Math.log2(blocks / MOST_SPANS)));
  const wanted = columns >= FEWEST_COLUMNS_FOR_TABLE && blocks > BLOCK && blocks * BLOCK <= MOST_POINTS_FOR_TABLE;
  return { spans: wanted ? paddedToBlocks(blocks / 2 ** shift) : 0, shift };
}

/** For each row of `points`, the nearest row of `references`. */
export function nearestRow({ rows, columns, values }: Matrix, references: Matrix): Int32Array {
  requireColumns(references, columns);
  const { run, arrays, at, firstRows, release } = neighbourTree(references);
  const nearest = new Int32Array(rows);
  for (let row = 0; row < rows; row++) {
    for (let c = 0; c < columns; c++) arrays.query[c] = values[row * columns + c];
    nearest[row] = firstRows[run.nearestTo(at.query, at.placed)];
    if (!Number.isFinite(run.lastSquare())) throw new RangeError('Distances need a finite value in every cell.');
  }
  release();
  return nearest;
}

/** Row i's `each` nearest other rows, in no order, from `i * each`. The rows must be distinct. */
export function nearestNeighbours(points: Matrix, each: number): Int32Array {
  const tree = neighbourTree(points);
  const { count, firstRows } = tree;
  if (count < points.rows || count <= each) throw new RangeError(`Over ${each} rows are needed, all distinct.`);
  const links = nearestPoints(tree, each);
  tree.release();
  const neighbours = new Int32Array(count * each);
  for (let point = 0; point < count; point++) {
    for (let i = 0; i < each; i++) neighbours[firstRows[point] * each + i] = firstRows[links[point * each + i]];
  }
  return neighbours;
}

/** The same in the tree's own numbering. Its points must weigh 1 each, and be more than `each`. */
export function nearestPoints({ run, count, prepareFor }: NeighbourTree, each: number): Int32Array {
  prepareFor((point) => run.gather(point, each + 1));
  const neighbours = new Int32Array(count * each);
  for (let point = 0; point < count; point++) {
    run.gather(point, each + 1);
    run.keepNearest(each + 1);
    for (let candidate = 0, kept = 0; kept < each; candidate++) {
      const other = run.candidateAt(candidate);
      if (other !== point) neighbours[point * each + kept++] = other;
    }
  }
  return neighbours;
}

/**
 * For each k, every point's squared distance to its k-th nearest row, counting itself and every copy: infinite if
 * there are fewer. One search serves them all.
 */
export function kthSquares(
  { run, count, spans, prepareFor }: NeighbourTree,
  ks: readonly number[],
): Map<number, Float64Array> {
  const descending = [...new Set(ks)].sort((a, b) => b - a);
  const squares = descending.map(() => new Float64Array(count));
  // The table rules out little when the neighbours fill many of its spans.
  if (descending[0] < spans / 4) prepareFor((point) => run.gather(point, descending[0]));
  for (let point = 0; point < count; point++) {
    run.gather(point, descending[0]);
    for (let i = 0; i < descending.length; i++) squares[i][point] = run.keepNearest(descending[i]);
  }
  return new Map(descending.map((k, i) => [k, squares[i]]));
}
