// Reasons, found in the other columns, not to believe a header.
import { correlation } from '../../numerics/statistics.ts';
import { hasConcept, isConcept } from '../../vocabulary/words.ts';
import type { Column } from '../table.ts';
import { clashingScales, namesMarks } from '../values/mark-scales.ts';
import { categoriesOf } from './categories.ts';
import type { Hinted, Reading } from './readings.ts';

const GROWS_WITH_SENIORITY = 0.7;
const FEWEST_TO_JUDGE = 30;
const MOST_PERIODS = 20;
/** Shorter German words, such as `tag` and `stand`, are also English ones. */
const SHORTEST_TELLING_WORD = 6;

/** Why each column of marks is left out that is out of 20 in one of the `sets`, and out of 100 in another. */
export function onSeveralScales(hinted: Hinted[], sets: Column[]): Map<string, string> {
  const marks = hinted.flatMap(({ reading: { column, words }, hint }) =>
    hint && column.type === 'number' && namesMarks(words) ? [column] : [],
  );
  const reasons = new Map<string, string>();
  for (const set of marks.length ? sets : []) {
    const { codes, names } = categoriesOf(set);
    const reason = `its scale differs by "${set.name}", so it would count against all who have the shorter one`;
    for (const { name, values } of marks) if (clashingScales(values, codes, names.length)) reasons.set(name, reason);
  }
  return reasons;
}

/** Why each running total that mostly says how long a student has been here is left out: a first-year has few credits. */
export function growingWithSeniority(hinted: Hinted[], readings: Reading[]): Map<string, string> {
  const clocks = readings.filter(measuresSeniority);
  return new Map(
    hinted.flatMap(({ reading: { column, words, known }, hint }): [string, string][] => {
      if (
        hint?.kind !== 'achievement' ||
        hint.direction !== 1 ||
        known < FEWEST_TO_JUDGE ||
        !hasConcept(words, 'credits', 'courses', 'hours')
      )
        return [];
      const clock = clocks.find((each) => correlation(column.values, each.column.values) >= GROWS_WITH_SENIORITY);
      return clock
        ? [[column.name, `it grows with "${clock.column.name}", so it would count against newer students`]]
        : [];
    }),
  );
}

/** `Year of study` and `Semestre`, or a transcript's number of terms or courses. */
function measuresSeniority({ column, words, hint, wholeNumbers, highest }: Reading): boolean {
  if (column.derived) return column.derived.summary === 'count' && !hint && !hasConcept(words, 'passed', 'submitted');
  const namesPeriod =
    hasConcept(words, 'period') && words.every((word) => isConcept(word, 'period', 'plain', 'ongoing'));
  return namesPeriod && column.type === 'number' && wholeNumbers && highest <= MOST_PERIODS;
}

/** In a German export, even a `GPA` between 1 and 4 is best at 1. */
export const isGerman = (readings: Reading[]): boolean =>
  readings.some(
    ({ words, nature }) =>
      nature !== 'outcome' &&
      nature !== 'protected' &&
      words.some(
        ({ text, languages }) =>
          text.length >= SHORTEST_TELLING_WORD &&
          languages.length > 0 &&
          languages.every((language) => language === 'de'),
      ),
  );
