import { type Framed, paddedToBlocks, roundedWords, setFrame } from '../numerics/blocks.ts';
import bytes from '../numerics/compiled/ward.ts';
import { Kernel } from '../numerics/kernel.ts';
import type { Matrix } from '../numerics/matrix.ts';
import { type Dendrogram, mergeTree } from './dendrogram.ts';
import { type LandmarkOptions, summarise } from './landmarks.ts';

const kernel = new Kernel<
  Framed & {
    setClusters(count: number, columns: number, centroids: number, sizes: number): void;
    setSlots(
      blocks: number,
      inverseSizes: number,
      clusterInSlot: number,
      slotOfCluster: number,
      memories: number,
    ): void;
    link(chain: number, onChain: number, first: number, second: number, heights: number): void;
  }
>(bytes);

const EXACT_UP_TO = 30_000;
/** As in `assembly/ward.ts`. */
const MEMORIES = 8;

/** Ward's minimum-variance linkage (1963), with SciPy's heights. Time is quadratic in the rows, and memory linear. */
export function ward(matrix: Matrix, options: LandmarkOptions = {}): Dendrogram {
  const { points, weights, pointOfRow, landmarks } = summarise(matrix, EXACT_UP_TO, options);
  const { rows, columns } = points;
  const padded = paddedToBlocks(rows);
  const { run, arrays, at, release } = kernel.open({
    centroids: [Float64Array, rows * columns],
    sizes: [Float64Array, rows],
    origin: [Float64Array, columns],
    blocks: [Int32Array, padded * roundedWords(columns)],
    inverseSizes: [Float32Array, padded],
    clusterInSlot: [Int32Array, rows],
    slotOfCluster: [Int32Array, rows],
    memories: [Uint8Array, MEMORIES * padded],
    chain: [Int32Array, rows],
    onChain: [Uint8Array, rows],
    first: [Int32Array, rows - 1],
    second: [Int32Array, rows - 1],
    heights: [Float64Array, rows - 1],
  });
  arrays.centroids.set(points.values);
  arrays.sizes.set(weights);
  setFrame(run, at.centroids, 0, 0, rows, columns, at.origin);
  run.setClusters(rows, columns, at.centroids, at.sizes);
  run.setSlots(at.blocks, at.inverseSizes, at.clusterInSlot, at.slotOfCluster, at.memories);
  run.link(at.chain, at.onChain, at.first, at.second, at.heights);
  const tree = mergeTree(arrays, weights);
  release();
  return { ...tree, pointOfRow, landmarks };
}
