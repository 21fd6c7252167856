// Greedy k-means++.

import { at4, at8, BLOCK, pointIn, SQUARES, sumOfLanes } from '../lib/distances';
import { roundedSquaresToBlock } from '../lib/rounded';
import { farthestPoint, nearestOf } from './nearest';
import {
  blocks,
  centreOf,
  clusters,
  columns,
  count,
  isEmpty,
  masses,
  rowOf,
  setClusters,
  sums,
  weights,
  words,
} from './state';

/** Writes each point's weighted square to its nearest seed, were `candidate` one, and returns their sum. */
function trySeed(candidate: i32, before: usize, after: usize): f64 {
  const point = pointIn(blocks, candidate, words);
  let total: f64 = 0;
  for (let start = 0; start < count; start += BLOCK) {
    inline.always(roundedSquaresToBlock(point, at4(blocks, start * words), words));
    let sum = f32x4.splat(0);
    for (let lane = 0; lane < BLOCK; lane += 4) {
      const cost = f32x4.mul(
        f32x4.convert_i32x4_s(v128.load(at4(SQUARES, lane))),
        v128.load(at4(weights, start + lane)),
      );
      const least = f32x4.pmin(cost, v128.load(at4(before, start + lane)));
      v128.store(at4(after, start + lane), least);
      sum = f32x4.add(sum, least);
    }
    total += sumOfLanes(sum);
  }
  return total;
}

/** The point at which the running sum of `chances` passes `target`. */
function draw(chances: usize, target: f64): i32 {
  let point = 0;
  for (; point + 4 < count; point += 4) {
    const sum = sumOfLanes(v128.load(at4(chances, point)));
    if (sum > target) break;
    target -= sum;
  }
  for (; point < count - 1; point++) {
    target -= load<f32>(at4(chances, point));
    if (target < 0) break;
  }
  return point;
}

/** Picks up to `wanted` seeds, each the best of `trials` draws. `costs` has room for three f32 a padded point. */
export function seed(wanted: i32, trials: i32, uniforms: usize, totalWeight: f64, costs: usize): void {
  const padded = (count + 15) & ~15;
  let current = costs;
  let best = at4(costs, padded);
  let spare = at4(best, padded);
  for (let i = 0; i < padded; i += 4) v128.store(at4(current, i), f32x4.splat(Infinity));

  let potential = totalWeight;
  for (setClusters(0); clusters < wanted && potential > 0; setClusters(clusters + 1)) {
    let least: f64 = Infinity;
    const draws = clusters ? trials : 1;
    for (let trial = 0; trial < draws; trial++) {
      const uniform = load<f64>(at8(uniforms, clusters * trials + trial));
      const candidate = draw(clusters ? current : weights, uniform * potential);
      const total = trySeed(candidate, current, spare);
      if (total >= least) continue;
      least = total;
      memory.copy(centreOf(clusters), rowOf(candidate), columns << 3);
      const beaten = best;
      best = spare;
      spare = beaten;
    }
    const outdated = current;
    current = best;
    best = outdated;
    potential = least;
  }
  // An outlier can make the grid so coarse that points which differ are rounded alike.
  for (; clusters < wanted; setClusters(clusters + 1)) {
    const point = farthestPoint();
    if (point < 0) break;
    memory.copy(centreOf(clusters), rowOf(point), columns << 3);
  }
}

/** Gives each seed the number of an earlier run's cluster that is nearest, so that fewer points have to move. */
export function alignSeeds(): void {
  const spare = centreOf(clusters);
  for (let cluster = 0; cluster < clusters && !isEmpty(cluster); cluster++) {
    for (let c = 0; c < columns; c++) {
      store<f64>(at8(spare, c), load<f64>(at8(sums, cluster * columns + c)) / load<f64>(at8(masses, cluster)));
    }
    const match = centreOf(cluster + nearestOf(spare, centreOf(cluster), clusters - cluster, columns));
    memory.copy(spare, match, columns << 3);
    memory.copy(match, centreOf(cluster), columns << 3);
    memory.copy(centreOf(cluster), spare, columns << 3);
  }
}
