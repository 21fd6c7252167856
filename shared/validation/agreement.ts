// How well two labellings of the same rows agree. Labels are whole numbers, and -1 is a label like any other.
import { sum } from '../numerics/statistics.ts';

type Labels = ArrayLike<number>;

/** A contingency table: its margins, and the cells that hold anything. */
interface Contingency {
  total: number;
  firstSizes: Float64Array;
  secondSizes: Float64Array;
  cells: { first: number; second: number; count: number }[];
}

/** Above this many cells, a table is counted in a map. */
const MOST_DENSE_CELLS = 65_536;

/** Hubert and Arabie's index (1985): 1 for the same partition, and about 0 for chance. */
export function adjustedRandIndex(first: Labels, second: Labels): number {
  const { total, firstSizes, secondSizes, cells } = contingency(first, second);
  const inBoth = sum(cells.map(({ count }) => pairs(count)));
  return adjustedRandOfPairs(pairs(total), sum(firstSizes.map(pairs)), sum(secondSizes.map(pairs)), inBoth);
}

/** The same for two yes-or-no labellings, from how many rows each says yes to, and how many both do. */
export function adjustedRandOfFlags(total: number, inFirst: number, inSecond: number, inBoth: number): number {
  return adjustedRandOfPairs(
    pairs(total),
    pairs(inFirst) + pairs(total - inFirst),
    pairs(inSecond) + pairs(total - inSecond),
    pairs(inBoth) + pairs(inFirst - inBoth) + pairs(inSecond - inBoth) + pairs(total - inFirst - inSecond + inBoth),
  );
}

function pairs(count: number): number {
  return (count * (count - 1)) / 2;
}

/** From how many pairs of rows there are, and how many are together in each labelling and in both. */
function adjustedRandOfPairs(all: number, inFirst: number, inSecond: number, inBoth: number): number {
  if (inBoth === inFirst && inBoth === inSecond) return 1;
  const expected = (inFirst * inSecond) / all;
  return (inBoth - expected) / ((inFirst + inSecond) / 2 - expected);
}

/** Mutual information over the mean of the two entropies, from 0 to 1. */
export function normalisedMutualInformation(first: Labels, second: Labels): number {
  const { total, firstSizes, secondSizes, cells } = contingency(first, second);
  const entropy = (counts: number[]) => -sum(counts.map((count) => count && (count / total) * Math.log(count / total)));
  const apart = entropy([...firstSizes]) + entropy([...secondSizes]);
  const joint = entropy(cells.map(({ count }) => count));
  return apart === 0 ? 1 : Math.min(1, Math.max(0, (2 * (apart - joint)) / apart));
}

/** The harmonic mean of homogeneity and completeness (Rosenberg and Hirschberg, 2007), which works out as the NMI. */
export const vMeasure = normalisedMutualInformation;

/** The share of rows that belong to the commonest class of their cluster. */
export function purity(classes: Labels, clusters: Labels): number {
  const { total, secondSizes, cells } = contingency(classes, clusters);
  const commonest = new Float64Array(secondSizes.length);
  for (const { second, count } of cells) commonest[second] = Math.max(commonest[second], count);
  return total === 0 ? 1 : sum(commonest) / total;
}

/** Each class's best F1 against any cluster, weighted by the class's size (Larsen and Aone, 1999). */
export function fMeasure(classes: Labels, clusters: Labels): number {
  const { total, firstSizes, secondSizes, cells } = contingency(classes, clusters);
  const best = new Float64Array(firstSizes.length);
  for (const { first, second, count } of cells) {
    best[first] = Math.max(best[first], (2 * count) / (firstSizes[first] + secondSizes[second]));
  }
  return total === 0 ? 1 : sum(best.map((f1, label) => f1 * firstSizes[label])) / total;
}

function contingency(first: Labels, second: Labels): Contingency {
  const total = first.length;
  if (second.length !== total) throw new RangeError(`Cannot compare ${total} labels with ${second.length}.`);
  const [firstLowest, height] = spanOf(first);
  const [secondLowest, width] = spanOf(second);
  const cellOf = (row: number) => (first[row] - firstLowest) * width + second[row] - secondLowest;

  let counts: Int32Array | Map<number, number>;
  if (height * width <= MOST_DENSE_CELLS) {
    counts = new Int32Array(height * width);
    for (let row = 0; row < total; row++) counts[cellOf(row)]++;
  } else {
    counts = new Map();
    for (let row = 0; row < total; row++) counts.set(cellOf(row), (counts.get(cellOf(row)) ?? 0) + 1);
  }

  const table: Contingency = {
    total,
    firstSizes: new Float64Array(height),
    secondSizes: new Float64Array(width),
    cells: [],
  };
  for (const [index, count] of counts.entries()) {
    if (count === 0) continue;
    const cell = { first: Math.floor(index / width), second: index % width, count };
    table.firstSizes[cell.first] += count;
    table.secondSizes[cell.second] += count;
    table.cells.push(cell);
  }
  return table;
}

/** The lowest label, or 0 if that is lower, and how many labels run from there to the highest. */
function spanOf(labels: Labels): [number, number] {
  let lowest = 0;
  let highest = 0;
  for (let row = 0; row < labels.length; row++) {
    lowest = Math.min(lowest, labels[row]);
    highest = Math.max(highest, labels[row]);
  }
  return [lowest, highest - lowest + 1];
}
