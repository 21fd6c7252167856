import { indicesWhere } from '../../numerics/arrays.ts';
import bytes from '../../numerics/compiled/trees.ts';
import { Kernel } from '../../numerics/kernel.ts';
import type { Matrix } from '../../numerics/matrix.ts';
import type { Random } from '../../numerics/random.ts';
import { classWeights, type Examples, weightsOf } from '../examples.ts';
import { type ColumnBins, findBins } from './bins.ts';
import { LEAF, type Tree } from './tree.ts';

interface Functions {
  setRows(rows: number, columns: number, targets: number, ...addresses: number[]): void;
  setSpace(...addresses: number[]): void;
  setLimits(depth: number, leaves: number, fewest: number, tried: number, randomCuts: number): void;
  writeBins(values: number, first: number, count: number, edges: number): void;
  seed(high: number, low: number): void;
  selectAll(): number;
  selectResample(pool: number, poolSize: number, draws: number): number;
  setGradients(odds: number, active: number, size: number, scale: number, l2: number): number;
  grow(size: number): number;
  multiplyOdds(odds: number, leaf: number, factor: number): void;
  permuteOutOfBag(nodeCount: number, mostRows: number, losses: number): void;
}

const kernel = new Kernel<Functions>(bytes);

/** A node in the kernel's memory, in 32-bit words: assembly/trees/state.ts. */
const NODE = { words: 10, column: 0, cut: 1, missingRight: 2, left: 3, gain: 8 };
const MOST_CLASSES = 255;
const ROWS_BINNED_AT_ONCE = 128;

interface TreeLimits {
  maxDepth?: number;
  /** Boosting only. Each leaf keeps a histogram of every column. */
  maxLeaves?: number;
  fewestInLeaf?: number;
  /** How many columns are drawn at each node. Default: all. */
  columnsTried?: number;
  randomCuts?: boolean;
}

/** A node's sums: `[count, mass, ...targets]`. */
type Sums = Int32Array;

/** Bins the examples once, then grows any number of trees on them. The latest tree stays in the kernel's memory. */
export class TreeBuilder {
  readonly run: Functions;
  readonly arrays;
  readonly release: () => void;
  /** Two classes need one target, the weight of class 1. More need one each. */
  readonly targets: number;
  readonly #bins: ColumnBins[];
  readonly #lanes: number;
  #nodeCount = 0;

