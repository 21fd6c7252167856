export type NumberArray = Float64Array | Float32Array | Int32Array | Uint32Array | Uint16Array | Int8Array | Uint8Array;

/** The whole numbers from `start` up to, but not including, `end`. */
export function range(start: number, end: number): Int32Array {
  const numbers = new Int32Array(Math.max(0, end - start));
  for (let i = 0; i < numbers.length; i++) numbers[i] = start + i;
  return numbers;
}

/** The values at `indices`, in an array of the same type. */
export function take<T extends NumberArray>(values: T, indices: ArrayLike<number>): T {
  const taken = new (values.constructor as new (length: number) => T)(indices.length);
  // Most arrays are doubles. A loop that has seen every type of array is several times slower than their own.
  if (values instanceof Float64Array) takeDoubles(values, indices, taken as Float64Array);
  else for (let i = 0; i < indices.length; i++) taken[i] = values[indices[i]];
  return taken;
}

function takeDoubles(values: Float64Array, indices: ArrayLike<number>, taken: Float64Array): void {
  for (let i = 0; i < taken.length; i++) taken[i] = values[indices[i]];
}

/** The indices below `count` that pass the test. */
export function indicesWhere(count: number, test: (index: number) => boolean): Int32Array {
  const indices = new Int32Array(count);
  let kept = 0;
  for (let i = 0; i < count; i++) if (test(i)) indices[kept++] = i;
  return indices.slice(0, kept);
}

export function dot(first: Float64Array, second: Float64Array): number {
  let total = 0;
  for (let i = 0; i < first.length; i++) total += first[i] * second[i];
  return total;
}

export function addTo(totals: Float64Array, values: ArrayLike<number>): void {
  for (let i = 0; i < totals.length; i++) totals[i] += values[i];
}

/** How many times each code from 0 to `size` - 1 occurs. Negative codes are passed over. */
export function countCodes(codes: ArrayLike<number>, size: number): Int32Array {
  const counts = new Int32Array(size);
  for (let i = 0; i < codes.length; i++) if (codes[i] >= 0) counts[codes[i]]++;
  return counts;
}
