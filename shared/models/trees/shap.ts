// Exact path-dependent TreeSHAP (Lundberg and others, 2020), in O(nodes × depth) a row instead of O(leaves × depth²).
//
// On the path to a leaf of value v, let z be the share of training rows that a column's splits let through, and o be 1
// if they let this row through. The Shapley weights are Beta integrals, so the leaf gives column i
//   v (oᵢ - zᵢ) ∫₀¹ ∏ⱼ≠ᵢ (zⱼ + (oⱼ - zⱼ) t) dt.
// That is a polynomial of degree below the depth, which Gauss-Legendre quadrature integrates exactly. Products are
// passed down the tree and sums back up. Where a column repeats, the later split takes back what the earlier one gave.
import { createMatrix, type Matrix, requireColumns } from '../../numerics/matrix.ts';
import { type Ensemble, LEAF, type Tree } from './tree.ts';
import { layOutTree, walks } from './walker.ts';

/** Each row's prediction is `base` plus its row of `values`. */
export interface Contributions {
  base: number;
  values: Matrix;
}

interface Quadrature {
  at: number[];
  weights: number[];
}

/** A tree's tables are built again for each block of about this many cells. */
const BLOCK_CELLS = 2 ** 18;

export function treeShap({ trees, columns, outputs, base }: Ensemble, inputs: Matrix, output = 0): Contributions {
  requireColumns(inputs, columns);
  const paths = trees.map((tree) => tracePaths(tree, outputs, output));
  const mostNodes = paths.reduce((most, { leaves }) => Math.max(most, leaves.length), 1);
  const mostPoints = paths.reduce((most, { points }) => Math.max(most, points), 2);
  const rules = Array.from({ length: mostPoints + 1 }, (_, points) => gaussLegendre(points));
  const block = Math.max(1, Math.min(inputs.rows, Math.ceil(BLOCK_CELLS / (columns + 1))));
  const { run, arrays, at, release } = walks.open({
    nodes: [Int32Array, 4 * mostNodes],
    links: [Int32Array, 4 * mostNodes],
    tables: [Float64Array, 6 * mostNodes * mostPoints],
    leaves: [Float64Array, mostNodes],
    work: [Float64Array, 2 * mostNodes * mostPoints],
    rows: [Float64Array, 2 * block * columns],
    shap: [Float64Array, block * columns],
  });
  const { nodes, links, tables, leaves, work, rows, shap } = at;

  const values = createMatrix(inputs.rows, columns);
  for (let start = 0; start < inputs.rows; start += block) {
    const count = Math.min(block, inputs.rows - start);
    arrays.shap.set(inputs.values.subarray(start * columns, (start + count) * columns));
    run.spreadRows(shap, count, columns, rows);
    arrays.shap.fill(0);
    for (const [index, path] of paths.entries()) {
      layOutTree(trees[index], columns, arrays.nodes, 0);
      arrays.links.set(path.links);
      arrays.leaves.set(path.leaves);
      writeTables(path, rules[path.points], arrays.tables);
      run.addShap(nodes, path.leaves.length, links, tables, leaves, path.points, work, rows, columns, count, shap);
    }
    values.values.set(arrays.shap.subarray(0, count * columns), start * columns);
  }
  release();
  return { base: paths.reduce((total, { expected }) => total + expected, base), values };
}

/** What `addShap` needs of a tree, whatever the row: assembly/tree-walks.ts describes `links` and `leaves`. */
function tracePaths(tree: Tree, outputs: number, output: number) {
  if (!tree.covers) throw new RangeError('SHAP values need the covers of a tree');
  const count = tree.nodes.length;
  const links = new Int32Array(4 * count);
  const leaves = new Float64Array(count);
  const covers = new Float64Array(count);
  let expected = 0;
  for (let node = 0, leaf = 0, child = 1; node < count; node++) {
    if (tree.nodes[node] === LEAF) {
      leaves[node] = tree.values[leaf * outputs + output];
      covers[node] = tree.covers[leaf++];
      expected += leaves[node] * covers[node];
    } else {
      let earlier = node;
      while (earlier > 0 && links[4 * earlier + 2] !== tree.nodes[node]) earlier = links[4 * earlier];
      links.set([node, earlier, tree.nodes[node], 0, node, earlier, tree.nodes[node], 0], 4 * child);
      child += 2;
    }
  }
  for (let node = count - 1; node > 0; node--) covers[links[4 * node]] += covers[node];

  const shares = new Float64Array(count).fill(1);
  const distinct = new Int32Array(count);
  for (let node = 1; node < count; node++) {
    const parent = links[4 * node];
    const earlier = links[4 * node + 1];
    shares[node] = (shares[earlier] * covers[node]) / covers[parent];
    distinct[node] = distinct[parent] + +(earlier === 0);
  }
  // n points are exact up to degree 2n - 1, and a vector holds two.
  const points = 2 * Math.ceil(distinct.reduce((most, columns) => Math.max(most, columns), 1) / 4);
  return { links, leaves, shares, points, expected: expected / covers[0] };
}

function writeTables({ links, shares }: ReturnType<typeof tracePaths>, rule: Quadrature, tables: Float64Array): void {
  const points = rule.at.length;
  for (let node = 1; node < shares.length; node++) {
    const share = shares[node];
    const earlierShare = shares[links[4 * node + 1]];
    for (let state = 0; state < 3; state++) {
      const gap = +(state === 2) - share;
      const earlierGap = +(state > 0) - earlierShare;
      const first = (3 * node + state) * 2 * points;
      for (let point = 0; point < points; point++) {
        const factor = share + gap * rule.at[point];
        const earlierFactor = earlierShare + earlierGap * rule.at[point];
        tables[first + point] = factor / earlierFactor;
        tables[first + points + point] = rule.weights[point] * (gap / factor - earlierGap / earlierFactor);
      }
    }
  }
}

/** The rule on [0, 1], from the roots of the Legendre polynomial by Newton's method. */
function gaussLegendre(points: number): Quadrature {
  const rule: Quadrature = { at: [], weights: [] };
  for (let root = 0; root < points; root++) {
    let x = Math.cos((Math.PI * (root + 0.75)) / (points + 0.5));
    let slope = 1;
    for (let step = 0; step < 8; step++) {
      let [previous, value] = [1, x];
      for (let n = 2; n <= points; n++) [previous, value] = [value, ((2 * n - 1) * x * value - (n - 1) * previous) / n];
      slope = (points * (x * value - previous)) / (x * x - 1);
      x -= value / slope;
    }
    rule.at.push((1 - x) / 2);
    rule.weights.push(1 / ((1 - x * x) * slope * slope));
  }
  return rule;
}
