// Placed students inside the SIMD kernel. Every pass that a fit or a score makes down a column goes through here.

import bytes from '../../numerics/compiled/keyed.ts';
import { Kernel } from '../../numerics/kernel.ts';
import { roundUp } from '../../numerics/products.ts';
import { sum } from '../../numerics/statistics.ts';
import { BLOCK, type Cells, fillCells, listEveryBlock } from './cells.ts';
import type { Grid, Placed } from './measures.ts';

/** `assembly/keyed.ts` describes each. */
const kernel = new Kernel<{
  tallySingles(
    blocks: number,
    end: number,
    keys: number,
    values: number,
    weights: number,
    sums: number,
    size: number,
  ): void;
  tallyDoubles(
    blocks: number,
    end: number,
    keys: number,
    values: number,
    weights: number,
    sums: number,
    size: number,
  ): void;
  setInterpolated(cells: number, keys: number, fractions: number, table: number, values: number): void;
  addInterpolated(blocks: number, end: number, keys: number, fractions: number, table: number, totals: number): void;
  addLookedUp(blocks: number, end: number, keys: number, table: number, totals: number): void;
  addScaled(blocks: number, end: number, values: number, factor: number, totals: number): void;
  sumPowers(blocks: number, end: number, values: number, weights: number, sums: number): void;
  sumProducts(
    blocks: number,
    end: number,
    values: number,
    first: number,
    second: number,
    weights: number,
    sums: number,
  ): void;
  sumUnless(
    blocks: number,
    end: number,
    keys: number,
    key: number,
    column: number,
    weights: number,
    sums: number,
  ): void;
  addUnless(cells: number, keys: number, key: number, amount: number, values: number): void;
}>(bytes);

const KEYS = 256;

export interface Moments {
  centre: number;
  spread: number;
}

interface Needs {
  columns: number;
  /** A fit works on each measure's heights many times. A score only adds them up. */
  keepsHeights: boolean;
}

/**
 * A measure's heights are taken less that of its blank, so that a pass can leave out the blocks that are wholly blank.
 * A `Float64Array` that is passed to a method must be one of `columns`. A pair that comes back lasts until the next call.
 */
export class Passes {
  /** Zeroed working columns, with a number for each student. */
  readonly columns: Float64Array[];
  /** How many times each student is taken. */
  readonly counts: Float64Array;
  /** Ends the use of this and its columns. */
  readonly release: () => void;
  readonly #cells: Cells[];
  readonly #groups: number;
  readonly #rows: number;
  readonly #space;
  #counted = Number.NaN;

