// Shapes that nobody tuned to. `--draw SEED` sets BENCH_DRAW, which the processes that time our side inherit.
import { Random } from '../../shared/numerics/random.ts';

export type Range = [least: number, most: number];

/** From a handful of signals to a wide export. */
export const COLUMNS: Range = [3, 100];

/**
 * For each key, a whole number drawn log-uniformly from its range, the same for the same seed, name and key.
 * Without `--draw` it gives nothing, and a jobs file keeps to its fixed shapes.
 */
export function draw<Key extends string>(name: string, ranges: Record<Key, Range>): Record<Key, number> | undefined {
  const seed = process.env.BENCH_DRAW;
  if (!seed) return undefined;
  const drawn = Object.entries<Range>(ranges).map(([key, [least, most]]) => {
    const uniform = new Random('draw', seed, name, key).next();
    return [key, Math.floor(least * ((most + 1) / least) ** uniform)];
  });
  return Object.fromEntries(drawn);
}