  /** `pool` lists the rows that resamples are drawn from; by default, those with any weight. */
  constructor(examples: Examples, limits: TreeLimits, pool?: Int32Array) {
    const { inputs, classes } = examples;
    const { rows, columns } = inputs;
    if (classes > MOST_CLASSES) throw new RangeError(`A tree takes up to ${MOST_CLASSES} classes, not ${classes}`);
    classWeights(examples);
    const weights = weightsOf(examples);
    const active = indicesWhere(rows, (row) => weights[row] > 0);
    this.#bins = findBins(inputs, active);
    this.targets = classes > 2 ? classes : 1;
    this.#lanes = 4 * Math.ceil((this.targets + 2) / 4);

    const binValues = this.#bins.flatMap(({ values }) => values);
    const mostNodes = 2 * (limits.maxLeaves ?? active.length);
    const { run, arrays, at, release } = kernel.open({
      byColumn: [Uint8Array, rows * columns],
      byRow: [Uint8Array, rows * columns],
      binStarts: [Int32Array, columns + 1],
      binValues: [Float64Array, binValues.length],
      labels: [Uint8Array, rows],
      weights: [Int32Array, rows],
      records: [Int32Array, rows * this.#lanes],
      order: [Int32Array, rows],
      spare: [Int32Array, rows],
      nodes: [Int32Array, mostNodes * NODE.words],
      totals: [Int32Array, mostNodes * this.#lanes],
      frontier: [Int32Array, mostNodes],
      deck: [Int32Array, columns],
      histograms: [Int32Array, (limits.maxLeaves ? limits.maxLeaves * binValues.length : 256) * this.#lanes],
      pool: [Int32Array, (pool ?? active).length],
      odds: [Float64Array, limits.maxLeaves ? rows : 0],
      losses: [Float64Array, columns],
      edges: [Float64Array, 256 * columns],
      incoming: [Float64Array, ROWS_BINNED_AT_ONCE * columns],
    });
    this.run = run;
    this.arrays = arrays;
    this.release = release;

    for (let c = 0; c < columns; c++) arrays.binStarts[c + 1] = arrays.binStarts[c] + this.#bins[c].values.length;
    arrays.binValues.set(binValues);
    arrays.labels.set(examples.labels);
    arrays.weights.set(weights);
    arrays.pool.set(pool ?? active);
    run.setRows(rows, columns, this.targets, at.byColumn, at.byRow, at.binStarts, at.binValues, at.labels, at.weights);
    run.setSpace(at.records, at.order, at.spare, at.nodes, at.totals, at.frontier, at.deck, at.histograms);
    const { maxDepth = rows, maxLeaves = 0, fewestInLeaf = 1, columnsTried = columns, randomCuts = false } = limits;
    run.setLimits(maxDepth, maxLeaves, fewestInLeaf, columnsTried, +randomCuts);
    this.#writeBins(inputs);
  }

  #writeBins({ rows, columns, values }: Matrix): void {
    const { edges, incoming } = this.arrays;
    edges.fill(Number.POSITIVE_INFINITY);
    for (let c = 0; c < columns; c++) edges.set(this.#bins[c].edges, 256 * c);
    for (let first = 0; first < rows; first += ROWS_BINNED_AT_ONCE) {
      const count = Math.min(ROWS_BINNED_AT_ONCE, rows - first);
      incoming.set(values.subarray(first * columns, (first + count) * columns));
      this.run.writeBins(incoming.byteOffset, first, count, edges.byteOffset);
    }
  }

  seed(random: Random): void {
    this.run.seed(random.integer(2 ** 32), random.integer(2 ** 32));
  }

  /** Grows a tree on the `size` rows that were last selected, and returns how many nodes it has. */
  grow(size: number): number {
    this.#nodeCount = this.run.grow(size);
    return this.#nodeCount;
  }

  /** The latest tree as plain JSON. `output` gives one of a leaf's values. */
  tree(output: (sums: Sums, target: number, node: number) => number): Tree {
    const { nodes, totals } = this.arrays;
    const tree: Required<Tree> = { nodes: [], thresholds: [], missingRight: [], values: [], covers: [] };
    const sums = new Int32Array(this.#lanes);
    const queue = [0];
    for (const node of queue) {
      const at = node * NODE.words;
      const column = nodes[at + NODE.column];
      tree.nodes.push(column);
      if (column === LEAF) {
        for (let lane = 0; lane < sums.length; lane++) sums[lane] = totals[node * sums.length + lane];
        tree.covers.push(sums[0]);
        for (let target = 0; target < this.targets; target++) tree.values.push(output(sums, target, node));
      } else {
        tree.thresholds.push(this.#bins[column].edges[nodes[at + NODE.cut]]);
        tree.missingRight.push(nodes[at + NODE.missingRight] ? 1 : 0);
        queue.push(nodes[at + NODE.left], nodes[at + NODE.left] + 1);
      }
    }
    return tree;
  }

  /** Each column's share of the latest tree's gain; all 0 if it gained nothing. */
  gainShares(): Float64Array {
    const { nodes } = this.arrays;
    const doubles = new Float64Array(nodes.buffer, nodes.byteOffset, nodes.length / 2);
    const gains = new Float64Array(this.#bins.length);
    let total = 0;
    for (let at = 0; at < this.#nodeCount * NODE.words; at += NODE.words) {
      const gain = doubles[(at + NODE.gain) / 2];
      if (nodes[at + NODE.column] === LEAF || gain <= 0) continue;
      gains[nodes[at + NODE.column]] += gain;
      total += gain;
    }
    return gains.map((gain) => gain && gain / total);
  }
}
