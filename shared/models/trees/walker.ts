import bytes from '../../numerics/compiled/tree-walks.ts';
import { Kernel } from '../../numerics/kernel.ts';
import { createMatrix, type Matrix, requireColumns } from '../../numerics/matrix.ts';
import { type Ensemble, LEAF, type Tree } from './tree.ts';

interface Functions {
  spreadRows(source: number, count: number, columns: number, rows: number): void;
  sumLeaves(
    trees: number,
    treeCount: number,
    values: number,
    outputs: number,
    rows: number,
    rowBytes: number,
    count: number,
    sums: number,
  ): void;
  addShap(
    root: number,
    nodeCount: number,
    links: number,
    tables: number,
    leaves: number,
    points: number,
    work: number,
    rows: number,
    columns: number,
    count: number,
    shap: number,
  ): void;
}

export const walks = new Kernel<Functions>(bytes);

const NODE_BYTES = 16;
/** Rows are walked in blocks of about this many cells, which stay in the cache while every tree passes over them. */
const BLOCK_CELLS = 8192;

/** Writes a tree for the kernel (assembly/tree-walks.ts), with its root at node `first`, and returns its depth. */
export function layOutTree(tree: Tree, columns: number, words: Int32Array, first: number): number {
  const doubles = new Float64Array(words.buffer, words.byteOffset, words.length / 2);
  let depth = 0;
  for (let node = 0, split = 0, levelEnd = 1; node < tree.nodes.length; node++) {
    if (node === levelEnd) [depth, levelEnd] = [depth + 1, 2 * split + 1];
    const at = first + node;
    const isLeaf = tree.nodes[node] === LEAF;
    words[4 * at] = isLeaf ? 0 : 8 * (tree.nodes[node] + tree.missingRight[split] * columns);
    words[4 * at + 1] = words.byteOffset + NODE_BYTES * (isLeaf ? at : first + 2 * split + 1);
    doubles[2 * at + 1] = isLeaf ? Number.POSITIVE_INFINITY : tree.thresholds[split++];
  }
  return depth;
}

/** Each row's outputs. */
export function predictEnsemble({ trees, columns, outputs, base }: Ensemble, inputs: Matrix): Matrix {
  requireColumns(inputs, columns);
  const nodeCount = trees.reduce((count, tree) => count + tree.nodes.length, 0);
  const block = 4 * Math.ceil(BLOCK_CELLS / 4 / (columns + 1));
  const { run, arrays, at, release } = walks.open({
    trees: [Int32Array, 2 * trees.length],
    nodes: [Int32Array, 4 * nodeCount],
    values: [Float64Array, nodeCount * outputs],
    source: [Float64Array, block * columns],
    rows: [Float64Array, 2 * block * columns],
    sums: [Float64Array, block * outputs],
  });
  let first = 0;
  for (const [index, tree] of trees.entries()) {
    arrays.trees.set([at.nodes + NODE_BYTES * first, layOutTree(tree, columns, arrays.nodes, first)], 2 * index);
    for (let node = 0, next = 0; node < tree.nodes.length; node++, first++) {
      if (tree.nodes[node] !== LEAF) continue;
      for (let output = 0; output < outputs; output++) arrays.values[first * outputs + output] = tree.values[next++];
    }
  }

  const predictions = createMatrix(inputs.rows, outputs);
  for (let start = 0; start < inputs.rows; start += block) {
    const count = Math.min(block, inputs.rows - start);
    arrays.source.set(inputs.values.subarray(start * columns, (start + count) * columns));
    arrays.sums.fill(base);
    run.spreadRows(at.source, count, columns, at.rows);
    run.sumLeaves(at.trees, trees.length, at.values, outputs, at.rows, 16 * columns, 4 * Math.ceil(count / 4), at.sums);
    predictions.values.set(arrays.sums.subarray(0, count * outputs), start * outputs);
  }
  release();
  return predictions;
}
