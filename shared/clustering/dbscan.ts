// DBSCAN (Ester and others, 1996). No neighbourhood is stored: counting stops at the most points that any setting
// needs, and a cluster's points leave the tree as it grows. So a large radius is quick, and memory is linear.
import { indicesWhere, take } from '../numerics/arrays.ts';
import type { Matrix } from '../numerics/matrix.ts';
import { labelRows, NO_CLUSTER, renumber } from './labels.ts';
import { type NeighbourTree, neighbourTree } from './neighbours.ts';
import type { Weighted } from './weights.ts';

export interface DbscanSetting {
  /** The paper's eps. A row at exactly this distance is a neighbour. */
  radius: number;
  /** The rows that a core point has within the radius, itself included. */
  minPoints: number;
}

export interface DensityClusters {
  /** -1 for noise. Identical rows share a label. */
  labels: Int32Array;
  /** One row for each distinct core point, ascending. A new row joins the cluster of the nearest. */
  core: Int32Array;
}

/** Keeps rounding from deciding about rows that lie on the radius, as those on a grid do. */
const ROUNDING_ALLOWANCE = 1 + 1e-12;
const UNSEARCHED = -2;
/** Connecting cores and attaching borders take about as much searching again as counting does. */
const PASSES = 2;

/** A border point joins its nearest core point, not the first to reach it, so the order of the rows settles only exact ties. */
export function dbscan(points: Matrix, { weights, ...setting }: DbscanSetting & Weighted): DensityClusters {
  return dbscanGrid(points, [setting], { weights })[0];
}

/** One result for each setting. They share one tree, and those with the same radius share their searches. */
export function dbscanGrid(points: Matrix, settings: readonly DbscanSetting[], options: Weighted = {}) {
  const tree = neighbourTree(points, options);
  const enough = Math.max(...settings.map(({ minPoints }) => minPoints));
  const densities = new Float64Array(tree.count);
  const nearestCores = new Int32Array(tree.count);
  const results = new Map<DbscanSetting, DensityClusters>();
  const radii = [...new Set(settings.map(({ radius }) => radius))].sort((a, b) => a - b);
  tree.prepareFor(
    (point) => radii.some((radius) => tree.run.weightWithin(point, radius ** 2, enough) >= enough),
    PASSES,
  );
  let counted = -1;
  for (const setting of settings.toSorted((a, b) => a.radius - b.radius || a.minPoints - b.minPoints)) {
    const square = setting.radius ** 2 * ROUNDING_ALLOWANCE;
    if (square !== counted) {
      for (let point = 0; point < tree.count; point++) {
        if (densities[point] < enough) densities[point] = tree.run.weightWithin(point, square, enough);
        nearestCores[point] = densities[point] > tree.weights[point] ? UNSEARCHED : NO_CLUSTER;
      }
      counted = square;
    }
    const core = indicesWhere(tree.count, (point) => densities[point] >= setting.minPoints);
    const labels = connectCores(tree, core, square);
    attachBorders(tree, core, square, labels, nearestCores);
    results.set(setting, densityClusters(tree, labels, core));
  }
  tree.release();
  return settings.map((setting) => results.get(setting) as DensityClusters);
}

/** Turns a result on the tree's points into one on the rows. */
export function densityClusters(tree: NeighbourTree, labels: Int32Array, core: Int32Array): DensityClusters {
  return { labels: renumber(labelRows(labels, tree.pointOfRow)), core: take(tree.firstRows, core).sort() };
}

function markCores({ run, arrays }: NeighbourTree, core: Int32Array): void {
  arrays.groups.fill(0);
  for (const point of core) arrays.groups[point] = 1;
  run.regroup();
}

function connectCores(tree: NeighbourTree, core: Int32Array, square: number): Int32Array {
  markCores(tree, core);
  const labels = new Int32Array(tree.count).fill(NO_CLUSTER);
  for (const point of core) {
    if (labels[point] >= 0) continue;
    const reached = tree.run.flood(point, square);
    for (let i = 0; i < reached; i++) labels[tree.arrays.scratch[i]] = point;
  }
  return labels;
}

/** As `minPoints` rises there are only fewer cores, so each entry of `nearest` holds until that core is lost. */
function attachBorders(tree: NeighbourTree, core: Int32Array, square: number, labels: Int32Array, nearest: Int32Array) {
  markCores(tree, core);
  const isCore = tree.arrays.groups;
  for (let point = 0; point < tree.count; point++) {
    if (isCore[point] || nearest[point] === NO_CLUSTER) continue;
    if (nearest[point] === UNSEARCHED || !isCore[nearest[point]]) {
      nearest[point] = tree.run.nearestOutside(point, square, 0, 0);
    }
    if (nearest[point] >= 0) labels[point] = labels[nearest[point]];
  }
}
