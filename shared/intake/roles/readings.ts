// What each column is, judged alone. Nothing here looks at another column, so deleting one changes no other reading.

import { fold } from '../../vocabulary/scale-words.ts';
import { type Concept, hasConcept, isConcept, type Word, wordFor, wordsOf } from '../../vocabulary/words.ts';
import { isIdHeader } from '../header-words.ts';
import type { Column } from '../table.ts';
import { type Evidence, evidenceOf, looksLikeTerms, MOST_CATEGORIES } from './evidence.ts';
import { fateOf, outcomeWord } from './fates.ts';
import type { Hint } from './hint.ts';
import { hintOf } from './read-hint.ts';

/** The kinds of column that inference never makes a signal. */
export type Nature =
  'protected' | 'health' | 'personal' | 'outcome' | 'verdict' | 'identifier' | 'code' | 'time' | 'others';

export interface Reading extends Evidence {
  nature: Nature | null;
  /** Why it has that nature. */
  because: string;
  /** Null when the column has a nature. */
  hint: Hint | null;
  /** Its numbers stand for categories. */
  holdsCodes: boolean;
  confidential: boolean;
}

/** A column's hint, as the other columns' headers leave it. */
export interface Hinted {
  reading: Reading;
  hint: Hint | null;
}

export const GROUP_CONCEPTS: Concept[] = ['department', 'faculty', 'programme', 'campus', 'section'];
/** No count or mark is this large for every student. Phone numbers and timestamps are. */
const SMALLEST_SERIAL_NUMBER = 1e7;
const SMALLEST_ID = 1000;
const MOST_LEVELS_READ = 12;

export function readingOf(column: Column): Reading {
  const evidence = evidenceOf(column);
  const { words } = evidence;
  const hint = hintOf(evidence);
  const [nature, because] = natureFromWords(evidence, hint) ?? natureFromValues(evidence) ?? [null, ''];
  const namesCodes =
    nature === 'code' ||
    nature === 'identifier' ||
    (nature === 'protected' &&
      !hasConcept(words, 'protectedQuantity') &&
      (evidence.distinct <= 12 || !hasConcept(words, 'rating', 'points', 'rank', 'share', 'count'))) ||
    (nature === 'others' && hasConcept(words, 'category')) ||
    (nature === null &&
      !hint &&
      hasConcept(words, 'status', 'cohort', ...GROUP_CONCEPTS) &&
      !hasConcept(words, 'credits', 'hours', 'count', 'attempted'));
  return {
    ...evidence,
    nature,
    because,
    hint: nature ? null : hint,
    holdsCodes: namesCodes && column.type === 'number' && evidence.wholeNumbers && !evidence.yesOrNo,
    confidential: hasConcept(words, 'health', 'disability'),
  };
}

function natureFromWords(evidence: Evidence, hint: Hint | null): [Nature, string] | null {
  const { column, words, known, distinct, yesOrNo } = evidence;
  const namesASet = hasConcept(words, 'cohort', ...GROUP_CONCEPTS);
  const identifier = wordFor(words, 'identifier');
  const isOneEach = distinct > Math.min(known / 2, MOST_CATEGORIES);
  // `attendance category: low, high` is still attendance, and `previous qualification (grade)` still a grade.
  const isGraded = column.type === 'ordered' && !yesOrNo;
  const category = words.find(
    (word) => isConcept(word, 'category') && !(hint && (isGraded || isConcept(word, 'entry'))),
  );
  const candidates: [Nature, Word | undefined | false][] = [
    ['protected', wordFor(words, 'disability')],
    ['health', wordFor(words, 'health')],
    ['protected', wordFor(words, 'protected', 'protectedQuantity')],
    ['personal', wordFor(words, 'contact') ?? (column.type === 'text' && !namesASet && wordFor(words, 'name'))],
    ['others', wordFor(words, 'others', 'economy')],
    ['verdict', wordFor(words, 'risk') ?? (hasConcept(words, 'rating') && wordFor(words, 'adviser'))],
    ['outcome', outcomeWord(evidence)],
    [isOneEach && !namesASet ? 'identifier' : 'code', identifier],
    ['time', wordFor(words, 'date')],
    ['code', category],
  ];
  for (const [nature, word] of candidates) if (word) return [nature, `the header says "${word.text}"`];
  return null;
}

function natureFromValues(evidence: Evidence): [Nature, string] | null {
  const { column, lowest, wholeNumbers, known } = evidence;
  // A `login` of 40213 is a user name, where one of 12 is a count.
  if (known > 0 && column.type === 'number' && lowest >= SMALLEST_ID && isIdHeader(column.name))
    return ['identifier', 'its header and values look like ids'];
  if (column.type === 'date') return ['time', 'its values are dates'];
  if (known > 0 && looksLikeTerms(evidence)) return ['code', 'its values look like years or terms'];
  if (known > 0 && column.type === 'number' && wholeNumbers && lowest >= SMALLEST_SERIAL_NUMBER) {
    return ['personal', 'its values look like serial numbers, phone numbers or timestamps'];
  }
  if (column.type !== 'text' || !column.levels?.length) return null;
  if (column.levels.slice(0, MOST_LEVELS_READ).every((level) => level.includes('@')))
    return ['personal', 'its values are e-mail addresses'];
  if (column.levels.length > MOST_LEVELS_READ) return null;
  const levels = column.levels.map((level) => wordsOf(level, true));
  const areInitials = /^(?:fm[ux]?|d?mw|mvx?)$/.test(column.levels.map(fold).sort().join(''));
  if (areInitials || levels.filter((words) => hasConcept(words, 'gender')).length >= 2)
    return ['protected', 'its values are genders'];
  const fates = new Set(levels.map(fateOf));
  const tellsFates = fates.has('left') && (fates.has('finished') || fates.has('stayed') || fates.has('ongoing'));
  return tellsFates ? ['outcome', 'its values say who left'] : null;
}
