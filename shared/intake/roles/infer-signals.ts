import { hasConcept } from '../../vocabulary/words.ts';
import type { Column } from '../table.ts';
import { compareText } from '../wording.ts';
import { Consensus } from './consensus.ts';
import { varies } from './evidence.ts';
import type { Hint } from './hint.ts';
import { growingWithSeniority, isGerman, onSeveralScales } from './objections.ts';
import { toneOf } from './read-hint.ts';
import type { Reading } from './readings.ts';
import type { DirectedColumn } from './roles.ts';
import { contradicted } from './votes.ts';

/** Correlations with the signals found so far: to confirm a hint, to turn a scale round, and to stand in for a header. */
const CONFIRMS = 0.15;
const REVERSES = 0.25;
const SPEAKS_FOR_ITSELF = 0.5;
const FEWEST_TO_GO_BY_CORRELATION_ALONE = 30;

export interface InferredSignals {
  signals: DirectedColumn[];
  /** Why each column that was considered is a signal, or is not. */
  reasons: Map<string, string>;
  /** Columns that look like signals, and whose direction could not be settled. */
  unsettled: string[];
}

/** A direction, or null for none, and why. */
type Ruling = [1 | -1 | null, string];

/**
 * Finds signals in rounds, from the surest evidence to the weakest. Each round is judged against the signals of earlier
 * rounds only, so the order of the columns cannot matter, and two doubtful columns cannot vouch for each other.
 * `sets` are the columns that sort students into cohorts and groups.
 */
export function inferSignals(
  candidates: Reading[],
  ratios: [string, string][],
  all: Reading[],
  sets: Column[],
  rows: number,
): InferredSignals {
  const [numerators, denominators] = [0, 1].map((side) => new Set(ratios.map((ratio) => ratio[side])));
  const parts = new Set(
    candidates.flatMap(({ column }) => (numerators.has(column.name) && column.derived?.from) || []),
  );
  // Summed credits grow with seniority, and points with the size of the task, so only their ratio says how it went.
  const isPart = ({ column }: Reading): boolean => parts.has(column.derived?.from ?? '');
  const readings = candidates
    .filter((reading) => reading.nature === null && varies(reading))
    .filter(({ column, hint }) => !denominators.has(column.name) || hint?.trust === 'certain')
    .filter((reading) => !isPart(reading))
    .sort((a, b) => compareText(a.column.name, b.column.name));
  const mayRunDownwards = isGerman(all);
  const suggested = readings.map((reading) => ({
    reading,
    hint: numerators.has(reading.column.name)
      ? asNumerator(reading.hint)
      : mayRunDownwards
        ? inDoubt(reading.hint)
        : reading.hint,
  }));
  const objections = new Map([
    ...contradicted(suggested, rows),
    ...growingWithSeniority(suggested, all),
    ...onSeveralScales(suggested, sets),
  ]);
  const hinted = suggested.filter(({ reading }) => !objections.has(reading.column.name));
  const found: InferredSignals = { signals: [], reasons: objections, unsettled: [...objections.keys()] };
  for (const { column } of candidates.filter(isPart)) found.reasons.set(column.name, 'it counts only through a ratio');
  const consensus = new Consensus(rows);

  for (const trust of ['certain', 'usual', 'possible'] as const) {
    const rulings = hinted.flatMap(({ reading, hint }) =>
      hint?.trust === trust
        ? [{ reading, hint, ruling: rule(hint, reading, trust === 'certain' ? 0 : consensus.agreement(reading)) }]
        : [],
    );
    for (const {
      reading,
      hint,
      ruling: [direction, reason],
    } of rulings) {
      const column = reading.column.name;
      found.reasons.set(column, reason);
      if (direction) {
        found.signals.push({ column, kind: hint.kind, direction: directionName(direction) });
        consensus.add(reading, direction);
      } else if (
        trust === 'usual' ||
        (hint.reversible &&
          reading.column.derived?.summary !== 'trend' &&
          hasConcept(reading.words, 'grade', 'average', 'rank', 'assessment', 'result'))
      )
        found.unsettled.push(column);
    }
  }

  for (const { reading, hint } of hinted) {
    const extra = hint ? null : (letterGrades(reading) ?? twoVerdicts(reading) ?? byCorrelation(reading, consensus));
    if (!extra) continue;
    found.signals.push(extra.signal);
    found.reasons.set(extra.signal.column, extra.reason);
  }
  return found;
}

