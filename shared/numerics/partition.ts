/**
 * Hoare's selection, in linear time on average. Afterwards `keys[target]` is what a sort of `first` to `last` would put
 * there, with nothing larger before it and nothing smaller after. No key may be NaN.
 */
export function partitionAt(keys: Float64Array, target: number, first: number, last: number): void {
  for (let low = first, high = last; low < high;) {
    // Off the middle, which is the worst pivot for values that rise and then fall.
    const pivot = keys[low + Math.floor((high - low) * 0.382)];
    let up = low;
    let down = high;
    while (up <= down) {
      while (keys[up] < pivot) up++;
      while (keys[down] > pivot) down--;
      if (up > down) break;
      const key = keys[up];
      keys[up] = keys[down];
      keys[down] = key;
      up++;
      down--;
    }
    if (down < target) low = up;
    if (up > target) high = down;
  }
}
