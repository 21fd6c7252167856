import { range } from '../numerics/arrays.ts';
import type { Matrix } from '../numerics/matrix.ts';
import { createLinks, type Dendrogram, mergeTree } from './dendrogram.ts';
import { distanceMatrix, MOST_POINTS_IN_MATRIX } from './distance-matrix.ts';
import { type LandmarkOptions, summarise } from './landmarks.ts';

/** Average linkage (UPGMA) by the nearest-neighbour chain. Ties fall as in SciPy. Quadratic in time and memory. */
export function averageLinkage(matrix: Matrix, options: LandmarkOptions = {}): Dendrogram {
  const { points, weights, pointOfRow, landmarks } = summarise(matrix, MOST_POINTS_IN_MATRIX, options);
  const distances = distanceMatrix(points);
  const sizes = weights.slice();
  const links = createLinks(points.rows);
  const chain: number[] = [];
  let live = range(0, points.rows);
  for (let merges = 0; live.length > 1;) {
    if (chain.length === 0) chain.push(live[0]);
    const tip = chain[chain.length - 1];
    const previous = chain.at(-2) ?? -1;
    const partner = nearestCluster(distances, live, tip, previous);
    if (partner !== previous) {
      chain.push(partner);
      continue;
    }
    chain.length -= 2;
    links.first[merges] = tip;
    links.second[merges] = partner;
    links.heights[merges++] = distances.values[tip * points.rows + partner];
    const lost = Math.min(tip, partner);
    const position = live.indexOf(lost);
    live = live.copyWithin(position, position + 1).subarray(0, -1);
    merge(distances, live, sizes, lost, Math.max(tip, partner));
  }
  return { ...mergeTree(links, weights), pointOfRow, landmarks };
}

function nearestCluster({ rows, values }: Matrix, live: Int32Array, tip: number, previous: number): number {
  let nearest = previous;
  let least = previous < 0 ? Infinity : values[tip * rows + previous];
  for (let i = 0; i < live.length; i++) {
    if (values[tip * rows + live[i]] >= least || live[i] === tip) continue;
    nearest = live[i];
    least = values[tip * rows + nearest];
  }
  return nearest;
}

function merge({ rows, values }: Matrix, live: Int32Array, sizes: Float64Array, lost: number, kept: number): void {
  const size = sizes[lost] + sizes[kept];
  for (let i = 0; i < live.length; i++) {
    const fromLost = values[lost * rows + live[i]];
    const fromKept = values[kept * rows + live[i]];
    // Rounding must not put the mean below both, or the chain could close a loop.
    const mean = Math.max((sizes[lost] * fromLost + sizes[kept] * fromKept) / size, Math.min(fromLost, fromKept));
    values[kept * rows + live[i]] = values[live[i] * rows + kept] = mean;
  }
  sizes[kept] = size;
}
