// Lays placed students out for the kernel, in blocks of four. A measure keeps only the blocks that are not wholly
// blank, so a gradebook with a few marks a student costs what its marks do.
import type { Grid, Placed } from './measures.ts';

export const BLOCK = 4;

/** A cell is the knot below its value, how far it is from there to the next, and its student's group. */
interface Room {
  /** The first row of each block that a measure keeps, and then a row past the last. */
  blocks: Int32Array;
  knots: Uint8Array;
  fractions: Float32Array;
  groups: Uint8Array;
  heights: Float64Array;
}

/** One measure's cells, with their address in each array of the room. */
export interface Cells extends Record<keyof Room, number> {
  count: number;
  /** The knot that stands for a blank. */
  blank: number;
  hasBlanks: boolean;
}

export function fillCells(grid: Grid, { placesOf, groups }: Pick<Placed, 'placesOf' | 'groups'>, room: Room): Cells[] {
  let first = 0;
  return grid.measures.map(({ knots: { length: blank } }, m) => {
    const places = placesOf(m);
    const own = {
      blocks: room.blocks.subarray(first / BLOCK + m),
      knots: room.knots.subarray(first),
      fractions: room.fractions.subarray(first),
      groups: room.groups.subarray(first),
      heights: room.heights.subarray(first),
    };
    const count = BLOCK * listFilledBlocks(places, blank, own.blocks);
    splitPlaces(places, blank, groups, grid.groups.length + 1, count, own);
    first += count;
    return {
      blocks: own.blocks.byteOffset,
      knots: own.knots.byteOffset,
      fractions: own.fractions.byteOffset,
      groups: own.groups.byteOffset,
      heights: own.heights.byteOffset,
      count,
      blank,
      hasBlanks: places.includes(blank),
    };
  });
}

export function listEveryBlock(blocks: Int32Array): void {
  for (let at = 0; at < blocks.length; at++) blocks[at] = BLOCK * at;
}

/** Gives their number. */
function listFilledBlocks(places: Float32Array, blank: number, blocks: Int32Array): number {
  let count = 0;
  for (let row = 0; row < places.length; row++) {
    if (places[row] === blank) continue;
    blocks[count++] = row & -BLOCK;
    row |= BLOCK - 1;
  }
  blocks[count] = places.length + BLOCK;
  return count;
}

/** The last block is filled up with blanks. A value that is not known has the group `nowhere`. */
function splitPlaces(
  places: Float32Array,
  blank: number,
  codes: Int32Array,
  nowhere: number,
  count: number,
  own: Room,
): void {
  const { blocks, knots, fractions, groups } = own;
  for (let cell = 0; cell < count; cell++) {
    const row = blocks[cell >> 2] + (cell & 3);
    const place = row < places.length ? places[row] : blank;
    const knot = place | 0;
    knots[cell] = knot;
    fractions[cell] = place - knot;
    groups[cell] = knot < blank ? codes[row] : nowhere;
  }
}