const directionName = (direction: number) => (direction > 0 ? 'higher-is-better' : 'lower-is-better');

const inDoubt = (hint: Hint | null): Hint | null => (hint?.reversible ? { ...hint, trust: 'possible' } : hint);

function asNumerator(hint: Hint | null): Hint {
  return {
    kind: hint?.kind ?? 'achievement',
    direction: 1,
    trust: 'certain',
    because: hint?.because ?? 'it is the part achieved of another column',
  };
}

function rule({ direction, trust, reversible, because }: Hint, { lowest, column, words }: Reading, r: number): Ruling {
  const support = direction * r;
  const figure = `(r = ${r.toFixed(2)})`;
  if (trust === 'certain' || (trust === 'usual' && support > -CONFIRMS)) return [direction, because];
  // On a scale that may run either way, a weak correlation is no better for pointing the usual way.
  if (support >= (reversible ? REVERSES : CONFIRMS))
    return [direction, `${because}, and the other signals confirm its direction ${figure}`];
  if (reversible && support <= -REVERSES) {
    const zeroIsNoGrade =
      direction === 1 && lowest === 0 && hasConcept(words, 'grade') && column.derived?.summary !== 'trend';
    if (zeroIsNoGrade)
      return [null, `${because} and lower is better ${figure}, but a 0 would then count as the best grade`];
    return [-direction as 1 | -1, `${because}, and the other signals show that its scale runs the other way ${figure}`];
  }
  if (support <= -CONFIRMS) return [null, `${because}, but the other signals contradict it ${figure}`];
  return [
    null,
    reversible
      ? `${because}, but such scales run either way, and no other signal settles which`
      : `${because}, but no other signal confirms that it matters`,
  ];
}

type Extra = { signal: DirectedColumn; reason: string } | null;

/** Sections that ran from A to F would have an E. */
function letterGrades({ column: { name, type, levels } }: Reading): Extra {
  if (type !== 'text' || !/^A?B?C?D?F$/i.test(levels?.join('') ?? '') || (levels?.length ?? 0) < 4) return null;
  return {
    signal: { column: name, kind: 'achievement', direction: 'higher-is-better' },
    reason: 'its values are letter grades',
  };
}

/** Two words such as `Overdue` and `Paid`, or `Probation` and `Good standing`. */
function twoVerdicts({ column: { name, type, levels }, words }: Reading): Extra {
  if (type !== 'text' || levels?.length !== 2 || toneOf(levels[0]) * toneOf(levels[1]) >= 0) return null;
  const direction = levels.toSorted((a, b) => toneOf(a) - toneOf(b));
  const kind = hasConcept(words, 'attendance', 'submitted', 'assessment') ? 'engagement' : 'circumstances';
  return { signal: { column: name, kind, direction }, reason: 'one of its two values is good and the other bad' };
}

/** An outcome under a name that we do not know would correlate too, so flags and short codes never come in this way. */
function byCorrelation(reading: Reading, consensus: Consensus): Extra {
  const { column, words, distinct, known, holdsCodes } = reading;
  const isScale = column.type === 'ordered' ? distinct >= 3 : column.type === 'number' && distinct >= 5 && !holdsCodes;
  // How much a student took on, and for how long, grows with staying on.
  const isExposure =
    column.derived?.summary === 'count' ||
    hasConcept(
      words,
      'attempted',
      'periods',
      'period',
      'since',
      'last',
      'moved',
      'maximum',
      'count',
      'rating',
      'money',
      'assessment',
    );
  if (!isScale || (isExposure && column.type === 'number') || known < FEWEST_TO_GO_BY_CORRELATION_ALONE) return null;
  const r = consensus.agreement(reading);
  if (Math.abs(r) < SPEAKS_FOR_ITSELF) return null;
  return {
    signal: { column: column.name, kind: 'circumstances', direction: directionName(r) },
    reason: `it moves closely with the other signals (r = ${r.toFixed(2)})`,
  };
}