  constructor(grid: Grid, placed: Pick<Placed, 'placesOf' | 'groups'>, { columns, keepsHeights }: Needs) {
    const { length } = placed.groups;
    const rows = roundUp(length, BLOCK);
    const most = grid.measures.length * rows;
    this.#space = kernel.open({
      table: [Float64Array, KEYS + 1],
      pairs: [Float64Array, 4 * KEYS],
      counts: [Float64Array, rows],
      everyBlock: [Int32Array, rows / BLOCK + 1],
      blocks: [Int32Array, most / BLOCK + grid.measures.length],
      knots: [Uint8Array, most],
      fractions: [Float32Array, most],
      groups: [Uint8Array, most],
      heights: [Float64Array, keepsHeights ? most : 0],
      columns: [Float64Array, columns * rows],
    });
    const { arrays, release } = this.#space;
    this.counts = arrays.counts.subarray(0, length);
    this.columns = Array.from({ length: columns }, (_, at) => arrays.columns.subarray(at * rows, at * rows + length));
    this.release = release;
    this.#groups = grid.groups.length;
    this.#rows = rows;
    this.#cells = fillCells(grid, placed, arrays);
    listEveryBlock(arrays.everyBlock);
  }

  /** Means are over the students who were counted when this was last called. */
  recount(): void {
    this.#counted = sum(this.counts);
  }

  hasBlanks(measure: number): boolean {
    return this.#cells[measure].hasBlanks;
  }

  /** A pair for each knot: how many students are at it or on their way to the next, and the sum of how far they are. */
  tallyKnots(measure: number): Float64Array {
    const { run, at, arrays } = this.#space;
    const { blocks, knots, fractions, blank } = this.#cells[measure];
    run.tallySingles(blocks, this.#rows, knots, fractions, at.counts, at.pairs, blank + 2);
    return arrays.pairs;
  }

  /** A pair for each group: how many of its students have a known value of the measure, and their sum of heights. */
  tallyGroups(measure: number): Float64Array {
    const { run, at, arrays } = this.#space;
    const { blocks, groups, heights } = this.#cells[measure];
    run.tallyDoubles(blocks, this.#rows, groups, heights, at.counts, at.pairs, this.#groups + 2);
    return arrays.pairs;
  }

  /** A pair: how many students are not blank on the measure, and their sum of a column. */
  tallyFilled(measure: number, column: Float64Array): Float64Array {
    const { run, at, arrays } = this.#space;
    const { blocks, knots, blank } = this.#cells[measure];
    run.sumUnless(blocks, this.#rows, knots, blank, column.byteOffset, at.counts, at.pairs);
    return arrays.pairs;
  }

  /** `curve` has a height for each knot, then one for a blank. Not applicable is 0. */
  setHeights(measure: number, curve: ArrayLike<number>): void {
    const { run, at } = this.#space;
    const { count, knots, fractions, heights } = this.#cells[measure];
    this.#setCurve(curve);
    run.setInterpolated(count, knots, fractions, at.table, heights);
  }

  /** Adds its group's amount to each known value's height. A group past the end of `amounts` gets nothing. */
  correctHeights(measure: number, amounts: ArrayLike<number>): void {
    const { count, groups, heights } = this.#cells[measure];
    this.#addAmounts(this.#space.at.everyBlock, count, groups, amounts, heights);
  }

  /** A blank stays at 0, so it is the other heights that move. */
  raiseBlanks(measure: number, rise: number): void {
    const { count, knots, blank, heights } = this.#cells[measure];
    this.#space.run.addUnless(count, knots, blank, -rise, heights);
  }

  /** Adds what `setHeights` would set to the totals of the first `count` students, and perhaps three more. */
  addHeights(measure: number, curve: ArrayLike<number>, totals: Float64Array, count: number = this.#rows): void {
    const { run, at } = this.#space;
    const { blocks, knots, fractions } = this.#cells[measure];
    this.#setCurve(curve);
    run.addInterpolated(blocks, count, knots, fractions, at.table, totals.byteOffset);
  }

  /** Adds what `correctHeights` would add to each student's total. */
  addByGroup(measure: number, amounts: ArrayLike<number>, totals: Float64Array): void {
    const { blocks, groups } = this.#cells[measure];
    this.#addAmounts(blocks, this.#rows, groups, amounts, totals.byteOffset);
  }

  addScaled(measure: number, factor: number, totals: Float64Array): void {
    const { blocks, heights } = this.#cells[measure];
    this.#space.run.addScaled(blocks, this.#rows, heights, factor, totals.byteOffset);
  }

  /** A pair of means: of the measure's heights × first, and of its heights × second. */
  meanProducts(measure: number, first: Float64Array, second: Float64Array): Float64Array {
    const { run, at } = this.#space;
    const { blocks, heights } = this.#cells[measure];
    run.sumProducts(blocks, this.#rows, heights, first.byteOffset, second.byteOffset, at.counts, at.pairs);
    return this.#means();
  }

  momentsOfHeights(measure: number): Moments {
    const { blocks, heights } = this.#cells[measure];
    return this.#moments(blocks, heights);
  }

  momentsOf(column: Float64Array): Moments {
    return this.#moments(this.#space.at.everyBlock, column.byteOffset);
  }

  /** Of values near 0. A spread that is only rounding error is 0. */
  #moments(blocks: number, values: number): Moments {
    const { run, at } = this.#space;
    run.sumPowers(blocks, this.#rows, values, at.counts, at.pairs);
    const means = this.#means();
    const variance = means[1] - means[0] * means[0];
    return { centre: means[0] || 0, spread: variance > 1e-10 ? Math.sqrt(variance) : 0 };
  }

  #means(): Float64Array {
    const { pairs } = this.#space.arrays;
    pairs[0] /= this.#counted;
    pairs[1] /= this.#counted;
    return pairs;
  }

  #setCurve(curve: ArrayLike<number>): void {
    const { table } = this.#space.arrays;
    const { length } = curve;
    const blank = curve[length - 1];
    for (let k = 0; k < length; k++) table[k] = curve[k] - blank;
    table[length] = table[length + 1] = 0 - blank;
  }

  #addAmounts(blocks: number, end: number, groups: number, amounts: ArrayLike<number>, totals: number): void {
    if (amounts.length === 0) return;
    const { run, at, arrays } = this.#space;
    arrays.table.set(amounts);
    arrays.table.fill(0, amounts.length, this.#groups + 2);
    run.addLookedUp(blocks, end, groups, at.table, totals);
  }
}
