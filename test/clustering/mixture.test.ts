import { CholeskyDecomposition, Matrix } from 'ml-matrix';
import { expect, it } from 'vitest';
import { gaussianMixture } from '../../shared/clustering/gaussian-mixture.ts';
import { kMeans } from '../../shared/clustering/k-means.ts';
import { rowOf } from '../../shared/numerics/matrix.ts';
import { Random } from '../../shared/numerics/random.ts';
import { sum } from '../../shared/numerics/statistics.ts';
import { awkwardPoints, check, SPOILS } from './awkward.ts';
import { blobs } from './support.ts';

/** Each row's log of prior times density, under the Gaussian that these weights give. */
function logDensities(points, weights, total) {
  const mass = sum(weights);
  const mean = Matrix.rowVector(weights).mmul(points).div(mass);
  const deviations = points.clone().subRowVector(mean);
  const rooted = deviations.clone().mulColumnVector(weights.map(Math.sqrt));
  const covariance = rooted.transpose().mmul(rooted).div(mass).add(Matrix.eye(points.columns).mul(1e-6));
  const factor = new CholeskyDecomposition(covariance);
  const constant =
    Math.log(mass / total) -
    sum(factor.lowerTriangularMatrix.diag().map((entry) => Math.log(entry * Math.sqrt(2 * Math.PI))));
  const squares = factor.solve(deviations.transpose()).transpose().mul(deviations).sum('row');
  return squares.map((square) => constant - square / 2);
}

/** Textbook expectation-maximisation in f64, from the same start and with the same rule for stopping. */
function plainLogLikelihood(matrix, weights, clusters) {
  const { labels } = kMeans(matrix, { clusters, restarts: 3, random: new Random(1), weights });
  const points = new Matrix(Array.from(labels, (_, row) => rowOf(matrix, row)));
  const [counts, total] = [Array.from(weights), sum(weights)];
  let shares = Array.from({ length: clusters }, (_, k) => counts.map((count, row) => count * (labels[row] === k)));
  const history = [];
  do {
    const densities = shares.map((own) => logDensities(points, own, total));
    const logs = counts.map((_, row) => {
      const top = Math.max(...densities.map((own) => own[row]));
      return top + Math.log(sum(densities.map((own) => Math.exp(own[row] - top))));
    });
    shares = densities.map((own) => own.map((density, row) => counts[row] * Math.exp(density - logs[row])));
    history.push(sum(logs.map((log, row) => log * counts[row])) / total);
  } while (history.length < 3 || Math.abs(history.at(-2) - history.at(-3)) >= 1e-3);
  return history.at(-1);
}

function expectPlainFit({ points, weights }) {
  const { logLikelihood } = gaussianMixture(points, { clusters: 2, random: new Random(1), weights });
  expect(logLikelihood / plainLogLikelihood(points, weights, 2)).toBeCloseTo(1, 6);
}

it.each(SPOILS)('a Gaussian mixture of points that are %s is that of plain f64', async (spoil) => {
  await check(awkwardPoints(spoil, [250, 400], [9, 27]), 4, expectPlainFit);
});

it('a Gaussian mixture of collinear columns, which f32 would get wrong, is that of plain f64', () => {
  const points = blobs({ rows: 300, columns: 20, clusters: 2, apart: 4 });
  for (let row = 0; row < points.rows; row++) rowOf(points, row)[19] = sum(rowOf(points, row).subarray(0, 19));
  expectPlainFit({ points, weights: new Float64Array(points.rows).fill(1) });
});
