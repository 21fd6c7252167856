// A run's students in order of risk, as pages of ids: one list of everyone, and one for each group.
// A directory says what kinds of student each page holds, so a filtered query reads only the pages that it returns.
// This costs a twentieth of the writes of an index, and is in the base table, so it never lags.
import { digestOf } from '../digest.ts';
import { LEVELS } from '../levels.ts';
import { CHANGES, LABELS, type StoredLabel } from '../outputs/label.ts';
import type { ItemStore } from './items.ts';
import { getLabels } from './labels.ts';
import type { RunRef } from './records.ts';
import type { Key } from './table.ts';

const PAGE_ENTRIES = 500;
const MOST_PAGES_A_READ = 64;
const LABELS_A_READ = 2000;

export type ListEntry = Pick<StoredLabel, 'student_id' | 'label' | 'level' | 'change' | 'corrected' | 'group'>;
export type Kind = Omit<ListEntry, 'student_id' | 'group'>;

/** `positions` count from 0 in the list of everyone, so groups' lists merge, and one cursor serves them all. */
export interface Page {
  ids: string[];
  positions: number[];
  kinds: number[];
}

export interface Directory {
  pages: { last: number; kinds: number[] }[];
}

export interface LabelQuery {
  /** Null for all students. */
  groups: string[] | null;
  label?: StoredLabel['label'];
  level?: StoredLabel['level'];
  change?: StoredLabel['change'] | 'corrected';
  /** Part of an id, in any case. */
  search?: string;
  /** The `next` of the previous page. */
  after?: number;
  limit: number;
}

export function listKey(run: RunRef, group: string | null, page: number | 'directory'): Key {
  return { pk: `LIST#${run.id}#${digestOf(group)}#${page}`, sk: run.dataset };
}

/** Three bits each for the label, the level and the change, where 0 is none, and one bit for a correction. */
function packKind({ label, level, change, corrected }: Kind): number {
  const levelBits = level ? LEVELS.indexOf(level) + 1 : 0;
  const changeBits = change ? CHANGES.indexOf(change) + 1 : 0;
  return LABELS.indexOf(label) | (levelBits << 3) | (changeBits << 6) | (Number(corrected) << 9);
}

export function unpackKind(kind: number): Kind {
  return {
    label: LABELS[kind & 7],
    level: LEVELS[((kind >> 3) & 7) - 1] ?? null,
    change: CHANGES[((kind >> 6) & 7) - 1] ?? null,
    corrected: kind >> 9 === 1,
  };
}

function isWanted(kind: number, { label, level, change }: LabelQuery): boolean {
  if (label && LABELS[kind & 7] !== label) return false;
  if (level && LEVELS[((kind >> 3) & 7) - 1] !== level) return false;
  return !change || (change === 'corrected' ? kind >> 9 === 1 : CHANGES[((kind >> 6) & 7) - 1] === change);
}

/** The directories are written first, so that erasure can find every page of a run that died half way. */
export async function putLists(items: ItemStore, run: RunRef, riskiestFirst: Iterable<ListEntry>): Promise<void> {
  const lists = new Map<string | null, Page[]>();
  let position = 0;
  for (const entry of riskiestFirst) {
    for (const group of entry.group === null ? [null] : [null, entry.group]) {
      const pages = lists.get(group) ?? [];
      if (pages.length === 0) lists.set(group, pages);
      if ((pages.at(-1)?.ids.length ?? PAGE_ENTRIES) === PAGE_ENTRIES)
        pages.push({ ids: [], positions: [], kinds: [] });
      const page = pages[pages.length - 1];
      page.ids.push(entry.student_id);
      page.positions.push(position);
      page.kinds.push(packKind(entry));
    }
    position++;
  }
  const outline = ({ positions, kinds }: Page): Directory['pages'][number] => ({
    last: positions[positions.length - 1],
    kinds: [...new Set(kinds)],
  });
  await items.putMany(
    [...lists].map(([group, pages]) => [listKey(run, group, 'directory'), { pages: pages.map(outline) }]),
  );
  await items.putMany(
    [...lists].flatMap(([group, pages]) =>
      pages.map((page, number): [Key, Page] => [listKey(run, group, number), page]),
    ),
  );
}

/** One page of a run's labels, riskiest first. */
export async function queryLabels(
  items: ItemStore,
  run: RunRef,
  query: LabelQuery,
): Promise<{ labels: StoredLabel[]; next: number | null }> {
  const groups = [...new Set(query.groups ?? [null])];
  const lists = await Promise.all(groups.map((group) => firstMatches(items, run, group, query)));
  const matches = lists.flat().sort((a, b) => a.position - b.position);
  const shown = matches.slice(0, query.limit);
  const labels = await getLabels(
    items,
    shown.map(({ studentId }) => ({ run, studentId })),
  );
  return {
    labels: labels.filter((label) => label !== undefined),
    next: matches.length > shown.length ? shown[shown.length - 1].position : null,
  };
}

/** All the labels that match, or the first `limit`, riskiest first and a page at a time. */
export async function* everyLabel(
  items: ItemStore,
  run: RunRef,
  { limit = Number.POSITIVE_INFINITY, ...query }: Omit<LabelQuery, 'after' | 'limit'> & { limit?: number },
): AsyncIterable<StoredLabel[]> {
  let after: number | null = -1;
  for (let left = limit; after !== null && left > 0; left -= LABELS_A_READ) {
    const page = await queryLabels(items, run, { ...query, after, limit: Math.min(left, LABELS_A_READ) });
    yield page.labels;
    after = page.next;
  }
}

/** More than `limit` matches from one list, if it has them, so that the caller can tell whether a next page exists. */
async function firstMatches(
  items: ItemStore,
  run: RunRef,
  group: string | null,
  query: LabelQuery,
): Promise<{ studentId: string; position: number }[]> {
  const { after = -1, limit } = query;
  const search = query.search?.toLowerCase() ?? '';
  const directory = await items.get<Directory>(listKey(run, group, 'directory'));
  const unread = (directory?.pages ?? []).flatMap(({ last, kinds }, number) =>
    last > after && kinds.some((kind) => isWanted(kind, query)) ? [listKey(run, group, number)] : [],
  );

  const matches: { studentId: string; position: number }[] = [];
  for (let batch = 1; unread.length > 0 && matches.length <= limit; batch = Math.min(2 * batch, MOST_PAGES_A_READ)) {
    for (const page of await items.getMany<Page>(unread.splice(0, batch))) {
      page?.ids.forEach((studentId, i) => {
        const position = page.positions[i];
        const isMatch = position > after && isWanted(page.kinds[i], query) && studentId.toLowerCase().includes(search);
        if (isMatch) matches.push({ studentId, position });
      });
    }
  }
  return matches;
}
