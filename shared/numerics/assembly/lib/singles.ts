// Squared distances to the 16 points of an f32 block. Points are as `pointIn` gives them.

/** A square from products is trusted if it is this share of the two squared lengths: under 5 bits then cancel. */
const LEAST_SHARE: f32 = 1.0 / 24;

/** As Σ (x - y)², which is always accurate. */
export function squaresByGaps(point: usize, block: usize, columns: i32, target: usize): void {
  let sum0 = f32x4.splat(0);
  let sum1 = sum0;
  let sum2 = sum0;
  let sum3 = sum0;
  const end = block + ((columns as usize) << 6);
  do {
    const coordinate = v128.load32_splat(point);
    const gap0 = f32x4.sub(v128.load(block), coordinate);
    const gap1 = f32x4.sub(v128.load(block, 16), coordinate);
    const gap2 = f32x4.sub(v128.load(block, 32), coordinate);
    const gap3 = f32x4.sub(v128.load(block, 48), coordinate);
    sum0 = f32x4.add(sum0, f32x4.mul(gap0, gap0));
    sum1 = f32x4.add(sum1, f32x4.mul(gap1, gap1));
    sum2 = f32x4.add(sum2, f32x4.mul(gap2, gap2));
    sum3 = f32x4.add(sum3, f32x4.mul(gap3, gap3));
    point += 64;
    block += 64;
  } while (block < end);
  v128.store(target, sum0);
  v128.store(target, sum1, 16);
  v128.store(target, sum2, 32);
  v128.store(target, sum3, 48);
}

/** Stores four squares, and marks those that are not to be trusted. */
function storeSquares(target: usize, length: usize, lengths: usize, products: v128): v128 {
  const both = f32x4.add(v128.load32_splat(length), v128.load(lengths));
  const squares = f32x4.sub(both, f32x4.add(products, products));
  v128.store(target, squares);
  return f32x4.lt(squares, f32x4.mul(both, f32x4.splat(LEAST_SHARE)));
}

/**
 * As |x|² + |y|² - 2 x · y, in half the time, for a point and the next. `own` and `theirs` are the squared lengths.
 * Returns whether all 32 squares can be trusted.
 */
export function squaresByProducts(
  point: usize,
  own: usize,
  block: usize,
  theirs: usize,
  columns: i32,
  target: usize,
): bool {
  let upper0 = f32x4.splat(0);
  let upper1 = upper0;
  let upper2 = upper0;
  let upper3 = upper0;
  let lower0 = upper0;
  let lower1 = upper0;
  let lower2 = upper0;
  let lower3 = upper0;
  const end = block + ((columns as usize) << 6);
  do {
    const upper = v128.load32_splat(point);
    const lower = v128.load32_splat(point, 4);
    let others = v128.load(block);
    upper0 = f32x4.add(upper0, f32x4.mul(upper, others));
    lower0 = f32x4.add(lower0, f32x4.mul(lower, others));
    others = v128.load(block, 16);
    upper1 = f32x4.add(upper1, f32x4.mul(upper, others));
    lower1 = f32x4.add(lower1, f32x4.mul(lower, others));
    others = v128.load(block, 32);
    upper2 = f32x4.add(upper2, f32x4.mul(upper, others));
    lower2 = f32x4.add(lower2, f32x4.mul(lower, others));
    others = v128.load(block, 48);
    upper3 = f32x4.add(upper3, f32x4.mul(upper, others));
    lower3 = f32x4.add(lower3, f32x4.mul(lower, others));
    point += 64;
    block += 64;
  } while (block < end);
  let doubts = inline.always(storeSquares(target, own, theirs, upper0));
  doubts = v128.or(doubts, inline.always(storeSquares(target + 16, own, theirs + 16, upper1)));
  doubts = v128.or(doubts, inline.always(storeSquares(target + 32, own, theirs + 32, upper2)));
  doubts = v128.or(doubts, inline.always(storeSquares(target + 48, own, theirs + 48, upper3)));
  doubts = v128.or(doubts, inline.always(storeSquares(target + 64, own + 4, theirs, lower0)));
  doubts = v128.or(doubts, inline.always(storeSquares(target + 80, own + 4, theirs + 16, lower1)));
  doubts = v128.or(doubts, inline.always(storeSquares(target + 96, own + 4, theirs + 32, lower2)));
  doubts = v128.or(doubts, inline.always(storeSquares(target + 112, own + 4, theirs + 48, lower3)));
  return !v128.any_true(doubts);
}
