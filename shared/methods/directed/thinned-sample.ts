import { partitionAt } from '../../numerics/partition.ts';

/** The room grows fourfold, from the one to the other. */
const [FIRST_ROOM, CAPACITY] = [256, 65_536];

/**
 * Every value that it is given until it is full, and then every second, every fourth and so on. Knots and typical
 * values need no more, and this spares sorting a million. Identical rows sit together, so a prefix would not do.
 */
export class ThinnedSample {
  lowest: number = Number.POSITIVE_INFINITY;
  highest: number = Number.NEGATIVE_INFINITY;
  #kept = new Float64Array(FIRST_ROOM);
  #size = 0;
  #stride = 1;
  #seen = 0;

  add(value: number): void {
    if (value < this.lowest) this.lowest = value;
    if (value > this.highest) this.highest = value;
    if ((this.#seen++ & (this.#stride - 1)) !== 0) return;
    // Adding 0 turns -0 into 0, as JSON would.
    this.#kept[this.#size++] = value + 0;
    if (this.#size === this.#kept.length) this.#makeRoom();
  }

  addFinite(values: Float64Array): void {
    for (let i = 0; i < values.length; i++) if (Number.isFinite(values[i])) this.add(values[i]);
  }

  #makeRoom(): void {
    const full = this.#kept;
    if (full.length < CAPACITY) {
      this.#kept = new Float64Array(4 * full.length);
      this.#kept.set(full);
    } else {
      this.#size /= 2;
      this.#stride *= 2;
      for (let at = 0; at < this.#size; at++) full[at] = full[2 * at];
    }
  }

  /** `shares` ascend. Each is a value that occurs, such as a level. Empty when nothing was added. */
  quantiles(shares: number[]): number[] {
    const values = this.#kept.slice(0, this.#size);
    const ranks = values.length > 0 ? shares.map((share) => Math.floor(share * values.length)) : [];
    placeRanks(values, [...new Set(ranks)], 0, values.length - 1);
    return ranks.map((rank) => values[rank]);
  }
}

/** Puts the values at these ascending ranks where a sort would, in n log(ranks) steps. */
function placeRanks(values: Float64Array, ranks: number[], first: number, last: number): void {
  if (ranks.length === 0) return;
  const middle = ranks.length >> 1;
  partitionAt(values, ranks[middle], first, last);
  placeRanks(values, ranks.slice(0, middle), first, ranks[middle] - 1);
  placeRanks(values, ranks.slice(middle + 1), ranks[middle] + 1, last);
}
