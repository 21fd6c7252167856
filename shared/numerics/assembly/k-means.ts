// Lloyd's algorithm with greedy k-means++ seeds. Rounded blocks assign nearly every point; close calls, sums and
// centres are worked in f64.
import { assign, move } from './k-means/assign';
import { farthestPoint } from './k-means/nearest';
import { alignSeeds } from './k-means/seeds';
import {
  centreOf,
  centres,
  chooseRun,
  clusters,
  columns,
  count,
  isEmpty,
  isRunning,
  masses,
  roundedCentres,
  rowOf,
  scale,
  setRunning,
  sums,
  words,
} from './k-means/state';
import { at8, BLOCK, exactSquare, pointIn } from './lib/distances';
import { origin } from './lib/frame';
import { placeRounded } from './lib/rounded';

export { assignRows } from './k-means/nearest';
export { seed } from './k-means/seeds';
export { chooseRun, copyRun, fillBlocks, setPoints, setRuns } from './k-means/state';
export { measureFrame } from './lib/frame';

/** So many cells, in f64 and rounded, stay in the second-level cache. */
const CELLS_PER_STRETCH: i32 = 16_384;

/** Gives an empty cluster the farthest point, if there is one. */
function refill(cluster: i32): bool {
  const point = farthestPoint();
  if (point < 0) return false;
  move(point, cluster);
  memory.copy(centreOf(cluster), rowOf(point), columns << 3);
  return true;
}

/** Moves each centre to its points' mean, and returns the sum of the squared moves. */
function recentre(): f64 {
  let shift: f64 = 0;
  for (let cluster = 0; cluster < clusters; cluster++) {
    if (isEmpty(cluster) && refill(cluster)) shift = Infinity;
  }
  for (let cluster = 0; cluster < clusters; cluster++) {
    if (isEmpty(cluster)) continue;
    for (let cell = cluster * columns; cell < (cluster + 1) * columns; cell++) {
      const mean = load<f64>(at8(sums, cell)) / load<f64>(at8(masses, cluster));
      const gap = mean - load<f64>(at8(centres, cell));
      shift += gap * gap;
      store<f64>(at8(centres, cell), mean);
    }
  }
  return shift;
}

function roundCentres(): void {
  for (let cluster = 0; cluster < clusters; cluster++) {
    placeRounded(pointIn(roundedCentres, cluster, words), centreOf(cluster), scale, columns);
  }
}

/** Iterates these runs from their seeds, all in step, so that a stretch of points is fetched from memory once for all. */
export function converge(firstRun: i32, endRun: i32, mostIterations: i32, tolerance: f64): void {
  const stretch = (CELLS_PER_STRETCH / columns + BLOCK) & -BLOCK;
  for (let run = firstRun; run < endRun; run++) {
    chooseRun(run);
    alignSeeds();
    roundCentres();
    setRunning(true);
  }
  for (let iteration = 0, running = endRun - firstRun; iteration < mostIterations && running > 0; iteration++) {
    for (let start = 0; start < count; start += stretch) {
      for (let run = firstRun; run < endRun; run++) {
        chooseRun(run);
        if (isRunning()) assign(start, min(start + stretch, count));
      }
    }
    for (let run = firstRun; run < endRun; run++) {
      chooseRun(run);
      if (!isRunning()) continue;
      setRunning(recentre() > tolerance);
      roundCentres();
      if (!isRunning()) running--;
    }
  }
}

/** The chosen run's scatter between clusters: the more of it, the less inertia. */
export function scatterBetween(): f64 {
  let between: f64 = 0;
  for (let cluster = 0; cluster < clusters; cluster++) {
    between += load<f64>(at8(masses, cluster)) * exactSquare(centreOf(cluster), origin, columns);
  }
  return between;
}

/** Copies the chosen run's centres, and returns how many there are. */
export function copyCentres(target: usize): i32 {
  memory.copy(target, centres, (clusters * columns) << 3);
  return clusters;
}
