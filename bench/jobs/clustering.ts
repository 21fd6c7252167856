// Each algorithm on its goal's own shape, and on a wider and a narrower one. With `--draw`, on one drawn shape.
import { birch } from '../../shared/clustering/birch.ts';
import { dbscan } from '../../shared/clustering/dbscan.ts';
import { cutTree } from '../../shared/clustering/dendrogram.ts';
import { gaussianMixture } from '../../shared/clustering/gaussian-mixture.ts';
import { hdbscan } from '../../shared/clustering/hdbscan.ts';
import { kMeans } from '../../shared/clustering/k-means.ts';
import { silhouettes } from '../../shared/clustering/silhouette.ts';
import { spectral } from '../../shared/clustering/spectral.ts';
import { ward } from '../../shared/clustering/ward.ts';
import { fitKernelPca } from '../../shared/features/kernel-pca.ts';
import { range } from '../../shared/numerics/arrays.ts';
import { type Matrix, squaredDistance } from '../../shared/numerics/matrix.ts';
import { Random } from '../../shared/numerics/random.ts';
import { median, quantileOfSorted } from '../../shared/numerics/statistics.ts';
import { sameClusters, sameNumbers } from '../harness/agreement.ts';
import { blobs, type Shape } from '../harness/blobs.ts';
import { COLUMNS, draw, type Range } from '../harness/draw.ts';
import type { Answer, CallJob, Parameters } from '../harness/job.ts';

type Algorithm = Pick<CallJob, 'name' | 'title' | 'target' | 'peers' | 'agreement'> & {
  run(points: Matrix, parameters: Parameters): Answer;
  /** What it needs besides the number of clusters. */
  parameters?(points: Matrix, drawn: boolean): Parameters;
  shapes: [rows: number, columns: number, clusters: number, apart: number][];
  /** The range of a drawn shape's rows, and how far apart its closest centres are. */
  drawn: { rows: Range; apart: number };
};

const RESAMPLES = 1000;
const CLUSTERS: Range = [2, 8];

/** By the number of columns, a radius that leaves core, border and noise rows. */
const RADII: Record<number, number> = { 3: 0.25, 10: 1.9, 34: 5.8 };

/** For each of the first 200 rows, the distance to its k-th nearest among the first `among`, itself included. */
function kthDistances(points: Matrix, k: number, among: number): Float64Array {
  return Float64Array.from({ length: 200 }, (_, row) => {
    const squares = Float64Array.from({ length: among }, (_, other) => squaredDistance(points, row, points, other));
    return Math.sqrt(squares.sort()[k - 1]);
  });
}

