// One hidden layer of ReLU units and a softmax, trained by Adam on shuffled batches, with scikit-learn's defaults.
import * as z from 'zod';
import { scalerSchema } from '../features/scaling.ts';
import { take } from '../numerics/arrays.ts';
import { createMatrix, type Matrix } from '../numerics/matrix.ts';
import type { Random } from '../numerics/random.ts';
import { dense, padded, scalerOf, scaleToSingles } from './dense.ts';
import { type Examples, repeatRows } from './examples.ts';

export interface NetworkRecipe {
  kind: 'neural-network';
  /** Default: 100. */
  hidden?: number;
  /** The most passes over the rows; it stops sooner once the loss has settled. Default: 200. */
  epochs?: number;
  /** Default: 0.001. */
  learningRate?: number;
  /** Default: 0.0001. */
  l2?: number;
}

const BATCH = 200;
const TOLERANCE = 1e-4;
const PATIENCE = 10;

/**
 * Both layers are padded to whole tiles. The input after the last column and the unit after the last hidden one are
 * always 1, so the biases are ordinary weights.
 */
function shapeOf(columns: number, hidden: number, classes: number) {
  return { columns, hidden, classes, width: padded(columns + 1), units: padded(hidden + 1), outputs: padded(classes) };
}

export const networkSchema = z
  .strictObject({
    kind: z.literal('neural-network'),
    scaler: scalerSchema,
    hidden: z.int().positive(),
    classes: z.int().positive(),
    /** The first layer as [width][units], then the second as [units][outputs]. */
    weights: z.array(z.number()),
  })
  .refine(({ scaler, hidden, classes, weights }) => {
    const { width, units, outputs } = shapeOf(scaler.length, hidden, classes);
    return weights.length === units * (width + outputs);
  }, 'The network has the wrong number of weights');
type Network = z.output<typeof networkSchema>;

export function fitNetwork(recipe: NetworkRecipe, examples: Examples, random: Random): Network {
  const { hidden = 100, epochs = 200, learningRate = 0.001, l2 = 0.0001 } = recipe;
  const rows = repeatRows(examples);
  const scaler = scalerOf(examples);
  const points = scaleToSingles(scaler, examples.inputs);
  const layers = new Layers(shapeOf(scaler.length, hidden, examples.classes), points, examples.inputs.rows);
  layers.randomise(random.fork('weights'));
  const shuffles = random.fork('batches');
  for (
    let epoch = 0, step = 0, best = Number.POSITIVE_INFINITY, stale = 0;
    epoch < epochs && stale <= PATIENCE;
    epoch++
  ) {
    const order = take(rows, shuffles.sample(rows.length));
    let loss = 0;
    for (let start = 0; start < order.length; start += BATCH) {
      const batch = order.subarray(start, start + BATCH);
      step++;
      layers.forward(batch);
      loss +=
        layers.learn(examples.labels, batch, (learningRate * Math.sqrt(1 - 0.999 ** step)) / (1 - 0.9 ** step), l2) /
        order.length;
    }
    stale = loss > best - TOLERANCE ? stale + 1 : 0;
    best = Math.min(best, loss);
  }
  const weights = [...layers.space.arrays.weights];
  layers.space.release();
  return { kind: 'neural-network', scaler, hidden, classes: examples.classes, weights };
}

export function networkProbabilities({ scaler, hidden, classes, weights }: Network, inputs: Matrix): Matrix {
  const shape = shapeOf(scaler.length, hidden, classes);
  const points = scaleToSingles(scaler, inputs);
  const layers = new Layers(shape, points, inputs.rows);
  const { arrays, release } = layers.space;
  arrays.weights.set(weights);
  const probabilities = createMatrix(inputs.rows, classes);
  for (let start = 0; start < inputs.rows; start += BATCH) {
    const batch = Int32Array.from({ length: Math.min(BATCH, inputs.rows - start) }, (_, i) => start + i);
    layers.forward(batch);
    for (let i = 0; i < batch.length; i++) {
      for (let c = 0; c < classes; c++)
        probabilities.values[(start + i) * classes + c] = arrays.output[i * shape.outputs + c];
    }
  }
  release();
  return probabilities;
}

/** The weights, and one batch on its way through them. */
class Layers {
  readonly space;
  readonly #shape: ReturnType<typeof shapeOf>;
  /** Of two classes the first keeps a score of 0, which makes one logistic unit. Two would learn twice as fast, and overfit. */
  readonly #firstLearnt: number;

