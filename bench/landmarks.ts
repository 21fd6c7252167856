// How closely landmarks and sampling reproduce the exact result, on synthetic clusters: node bench/landmarks.ts
// Each algorithm runs at the most rows that it treats exactly, then again with a fifth as many landmarks.
import { averageLinkage } from '../shared/clustering/average-linkage.ts';
import { cutTree } from '../shared/clustering/dendrogram.ts';
import { pam } from '../shared/clustering/pam.ts';
import { silhouettes } from '../shared/clustering/silhouette.ts';
import { spectral } from '../shared/clustering/spectral.ts';
import { ward } from '../shared/clustering/ward.ts';
import { fitKernelPca, projectKernel } from '../shared/features/kernel-pca.ts';
import { range } from '../shared/numerics/arrays.ts';
import type { Matrix } from '../shared/numerics/matrix.ts';
import { Random } from '../shared/numerics/random.ts';
import { correlation } from '../shared/numerics/statistics.ts';
import { adjustedRandIndex } from '../shared/validation/agreement.ts';
import { blobs } from './harness/blobs.ts';

const clusters = 4;
const planted = (points: Matrix) => range(0, points.rows).map((row) => row % clusters);

/** Gives a figure for the agreement of the exact result with that from `few` points. */
type Comparison = (points: Matrix, few: number) => string;

const byLabels =
  (cluster: (points: Matrix, exactUpTo: number) => Int32Array): Comparison =>
  (points, few) => {
    const [exact, summarised] = [cluster(points, Infinity), cluster(points, few)];
    const [first, second] = [exact, summarised].map((labels) => adjustedRandIndex(labels, planted(points)).toFixed(2));
    return `${adjustedRandIndex(exact, summarised).toFixed(3)} (${first}, ${second})`;
  };

const comparisons: [name: string, rows: number, compare: Comparison][] = [
  ['Ward', 30_000, byLabels((points, exactUpTo) => cutTree(ward(points, { exactUpTo }), clusters))],
  ['Average linkage', 4500, byLabels((points, exactUpTo) => cutTree(averageLinkage(points, { exactUpTo }), clusters))],
  ['PAM', 4500, byLabels((points, exactUpTo) => pam(points, { clusters, exactUpTo }).labels)],
  [
    'Spectral',
    20_000,
    byLabels((points, exactUpTo) => spectral(points, { clusters, random: new Random(1), exactUpTo }).labels),
  ],
  [
    'Kernel PCA: correlation of the first component',
    2000,
    (points, few) => {
      const component = (exactUpTo: number) => projectKernel(fitKernelPca(points, 1, { exactUpTo }), points).values;
      return Math.abs(correlation(component(Infinity), component(few))).toFixed(3);
    },
  ],
  [
    'Silhouette: error of the sample',
    40_000,
    (points, few) => {
      const mean = (exactUpTo: number) => silhouettes(points, planted(points), { exactUpTo }).mean ?? Number.NaN;
      return Math.abs(mean(Infinity) - mean(few)).toFixed(4);
    },
  ],
];

console.log('For clusterings: the ARI of landmarks with the exact result (and of each with the planted clusters).\n');
console.log('| Algorithm | Rows | Separate clusters | Overlapping clusters |\n| --- | --- | --- | --- |');
for (const [name, rows, compare] of comparisons) {
  const figures = [8, 4].map((apart) => compare(blobs({ rows, columns: 10, clusters, apart }), rows / 5));
  console.log(`| ${name} | ${rows.toLocaleString('en')} | ${figures.join(' | ')} |`);
}
