// Blocks of points rounded to 16-bit integers, for screening. One instruction multiplies eight coordinates, at half
// the memory of f32, and squares are exact for the rounded points. A point's first word is its squared length, and
// each further word holds two coordinates.
import { at4, at8, BLOCK, SQUARES } from './distances';
import { origin } from './frame';

/** The unit ball's radius once rounded. The square of its diameter fits in an i32. */
export const LENGTH: f64 = 23_000;

export function wordsFor(columns: i32): i32 {
  return 1 + ((columns + 1) >> 1);
}

/** Rounds two coordinates into the first word. Adding 1.5 × 2⁵² leaves the nearest whole number in the low bits. */
function roundPair(values: v128, origins: v128, scale: f64): v128 {
  const sums = f64x2.add(f64x2.mul(f64x2.sub(values, origins), f64x2.splat(scale)), f64x2.splat(6755399441055744));
  return i16x8.shuffle(sums, sums, 0, 4, 0, 4, 0, 4, 0, 4);
}

/** Writes an f64 row, less the frame's origin and times `scale`, as the point that `pointIn` gave. */
export function placeRounded(point: usize, row: usize, scale: f64, columns: i32): void {
  let square = i32x4.splat(0);
  let word = point + 64;
  let centre = origin;
  for (const end = at8(row, columns & ~1); row < end; row += 16, centre += 16, word += 64) {
    const pair = inline.always(roundPair(v128.load(row), v128.load(centre), scale));
    v128.store32_lane(word, pair, 0);
    square = i32x4.add(square, i32x4.dot_i16x8_s(pair, pair));
  }
  if (columns & 1) {
    const pair = inline.always(roundPair(v128.load64_zero(row), v128.load64_zero(centre), scale));
    v128.store32_lane(word, pair, 0);
    square = i32x4.add(square, i32x4.dot_i16x8_s(pair, pair));
  }
  v128.store32_lane(point, square, 0);
}

function storeSquares(lane: usize, block: usize, own: v128, products: v128): v128 {
  const squares = i32x4.sub(i32x4.add(own, v128.load(block + lane)), i32x4.add(products, products));
  v128.store(SQUARES + lane, squares);
  return squares;
}

/** Leaves in `SQUARES`, as i32, the squared distances from a point to the 16 of a block. Returns each lane's least. */
export function roundedSquaresToBlock(point: usize, block: usize, words: i32): v128 {
  const own = v128.load32_splat(point);
  const end = at4(block, words * BLOCK);
  let sum0 = i32x4.splat(0);
  let sum1 = sum0;
  let sum2 = sum0;
  let sum3 = sum0;
  let line = block + 64;
  do {
    point += 64;
    const pair = v128.load32_splat(point);
    sum0 = i32x4.add(sum0, i32x4.dot_i16x8_s(pair, v128.load(line)));
    sum1 = i32x4.add(sum1, i32x4.dot_i16x8_s(pair, v128.load(line, 16)));
    sum2 = i32x4.add(sum2, i32x4.dot_i16x8_s(pair, v128.load(line, 32)));
    sum3 = i32x4.add(sum3, i32x4.dot_i16x8_s(pair, v128.load(line, 48)));
    line += 64;
  } while (line < end);
  return i32x4.min_s(
    i32x4.min_s(inline.always(storeSquares(0, block, own, sum0)), inline.always(storeSquares(16, block, own, sum1))),
    i32x4.min_s(inline.always(storeSquares(32, block, own, sum2)), inline.always(storeSquares(48, block, own, sum3))),
  );
}

/** Writes the dot products of a point with the 16 of a block, then those of the point after it. Each load serves both. */
export function productsOfPair(point: usize, block: usize, words: i32, target: usize): void {
  let upper0 = i32x4.splat(0);
  let upper1 = upper0;
  let upper2 = upper0;
  let upper3 = upper0;
  let lower0 = upper0;
  let lower1 = upper0;
  let lower2 = upper0;
  let lower3 = upper0;
  const end = at4(block, words * BLOCK);
  let line = block + 64;
  do {
    point += 64;
    const upper = v128.load32_splat(point);
    const lower = v128.load32_splat(point, 4);
    let pairs = v128.load(line);
    upper0 = i32x4.add(upper0, i32x4.dot_i16x8_s(upper, pairs));
    lower0 = i32x4.add(lower0, i32x4.dot_i16x8_s(lower, pairs));
    pairs = v128.load(line, 16);
    upper1 = i32x4.add(upper1, i32x4.dot_i16x8_s(upper, pairs));
    lower1 = i32x4.add(lower1, i32x4.dot_i16x8_s(lower, pairs));
    pairs = v128.load(line, 32);
    upper2 = i32x4.add(upper2, i32x4.dot_i16x8_s(upper, pairs));
    lower2 = i32x4.add(lower2, i32x4.dot_i16x8_s(lower, pairs));
    pairs = v128.load(line, 48);
    upper3 = i32x4.add(upper3, i32x4.dot_i16x8_s(upper, pairs));
    lower3 = i32x4.add(lower3, i32x4.dot_i16x8_s(lower, pairs));
    line += 64;
  } while (line < end);
  v128.store(target, upper0);
  v128.store(target, upper1, 16);
  v128.store(target, upper2, 32);
  v128.store(target, upper3, 48);
  v128.store(target, lower0, 64);
  v128.store(target, lower1, 80);
  v128.store(target, lower2, 96);
  v128.store(target, lower3, 112);
}
