// Spectral clustering by normalised cuts (Shi and Malik, 2000) of the nearest-neighbour graph, as scikit-learn does it.
import { range, take } from '../numerics/arrays.ts';
import { leadingEigenpairs } from '../numerics/eigen.ts';
import { createMatrix, type Matrix } from '../numerics/matrix.ts';
import type { Random } from '../numerics/random.ts';
import type { SparseMatrix } from '../numerics/subspace.ts';
import { clusterCentres } from './centres.ts';
import { cutTree, rootOf } from './dendrogram.ts';
import { kMeans } from './k-means.ts';
import { countClusters, labelRows, renumber } from './labels.ts';
import { type LandmarkOptions, summarise } from './landmarks.ts';
import { type NeighbourTree, nearestPoints, treeOver } from './neighbours.ts';
import { ward } from './ward.ts';

/** Counting the point itself, and each distinct row once, so that a pile of duplicates is not cut off. */
const NEIGHBOURS = 10;
const EXACT_UP_TO = 20_000;
const TOLERANCE = 1e-5;
const RESTARTS = 10;

export interface SpectralOptions extends LandmarkOptions {
  clusters: number;
  random: Random;
}

/** Point i links to the `each` points from `targets[i * each]`. */
interface Graph {
  each: number;
  targets: Int32Array;
}

export function spectral(matrix: Matrix, { clusters, random, ...options }: SpectralOptions) {
  const summary = summarise(matrix, EXACT_UP_TO, options);
  // Points keep the tree's order, in which their neighbours lie near them in memory.
  const tree = treeOver({ ...summary, weights: new Float64Array(summary.points.rows).fill(1) });
  const { points } = tree;
  const weights = take(summary.weights, tree.arrays.order);
  const graph = neighbourGraph(tree);
  const pieces = connectedPieces(graph, points.rows);
  let labels: Int32Array;
  if (countClusters(pieces) >= clusters) {
    // Every grouping of the pieces is then a perfect cut, and eigenvectors would pick one at random.
    const { centres, sizes } = clusterCentres(points, pieces, { weights });
    labels = labelRows(cutTree(ward(centres, { weights: sizes }), clusters), pieces);
  } else if (points.rows <= clusters) {
    labels = range(0, points.rows);
  } else {
    labels = kMeans(embed(graph, weights, clusters), { clusters, restarts: RESTARTS, random, weights }).labels;
  }
  tree.release();
  return { labels: renumber(labelRows(labels, tree.pointOfRow)), landmarks: summary.landmarks };
}

function neighbourGraph(tree: NeighbourTree): Graph {
  // With few points, ten neighbours would link everything to everything, and leave no structure to cut.
  const each = Math.min(NEIGHBOURS, Math.max(2, Math.floor(tree.count / 2)), tree.count) - 1;
  return { each, targets: nearestPoints(tree, each) };
}

function connectedPieces({ each, targets }: Graph, count: number): Int32Array {
  const parents = range(0, count);
  for (let point = 0; point < count; point++) {
    const root = rootOf(parents, point);
    for (let link = point * each; link < (point + 1) * each; link++) parents[rootOf(parents, targets[link])] = root;
  }
  return renumber(parents.map((_, point) => rootOf(parents, point)));
}

/** The leading eigenvectors of I + D^-½ A D^-½, scaled by D^-½. A has each link both ways, at its source's weight. */
function embed(graph: Graph, weights: Float64Array, dimensions: number): Matrix {
  const { each, targets } = graph;
  const degrees = weights.map((weight) => weight * each);
  for (let link = 0; link < targets.length; link++) degrees[targets[link]] += weights[Math.floor(link / each)];
  const scales = degrees.map((degree) => 1 / Math.sqrt(degree));
  const { vectors } = leadingEigenpairs(affinities(graph, weights, scales), dimensions, TOLERANCE);
  const embedded = createMatrix(scales.length, vectors.rows);
  for (let row = 0; row < embedded.rows; row++) {
    for (let c = 0; c < vectors.rows; c++)
      embedded.values[row * vectors.rows + c] = vectors.values[c * embedded.rows + row] * scales[row];
  }
  return embedded;
}

function affinities({ each, targets }: Graph, weights: Float64Array, scales: Float64Array): SparseMatrix {
  const rows = weights.length;
  const returned = new Uint8Array(targets.length);
  const starts = new Int32Array(rows + 1).fill(each + 1, 1);
  for (let link = 0; link < targets.length; link++) {
    const source = Math.floor(link / each);
    for (let i = 0; i < each; i++) returned[link] |= Number(targets[targets[link] * each + i] === source);
    starts[targets[link] + 1] += 1 - returned[link];
  }
  for (let row = 0; row < rows; row++) starts[row + 1] += starts[row];

  const indices = new Int32Array(starts[rows]);
  const values = new Float64Array(starts[rows]);
  const next = starts.slice();
  const add = (row: number, column: number, value: number) => {
    indices[next[row]] = column;
    values[next[row]++] = value;
  };
  for (let row = 0; row < rows; row++) {
    add(row, row, 1);
    for (let link = row * each; link < (row + 1) * each; link++) {
      const target = targets[link];
      const value = (weights[row] + returned[link] * weights[target]) * scales[row] * scales[target];
      add(row, target, value);
      if (!returned[link]) add(target, row, value);
    }
  }
  return { rows, starts, indices, values };
}
