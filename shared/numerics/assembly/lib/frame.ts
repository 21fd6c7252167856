// Blocks hold (x - origin) / radius. That lies in the unit ball, where nothing overflows and rounding errors are known.
import { at4, at8, pairedSquare } from './distances';
import { addMultiple } from './vectors';

export let origin: usize;
export let radius: f64;

/**
 * Sets the frame around the weighted mean of `count` f64 rows, and returns their weighted squares about it.
 * `rows` lists them, or is 0 for the first. `weights` is f64 and follows that list, or is 0 for none.
 */
export function measureFrame(values: usize, rows: usize, weights: usize, count: i32, columns: i32, mean: usize): f64 {
  origin = mean;
  let total: f64 = 0;
  for (let i = 0; i < count; i++) {
    const weight = weights ? load<f64>(at8(weights, i)) : 1;
    inline.always(addMultiple(mean, at8(values, (rows ? load<i32>(at4(rows, i)) : i) * columns), weight, columns));
    total += weight;
  }
  for (let c = 0; c < columns; c++) store<f64>(at8(mean, c), load<f64>(at8(mean, c)) / total);

  let farthest: f64 = 0;
  let scatter: f64 = 0;
  for (let i = 0; i < count; i++) {
    const square = inline.always(
      pairedSquare(at8(values, (rows ? load<i32>(at4(rows, i)) : i) * columns), mean, columns),
    );
    if (square > farthest) farthest = square;
    scatter += weights ? load<f64>(at8(weights, i)) * square : square;
  }
  radius = farthest > 0 ? sqrt(farthest) : 1;
  return scatter;
}
