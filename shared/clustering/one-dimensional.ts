/**
 * Optimal k-means of weighted points on a line, where clusters are runs of the ascending `points`.
 * Gives the index at which each cluster after the first starts. The points must be distinct and the weights positive;
 * with fewer points than `clusters`, each point is a cluster.
 *
 * Dynamic programming (Wang and Song, 2011). The best start of the last cluster never moves left as the run grows,
 * so divide and conquer fills each layer in O(n log n).
 */
export function optimalBreaks(points: ArrayLike<number>, weights: ArrayLike<number>, clusters: number): number[] {
  const count = points.length;
  const layers = Math.min(clusters, count);
  const gain = gainOfRuns(points, weights);
  let best = new Float64Array(count + 1);
  for (let end = 1; end <= count; end++) best[end] = gain(0, end);
  const lastStarts: Int32Array[] = [];

  for (let layer = 1; layer < layers; layer++) {
    const previous = best;
    const starts = new Int32Array(count + 1);
    best = new Float64Array(count + 1).fill(Number.NEGATIVE_INFINITY);
    const fill = (firstEnd: number, lastEnd: number, firstStart: number, lastStart: number): void => {
      if (firstEnd > lastEnd) return;
      const end = (firstEnd + lastEnd) >> 1;
      for (let start = firstStart; start <= Math.min(lastStart, end - 1); start++) {
        const total = previous[start] + gain(start, end);
        if (total > best[end]) {
          best[end] = total;
          starts[end] = start;
        }
      }
      fill(firstEnd, end - 1, firstStart, starts[end]);
      fill(end + 1, lastEnd, starts[end], lastStart);
    };
    // The last layer is only ever asked about the whole line, which makes two clusters linear.
    fill(layer === layers - 1 ? count : layer + 1, count, layer, count - 1);
    lastStarts.push(starts);
  }

  const breaks: number[] = [];
  for (const starts of lastStarts.reverse()) breaks.unshift(starts[breaks[0] ?? count]);
  return breaks;
}

/**
 * Where the second of two clusters starts, with `extra` added to every weight. It allocates nothing.
 * The best split has the greatest variance between its sides (Otsu, 1979).
 */
export function bestSplit(points: Float64Array, weights: Float64Array, extra: number): number {
  let mass = 0;
  let moment = 0;
  for (let i = 0; i < points.length; i++) {
    mass += weights[i] + extra;
    moment += (weights[i] + extra) * points[i];
  }
  const centre = moment / mass;
  let best = 1;
  for (let start = 1, below = 0, pull = 0, most = 0; start < points.length; start++) {
    below += weights[start - 1] + extra;
    pull += (weights[start - 1] + extra) * (points[start - 1] - centre);
    const between = (pull * pull) / (below * (mass - below));
    if (between > most) {
      most = between;
      best = start;
    }
  }
  return best;
}

/** What a run takes off the sum of squares when it gets its own mean: (Σwx)² / Σw. */
function gainOfRuns(points: ArrayLike<number>, weights: ArrayLike<number>): (start: number, end: number) => number {
  // Measuring from the middle point keeps the prefix sums small.
  const origin = points[points.length >> 1];
  const mass = new Float64Array(points.length + 1);
  const moment = new Float64Array(points.length + 1);
  for (let i = 0; i < points.length; i++) {
    mass[i + 1] = mass[i] + weights[i];
    moment[i + 1] = moment[i] + weights[i] * (points[i] - origin);
  }
  return (start, end) => (moment[end] - moment[start]) ** 2 / (mass[end] - mass[start]);
}
