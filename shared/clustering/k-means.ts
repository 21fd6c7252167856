import { range } from '../numerics/arrays.ts';
import { BLOCK, type Framed, paddedToBlocks, roundedWords, setFrame } from '../numerics/blocks.ts';
import bytes from '../numerics/compiled/k-means.ts';
import { Kernel } from '../numerics/kernel.ts';
import { type Matrix, requireColumns, takeRows } from '../numerics/matrix.ts';
import type { Random } from '../numerics/random.ts';
import { sum } from '../numerics/statistics.ts';
import { type Weighted, weightedRows } from './weights.ts';

const kernel = new Kernel<
  Framed & {
    setPoints(count: number, columns: number, values: number, rows: number, weights: number, blocks: number): void;
    fillBlocks(): void;
    setRuns(runs: number, bytes: number, clusters: number): void;
    chooseRun(run: number): void;
    copyRun(source: number, target: number): void;
    seed(clusters: number, trials: number, uniforms: number, totalWeight: number, costs: number): void;
    converge(firstRun: number, endRun: number, mostIterations: number, tolerance: number): void;
    scatterBetween(): number;
    copyCentres(target: number): number;
    assignRows(rows: number, n: number, d: number, centres: number, k: number, labels: number, squares: number): void;
  }
>(bytes);

const MOST_ITERATIONS = 300;
/** A run ends when the centres' squared moves sum to this share of the mean column variance, as in scikit-learn. */
const TOLERANCE = 1e-4;
const MOST_RUNS_IN_STEP = 10;
const CELLS_PER_CHUNK = 16_384;

export interface KMeansOptions extends Weighted {
  clusters: number;
  restarts: number;
  random: Random;
}

export interface KMeans {
  /** The nearest centre of every row, those with a weight of 0 too. */
  labels: Int32Array;
  /** Fewer than asked for when there are fewer distinct rows. */
  centres: Matrix;
  /** The weighted sum of squared distances to the nearest centre. */
  inertia: number;
}

/** The best of `restarts` runs of Lloyd's algorithm from greedy k-means++ seeds (Arthur and Vassilvitskii, 2007). */
export function kMeans(points: Matrix, options: KMeansOptions): KMeans {
  const centres = bestCentres(points, options);
  const { labels, squares } = measureToCentres(points, centres);
  const used = new Uint8Array(centres.rows);
  let inertia = 0;
  for (let row = 0; row < points.rows; row++) {
    const weight = options.weights ? options.weights[row] : 1;
    inertia += weight * squares[row];
    if (weight > 0) used[labels[row]] = 1;
  }
  if (!used.includes(0)) return { labels, centres, inertia };
  const kept = takeRows(
    centres,
    range(0, centres.rows).filter((cluster) => used[cluster]),
  );
  return { labels: nearestCentre(points, kept), centres: kept, inertia };
}

/** The nearest centre of each row, exactly, and the first of any that tie. For hundreds of centres use `nearestRow`. */
export function nearestCentre(points: Matrix, centres: Matrix): Int32Array {
  return measureToCentres(points, centres).labels;
}

/** The same, with each row's squared distance to that centre. */
export function measureToCentres({ rows, columns, values }: Matrix, centres: Matrix) {
  requireColumns(centres, columns);
  const chunk = Math.min(rows, Math.ceil(CELLS_PER_CHUNK / columns));
  const { run, arrays, at, release } = kernel.open({
    values: [Float64Array, chunk * columns],
    centres: [Float64Array, centres.values.length],
    labels: [Int32Array, chunk],
    squares: [Float64Array, chunk],
  });
  arrays.centres.set(centres.values);
  const labels = new Int32Array(rows);
  const squares = new Float64Array(rows);
  for (let start = 0; start < rows; start += chunk) {
    const count = Math.min(chunk, rows - start);
    arrays.values.set(values.subarray(start * columns, (start + count) * columns));
    run.assignRows(at.values, count, columns, at.centres, centres.rows, at.labels, at.squares);
    labels.set(arrays.labels.subarray(0, count), start);
    squares.set(arrays.squares.subarray(0, count), start);
  }
  release();
  if (squares.includes(Infinity)) throw new RangeError('Distances need a centre, and a finite value in every cell.');
  return { labels, squares };
}

function bestCentres(points: Matrix, { clusters, restarts, random, ...options }: KMeansOptions): Matrix {
  const { columns } = points;
  const { rows, weights } = weightedRows(points.rows, options.weights);
  const padded = paddedToBlocks(rows.length);
  const trials = 2 + Math.floor(Math.log(clusters));
  const runWords =
    BLOCK +
    paddedToBlocks(clusters + 1) * roundedWords(columns) +
    padded +
    paddedToBlocks(2 * (clusters + 1) * (2 * columns + 1));
  const { run, arrays, at, release } = kernel.open({
    values: [Float64Array, points.values.length],
    rows: [Int32Array, padded],
    weights: [Float32Array, padded],
    exactWeights: [Float64Array, rows.length],
    blocks: [Int32Array, padded * roundedWords(columns)],
    origin: [Float64Array, columns],
    centres: [Float64Array, clusters * columns],
    runs: [Int32Array, Math.min(restarts, 1 + MOST_RUNS_IN_STEP) * runWords],
    costs: [Float32Array, 3 * padded],
    uniforms: [Float64Array, clusters * trials],
  });
  arrays.values.set(points.values);
  arrays.rows.set(rows);
  arrays.weights.set(weights);
  arrays.exactWeights.set(weights);
  const scatter = setFrame(run, at.values, at.rows, at.exactWeights, rows.length, columns, at.origin);
  run.setPoints(rows.length, columns, at.values, at.rows, at.weights, at.blocks);
  run.fillBlocks();
  run.setRuns(at.runs, 4 * runWords, clusters);

  const totalWeight = sum(weights);
  let found = 0;
  let mostBetween = -1;
  // The first run goes alone. The others start from its labels and sums, and move only the points that differ.
  for (let done = 0; done < restarts;) {
    const [first, end] = done === 0 ? [0, 1] : [1, 1 + Math.min(MOST_RUNS_IN_STEP, restarts - done)];
    for (let index = first; index < end; index++, done++) {
      for (let i = 0; i < arrays.uniforms.length; i++) arrays.uniforms[i] = random.next();
      run.copyRun(0, index);
      run.chooseRun(index);
      run.seed(clusters, trials, at.uniforms, totalWeight, at.costs);
    }
    run.converge(first, end, MOST_ITERATIONS, (TOLERANCE * scatter) / totalWeight / columns);
    for (let index = first; index < end; index++) {
      run.chooseRun(index);
      const between = run.scatterBetween();
      // The margin keeps rounding from choosing between restarts that found the same clusters.
      if (between <= mostBetween * (1 + 1e-12)) continue;
      mostBetween = between;
      found = run.copyCentres(at.centres);
    }
  }
  const best = { rows: found, columns, values: arrays.centres.slice(0, found * columns) };
  release();
  return best;
}
