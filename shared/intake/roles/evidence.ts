import { type Word, wordsOf } from '../../vocabulary/words.ts';
import type { Column } from '../table.ts';
import { distinctValues } from './categories.ts';

/** Counting distinct values stops past this, as no decision needs more. */
export const MOST_CATEGORIES = 500;

/** Summaries that count rows or days, and so say nothing of the column that they came from. */
const SUMMARIES_OF_ROWS = [
  'count',
  'share passed',
  'share attended',
  'active days',
  'recency',
  'activity',
  'activity trend',
];

/** What a column's header and values show, whatever their order and whatever the other columns hold. */
export interface Evidence {
  column: Column;
  /** The header's words or, for a summary, those of the column that it summarises. */
  words: Word[];
  known: number;
  distinct: number;
  lowest: number;
  highest: number;
  mean: number;
  wholeNumbers: boolean;
  /** Yes and no, or 0 and 1. Microsoft Access writes yes as −1. */
  yesOrNo: boolean;
}

export function evidenceOf(column: Column): Evidence {
  const { values, derived, type } = column;
  const { known, total, lowest, highest, wholeNumbers } = survey(values);
  const distinct =
    column.levels?.length ??
    distinctValues(column, Math.min(MOST_CATEGORIES, wholeNumbers ? highest - lowest : MOST_CATEGORIES)).length;
  const areBits = (lowest >= 0 && highest <= 1) || (lowest === -1 && highest <= 0);
  const yesOrNo = type === 'ordered' ? distinct <= 2 : type === 'number' && wholeNumbers && areBits;
  const header = derived && !SUMMARIES_OF_ROWS.includes(derived.summary) ? derived.from : column.name;
  return {
    column,
    words: wordsOf(header, yesOrNo),
    known,
    distinct,
    lowest,
    highest,
    mean: total / known,
    wholeNumbers,
    yesOrNo,
  };
}

function survey(values: Float64Array) {
  const found = {
    known: 0,
    total: 0,
    lowest: Number.POSITIVE_INFINITY,
    highest: Number.NEGATIVE_INFINITY,
    wholeNumbers: true,
  };
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (Number.isNaN(value)) continue;
    found.known++;
    found.total += value;
    found.lowest = Math.min(found.lowest, value);
    found.highest = Math.max(found.highest, value);
    found.wholeNumbers &&= Number.isInteger(value);
  }
  return found;
}

export const varies = ({ lowest, highest }: Evidence): boolean => lowest < highest;

/** Marks gather in the upper part of a bounded scale, where counts trail away from zero. */
export function looksLikeMarks({ column, distinct, lowest, highest, mean }: Evidence): boolean {
  return column.type === 'number' && distinct >= 8 && lowest >= 0 && highest <= 200 && mean >= 0.4 * highest;
}

/** Many students have none, and few have more than two. */
export function looksLikeCounts({ column: { type, values }, wholeNumbers, lowest, known, mean }: Evidence): boolean {
  if (type !== 'number' || !wholeNumbers || lowest !== 0 || mean > 2) return false;
  return values.reduce((zeros, value) => zeros + +(value === 0), 0) >= 0.3 * known;
}

/** Years, and terms or days written as digits: 2024, 20241, 202510, 20240901. */
export function looksLikeTerms({ column, wholeNumbers, lowest, highest }: Evidence): boolean {
  const within = (scale: number): boolean => lowest >= 1950 * scale && highest < 2100 * scale;
  return column.type === 'number' && wholeNumbers && [1, 10, 100, 10_000].some(within);
}
