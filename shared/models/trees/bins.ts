import { collapseDuplicates } from '../../clustering/duplicates.ts';
import { argsort } from '../../numerics/argsort.ts';
import { take } from '../../numerics/arrays.ts';
import type { Matrix } from '../../numerics/matrix.ts';

/** With bin 0 for missing values, a bin fits in a byte. */
const MOST_BINS = 255;
/** Enough to place each of 255 quantiles well. */
const MOST_ROWS_SAMPLED = 32_768;
/** One cache line of each row. */
const COLUMNS_AT_ONCE = 8;

export interface ColumnBins {
  /** Bin b holds the values above `edges[b - 1]` and up to `edges[b]`. The first edge is below every number. */
  edges: number[];
  /** The lowest value seen in each bin. */
  values: number[];
}

/** Each column's bins. Only `rows` are read, or an even sample of them. */
export function findBins({ columns, values }: Matrix, rows: Int32Array): ColumnBins[] {
  const size = Math.min(rows.length, MOST_ROWS_SAMPLED);
  const samples = new Float64Array(COLUMNS_AT_ONCE * size);
  const bins: ColumnBins[] = [];
  for (let first = 0; first < columns; first += COLUMNS_AT_ONCE) {
    const known = new Int32Array(Math.min(COLUMNS_AT_ONCE, columns - first));
    for (let i = 0; i < size; i++) {
      const start = rows[Math.floor(i * (rows.length / size))] * columns + first;
      for (let c = 0; c < known.length; c++) {
        if (Number.isFinite(values[start + c])) samples[c * size + known[c]++] = values[start + c];
      }
    }
    bins.push(...Array.from(known, (count, c) => binsOf(samples.subarray(c * size, c * size + count))));
  }
  return bins;
}

/** A bin for each distinct value while there are few, else bins of about equal count. */
function binsOf(sample: Float64Array): ColumnBins {
  const edges = [-Number.MAX_VALUE];
  if (sample.length === 0) return { edges, values: [0, 0] };
  // Most columns of an export have few distinct values, and only those need sorting.
  const { points, weights } = collapseDuplicates({ rows: sample.length, columns: 1, values: sample });
  const order = argsort(points.values);
  const sorted = take(points.values, order);
  const values = [0, sorted[0]];
  for (let i = 1, start = 0, below = 0; i < sorted.length; i++) {
    below += weights[order[i - 1]];
    // The quota is set afresh for each bin, so that one very common value does not use up the others' bins.
    const edgesLeft = MOST_BINS - edges.length;
    if (
      edgesLeft > 0 &&
      (sorted.length - i <= edgesLeft || below - start >= (sample.length - start) / (edgesLeft + 1))
    ) {
      edges.push(edgeBetween(sorted[i - 1], sorted[i]));
      values.push(sorted[i]);
      start = below;
    }
  }
  return { edges, values };
}

/** About halfway, in few digits: thresholds are much of a saved model. */
function edgeBetween(below: number, above: number): number {
  const steps = 10 ** Math.max(0, Math.ceil(Math.log10(4 / (above - below))));
  const edge = Math.round((below / 2 + above / 2) * steps) / steps + 0;
  return edge >= below && edge < above ? edge : below;
}
