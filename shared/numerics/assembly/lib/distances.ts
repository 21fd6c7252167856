// Distances for every clustering kernel. `numerics/blocks.ts` describes the block layout.

export const BLOCK: i32 = 16;

/** Where a search of one block leaves its 16 results. */
export const SQUARES: usize = memory.data(64, 64);

export function at4(array: usize, index: i32): usize {
  return array + ((index as usize) << 2);
}

export function at8(array: usize, index: i32): usize {
  return array + ((index as usize) << 3);
}

/** The first coordinate of a point in the blocks. Its next ones follow at steps of 64 bytes. */
export function pointIn(blocks: usize, point: i32, columns: i32): usize {
  return at4(blocks, (point & ~15) * columns + (point & 15));
}

/** One bit for each of 16 comparisons. */
export function bitsOf(first: v128, second: v128, third: v128, fourth: v128): i32 {
  return i8x16.bitmask(i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(first, second), i16x8.narrow_i32x4_s(third, fourth)));
}

export function sumOfLanes(lanes: v128): f64 {
  const pairs = f32x4.add(lanes, f32x4.shuffle(lanes, lanes, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

/** The squared distance between two f64 rows, summed in column order so that ties fall as they do in SciPy. */
export function exactSquare(first: usize, second: usize, columns: i32): f64 {
  let sum: f64 = 0;
  for (let c = 0; c < columns; c++) {
    const gap = load<f64>(at8(first, c)) - load<f64>(at8(second, c));
    sum += gap * gap;
  }
  return sum;
}

/** As `exactSquare` but for the order of the sum, and twice as quick. */
export function pairedSquare(first: usize, second: usize, length: i32): f64 {
  let sum = f64x2.splat(0);
  for (const end = at8(first, length & ~1); first < end; first += 16, second += 16) {
    const gap = f64x2.sub(v128.load(first), v128.load(second));
    sum = f64x2.add(sum, f64x2.mul(gap, gap));
  }
  const last = length & 1 ? load<f64>(first) - load<f64>(second) : 0;
  return f64x2.extract_lane(sum, 0) + f64x2.extract_lane(sum, 1) + last * last;
}
