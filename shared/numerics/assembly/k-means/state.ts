// What a run of k-means works on.
import { at4, at8, pointIn } from '../lib/distances';
import { radius } from '../lib/frame';
import { LENGTH, placeRounded, wordsFor } from '../lib/rounded';

export let count: i32;
export let columns: i32;
export let words: i32;
let values: usize;
let rows: usize;
export let weights: usize;
export let blocks: usize;
export let scale: f64;
let runs: usize;
let runBytes: usize;
let places: i32;

let run: usize;
export let clusters: i32;
export let centres: usize;
export let sums: usize;
export let masses: usize;
export let roundedCentres: usize;
export let labels: usize;

/** Point i is row `rows[i]` of `values`. Weights are f32, with 0 for the padding of the last block. */
export function setPoints(n: i32, d: i32, valuesAt: usize, rowsAt: usize, weightsAt: usize, blocksAt: usize): void {
  count = n;
  columns = d;
  words = wordsFor(d);
  values = valuesAt;
  rows = rowsAt;
  weights = weightsAt;
  blocks = blocksAt;
}

export function fillBlocks(): void {
  scale = LENGTH / radius;
  for (let i = 0; i < count; i++) placeRounded(pointIn(blocks, i, words), rowOf(i), scale, columns);
}

/**
 * Each run has `bytes` of its own: a line for its count of clusters and whether it is running, then its rounded centres,
 * labels, centres, sums and masses.
 * Points start in one spare cluster, after the last.
 */
export function setRuns(runsAt: usize, bytes: usize, mostClusters: i32): void {
  runs = runsAt;
  runBytes = bytes;
  places = mostClusters + 1;
  chooseRun(0);
  for (let point = 0; point < count; point++) store<i32>(at4(labels, point), mostClusters);
}

/** Points the state at one run. */
export function chooseRun(index: i32): void {
  run = runs + index * runBytes;
  clusters = load<i32>(run);
  roundedCentres = run + 64;
  labels = at4(roundedCentres, ((places + 15) & ~15) * words);
  centres = at4(labels, (count + 15) & ~15);
  sums = at8(centres, places * columns);
  masses = at8(sums, places * columns);
}

export function copyRun(source: i32, target: i32): void {
  memory.copy(runs + target * runBytes, runs + source * runBytes, runBytes);
}

export function isRunning(): bool {
  return load<bool>(run, 4);
}

export function setRunning(running: bool): void {
  store<bool>(run, running, 4);
}

export function setClusters(seeded: i32): void {
  clusters = seeded;
  store<i32>(run, seeded);
}

export function rowOf(point: i32): usize {
  return at8(values, load<i32>(at4(rows, point)) * columns);
}

export function centreOf(cluster: i32): usize {
  return at8(centres, cluster * columns);
}

export function isEmpty(cluster: i32): bool {
  // Weights are counts, so anything less is rounding.
  return load<f64>(at8(masses, cluster)) < 1e-6;
}
