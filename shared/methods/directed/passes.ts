// Placed students inside the SIMD kernel. Every pass that a fit or a score makes down a column goes through here.
import bytes from '../../numerics/compiled/keyed.ts';
import { Kernel } from '../../numerics/kernel.ts';
import { roundUp } from '../../numerics/products.ts';
import type { Grid, Placed } from './measures.ts';

/** `assembly/keyed.ts` describes each. */
const kernel = new Kernel<{
  tallySingles(keys: number, values: number, weights: number, rows: number, sums: number, size: number): void;
  tallyDoubles(keys: number, values: number, weights: number, rows: number, sums: number, size: number): void;
  addInterpolated(keys: number, fractions: number, table: number, rows: number, totals: number): void;
  addLookedUp(keys: number, table: number, rows: number, totals: number): void;
  addScaled(values: number, factor: number, rows: number, totals: number): void;
  meanProducts(values: number, first: number, second: number, weights: number, rows: number, means: number): void;
}>(bytes);

const KEYS = 256;
const ROWS_A_STEP = 4;

export interface Moments {
  centre: number;
  spread: number;
}

/**
 * A cell takes six bytes: the knot below its value, how far it is from there to the next, and its student's group.
 * A `Float64Array` that is passed to a method must be one of `columns`. A pair that comes back lasts until the next call.
 */
export class Passes {
  /** Zeroed working columns, with a number for each student. */
  readonly columns: Float64Array[];
  /** How many times each student is taken. */
  readonly counts: Float64Array;
  /** Ends the use of this and its columns. */
  readonly release: () => void;
  readonly #grid: Grid;
  readonly #rows: number;
  readonly #ones: Float64Array;
  readonly #space;

  constructor(grid: Grid, { placesOf, groups }: Pick<Placed, 'placesOf' | 'groups'>, columns: number) {
    const rows = roundUp(groups.length, ROWS_A_STEP);
    const cells = grid.measures.length * rows;
    this.#space = kernel.open({
      table: [Float64Array, KEYS + 1],
      pairs: [Float64Array, 4 * KEYS],
      knots: [Uint8Array, cells],
      fractions: [Float32Array, cells],
      groups: [Uint8Array, cells],
      columns: [Float64Array, (columns + 2) * rows],
    });
    const { arrays, release } = this.#space;
    const column = (at: number): Float64Array => arrays.columns.subarray(at * rows, at * rows + groups.length);
    this.#ones = column(0).fill(1);
    this.counts = column(1);
    this.columns = Array.from({ length: columns }, (_, at) => column(at + 2));
    this.release = release;
    this.#grid = grid;
    this.#rows = rows;
    for (const [m, { knots }] of grid.measures.entries()) {
      const places = placesOf(m);
      splitPlaces(places, arrays.knots.subarray(m * rows), arrays.fractions.subarray(m * rows));
      groupKnown(places, knots.length, groups, grid.groups.length + 1, arrays.groups.subarray(m * rows));
    }
  }

  blankRows(measure: number): Int32Array {
    const keys = this.#space.arrays.knots.subarray(measure * this.#rows, (measure + 1) * this.#rows);
    const blank = this.#grid.measures[measure].knots.length;
    const rows: number[] = [];
    for (let i = keys.indexOf(blank); i >= 0; i = keys.indexOf(blank, i + 1)) rows.push(i);
    return Int32Array.from(rows);
  }

  /** A pair for each knot: how many students are at it or on their way to the next, and the sum of how far they are. */
  tallyKnots(measure: number): Float64Array {
    const { run, at, arrays } = this.#space;
    const first = measure * this.#rows;
    const size = this.#grid.measures[measure].knots.length + 2;
    run.tallySingles(at.knots + first, at.fractions + 4 * first, this.counts.byteOffset, this.#rows, at.pairs, size);
    return arrays.pairs;
  }

  /** A pair for each group: how many of its students have a known value of the measure, and their sum of `values`. */
  tallyGroups(measure: number, values: Float64Array): Float64Array {
    const { run, at, arrays } = this.#space;
    const keys = at.groups + measure * this.#rows;
    const size = this.#grid.groups.length + 2;
    run.tallyDoubles(keys, values.byteOffset, this.counts.byteOffset, this.#rows, at.pairs, size);
    return arrays.pairs;
  }

  /**
   * Adds the height on a curve of each of the first `count` students, and perhaps three more.
   * `curve` has a height for each knot, then one for a blank. Not applicable is 0.
   */
  addHeights(measure: number, curve: ArrayLike<number>, totals: Float64Array, count: number = this.#rows): void {
    const { run, at } = this.#space;
    const first = measure * this.#rows;
    this.#setTable(curve, this.#grid.measures[measure].knots.length + 3);
    run.addInterpolated(
      at.knots + first,
      at.fractions + 4 * first,
      at.table,
      roundUp(count, ROWS_A_STEP),
      totals.byteOffset,
    );
  }

  /** Adds its group's amount to each known value of a measure. A group past the end of `amounts` gets nothing. */
  addByGroup(measure: number, amounts: ArrayLike<number>, totals: Float64Array): void {
    if (amounts.length === 0) return;
    const { run, at } = this.#space;
    this.#setTable(amounts, this.#grid.groups.length + 2);
    run.addLookedUp(at.groups + measure * this.#rows, at.table, this.#rows, totals.byteOffset);
  }

  addScaled(values: Float64Array, factor: number, totals: Float64Array): void {
    this.#space.run.addScaled(values.byteOffset, factor, this.#rows, totals.byteOffset);
  }

  /** A pair of means over the counted students: of values × first, and of values × second. */
  meanProducts(values: Float64Array, first: Float64Array, second: Float64Array): Float64Array {
    const { run, at, arrays } = this.#space;
    run.meanProducts(
      values.byteOffset,
      first.byteOffset,
      second.byteOffset,
      this.counts.byteOffset,
      this.#rows,
      at.pairs,
    );
    return arrays.pairs;
  }

  /** Of values near 0. A spread that is only rounding error is 0. */
  momentsOf(values: Float64Array): Moments {
    const means = this.meanProducts(values, this.#ones, values);
    const variance = means[1] - means[0] * means[0];
    return { centre: means[0] || 0, spread: variance > 1e-10 ? Math.sqrt(variance) : 0 };
  }

  #setTable(entries: ArrayLike<number>, size: number): void {
    const { table } = this.#space.arrays;
    table.set(entries);
    table.fill(0, entries.length, size);
  }
}

function splitPlaces(places: Float32Array, knots: Uint8Array, fractions: Float32Array): void {
  for (let i = 0; i < places.length; i++) {
    knots[i] = places[i];
    fractions[i] = places[i] - knots[i];
  }
}

function groupKnown(places: Float32Array, blank: number, groups: Int32Array, nowhere: number, keys: Uint8Array): void {
  for (let i = 0; i < places.length; i++) keys[i] = places[i] < blank ? groups[i] : nowhere;
}
