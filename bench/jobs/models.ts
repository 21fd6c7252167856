// Each classifier on its goal's own shape, and on a taller and a wider one. With `--draw`, on one drawn shape.
// A job fits, then scores held-out rows.
import { fitClassifier, predictProbabilities, type Recipe } from '../../shared/models/classifier.ts';
import type { Examples } from '../../shared/models/examples.ts';
import { fitForest } from '../../shared/models/trees/forest.ts';
import { treeShap } from '../../shared/models/trees/shap.ts';
import { type Ensemble, LEAF, type Tree } from '../../shared/models/trees/tree.ts';
import { columnOf, createMatrix, fromRows, type Matrix, rowOf } from '../../shared/numerics/matrix.ts';
import { Random } from '../../shared/numerics/random.ts';
import { rocAuc } from '../../shared/validation/accuracy.ts';
import { sameNumbers } from '../harness/agreement.ts';
import { COLUMNS, draw, type Range } from '../harness/draw.ts';
import type { CallJob, Inputs } from '../harness/job.ts';

type Shape = [rows: number, columns: number];

const HELD_OUT = 1000;
/** Ours may trail the peer's held-out AUC by this much, which is about what a change of seed does. */
const AUC_TOLERANCE = 0.01;

type Learner = Pick<CallJob, 'name' | 'title' | 'target' | 'peers'> & {
  recipe: Recipe;
  shapes: Shape[];
  drawnRows: Range;
};

const learners: Learner[] = [
  {
    name: 'random-forest',
    title: 'Random forest, 500 trees',
    target: 2,
    recipe: { kind: 'random-forest', trees: 500 },
    shapes: [
      [3630, 34],
      [30_000, 10],
      [1000, 300],
    ],
    drawnRows: [2000, 10_000],
    peers: { 'scikit-learn': 'models.random_forest' },
  },
  {
    name: 'boosting',
    title: 'Boosting, 100 trees of 31 leaves',
    target: 1,
    recipe: { kind: 'boosting' },
    shapes: [
      [3630, 34],
      [200_000, 20],
      [5000, 300],
    ],
    drawnRows: [2000, 100_000],
    peers: {
      'LightGBM (by row)': 'models.lightgbm_by_row',
      'LightGBM (by column)': 'models.lightgbm_by_column',
      'scikit-learn': 'models.histogram_boosting',
    },
  },
  {
    name: 'svm',
    title: 'SVM, Gaussian kernel',
    target: 1,
    recipe: { kind: 'svm' },
    shapes: [
      [3630, 34],
      [5000, 6],
      [1000, 300],
    ],
    drawnRows: [2000, 5000],
    peers: { 'scikit-learn': 'models.svm' },
  },
  {
    name: 'neural-network',
    title: 'Neural network, 100 units, 50 passes',
    target: 1,
    recipe: { kind: 'neural-network', epochs: 50 },
    shapes: [
      [3630, 34],
      [30_000, 10],
      [5000, 150],
    ],
    drawnRows: [2000, 20_000],
    peers: { 'scikit-learn': 'models.neural_network' },
  },
];

/** Synthetic columns as an export has them, in turn a mark, a count and a yes or no, with an outcome that bends. */
function table(rows: number, columns: number, name: string): { points: Matrix; labels: Matrix } {
  const random = new Random('table', name, rows, columns);
  const points = createMatrix(rows, columns);
  const labels = createMatrix(rows, 1);
  for (let row = 0; row < rows; row++) {
    const draws = Array.from({ length: columns }, () => random.normal());
    const cells = draws.map((z, c) => [Math.round(1200 + 200 * z) / 100, Math.round(6 + 2 * z), +(z > 0.7)][c % 3]);
    points.values.set(cells, row * columns);
    const risk = 2 * draws[0] - 1.5 * draws[1] + 2 * cells[2] + draws[3 % columns] * draws[4 % columns] - 1;
    labels.values[row] = +(risk + random.normal() > 0);
  }
  return { points, labels };
}

