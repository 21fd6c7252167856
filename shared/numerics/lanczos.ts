import { range, take } from './arrays.ts';
import { type Eigenpairs, leadingOf } from './eigen.ts';
import { takeRows } from './matrix.ts';
import { algebra, roundUp } from './products.ts';
import { Random } from './random.ts';
import { LANES, orthonormalise, unpadded } from './subspace.ts';

const STEPS_BETWEEN_CHECKS = 4;
/** The steps allowed, which set the memory, are this many and four for each pair. */
const MOST_EXTRA_STEPS = 300;

type Space = ReturnType<typeof openSpace>;

/**
 * The leading eigenpairs of a symmetric operator by Lanczos's method, fully reorthogonalised. It needs the fewest
 * products, so it suits a dense matrix with a falling spectrum, where it ends within a few dozen steps.
 */
export function lanczos(
  multiply: (vector: Float64Array) => Float64Array,
  size: number,
  count: number,
  tolerance: number,
): Eigenpairs {
  const random = new Random('lanczos');
  const length = roundUp(size, LANES);
  const mostSteps = Math.min(size, 4 * count + MOST_EXTRA_STEPS);
  const space = openSpace(length, mostSteps, count);
  const { run, arrays, at } = space;
  const address = (step: number) => at.basis + 8 * step * length;
  const diagonal: number[] = [];
  const beside: number[] = [];
  orthonormalise(space, 0, size, random);
  for (let steps = 1, closedAt = 0; steps <= mostSteps; steps++) {
    arrays.image.set(multiply(arrays.basis.subarray((steps - 1) * length, (steps - 1) * length + size)));
    diagonal.push(run.dot(at.image, address(steps - 1), length));
    if (steps === mostSteps) break;
    arrays.basis.set(arrays.image, steps * length);
    run.addMultiple(address(steps), address(steps - 1), -diagonal[steps - 1], length);
    if (steps > 1) run.addMultiple(address(steps), address(steps - 2), -beside[steps - 2], length);
    orthonormalise(space, steps, size, random);
    beside.push(run.dot(at.image, address(steps), length));
    if (Math.abs(beside[steps - 1]) <= tolerance * Math.max(...diagonal.map(Math.abs))) {
      if (steps > count && addsNothing(space, diagonal, beside, closedAt, count, tolerance)) break;
      // The sequence has closed, and its next vector is only rounding error. A new one starts at random.
      closedAt = steps;
      beside[steps - 1] = 0;
      arrays.basis.fill(0, steps * length, (steps + 1) * length);
      orthonormalise(space, steps, size, random);
    }
    if (closedAt > 0 || steps < count + 2 * STEPS_BETWEEN_CHECKS || steps % STEPS_BETWEEN_CHECKS > 0) continue;

    // A pair's residual is the last entry of its mix times the last link, so the other entries can wait.
    const { values, vectors: ends } = leadingOfTridiagonal(space, diagonal, beside, count, 1);
    if (ends.values.every((end) => Math.abs(end * beside[steps - 1]) <= tolerance * Math.abs(values[0]))) break;
  }

  const { values, vectors: mixes } = leadingOfTridiagonal(space, diagonal, beside, count, diagonal.length);
  arrays.mixes.set(mixes.values);
  run.combine(at.mixes, mixes.rows, mixes.columns, at.basis, length, at.vectors);
  const vectors = unpadded(arrays.vectors, mixes.rows, size);
  space.release();
  return leadingOf({ values, vectors }, count);
}

/**
 * One sequence holds each eigenvalue once, however often it is repeated, as on one-hot columns. But it holds the
 * largest that was left, so the search can end with a sequence, from `start`, that brings nothing into the first `count`.
 */
function addsNothing(
  space: Space,
  diagonal: number[],
  beside: number[],
  start: number,
  count: number,
  tolerance: number,
): boolean {
  const [largestLeft] = leadingOfTridiagonal(space, diagonal.slice(start), beside.slice(start), 1, 1).values;
  const { values } = leadingOfTridiagonal(space, diagonal, beside, count, 1);
  return largestLeft <= values[count - 1] + tolerance * Math.abs(values[0]);
}

function openSpace(length: number, steps: number, count: number) {
  return algebra.open({
    image: [Float64Array, length],
    vectors: [Float64Array, Math.min(count, steps) * length],
    diagonal: [Float64Array, steps],
    beside: [Float64Array, steps],
    basis: [Float64Array, steps * length],
    mixes: [Float64Array, steps * steps],
  });
}

/** The first `count` pairs, with only the last `width` entries of each vector. */
function leadingOfTridiagonal(space: Space, diagonal: number[], beside: number[], count: number, width: number) {
  const { run, arrays, at } = space;
  const size = diagonal.length;
  const scale = Math.max(...diagonal.map(Math.abs), ...beside.map(Math.abs)) || 1;
  arrays.diagonal.set(diagonal.map((entry) => entry / scale));
  arrays.beside.set(beside.map((entry) => entry / scale));
  run.diagonalise(at.diagonal, at.beside, size, at.mixes, width);
  const leading = range(0, size)
    .sort((a, b) => arrays.diagonal[b] - arrays.diagonal[a])
    .subarray(0, count);
  return {
    values: take(arrays.diagonal, leading).map((value) => value * scale),
    vectors: takeRows({ rows: size, columns: width, values: arrays.mixes }, leading),
  };
}
