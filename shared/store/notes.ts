// Advisers' notes. A student's are one item, beside their labels and apart from any run, so a list reads them in one batch.
import type { ItemStore } from './items.ts';
import { studentPartition } from './labels.ts';
import type { Key } from './table.ts';

export interface Note {
  id: string;
  kind: 'contacted' | 'wrongly_flagged';
  text: string;
  term: string;
  /** The student's group in that term, which decides who may read the note. */
  group: string | null;
  author: string;
  authorId: string;
  at: string;
}

interface NotesItem {
  dataset: string;
  /** Newest first. */
  notes: Note[];
}

export function notesKey(dataset: string, studentId: string): Key {
  return { pk: studentPartition(dataset, studentId), sk: 'NOTES' };
}

export async function getNotes(items: ItemStore, dataset: string, studentIds: string[]): Promise<Note[][]> {
  const found = await items.getMany<NotesItem>(studentIds.map((id) => notesKey(dataset, id)));
  return found.map((item) => item?.notes ?? []);
}

/** `update` may be called more than once, and returns undefined to change nothing. */
export async function changeNotes(
  items: ItemStore,
  dataset: string,
  studentId: string,
  update: (notes: Note[]) => Note[] | undefined,
): Promise<void> {
  await items.change<NotesItem>(notesKey(dataset, studentId), (item) => {
    const notes = update(item?.notes ?? []);
    return notes && { dataset, notes };
  });
}

export async function removeNotes(
  items: ItemStore,
  dataset: string,
  studentIds: string[],
  isUnwanted: (note: Note) => boolean,
): Promise<void> {
  const keys = studentIds.map((id) => notesKey(dataset, id));
  const found = await items.getMany<NotesItem>(keys);
  for (const key of keys.filter((_, i) => found[i]?.notes.some(isUnwanted))) {
    const left = await items.change<NotesItem>(
      key,
      (item) => item && { ...item, notes: item.notes.filter((note) => !isUnwanted(note)) },
    );
    if (left?.notes.length === 0) await items.deleteMany([key]);
  }
}
