// A Gaussian mixture with full covariances, by expectation-maximisation from k-means, with scikit-learn's defaults.
import { choleskyInPlace } from '../numerics/cholesky.ts';
import bytes from '../numerics/compiled/mixture.ts';
import { Kernel } from '../numerics/kernel.ts';
import { createMatrix, type Matrix } from '../numerics/matrix.ts';
import { roundUp } from '../numerics/products.ts';
import type { Random } from '../numerics/random.ts';
import { sum } from '../numerics/statistics.ts';
import { type KMeans, kMeans } from './k-means.ts';
import type { Weighted } from './weights.ts';

/** `assembly/mixture.ts` describes each, and the layouts. */
const kernel = new Kernel<{
  setPoints(count: number, columns: number, points: number, weights: number, labels: number): void;
  setComponents(components: number, means: number, whiteners: number, constants: number, singles: number): void;
  setSums(shares: number, deviations: number, moments: number, width: number): void;
  placeRows(rows: number, start: number, length: number): void;
  sumByLabel(): void;
  expect(withMoments: boolean): number;
}>(bytes);

const CHUNK = 256;
/** Added to each variance, so that duplicates and constant columns leave the covariances invertible. */
const RIDGE = 1e-6;
const TOLERANCE = 1e-3;
const MOST_ITERATIONS = 100;
const RESTARTS = 3;
/** The limits within which a component is worked in f32: see `suitsSingle`. */
const MOST_MAGNIFIED = 10;
const LARGEST_VARIANCE_IN_SINGLE = 100;
const FEWEST_COLUMNS_IN_SINGLE = 16;

export interface GaussianMixture {
  /** The likeliest component of every row, those with a weight of 0 too. A component may be no row's likeliest. */
  labels: Int32Array;
  means: Matrix;
  /** The mean over the rows. */
  logLikelihood: number;
}

type Workspace = ReturnType<typeof load>;

export function gaussianMixture(
  points: Matrix,
  options: Weighted & { clusters: number; random: Random },
): GaussianMixture {
  const weights = options.weights ?? new Float64Array(points.rows).fill(1);
  const total = sum(weights);
  const start = kMeans(points, { ...options, restarts: RESTARTS });
  const workspace = load(points, weights, start);
  const { run, arrays } = workspace;
  const maximise = () => {
    for (let component = 0; component < start.centres.rows; component++) refit(workspace, component, total);
    arrays.moments.fill(0);
  };

  run.sumByLabel();
  maximise();
  for (let iteration = 0, former = -Infinity; iteration < MOST_ITERATIONS; iteration++) {
    const logLikelihood = run.expect(true) / total;
    maximise();
    if (Math.abs(logLikelihood - former) < TOLERANCE) break;
    former = logLikelihood;
  }
  const logLikelihood = run.expect(false) / total;
  const fit = {
    labels: arrays.labels.slice(),
    means: { ...start.centres, values: arrays.means.slice() },
    logLikelihood,
  };
  workspace.release();
  return fit;
}

function load({ rows, columns, values }: Matrix, weights: Float64Array, { labels, centres }: KMeans) {
  const components = centres.rows;
  const width = roundUp(columns + 1, 4);
  const workspace = kernel.open({
    points: [Float64Array, roundUp(rows, CHUNK) * columns],
    incoming: [Float64Array, CHUNK * columns],
    weights: [Float64Array, rows],
    labels: [Int32Array, rows],
    means: [Float64Array, components * columns],
    singles: [Uint8Array, components],
    whiteners: [Float64Array, components * width * width],
    constants: [Float64Array, components],
    shares: [Float64Array, components * CHUNK],
    deviations: [Float64Array, width * CHUNK],
    moments: [Float64Array, components * width * width],
  });
  const { run, arrays, at } = workspace;
  arrays.weights.set(weights);
  arrays.labels.set(labels);
  arrays.means.set(centres.values);
  run.setPoints(rows, columns, at.points, at.weights, at.labels);
  for (let start = 0; start < rows; start += CHUNK) {
    arrays.incoming.set(values.subarray(start * columns, (start + CHUNK) * columns));
    run.placeRows(at.incoming, start, Math.min(CHUNK, rows - start));
  }
  run.setComponents(components, at.means, at.whiteners, at.constants, at.singles);
  run.setSums(at.shares, at.deviations, at.moments, width);
  return { ...workspace, columns, width };
}

/** Updates one component from its moments, which were taken about its former mean. */
function refit({ arrays, columns, width }: Workspace, component: number, total: number): void {
  const moments = arrays.moments.subarray(component * width * width);
  const mass = Math.max(moments[0], Number.EPSILON);
  const covariance = covarianceOf(moments, width, columns, mass);
  const variances = new Float64Array(columns);
  for (let i = 0; i < columns; i++) {
    arrays.means[component * columns + i] += moments[(i + 1) * width] / mass;
    variances[i] = covariance.values[i * columns + i];
  }

  const whitener = whitenerOf(covariance);
  const single = suitsSingle(whitener, variances);
  const places = arrays.whiteners.subarray(component * width * width, (component + 1) * width * width).fill(0);
  const target = single ? new Float32Array(places.buffer, places.byteOffset, places.length) : places;
  let constant = Math.log(mass / total) - (columns / 2) * Math.log(2 * Math.PI);
  for (let i = 0; i < columns; i++) {
    target.set(whitener.subarray(i * columns, (i + 1) * columns), i * width);
    constant += Math.log(whitener[i * columns + i]);
  }
  arrays.constants[component] = constant;
  arrays.singles[component] = +single;
}

/** Its lower triangle. */
function covarianceOf(moments: Float64Array, width: number, columns: number, mass: number): Matrix {
  const covariance = createMatrix(columns, columns);
  for (let i = 0; i < columns; i++) {
    const move = moments[(i + 1) * width] / mass;
    for (let j = 0; j <= i; j++) {
      covariance.values[i * columns + j] = (moments[(i + 1) * width + j + 1] - move * moments[(j + 1) * width]) / mass;
    }
    covariance.values[i * columns + i] += RIDGE;
  }
  return covariance;
}

/**
 * In many columns f32 is twice as quick. It keeps five digits or more if whitening magnifies no rounding much, as it
 * would with collinear columns. Small variances keep its errors near the ridge, should the component collapse.
 */
function suitsSingle(whitener: Float64Array, variances: Float64Array): boolean {
  const columns = variances.length;
  for (let i = 0; i < columns; i++) {
    let square = 0;
    for (let j = 0; j <= i; j++) square += whitener[i * columns + j] * whitener[i * columns + j] * variances[j];
    if (square > MOST_MAGNIFIED ** 2 || variances[i] > LARGEST_VARIANCE_IN_SINGLE) return false;
  }
  return columns >= FEWEST_COLUMNS_IN_SINGLE;
}

/** The inverse of the Cholesky factor of a covariance matrix, which the factor overwrites. */
function whitenerOf({ columns: size, values: factor }: Matrix): Float64Array {
  choleskyInPlace(factor, size, RIDGE);
  const inverse = new Float64Array(size * size);
  for (let i = 0; i < size; i++) {
    inverse[i * size + i] = 1 / factor[i * size + i];
    for (let k = 0; k < i; k++) {
      const ratio = factor[i * size + k] / factor[i * size + i];
      for (let j = 0; j <= k; j++) inverse[i * size + j] -= ratio * inverse[k * size + j];
    }
  }
  return inverse;
}
