// Reasons, found in the other columns, not to believe a header.
import { correlation } from '../../numerics/statistics.ts';
import { hasConcept, isConcept } from '../../vocabulary/words.ts';
import type { Column } from '../table.ts';
import { clashingScales, namesMarks } from '../values/mark-scales.ts';
import { categoriesOf } from './categories.ts';
import { Consensus } from './consensus.ts';
import { type Hint, isForeign } from './hint.ts';
import type { Reading } from './readings.ts';

const CONTRADICTS = 0.25;
const GROWS_WITH_SENIORITY = 0.7;
const FEWEST_TO_JUDGE = 30;
/** West Africa's runs from 1, the best, to 9. Any of them may have a 0 for no grade. */
const LONGEST_DOWNWARD_SCALE = 9;
const MOST_PERIODS = 20;
/** Shorter German words, such as `tag` and `stand`, are also English ones. */
const SHORTEST_TELLING_WORD = 6;

export interface Hinted {
  reading: Reading;
  hint: Hint | null;
}

interface Voter extends Hinted {
  hint: Hint;
}

/** `r` is the column's correlation with the other voters. */
type Vote = Voter & { r: number };

/** Why each column whose words seem plain, and whose values run against the rest, is not believed. */
export function contradicted(hinted: Hinted[], rows: number): Map<string, string> {
  const believed = hinted.filter((each): each is Voter => !!each.hint && each.hint.trust !== 'possible');
  const plain = believed.filter(({ hint }) => hint.trust === 'certain');
  // One flag is no judge of the other columns, as its 1 could stand for either answer.
  const hasJudge = plain.length > 1 || plain.some(({ reading }) => !reading.yesOrNo);
  return new Map(
    (hasJudge ? outvotedJudges(plain, believed, rows) : disputed(believed, rows)).map(({ reading, hint, r }) => [
      reading.column.name,
      `${hint.because}, but the other signals contradict it (r = ${r.toFixed(2)})`,
    ]),
  );
}

/** `absence-free weeks` is no count of absences. It takes two columns against one to show that. */
function outvotedJudges(judges: Voter[], believed: Voter[], rows: number): Vote[] {
  const voters = believed.filter((voter) =>
    judges.length > 1 ? !voter.hint.reversible : voter === judges[0] || !mayRunDownwards(voter),
  );
  const outvoted = sourcesOf(voters) < 3 ? [] : votesOn(judges, voters, rows).filter(isOutvoted);
  return judges.length === 1 || outvoted.length < judges.length ? outvoted : [];
}

/** With no judge, both sides of a dispute are left out, unless one has a word that the vocabulary lacks. */
function disputed(voters: Voter[], rows: number): Vote[] {
  const votes = sourcesOf(voters) < 2 ? [] : votesOn(voters, voters, rows);
  const outvoted = votes.filter(isOutvoted);
  const obscure = outvoted.filter(({ reading, hint }) => hint.trust === 'usual' && reading.words.some(isForeign));
  if (obscure.length) return obscure;
  // Marks that all run downwards agree with each other, so their number settles nothing.
  const mayAllBeWrong = outvoted.length > 0 && votes.every((vote) => isOutvoted(vote) || mayRunDownwards(vote));
  return mayAllBeWrong
    ? votes.map((vote) => (isOutvoted(vote) ? vote : votesOn([vote], [vote, ...outvoted], rows)[0]))
    : outvoted;
}

const mayRunDownwards = ({ reading, hint }: Voter): boolean =>
  !!hint.reversible || reading.highest <= LONGEST_DOWNWARD_SCALE;

const sourcesOf = (voters: Voter[]): number =>
  new Set(voters.map(({ reading: { column } }) => column.derived?.from ?? column.name)).size;

const isOutvoted = ({ hint, r }: Vote): boolean => hint.direction * r <= -CONTRADICTS;

function votesOn(judged: Voter[], voters: Voter[], rows: number): Vote[] {
  const consensus = new Consensus(rows);
  for (const { reading, hint } of voters) consensus.add(reading, hint.direction);
  return judged.map((voter) => ({ ...voter, r: consensus.agreement(voter.reading, voter.hint.direction) }));
}

/** Why each column of marks is left out that is out of 20 in one faculty and out of 100 in another. `sets` sort the students. */
export function onSeveralScales(hinted: Hinted[], sets: Column[]): Map<string, string> {
  const marks = hinted.filter(
    ({ reading, hint }) => hint && reading.column.type === 'number' && namesMarks(reading.words),
  );
  if (!marks.length) return new Map();
  return new Map(
    sets.flatMap((set) => {
      const { codes, names } = categoriesOf(set);
      return marks.flatMap(({ reading: { column } }): [string, string][] =>
        clashingScales(column.values, codes, names.length)
          ? [
              [
                column.name,
                `its scale differs by "${set.name}", so it would count against all who have the shorter one`,
              ],
            ]
          : [],
      );
    }),
  );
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