function examplesOf({ points, labels }: Inputs): Examples {
  return { inputs: points, labels: new Int8Array(labels.values), classes: 2 };
}

function named({ name, title }: Pick<CallJob, 'name' | 'title'>, [rows, columns]: Shape) {
  return { name: `${name}-${rows}x${columns}`, title: `${title}, ${rows.toLocaleString('en')} × ${columns}` };
}

function shapesOf({ name, shapes, drawnRows }: Learner): Shape[] {
  const drawn = draw(name, { rows: drawnRows, columns: COLUMNS });
  return drawn ? [[drawn.rows, drawn.columns]] : shapes;
}

function learnerJob({ recipe, ...learner }: Learner, shape: Shape): CallJob {
  const held = () => table(HELD_OUT, shape[1], 'held out');
  return {
    ...learner,
    ...named(learner, shape),
    inputs: () => ({ ...table(...shape, 'training'), held: held().points }),
    ours: (inputs) =>
      columnOf(predictProbabilities(fitClassifier(recipe, examplesOf(inputs), new Random(1)), inputs.held), 1),
    agreement(ours, peer) {
      const [own, theirs] = [ours, peer].map((scores) => rocAuc(scores, held().labels.values));
      return { agrees: own >= theirs - AUC_TOLERANCE, text: `AUC ${own.toFixed(3)} and ${theirs.toFixed(3)}` };
    },
  };
}

/** One row for each node: its tree, column, left child, threshold, value and cover. */
function nodeTable({ trees }: Ensemble): Matrix {
  return fromRows(
    trees.flatMap((tree, number) => {
      const { covers = [] } = tree;
      let [split, leaf] = [0, 0];
      return tree.nodes.map((column) =>
        column === LEAF
          ? [number, LEAF, LEAF, 0, tree.values[leaf], covers[leaf++]]
          : [number, column, 2 * split + 1, tree.thresholds[split++], 0, 0],
      );
    }),
  );
}

function ensembleOf(nodes: Matrix, columns: number): Ensemble {
  const trees: Required<Tree>[] = [];
  for (let node = 0; node < nodes.rows; node++) {
    const [number, column, , threshold, value, cover] = rowOf(nodes, node);
    trees[number] ??= { nodes: [], thresholds: [], missingRight: [], values: [], covers: [] };
    const tree = trees[number];
    tree.nodes.push(column);
    if (column === LEAF) {
      tree.values.push(value);
      tree.covers.push(cover);
    } else {
      tree.thresholds.push(threshold);
      tree.missingRight.push(0);
    }
  }
  return { columns, outputs: 1, base: 0, trees };
}

/** Both sides explain the same forest, which is grown before the clock starts. */
function shapJob(shape: Shape, trees: number, maxDepth: number): CallJob {
  return {
    ...named({ name: 'tree-shap', title: `TreeSHAP, ${trees} trees of depth ${maxDepth}` }, shape),
    target: 2,
    inputs() {
      const training = table(...shape, 'training');
      const forest = fitForest({ kind: 'random-forest', trees, maxDepth }, examplesOf(training), new Random(1));
      return { points: training.points, nodes: nodeTable(forest) };
    },
    ours: ({ points, nodes }) => treeShap(ensembleOf(nodes, points.columns), points).values.values,
    peers: { shap: 'models.tree_shap' },
    agreement: sameNumbers('every value', 1e-9),
  };
}

function shapJobs(): CallJob[] {
  const drawn = draw('tree-shap', { rows: [2000, 10_000], columns: COLUMNS, depth: [3, 10] });
  if (drawn) return [shapJob([drawn.rows, drawn.columns], 100, drawn.depth)];
  return [shapJob([3630, 34], 100, 8), shapJob([20_000, 10], 200, 3), shapJob([1000, 300], 40, 16)];
}

export const jobs: CallJob[] = [
  ...learners.flatMap((learner) => shapesOf(learner).map((shape) => learnerJob(learner, shape))),
  ...shapJobs(),
];
