import { createMatrix, type Matrix, squaredDistance } from '../../shared/numerics/matrix.ts';
import { Random } from '../../shared/numerics/random.ts';

export interface Shape {
  rows: number;
  columns: number;
  clusters: number;
  /** The typical distance between two centres, in units of a cluster's standard deviation. */
  apart: number;
  /** Makes `apart` the distance between the closest two. In few columns, chance can put two centres in one place. */
  atLeast?: boolean;
}

/** Synthetic Gaussian clusters around random centres. Row i belongs to cluster i mod `clusters`. */
export function blobs({ rows, columns, clusters, apart, atLeast }: Shape): Matrix {
  const random = new Random('blobs', rows, columns, clusters);
  const values = Float64Array.from({ length: clusters * columns }, () => random.normal());
  const unit = Math.sqrt(atLeast ? leastSquare({ rows: clusters, columns, values }) : 2 * columns);
  const centres = values.map((value) => (value * apart) / unit);
  const points = createMatrix(rows, columns);
  for (let row = 0; row < rows; row++) {
    const centre = (row % clusters) * columns;
    for (let c = 0; c < columns; c++) points.values[row * columns + c] = centres[centre + c] + random.normal();
  }
  return points;
}

function leastSquare(centres: Matrix): number {
  let least = Infinity;
  for (let i = 0; i < centres.rows; i++) {
    for (let j = 0; j < i; j++) least = Math.min(least, squaredDistance(centres, i, centres, j));
  }
  return least;
}
