/**
 * The median of the first `count` values, each taken as many times as its weight, a positive whole number. It selects
 * in linear time on average, and writes over both arrays. No value may be NaN. The median of none is NaN.
 */
export function weightedMedian(values: Float64Array, weights: Float64Array, count: number): number {
  let wanted = 0;
  for (let i = 0; i < count; i++) wanted += weights[i] / 2;
  let leastDroppedAbove = Number.POSITIVE_INFINITY;
  for (let left = count; left > 0;) {
    // Off the middle, which is the worst pivot for values that rise and then fall.
    const pivot = values[Math.floor(left * 0.382)];
    let below = 0;
    let reached = 0;
    for (let i = 0; i < left; i++) {
      below += weights[i] * +(values[i] < pivot);
      reached += weights[i] * +(values[i] <= pivot);
    }
    if (below >= wanted) {
      left = keepSide(values, weights, left, pivot, -1);
      leastDroppedAbove = pivot;
    } else if (reached > wanted) return pivot;
    else {
      left = keepSide(values, weights, left, pivot, 1);
      if (reached === wanted)
        return (pivot + values.subarray(0, left).reduce((a, b) => Math.min(a, b), leastDroppedAbove)) / 2;
      wanted -= reached;
    }
  }
  return Number.NaN;
}

/** Moves those on one side of the pivot to the front, and counts them. A branch here would be mispredicted half of the time. */
function keepSide(values: Float64Array, weights: Float64Array, count: number, pivot: number, side: 1 | -1): number {
  let kept = 0;
  for (let i = 0; i < count; i++) {
    const value = values[i];
    values[kept] = value;
    weights[kept] = weights[i];
    kept += +(side * value > side * pivot);
  }
  return kept;
}
