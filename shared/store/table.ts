import { setTimeout as sleep } from 'node:timers/promises';
import { CohortwiseError } from '../errors.ts';

const MOST_TRIES = 12;

export interface Key {
  pk: string;
  sk: string;
}

export type Item = Key & Record<string, unknown>;

export interface QueryOptions {
  after?: string;
  limit?: number;
  descending?: boolean;
}

/** Items as they are stored. Every read is strongly consistent. */
export interface Table {
  get(key: Key): Promise<Item | undefined>;
  put(item: Item): Promise<void>;
  /** Writes only if the stored item has this `revision`, where 0 is none, and says whether it did. */
  putIf(item: Item, revision: number): Promise<boolean>;
  /** The items of one partition, in the order of their sort keys, from just past `after`. */
  query(pk: string, options: QueryOptions): Promise<Item[]>;
  /** Those of these distinct keys that have an item, in any order. */
  getMany(keys: Key[]): Promise<Item[]>;
  putMany(items: Item[]): Promise<void>;
  /** The keys must be distinct. */
  deleteMany(keys: Key[]): Promise<void>;
}

export class TableBusy extends CohortwiseError {
  override readonly name = 'TableBusy';
}

export async function backOff(tries: number): Promise<void> {
  if (tries >= MOST_TRIES) throw new TableBusy(`The table was still busy after ${tries} tries`);
  await sleep(Math.random() * 2 ** tries * 4);
}