  constructor(shape: ReturnType<typeof shapeOf>, points: Float32Array, rows: number) {
    const { columns, width, units, outputs } = shape;
    const weights = [Float32Array, units * (width + outputs)] as const;
    this.#shape = shape;
    this.#firstLearnt = shape.classes === 2 ? 1 : 0;
    this.space = dense.open({
      weights,
      gradients: weights,
      means: weights,
      squares: weights,
      transposed: [Float32Array, outputs * units],
      input: [Float32Array, BATCH * width],
      activity: [Float32Array, BATCH * units],
      blame: [Float32Array, BATCH * units],
      output: [Float32Array, BATCH * outputs],
      batch: [Int32Array, BATCH],
      points: [Float32Array, rows * width],
    });
    const paddedPoints = this.space.arrays.points;
    for (let row = 0; row < rows; row++) {
      for (let c = 0; c < columns; c++) paddedPoints[row * width + c] = points[row * columns + c];
      paddedPoints[row * width + columns] = 1;
    }
  }

  /** Glorot's uniform start. */
  randomise(random: Random): void {
    const { columns, hidden, classes, width, units, outputs } = this.#shape;
    const draw = (first: number, stride: number, fanIn: number, fanOut: number): void => {
      const bound = Math.sqrt(6 / (fanIn + fanOut));
      for (let from = 0; from <= fanIn; from++) {
        for (let to = 0; to < fanOut; to++)
          this.space.arrays.weights[first + from * stride + to] = bound * (2 * random.next() - 1);
      }
    };
    draw(0, units, columns, hidden);
    draw(width * units + this.#firstLearnt, outputs, hidden, classes - this.#firstLearnt);
  }

  /** Leaves the batch's probabilities in `output`. */
  forward(batch: Int32Array): void {
    const { columns, hidden, classes, width, units, outputs } = this.#shape;
    const { run, at, arrays } = this.space;
    const { activity, output } = arrays;
    const height = padded(batch.length);
    arrays.batch.set(batch);
    run.gather(at.points, at.batch, batch.length, width, at.input);
    run.multiply(at.input, width, 1, at.weights, at.activity, height, units, columns + 1);
    run.gate(at.activity, at.activity, height * units);
    for (let i = 0; i < batch.length; i++) activity[i * units + hidden] = 1;
    run.multiply(at.activity, units, 1, at.weights + 4 * width * units, at.output, height, outputs, hidden + 1);
    for (let i = 0; i < batch.length; i++) softmax(output, i * outputs, i * outputs + classes);
  }

  /** Takes one step down the gradient of the batch's mean log loss, and returns the sum of that loss. */
  learn(labels: Examples['labels'], batch: Int32Array, rate: number, l2: number): number {
    const { columns, hidden, classes, width, units, outputs } = this.#shape;
    const { run, at, arrays } = this.space;
    const { output, transposed, weights } = arrays;
    const size = batch.length;
    let loss = 0;
    for (let i = 0; i < size; i++) {
      loss -= Math.log(output[i * outputs + labels[batch[i]]] + 1e-30);
      output[i * outputs + labels[batch[i]]] -= 1;
      for (let c = 0; c < classes; c++) output[i * outputs + c] *= c < this.#firstLearnt ? 0 : 1 / size;
    }
    for (let unit = 0; unit < hidden; unit++) {
      for (let c = 0; c < classes; c++) transposed[c * units + unit] = weights[width * units + unit * outputs + c];
    }
    run.multiply(at.activity, 1, units, at.output, at.gradients + 4 * width * units, units, outputs, size);
    run.multiply(at.output, outputs, 1, at.transposed, at.blame, padded(size), units, classes);
    run.gate(at.blame, at.activity, size * units);
    run.multiply(at.input, 1, width, at.blame, at.gradients, 4 * Math.ceil((columns + 1) / 4), units, size);
    run.adam(at.weights, at.gradients, at.means, at.squares, weights.length, rate, l2 / size);
    return loss;
  }
}

/** Scores are held within 30 of the top, which keeps denormal numbers, which are slow, out of the gradients. */
function softmax(values: Float32Array, start: number, end: number): void {
  let top = values[start];
  for (let i = start + 1; i < end; i++) if (values[i] > top) top = values[i];
  let total = 0;
  for (let i = start; i < end; i++) {
    values[i] = Math.exp(Math.max(values[i] - top, -30));
    total += values[i];
  }
  for (let i = start; i < end; i++) values[i] /= total;
}
