/** A dense matrix in row-major order: cell (r, c) is `values[r * columns + c]`. */
export interface Matrix {
  rows: number;
  columns: number;
  values: Float64Array;
}

export function createMatrix(rows: number, columns: number): Matrix {
  return { rows, columns, values: new Float64Array(rows * columns) };
}

export function fromColumns(columns: readonly ArrayLike<number>[]): Matrix {
  const matrix = createMatrix(columns[0]?.length ?? 0, columns.length);
  columns.forEach((column, c) => {
    for (let r = 0; r < matrix.rows; r++) matrix.values[r * matrix.columns + c] = column[r];
  });
  return matrix;
}

export function fromRows(rows: readonly ArrayLike<number>[]): Matrix {
  const matrix = createMatrix(rows.length, rows[0]?.length ?? 0);
  for (let r = 0; r < rows.length; r++) matrix.values.set(rows[r], r * matrix.columns);
  return matrix;
}

/** A view of one row, not a copy. */
export function rowOf({ columns, values }: Matrix, row: number): Float64Array {
  return values.subarray(row * columns, (row + 1) * columns);
}

export function columnOf({ rows, columns, values }: Matrix, column: number): Float64Array {
  const copy = new Float64Array(rows);
  for (let r = 0; r < rows; r++) copy[r] = values[r * columns + column];
  return copy;
}

/** From this many columns, a row is copied quicker whole than cell by cell. */
const WIDE_ROW = 40;

/** A copy of those rows, written to `taken` if that is given. */
export function takeRows(
  { columns, values }: Matrix,
  rows: ArrayLike<number>,
  taken: Float64Array = new Float64Array(rows.length * columns),
): Matrix {
  for (let r = 0; r < rows.length; r++) {
    const source = rows[r] * columns;
    if (columns >= WIDE_ROW) taken.set(values.subarray(source, source + columns), r * columns);
    else for (let c = 0; c < columns; c++) taken[r * columns + c] = values[source + c];
  }
  return { rows: rows.length, columns, values: taken };
}

export function takeColumns(matrix: Matrix, columns: readonly number[]): Matrix {
  return fromColumns(columns.map((column) => columnOf(matrix, column)));
}

/** The squared Euclidean distance from a row of one matrix to a row of another. */
export function squaredDistance(first: Matrix, firstRow: number, second: Matrix, secondRow: number): number {
  const { columns } = first;
  let square = 0;
  for (let c = 0; c < columns; c++) {
    const gap = first.values[firstRow * columns + c] - second.values[secondRow * columns + c];
    square += gap * gap;
  }
  return square;
}

export function requireColumns(matrix: Matrix, columns: number): void {
  if (matrix.columns !== columns)
    throw new RangeError(`Rows of ${columns} and ${matrix.columns} values cannot be paired.`);
}
