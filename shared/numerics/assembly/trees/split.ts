// Finds a node's best split. A side scores sum(target²) / (mass + penalty), and a split gains what its two sides score
// above their parent. For classes that is the decrease in Gini impurity; for gradients, the Newton step's gain.
import { clearColumn, histogramOf, listOccupied, occupied, sumColumn } from './histograms';
import {
  addRecord,
  binStarts,
  binValues,
  boosting,
  clearRecord,
  columns,
  columnsTried,
  deck,
  fewestInLeaf,
  histograms,
  intAt,
  Node,
  penalty,
  randomBelow,
  randomCuts,
  recordBytes,
  setInt,
  targets,
} from './state';

/** A record with room for 255 classes. */
const leftSum = memory.data(1040, 16);
let bestScore: f64 = 0;

/** Leaves `node.column` at -1 when no split is allowed. Columns that are constant in the node do not count as tried. */
export function findSplit(node: Node, total: usize): void {
  const parentScore = squares(total) / (f64(intAt(total, 1)) + penalty);
  // A classifier may split for no gain, as exclusive-or needs. Boosting must gain more than rounding error.
  bestScore = boosting ? parentScore * (1 + 1e-9) + 1 : -1;
  for (let drawn = 0, tried = 0; drawn < columns && tried < columnsTried; drawn++) {
    const column = columnsTried < columns ? drawColumn(drawn) : drawn;
    const firstBin = intAt(binStarts, column);
    const histogram = boosting ? histogramOf(node) + (firstBin << 4) : histograms;
    const count = boosting ? listOccupied(histogram, intAt(binStarts, column + 1) - firstBin) : sumColumn(node, column);
    if (count > 1) {
      tryColumn(node, total, column, histogram, count);
      tried++;
    }
    if (!boosting) clearColumn(count);
  }
  node.gain = bestScore - parentScore;
}

function drawColumn(drawn: i32): i32 {
  const other = drawn + randomBelow(columns - drawn);
  const column = intAt(deck, other);
  setInt(deck, other, intAt(deck, drawn));
  setInt(deck, drawn, column);
  return column;
}

function occupiedBin(index: i32): i32 {
  return i32(load<u8>(index, occupied));
}

/** Missing values are tried on both sides. Where the node has none, they follow the larger side. */
function tryColumn(node: Node, total: usize, column: i32, histogram: usize, count: i32): void {
  const missing = i32(occupiedBin(0) === 0);
  let from = 0;
  let to = count - 1;
  let drawnCut = 0;
  if (randomCuts && count - missing > 1) {
    drawnCut = randomCut(column, occupiedBin(missing), occupiedBin(to));
    while (occupiedBin(from + 1) <= drawnCut) from++;
    to = from + 1;
  }
  for (let missingRight = 0; missingRight <= missing; missingRight++) {
    const last =
      targets > 1
        ? scanClasses(total, histogram, missingRight, from, to)
        : scan(total, histogram, missingRight, from, to);
    if (last < 0) continue;
    const bin = occupiedBin(last);
    node.column = column;
    // Halfway to the next occupied bin. A cut of 0 parts the missing from all the known.
    node.cut = randomCuts || bin === 0 ? drawnCut : (bin + occupiedBin(last + 1) - 1) >> 1;
    node.missingRight = missing ? missingRight : -1;
  }
}

/** Extra trees: the last bin at or below a value drawn evenly between those of the node's lowest and highest bins. */
function randomCut(column: i32, lowest: i32, highest: i32): i32 {
  const values = binValues + (intAt(binStarts, column) << 3);
  const low = load<f64>(values + (lowest << 3));
  const drawn = low + ((load<f64>(values + (highest << 3)) - low) * f64(randomBelow(1 << 30))) / f64(1 << 30);
  let cut = lowest;
  for (let above = highest; above - cut > 1;) {
    const middle = (cut + above) >> 1;
    if (load<f64>(values + (middle << 3)) <= drawn) cut = middle;
    else above = middle;
  }
  return cut;
}

/**
 * Moves occupied bins to the left side from `first` on, and scores the cuts after those from `from` up to `to`.
 * Returns the best if it beats `bestScore`, or else -1. Fractions are compared by cross-multiplying, to save dividing.
 */
function scan(total: usize, histogram: usize, first: i32, from: i32, to: i32): i32 {
  const fewest = fewestInLeaf;
  const most = intAt(total, 0) - fewest;
  const l2 = penalty;
  const mass = f64(intAt(total, 1)) + 2 * l2;
  const target = f64(intAt(total, 2));
  let left = i32x4.splat(0);
  let score = bestScore;
  let best = -1;
  for (let i = first; i < to; i++) {
    left = i32x4.add(left, v128.load(histogram + (occupiedBin(i) << 4)));
    const count = i32x4.extract_lane(left, 0);
    if (count < fewest || i < from) continue;
    if (count > most) break;
    const leftMass = f64(i32x4.extract_lane(left, 1)) + l2;
    const leftTarget = f64(i32x4.extract_lane(left, 2));
    const rightMass = mass - leftMass;
    const rightTarget = target - leftTarget;
    const above = leftTarget * leftTarget * rightMass + rightTarget * rightTarget * leftMass;
    const below = leftMass * rightMass;
    if (above > score * below) {
      score = above / below;
      best = i;
    }
  }
  bestScore = score;
  return best;
}

/** As `scan`, for three classes or more. */
function scanClasses(total: usize, histogram: usize, first: i32, from: i32, to: i32): i32 {
  let best = -1;
  clearRecord(leftSum);
  for (let i = first; i < to; i++) {
    addRecord(leftSum, histogram + occupiedBin(i) * recordBytes);
    const leftCount = intAt(leftSum, 0);
    const rightCount = intAt(total, 0) - leftCount;
    if (i < from || min(leftCount, rightCount) < fewestInLeaf) continue;
    let rightSquares: f64 = 0;
    for (let lane = 2; lane < targets + 2; lane++) {
      const right = f64(intAt(total, lane) - intAt(leftSum, lane));
      rightSquares += right * right;
    }
    const score = squares(leftSum) / f64(leftCount) + rightSquares / f64(rightCount);
    if (score > bestScore) {
      bestScore = score;
      best = i;
    }
  }
  return best;
}

function squares(record: usize): f64 {
  let sum: f64 = 0;
  for (let lane = 2; lane < targets + 2; lane++) sum += f64(intAt(record, lane)) * f64(intAt(record, lane));
  return sum;
}
