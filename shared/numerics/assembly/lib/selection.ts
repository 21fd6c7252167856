// A buffer of candidate neighbours that is cut down to the nearest by weighted quickselect. That costs a constant
// for each candidate, where a heap costs log k, and k runs to thousands.

/** An entry is an f64 square, an i32 point and an f32 weight. */
const ENTRY: usize = 16;

let start: usize;
let end: usize;
let movedWeight: f64;

export function clearCandidates(buffer: usize): void {
  start = end = buffer;
}

export function countCandidates(): i32 {
  return ((end - start) / ENTRY) as i32;
}

export function candidateAt(index: i32): i32 {
  return load<i32>(start + index * ENTRY, 8);
}

export function addCandidate(square: f64, point: i32, weight: f32): void {
  store<f64>(end, square);
  store<i32>(end, point, 8);
  store<f32>(end, weight, 12);
  end += ENTRY;
}

/** Moves entries with a square under `limit` to the front, without branching. Returns their end; sets `movedWeight`. */
function partition(from: usize, to: usize, limit: u64): usize {
  let boundary = from;
  let weight: f64 = 0;
  for (let entry = from; entry < to; entry += ENTRY) {
    // Entries rank by their unsigned bits, which for squares is the order of their values.
    const under = (load<u64>(entry) < limit) as i32;
    weight += reinterpret<f32>(load<i32>(entry, 12) & -under);
    const moved = v128.load(entry);
    v128.store(entry, v128.load(boundary));
    v128.store(boundary, moved);
    boundary += under * ENTRY;
  }
  movedWeight = weight;
  return boundary;
}

/** Keeps the nearest that weigh `needed`, then any that tie, and returns the last square: infinite if too few. */
export function keepNearest(needed: f64): f64 {
  let from = start;
  let to = end;
  while (from < to) {
    // Off the middle, which is the worst pivot for values that rise and then fall.
    const pivot = load<u64>(from + ((((to - from) >> 3) * 3) & ~(ENTRY - 1)));
    const nearer = partition(from, to, pivot);
    if (movedWeight >= needed) {
      to = nearer;
      continue;
    }
    needed -= movedWeight;
    from = partition(nearer, to, pivot + 1);
    needed -= movedWeight;
    if (needed > 0) continue;
    end = from;
    return reinterpret<f64>(pivot);
  }
  return Infinity;
}
