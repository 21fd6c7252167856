// When each row of a source happened.
import { SECONDS_A_DAY } from '../../days.ts';
import { InputRefused, SettingsRefused } from '../../errors.ts';
import { listed } from '../../prose.ts';
import { fold } from '../../vocabulary/scale-words.ts';
import { dayNumber, SERIAL_OF_1970 } from '../values/dates.ts';
import { termTimes } from '../values/terms.ts';
import { quoted } from '../wording.ts';
import { dayOf, numberOf } from './conditions.ts';
import type { Frame, FrameColumn } from './frame.ts';
import { KEY_JOINER, keysOf } from './keys.ts';

/** No day number or term code is this large, and no clock has been this small since 1973. */
export const SMALLEST_EPOCH = 1e8;

export interface Timeline {
  /** Row i happened at `times[codes[i]]`: a day, or a number that sorts terms. NaN is unknown. */
  times: Float64Array;
  codes: ArrayLike<number>;
  /** `asOf` on the same scale. */
  cutoff?: number;
}

export function timelineOf(frame: Frame, columns: string[]): Timeline {
  const { asOf } = frame.settings;
  const column = frame.column(columns[0]);
  frame.refuseDoubt(column);
  const timeline = columns.length > 1 || column.levels ? termsOf(frame, columns) : numbersOf(column, asOf);
  if (!timeline) {
    throw new InputRefused(
      `${frame.title}: the order of ${listed(columns.map(quoted))} is not plain. As "time", name a column of dates, ` +
        'numbers or terms with their year, such as 2024-09-30, 12 or Fall 2024.',
    );
  }
  if (asOf !== undefined && timeline.cutoff === undefined) {
    throw new SettingsRefused(
      `"asOf" cannot be placed among the values of ${listed(columns.map(quoted))} in ${frame.title}. ` +
        'Give a date such as 2024-11-30 for dates, a number for numbers, or a term for terms whose order is plain.',
    );
  }
  return timeline;
}

function numbersOf({ type, values, codes }: FrameColumn, asOf = ''): Timeline {
  const all = (test: (value: number) => boolean) => values.every((value) => Number.isNaN(value) || test(value));
  const days = (dayAt: (value: number) => number) => ({ times: values.map(dayAt), codes, cutoff: dayOf(asOf) });
  if (type === 'date') return days(Math.floor);
  // Systems write 0 for "never".
  if (all((value) => value >= SMALLEST_EPOCH || value === 0) && !all((value) => value === 0)) {
    return days((value) => Math.floor((value >= 1e11 ? value / 1000 : value || Number.NaN) / SECONDS_A_DAY));
  }
  if (all((value) => value > 19_000_000 && value < 21_000_000 && !Number.isNaN(compactDate(value))))
    return days(compactDate);
  // A spreadsheet's dates from 2000 to 2099, saved without their format.
  if (numberOf(asOf) === undefined && all((value) => value >= 36_526 && value < 73_051))
    return days((value) => Math.floor(value) - SERIAL_OF_1970);
  return { times: values, codes, cutoff: numberOf(asOf) };
}

/** 20240930 */
function compactDate(value: number): number {
  return dayNumber(Math.floor(value / 10_000), Math.floor(value / 100) % 100, value % 100);
}

export function termsOf(frame: Frame, columns: string[]): Timeline | null {
  const keys = keysOf(frame, columns);
  const names = keys.names.map((name) => name.replaceAll(KEY_JOINER, ' '));
  const times = termTimes(names);
  if (!times) return null;
  const timeline: Timeline = {
    times: Float64Array.from([Number.NaN, ...times]),
    codes: keys.owners.map((owner) => owner + 1),
  };
  const { asOf } = frame.settings;
  if (asOf === undefined || dayOf(asOf) !== undefined) return timeline;
  const withCutoff = termTimes([...names, asOf]);
  const cutoff = withCutoff?.pop();
  // A tie with another term means that they are only ordered by year, and later ones would leak in.
  const isPlaced = withCutoff?.every(
    (time, i) => time === times[i] && (time !== cutoff || fold(names[i]) === fold(asOf)),
  );
  return isPlaced && !/^\d{4}$/.test(asOf) ? { ...timeline, cutoff } : timeline;
}