const algorithms: Algorithm[] = [
  {
    name: 'ward',
    title: 'Ward',
    target: 3,
    shapes: [
      [20_000, 36, 5, 5],
      [6000, 120, 3, 5],
      [25_000, 4, 8, 5],
    ],
    drawn: { rows: [2000, 20_000], apart: 5 },
    run: (points) => ward(points).heights,
    peers: { fastcluster: 'clustering.ward_matrix', 'fastcluster (vector)': 'clustering.ward_vector' },
    agreement: sameNumbers('every height', 1e-9),
  },
  {
    name: 'bootstrap-k-means',
    title: '1,000 bootstrap k-means, 10 restarts',
    target: 4,
    shapes: [
      [3630, 34, 2, 3],
      [600, 8, 4, 4],
    ],
    drawn: { rows: [1000, 4000], apart: 3 },
    run: (points, { clusters }) => {
      let total = 0;
      for (let resample = 0; resample < RESAMPLES; resample++) {
        const random = new Random('bootstrap', resample);
        total += kMeans(points, { clusters, restarts: 10, random, weights: random.resample(points.rows) }).inertia;
      }
      return [total / RESAMPLES];
    },
    peers: { 'scikit-learn': 'clustering.bootstrap_k_means' },
    agreement: sameNumbers('mean inertia', 5e-3),
  },
  {
    name: 'silhouette',
    title: 'Exact silhouette',
    target: 3,
    shapes: [
      [117_069, 10, 5, 5],
      [25_000, 36, 2, 5],
      [30_000, 3, 8, 5],
    ],
    drawn: { rows: [2000, 60_000], apart: 5 },
    run: (points, { clusters }) => {
      const labels = range(0, points.rows).map((row) => row % clusters);
      return [silhouettes(points, labels, { exactUpTo: Infinity }).mean ?? Number.NaN];
    },
    peers: { 'scikit-learn': 'clustering.silhouette', 'scikit-learn (f32)': 'clustering.silhouette_single' },
    agreement: sameNumbers('mean', 1e-5),
  },
  {
    name: 'k-means',
    title: 'k-means, 10 restarts',
    target: 2,
    shapes: [
      [117_069, 10, 5, 3],
      [30_000, 60, 10, 4],
      [500_000, 3, 3, 3],
    ],
    drawn: { rows: [2000, 120_000], apart: 3 },
    run: (points, { clusters }) => [kMeans(points, { clusters, restarts: 10, random: new Random(1) }).inertia],
    peers: { 'scikit-learn': 'clustering.k_means', 'scikit-learn (f32)': 'clustering.k_means_single' },
    agreement: sameNumbers('inertia', 1e-3),
  },
  {
    name: 'hdbscan',
    title: 'HDBSCAN',
    target: 2,
    shapes: [
      [20_000, 10, 5, 12],
      [5000, 34, 3, 12],
      [50_000, 3, 4, 20],
    ],
    drawn: { rows: [2000, 20_000], apart: 12 },
    run: (points) => hdbscan(points, { minClusterSize: 100, minSamples: 10 }).labels,
    peers: { hdbscan: 'clustering.hdbscan_boruvka', 'hdbscan (Prim)': 'clustering.hdbscan_prim' },
    agreement: sameClusters(0.99),
  },
  {
    name: 'dbscan',
    title: 'DBSCAN',
    target: 2,
    shapes: [
      [50_000, 10, 5, 12],
      [15_000, 34, 3, 12],
      [100_000, 3, 4, 20],
    ],
    drawn: { rows: [2000, 50_000], apart: 12 },
    // Four rows in five are then core points.
    parameters: (points, drawn) => ({
      radius: drawn ? quantileOfSorted(kthDistances(points, 10, points.rows).sort(), 0.8) : RADII[points.columns],
    }),
    run: (points, { radius }) => dbscan(points, { radius, minPoints: 10 }).labels,
    peers: { 'scikit-learn (tree)': 'clustering.dbscan_tree', 'scikit-learn (brute force)': 'clustering.dbscan_brute' },
    agreement: sameClusters(0.99),
  },
  {
    name: 'birch',
    title: 'BIRCH',
    target: 2,
    shapes: [
      [117_069, 10, 5, 10],
      [8000, 34, 3, 10],
      [100_000, 3, 4, 10],
    ],
    drawn: { rows: [2000, 120_000], apart: 10 },
    // Set by the spacing of 1,000 rows, so that the subclusters stay few enough for the peer to link.
    parameters: (points, drawn) => ({
      threshold: drawn ? 0.8 * median(kthDistances(points, 2, 1000)) : 0.6 * Math.sqrt(points.columns),
    }),
    run: (points, { clusters, threshold }) => cutTree(birch(points, { threshold, branching: 50 }), clusters),
    peers: { 'scikit-learn': 'clustering.birch' },
    agreement: sameClusters(0.999),
  },
  {
    name: 'gaussian-mixture',
    title: 'Gaussian mixture',
    target: 2,
    shapes: [
      [117_069, 10, 5, 4],
      [20_000, 34, 3, 4],
      [200_000, 3, 4, 5],
    ],
    drawn: { rows: [2000, 120_000], apart: 4 },
    run: (points, { clusters }) => [gaussianMixture(points, { clusters, random: new Random(1) }).logLikelihood],
    peers: { 'scikit-learn': 'clustering.gaussian_mixture' },
    agreement: sameNumbers('log likelihood', 1e-3),
  },
  {
    name: 'spectral',
    title: 'Spectral',
    target: 2,
    shapes: [
      [10_000, 10, 5, 6],
      [3630, 34, 2, 4],
      [20_000, 3, 3, 5],
    ],
    drawn: { rows: [2000, 20_000], apart: 5 },
    run: (points, { clusters }) => spectral(points, { clusters, random: new Random(1) }).labels,
    peers: {
      'scikit-learn (ARPACK)': 'clustering.spectral_arpack',
      'scikit-learn (LOBPCG)': 'clustering.spectral_lobpcg',
    },
    agreement: sameClusters(0.95),
  },
  {
    name: 'kernel-pca',
    title: 'Kernel PCA',
    target: 1,
    shapes: [
      [2000, 34, 5, 6],
      [2000, 6, 3, 4],
      [500, 100, 3, 6],
    ],
    drawn: { rows: [500, 2000], apart: 5 },
    run: (points, { clusters }) => fitKernelPca(points, clusters).variances,
    peers: {
      'scikit-learn (ARPACK)': 'clustering.kernel_pca_arpack',
      'scikit-learn (randomised)': 'clustering.kernel_pca_randomised',
    },
    agreement: sameNumbers('variances', 1e-4),
  },
];

function shapesOf({ name, shapes, drawn: { rows, apart } }: Algorithm): Shape[] {
  const drawn = draw(name, { rows, columns: COLUMNS, clusters: CLUSTERS });
  if (drawn) return [{ ...drawn, apart, atLeast: true }];
  return shapes.map(([rows, columns, clusters, apart]) => ({ rows, columns, clusters, apart }));
}

export const jobs: CallJob[] = algorithms.flatMap((algorithm) =>
  shapesOf(algorithm).map((shape) => {
    const { rows, columns, clusters, atLeast: drawn = false } = shape;
    return {
      ...algorithm,
      name: `${algorithm.name}-${rows}x${columns}`,
      title: `${algorithm.title}, ${rows.toLocaleString('en')} × ${columns}, k = ${clusters}`,
      inputs: () => ({ points: blobs(shape) }),
      parameters: ({ points }) => ({ clusters, ...algorithm.parameters?.(points, drawn) }),
      ours: ({ points }, parameters) => algorithm.run(points, parameters),
    };
  }),
);
