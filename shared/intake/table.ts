import type { Periods, Settings } from '../settings/schema.ts';
import type { Categories, Sequences } from '../students.ts';

/** A file to read. `open` may be called more than once, and gives the same bytes each time. */
export interface InputFile {
  /** The file's own name, with no folder. */
  name: string;
  size: number;
  open(): Promise<AsyncIterable<Uint8Array>>;
}

/** One column of a table with a row per student. */
export interface Column {
  /** Unique in its table. */
  name: string;
  /** `ordered` is words with a known order: yes and no, letter grades, Likert answers. */
  type: 'number' | 'ordered' | 'date' | 'text';
  /** NaN is missing. A number; a date in days since 1970; or, for `ordered` and `text`, an index into `levels`. */
  values: Float64Array;
  /** Lowest first for `ordered`, and sorted for `text`. Spellings that differ in case, spacing or accents are one. */
  levels?: string[];
  unit?: '%';
  /** The cells as they were written, where `values` alone would lose that: the group `007`, the cohort `2024-09-01`. */
  written?: Categories;
  /** Set when the column summarises a long or event source. `periods` are the dates that an event log spans. */
  derived?: { from: string; summary: string; periods?: Periods };
}

/** What became of one file's rows: `read` = `used` + the counts in `setAside`. */
export interface FileAccount {
  file: string;
  shape: 'table' | 'long' | 'events' | 'lookup' | 'outcomes';
  /** The system whose export this was recognised as. */
  format?: string;
  read: number;
  used: number;
  /** `lines` holds inclusive ranges of line numbers. */
  setAside: { reason: string; count: number; lines: [number, number][] }[];
  /** Students whom another source has, and this one lacks. */
  studentsMissing: number;
}

/** The input files, fused into one row per student, in input order. */
export interface Table {
  rows: number;
  /** Each student's id, unchanged, or null when the rows have none. */
  ids: string[] | null;
  /** The columns that make up the id. They stay in `columns`, as a part of an id can also be the cohort or group. */
  idColumns: string[];
  /** Why those columns were taken as the id. */
  idReason: string;
  columns: Column[];
  sequences: Sequences[];
  /** What reading established: `id`, `sources`, and the roles that a recognised export format gives its columns. */
  implied: Settings;
  /** The files' columns that were read as Australian grades, and those that were read as A to F but could be. */
  australianGrades: { sure: string[]; possible: string[] };
  accounts: FileAccount[];
  /** Remarks for the analyst. They name files, lines and columns, and never quote a cell or an id. */
  notices: string[];
}

/** The first of `sources`, the files' own columns, that one of the table's `inputs` is or summarises. */
export function sourceAmong({ columns }: Table, inputs: string[], sources: string[]): string | undefined {
  return sources.find((source) =>
    columns.some(({ name, derived }) => (derived?.from ?? name) === source && inputs.includes(name)),
  );
}
