// Taking students out of a run's lists. The list of everyone goes last, as it is how a repeat finds them again.
import type { ItemStore } from './items.ts';
import { type Directory, type ListEntry, listKey, type Page, unpackKind } from './label-lists.ts';
import type { RunRef } from './records.ts';
import type { Key } from './table.ts';

const PAGES_A_READ = 20;

async function pageKeys(items: ItemStore, run: RunRef, group: string | null): Promise<Key[]> {
  const directory = await items.get<Directory>(listKey(run, group, 'directory'));
  return directory?.pages.map((_, number) => listKey(run, group, number)) ?? [];
}

async function* pagesOf(items: ItemStore, run: RunRef, group: string | null): AsyncIterable<Page & { key: Key }> {
  for (const unread = await pageKeys(items, run, group); unread.length > 0;) {
    const keys = unread.splice(0, PAGES_A_READ);
    yield* (await items.getMany<Page>(keys)).flatMap((page, i) => (page ? [{ ...page, key: keys[i] }] : []));
  }
}

export async function findListed(items: ItemStore, run: RunRef, test: (id: string) => boolean): Promise<string[]> {
  const found: string[] = [];
  for await (const { ids } of pagesOf(items, run, null)) found.push(...ids.filter(test));
  return found;
}

/** The others keep their positions, so cursors stay valid. `recount` is given them before the removal is complete. */
export async function removeFromLists(
  items: ItemStore,
  run: RunRef,
  { groups, ids }: { groups: string[]; ids: Set<string> },
  recount: (remaining: Omit<ListEntry, 'student_id'>[]) => Promise<void>,
): Promise<void> {
  const holdsAny = (page: Page): boolean => page.ids.some((id) => ids.has(id));
  const remove = (key: Key): Promise<unknown> =>
    items.change<Page>(key, (page) => {
      const stays = (_: unknown, i: number): boolean => !ids.has(page?.ids[i] ?? '');
      return (
        page && {
          ids: page.ids.filter(stays),
          positions: page.positions.filter(stays),
          kinds: page.kinds.filter(stays),
        }
      );
    });

  const groupAt = new Map<number, string>();
  for (const group of groups) {
    for await (const page of pagesOf(items, run, group)) {
      for (const position of page.positions) groupAt.set(position, group);
      if (holdsAny(page)) await remove(page.key);
    }
  }
  const remaining: Omit<ListEntry, 'student_id'>[] = [];
  const toChange: Key[] = [];
  for await (const page of pagesOf(items, run, null)) {
    if (holdsAny(page)) toChange.push(page.key);
    page.ids.forEach((id, i) => {
      if (!ids.has(id)) remaining.push({ ...unpackKind(page.kinds[i]), group: groupAt.get(page.positions[i]) ?? null });
    });
  }
  await recount(remaining);
  for (const key of toChange) await remove(key);
}

/** Deletes a run's lists. Each page's ids are yielded before it goes, so a caller that stops can go on another time. */
export async function* drainLists(items: ItemStore, run: RunRef, groups: string[]): AsyncIterable<string[]> {
  for await (const { key, ids } of pagesOf(items, run, null)) {
    yield ids;
    await items.deleteMany([key]);
  }
  for (const group of [...groups, null]) {
    if (group !== null) await items.deleteMany(await pageKeys(items, run, group));
    await items.deleteMany([listKey(run, group, 'directory')]);
  }
}
