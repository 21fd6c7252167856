// The columns that sort students into sets: cohort, group and counsellors' ratings.

import { hasConcept, isConcept, isNumeral, type Word } from '../../vocabulary/words.ts';
import { compareText } from '../wording.ts';
import { looksLikeTerms, MOST_CATEGORIES, varies } from './evidence.ts';
import { GROUP_CONCEPTS, type Reading } from './readings.ts';

const MOST_COHORTS = 60;
/** A handful of students may each be in a different department. */
const SETS_IN_A_SMALL_FILE = 12;
const MOST_RATINGS = 7;

/** Lower is better, and -1 rules a column out. */
type Preference = (reading: Reading) => number;

export const inferCohort = (readings: Reading[]): string | null =>
  best(readings, (reading) => {
    const { words, column, distinct, yesOrNo } = reading;
    const holdsTerms = column.type !== 'number' || looksLikeTerms(reading);
    if (!sortsStudents(reading) || distinct > MOST_COHORTS || yesOrNo) return -1;
    const behind = varies(reading) ? 0 : 3;
    if (hasConcept(words, 'cohort')) return behind + (holdsTerms ? 0 : 2);
    return namesCohort(words) && holdsTerms ? behind + 1 : -1;
  });

/** A department before a faculty, a programme or a campus. One that all share still serves for access; a section comes last. */
export const inferGroup = (readings: Reading[]): string | null =>
  best(readings, (reading) => {
    if (
      !isGrouping(reading) ||
      // `Collegejaar` is a year, and no college.
      (looksLikeTerms(reading) && hasConcept(reading.words, 'period')) ||
      (reading.yesOrNo && !/^\w$/.test(reading.column.levels?.[0] ?? ''))
    )
      return -1;
    const rank = GROUP_CONCEPTS.findIndex((concept) => hasConcept(reading.words, concept));
    return (
      (varies(reading) && GROUP_CONCEPTS[rank] !== 'section' ? 0 : 2 * GROUP_CONCEPTS.length) +
      2 * rank +
      (hasConcept(reading.words, 'identifier') ? 1 : 0)
    );
  });

export const inferRatings = (readings: Reading[]): string | null =>
  best(readings, (reading) =>
    reading.nature === 'verdict' &&
    hasConcept(reading.words, 'adviser') &&
    varies(reading) &&
    reading.distinct <= MOST_RATINGS
      ? 0
      : -1,
  );

export const namesCohort = (words: Word[]): boolean =>
  hasConcept(words, 'cohort') || (hasConcept(words, 'entry') && hasConcept(words, 'period', 'date'));

export const namesGroup = (words: Word[]): boolean =>
  hasConcept(words, ...GROUP_CONCEPTS) &&
  words.every(
    (word) =>
      isNumeral(word) ||
      isConcept(word, ...GROUP_CONCEPTS, 'plain', 'identifier', 'name', 'degree', 'period', 'ongoing'),
  );

export const isGrouping = (reading: Reading): boolean => sortsStudents(reading) && namesGroup(reading.words);

function sortsStudents({ nature, hint, known, distinct, wholeNumbers }: Reading): boolean {
  const isFree = nature === null || nature === 'code' || nature === 'time';
  return (
    isFree &&
    !hint &&
    known > 0 &&
    wholeNumbers &&
    distinct <= Math.max(SETS_IN_A_SMALL_FILE, Math.min(known / 2, MOST_CATEGORIES))
  );
}

function best(readings: Reading[], preference: Preference): string | null {
  const ranked = readings
    .map((reading) => ({ name: reading.column.name, words: reading.words.length, rank: preference(reading) }))
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank || a.words - b.words || compareText(a.name, b.name));
  return ranked[0]?.name ?? null;
}
