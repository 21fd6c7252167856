import { binStarts, binsByColumn, binsByRow, columns, intAt, rows } from './state';

/**
 * Writes the bins of `count` f64 rows, from row `first`, in both layouts. `edges` has 256 f64 for each column, padded
 * with infinity.
 */
export function writeBins(values: usize, first: i32, count: i32, edges: usize): void {
  const width = columns;
  for (let column = 0; column < width; column++) {
    const firstStep = 1 << (31 - clz(intAt(binStarts, column + 1) - intAt(binStarts, column) - 1));
    const before = edges + (column << 11) - 8;
    const byColumn = binsByColumn + column * rows + first;
    const byRow = binsByRow + first * width + column;
    for (let row = 0; row < count; row++) store<u8>(byColumn + row, 0);
    // A binary search with no branch, for how many edges lie below the value: none, for NaN. Rows take each step together.
    for (let step = firstStep; step > 0; step >>= 1) {
      for (let row = 0, cell = values + (column << 3); row < count; row++, cell += width << 3) {
        const bin = i32(load<u8>(byColumn + row));
        store<u8>(byColumn + row, bin + (step & -i32(load<f64>(cell) > load<f64>(before + ((bin + step) << 3)))));
      }
    }
    for (let row = 0; row < count; row++) store<u8>(byRow + row * width, load<u8>(byColumn + row));
  }
}
