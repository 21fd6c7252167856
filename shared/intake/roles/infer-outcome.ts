import { wordsOf } from '../../vocabulary/words.ts';
import { compareText } from '../wording.ts';
import { textOf } from './categories.ts';
import { type Fate, fateOf } from './fates.ts';
import type { Reading } from './readings.ts';
import type { Roles } from './roles.ts';

type Outcome = NonNullable<Roles['outcome']>;
const MOST_OUTCOME_VALUES = 20;

/** The outcome-like column that best says who left, with its values sorted into at risk, on track and neither. */
export function inferOutcome(readings: Reading[]): Outcome | null {
  const candidates = readings
    .filter(({ nature, distinct }) => nature === 'outcome' && distinct >= 2 && distinct <= MOST_OUTCOME_VALUES)
    .flatMap((reading) => {
      const fates = fatesByValue(reading);
      const outcome = sidesOf(reading.column.name, fates);
      const aboutLeaving = [...fates.values()].includes('left');
      // A summary of course results says how the term went, and not what became of the student.
      return outcome && (aboutLeaving || !reading.column.derived)
        ? [{ outcome, aboutLeaving, known: reading.known }]
        : [];
    })
    .sort(
      (a, b) =>
        +b.aboutLeaving - +a.aboutLeaving || b.known - a.known || compareText(a.outcome.column, b.outcome.column),
    );
  return candidates[0]?.outcome ?? null;
}

function fatesByValue({ column, words, yesOrNo, lowest }: Reading): Map<string, Fate | null> {
  const fates = new Map(column.levels?.map((level) => [level, fateOf(wordsOf(level, true))]));
  if (!yesOrNo || [...fates.values()].some((fate) => fate !== null)) return fates;
  // Yes and no take their meaning from the header.
  const yes = fateOf(words);
  if (yes === null || yes === 'moved') return new Map();
  const no =
    yes === 'left' || yes === 'failed'
      ? 'stayed'
      : words.some((word) => word.concepts.includes('passed'))
        ? 'failed'
        : 'left';
  return new Map([
    [textOf(column, lowest < 0 ? -1 : 1), yes],
    [textOf(column, 0), no],
  ]);
}

function sidesOf(column: string, fates: Map<string, Fate | null>): Outcome | null {
  const valuesThat = (...wanted: Fate[]): string[] =>
    [...fates]
      .filter(([, fate]) => fate && wanted.includes(fate))
      .map(([value]) => value)
      .sort(compareText);
  const atRisk = valuesThat('left', 'failed');
  // Beside graduates, a student who is still enrolled has no outcome yet. Beside dropouts alone, they have.
  const settled = valuesThat('finished', 'stayed');
  const onTrack = settled.length > 0 ? settled : valuesThat('ongoing');
  return atRisk.length > 0 && onTrack.length > 0 ? { column, atRisk, onTrack } : null;
}
