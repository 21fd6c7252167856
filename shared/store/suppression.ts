// The students who have been erased from a dataset, as keyed hashes, so that no later upload brings them back.
import type { IsErased } from '../intake/person.ts';
import type { ItemStore } from './items.ts';
import { secretOf } from './secret.ts';
import type { Key } from './table.ts';

const MOST_ANSWERS_KEPT = 2_000_000;

export interface Suppression {
  /** The list only grows, so its size tells whether anyone has joined it since. */
  size: number;
  has: IsErased;
}

/** When the dataset's last erasure ended, or null if it has not. */
interface LastErasure {
  endedAt: string | null;
}

const entryKey = (dataset: string, hash: string): Key => ({ pk: `ERASED#${dataset}`, sk: hash });
const lastErasureKey = (dataset: string): Key => ({ pk: 'ERASURES', sk: dataset });

/** Brightspace writes a # before each id, which other systems' files lack. */
export const bareId = (id: string): string => id.replace(/^#(?=.)/, '');

/** Adds to the list, and gives the ids that were on it already. */
export async function suppress(items: ItemStore, dataset: string, ids: string[]): Promise<string[]> {
  const before = await suppressionOf(items, dataset);
  const secret = await secretOf(items);
  const hashes = new Set(ids.map((id) => secret.hashOfStudent(dataset, bareId(id))));
  await items.putMany([...hashes].map((hash) => [entryKey(dataset, hash), { hash }]));
  return ids.filter((id) => before?.has(id));
}

/** Null if nobody has been erased, which costs a run one query and no hashing. */
export async function suppressionOf(items: ItemStore, dataset: string): Promise<Suppression | null> {
  const entries = await items.query<{ hash: string }>(entryKey(dataset, '').pk);
  if (entries.length === 0) return null;
  const hashes = new Set(entries.map(({ hash }) => hash));
  const secret = await secretOf(items);
  // The same id is asked about in each run's lists and files, and on each of a student's rows.
  const answers = new Map<string, boolean>();
  const has = (id: string): boolean => {
    let answer = answers.get(id);
    if (answer === undefined) {
      answer = hashes.has(secret.hashOfStudent(dataset, bareId(id)));
      if (answers.size < MOST_ANSWERS_KEPT) answers.set(id, answer);
    }
    return answer;
  };
  return { size: hashes.size, has };
}

export function getLastErasure(items: ItemStore, dataset: string): Promise<LastErasure | undefined> {
  return items.get(lastErasureKey(dataset));
}

export function putLastErasure(items: ItemStore, dataset: string, erasure: LastErasure): Promise<void> {
  return items.put(lastErasureKey(dataset), erasure);
}
