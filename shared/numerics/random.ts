import { hash } from 'node:crypto';
import { xoroshiro128plusFromState } from 'pure-rand/generator/xoroshiro128plus';
import type { RandomGenerator } from 'pure-rand/types/RandomGenerator';
import { range } from './arrays.ts';

/**
 * A seeded random stream, named by a path such as `new Random(seed, 'bootstrap', 17)`.
 * Streams with different paths are independent, so a result never depends on how work was sharded.
 */
export class Random {
  readonly #path: (string | number)[];
  readonly #generator: RandomGenerator;

  constructor(...path: (string | number)[]) {
    const digest = hash('sha256', JSON.stringify(path), 'buffer');
    this.#path = path;
    this.#generator = xoroshiro128plusFromState([0, 4, 8, 12].map((offset) => digest.readInt32LE(offset)));
  }

  /** An independent stream, the same however much of this one has been drawn. */
  fork(...path: (string | number)[]): Random {
    return new Random(...this.#path, ...path);
  }

  /** Uniform in [0, 1), in steps of 2⁻³². */
  next(): number {
    return (this.#generator.next() >>> 0) / 2 ** 32;
  }

  /** A whole number from 0 to `bound` - 1. */
  integer(bound: number): number {
    return Math.floor(this.next() * bound);
  }

  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.next())) * Math.cos(2 * Math.PI * this.next());
  }

  /** `size` distinct indices below `count`, in random order: by default, a permutation. */
  sample(count: number, size: number = count): Int32Array {
    const indices = range(0, count);
    for (let i = 0; i < Math.min(size, count); i++) {
      const other = i + this.integer(count - i);
      const chosen = indices[other];
      indices[other] = indices[i];
      indices[i] = chosen;
    }
    return indices.slice(0, size);
  }

  /** A bootstrap resample of `count` rows, as the number of times that each was drawn. */
  resample(count: number, weights: Float64Array = new Float64Array(count)): Float64Array {
    weights.fill(0);
    for (let draw = 0; draw < count; draw++) weights[this.integer(count)]++;
    return weights;
  }
}
