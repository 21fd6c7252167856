// BIRCH (Zhang, Ramakrishnan and Livny, 1996), as scikit-learn runs it. A clustering feature is kept as a weight, a
// mean and a sum of squares about that mean, which loses no precision far from the origin (Lang and Schubert, 2020).
import { createMatrix, type Matrix, squaredDistance, takeRows } from '../numerics/matrix.ts';
import type { Dendrogram } from './dendrogram.ts';
import { collapseDuplicates } from './duplicates.ts';
import { labelRows } from './labels.ts';
import type { LandmarkOptions } from './landmarks.ts';
import { nearestRow } from './neighbours.ts';
import { ward } from './ward.ts';

export interface BirchOptions extends LandmarkOptions {
  /** The largest root-mean-square radius of a subcluster. */
  threshold: number;
  /** The most entries in a node, at least 2. */
  branching: number;
}

/** A small threshold leaves nearly a subcluster a row, and Ward's linkage of them is quadratic. */
const EXACT_UP_TO = 10_000;

/** Ward's linkage of the subclusters' centres, with each row under its nearest. Cut it for any number of clusters. */
export function birch(matrix: Matrix, options: BirchOptions): Dendrogram {
  const { points, weights, pointOfRow } = collapseDuplicates(matrix, options);
  const tree = new FeatureTree(points.columns, options);
  for (let point = 0; point < points.rows; point++) tree.insert(points, point, weights[point]);

  const centres = tree.subclusterCentres();
  const subclusterOfPoint = nearestRow(points, centres);
  const dendrogram = ward(centres, { exactUpTo: options.exactUpTo ?? EXACT_UP_TO });
  return { ...dendrogram, pointOfRow: labelRows(dendrogram.pointOfRow, labelRows(subclusterOfPoint, pointOfRow)) };
}

/** Entries are numbered, and their features live in flat arrays. A node is a list of entries. */
class FeatureTree {
  readonly #options: BirchOptions;
  readonly #weights: number[] = [];
  readonly #scatters: number[] = [];
  /** The node under each entry, or null for a subcluster. */
  readonly #children: (number[] | null)[] = [];
  readonly #squares: Float64Array;
  #means: Matrix;
  #root: number[] = [];

  constructor(columns: number, options: BirchOptions) {
    this.#options = options;
    this.#squares = new Float64Array(options.branching + 4);
    this.#means = createMatrix(options.branching, columns);
  }

  insert(points: Matrix, point: number, weight: number): void {
    this.#insertUnder(this.#root, points, point, weight);
    if (this.#root.length > this.#options.branching) this.#root = this.#split(this.#root);
  }

  subclusterCentres(): Matrix {
    const subclusters = this.#children.flatMap((child, entry) => (child ? [] : [entry]));
    return takeRows(this.#means, subclusters);
  }

  #insertUnder(node: number[], points: Matrix, point: number, weight: number): void {
    let nearest = -1;
    let least = Infinity;
    const squares = this.#squaresTo(points, point, node, 0);
    for (let i = 0; i < node.length; i++) {
      if (squares[i] >= least) continue;
      least = squares[i];
      nearest = node[i];
    }

    const child = this.#children[nearest];
    if (child) {
      this.#insertUnder(child, points, point, weight);
      this.#absorb(nearest, points, point, weight);
      if (child.length <= this.#options.branching) return;
      const [first, second] = this.#split(child);
      node[node.indexOf(nearest)] = first;
      node.push(second);
      return;
    }

    const total = this.#weights[nearest] + weight;
    const scatter = this.#scatters[nearest] + (least * weight * this.#weights[nearest]) / total;
    if (nearest >= 0 && scatter / total <= this.#options.threshold ** 2) {
      this.#scatters[nearest] = scatter;
    } else {
      nearest = this.#addEntry(null);
      node.push(nearest);
    }
    this.#absorb(nearest, points, point, weight);
  }

  /** The squares from a row to a node's entries from `first` on, until the next call. Four sums at once hide their latency. */
  #squaresTo({ columns, values }: Matrix, row: number, node: number[], first: number): Float64Array {
    const means = this.#means.values;
    const squares = this.#squares;
    const last = node.length - 1;
    for (let i = first; i <= last; i += 4) {
      const start0 = node[i] * columns;
      const start1 = node[Math.min(i + 1, last)] * columns;
      const start2 = node[Math.min(i + 2, last)] * columns;
      const start3 = node[Math.min(i + 3, last)] * columns;
      let sum0 = 0;
      let sum1 = 0;
      let sum2 = 0;
      let sum3 = 0;
      for (let c = 0; c < columns; c++) {
        const value = values[row * columns + c];
        const gap0 = value - means[start0 + c];
        const gap1 = value - means[start1 + c];
        const gap2 = value - means[start2 + c];
        const gap3 = value - means[start3 + c];
        sum0 += gap0 * gap0;
        sum1 += gap1 * gap1;
        sum2 += gap2 * gap2;
        sum3 += gap3 * gap3;
      }
      squares[i] = sum0;
      squares[i + 1] = sum1;
      squares[i + 2] = sum2;
      squares[i + 3] = sum3;
    }
    return squares;
  }

  #addEntry(child: number[] | null): number {
    if (this.#weights.length === this.#means.rows) {
      const larger = createMatrix(2 * this.#means.rows, this.#means.columns);
      larger.values.set(this.#means.values);
      this.#means = larger;
    }
    this.#scatters.push(0);
    this.#children.push(child);
    return this.#weights.push(0) - 1;
  }

  #absorb(entry: number, { columns, values }: Matrix, row: number, weight: number): void {
    const means = this.#means.values;
    this.#weights[entry] += weight;
    const share = weight / this.#weights[entry];
    for (let c = 0; c < columns; c++) {
      means[entry * columns + c] += share * (values[row * columns + c] - means[entry * columns + c]);
    }
  }

  /** Shares a node's entries between its farthest two, and returns an entry for each half. */
  #split(node: number[]): number[] {
    const between = (first: number, second: number) => squaredDistance(this.#means, first, this.#means, second);
    let [one, other] = node;
    let most = 0;
    for (let i = 0; i < node.length; i++) {
      const squares = this.#squaresTo(this.#means, node[i], node, i + 1);
      for (let j = i + 1; j < node.length; j++) {
        if (squares[j] > most) [most, one, other] = [squares[j], node[i], node[j]];
      }
    }
    const halves: number[][] = [[], []];
    for (const entry of node) halves[entry === one || between(entry, one) < between(entry, other) ? 0 : 1].push(entry);
    return halves.map((half) => {
      const parent = this.#addEntry(half);
      for (const entry of half) this.#absorb(parent, this.#means, entry, this.#weights[entry]);
      return parent;
    });
  }
}
