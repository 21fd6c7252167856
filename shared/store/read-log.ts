// Who read which students, and when: one partition a day. It holds keyed hashes, and never an id.

import { randomUUID } from 'node:crypto';
import type { Read } from '../api/resources.ts';
import { DAY_MS, dateAt, SECONDS_A_DAY } from '../days.ts';
import type { ItemStore } from './items.ts';
import type { Key } from './table.ts';

/** A year, and time to audit it. */
const KEPT_DAYS = 400;
/** The attribute, in Unix seconds, by which DynamoDB deletes an item. */
export const EXPIRY_ATTRIBUTE = 'expires';

/** The earliest day that may still have entries, so that expiry needs no scan. */
const EARLIEST: Key = { pk: 'READS', sk: 'EARLIEST' };

const partitionOf = (day: string): string => `READS#${day}`;
const dayOf = (time: number, daysLater = 0): string => dateAt(time + daysLater * DAY_MS);

export interface LoggedRead {
  /** Sorts by time. */
  id: string;
  read: Read;
}

export function logRead(items: ItemStore, read: Read): Promise<void> {
  const id = `${read.at}#${randomUUID()}`;
  const expires = Math.floor(Date.parse(read.at) / 1000) + KEPT_DAYS * SECONDS_A_DAY;
  return items.put({ pk: partitionOf(read.at.slice(0, 10)), sk: id }, { id, read, [EXPIRY_ATTRIBUTE]: expires });
}

/** Newest first. */
export function readsOn(items: ItemStore, day: string, page: { after?: string; limit: number }): Promise<LoggedRead[]> {
  return items.query(partitionOf(day), { ...page, descending: true });
}

/** What DynamoDB does by itself, for a table that does not. To be called once before the store's first read. */
export async function expireReads(items: ItemStore, now: Date): Promise<void> {
  const earliest = await items.get<{ day: string }>(EARLIEST);
  if (!earliest) return items.put(EARLIEST, { day: dayOf(now.getTime()) });
  const firstKept = dayOf(now.getTime(), -KEPT_DAYS);
  if (earliest.day >= firstKept) return;
  for (let { day } = earliest; day < firstKept; day = dayOf(Date.parse(day), 1)) {
    const pk = partitionOf(day);
    await items.deleteMany((await items.query<LoggedRead>(pk)).map(({ id }) => ({ pk, sk: id })));
  }
  await items.put(EARLIEST, { day: firstKept });
}
