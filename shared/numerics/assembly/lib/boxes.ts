// Bounding boxes of rounded points, 16 to a block. A block of boxes is a rounded block of their low corners, then one of
// their high corners. The first word of each, a point's squared length, is unused.
import { at4, BLOCK } from './distances';

/** A gap too wide for 16 bits is cut short, which leaves the sum a lower bound. */
function addGap(sum: v128, pair: v128, lows: usize, highs: usize): v128 {
  const gap = i16x8.sub_sat_s(pair, i16x8.min_s(i16x8.max_s(pair, v128.load(lows)), v128.load(highs)));
  return i32x4.add(sum, i32x4.dot_i16x8_s(gap, gap));
}

/** Writes, as i32, the squared distances from a rounded point to 16 boxes. */
export function squaresToBoxes(point: usize, lows: usize, words: i32, target: usize): void {
  let sum0 = i32x4.splat(0);
  let sum1 = sum0;
  let sum2 = sum0;
  let sum3 = sum0;
  const end = at4(lows, words * BLOCK);
  for (let low = lows + 64, high = end + 64; low < end; low += 64, high += 64) {
    point += 64;
    const pair = v128.load32_splat(point);
    sum0 = inline.always(addGap(sum0, pair, low, high));
    sum1 = inline.always(addGap(sum1, pair, low + 16, high + 16));
    sum2 = inline.always(addGap(sum2, pair, low + 32, high + 32));
    sum3 = inline.always(addGap(sum3, pair, low + 48, high + 48));
  }
  v128.store(target, sum0);
  v128.store(target, sum1, 16);
  v128.store(target, sum2, 32);
  v128.store(target, sum3, 48);
}

/** Makes the box whose low corner is at `box` enclose the 16 entries of a block. */
export function enclose(box: usize, lows: usize, highs: usize, words: i32): void {
  for (let line: usize = 64; line < at4(0, words * BLOCK); line += 64) {
    let low = v128.load32_splat(lows + line);
    let high = v128.load32_splat(highs + line);
    for (let entry = line + 4; entry < line + 64; entry += 4) {
      low = i16x8.min_s(low, v128.load32_splat(lows + entry));
      high = i16x8.max_s(high, v128.load32_splat(highs + entry));
    }
    v128.store32_lane(box + line, low, 0);
    v128.store32_lane(at4(box, words * BLOCK) + line, high, 0);
  }
}
