// Dates as days since 1970, with the time of day as a fraction. A time zone is dropped: the day is the one written.
import { SECONDS_A_DAY } from '../../days.ts';
import { fold } from '../../vocabulary/scale-words.ts';

export type DateOrder = 'day-first' | 'month-first';

/** Spreadsheets count days from 1900. */
export const SERIAL_OF_1970 = 25_569;
/** The starts of the months' names in English, Spanish, Portuguese, French, German and Dutch. */
const MONTHS = [
  /^(?:jan|ene)/,
  /^fe[bv]/,
  /^(?:mar|maa|mrt|mrz)/,
  /^a[pbv]r/,
  /^(?:ma[yi]|mei)/,
  /^(?:jun|juin)/,
  /^(?:jul|juil)/,
  /^(?:aug|ago|aou)/,
  /^se[pt]/,
  /^o[cku]t/,
  /^nov/,
  /^d[ei][cz]/,
];
const CLOCK = String.raw`(?:(?:T|,? +|,? at )(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?(?:([ap])\.?m\.?)? ?(?:Z|UTC|GMT|[A-Z]{1,2}[SD]?T)? ?(?:[-+]\d\d(?::?\d\d)?)?)?$`;
const NUMERIC = new RegExp(String.raw`^(\d{4}|\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d?)${CLOCK}`, 'i');
const ISO = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[-+][\d:]+)?$/;
const WEEKDAY = '^(?:[a-z]{3,10},? )?';
const DAY_THEN_NAME = new RegExp(
  String.raw`${WEEKDAY}(\d\d?)(?:st|nd|rd|th|er|\.)?(?: de |[- /])([a-z]{3,10})\.?(?: de |,? |[-/])(\d{4}|\d\d)${CLOCK}`,
  'i',
);
const NAME_THEN_DAY = new RegExp(String.raw`${WEEKDAY}([a-z]{3,10})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})${CLOCK}`, 'i');

/** The date read day first and month first, NaN where that is impossible. Null when the text is no date. */
export function readDate(text: string): [dayFirst: number, monthFirst: number] | null {
  if (text.length < 6 || text.length > 60) return null;
  if (ISO.test(text)) return isoDate(text);
  const numeric = NUMERIC.exec(text);
  const readings = numeric ? numericDate(numeric) : namedDate(fold(text));
  return Number.isNaN(readings[0]) && Number.isNaN(readings[1]) ? null : readings;
}

export const isDateLike = (text: string): boolean => readDate(text) !== null;

/** A log's millions of timestamps are read in place, without cutting them into strings. */
function isoDate(text: string): [number, number] | null {
  const pair = (at: number) => 10 * text.charCodeAt(at) + text.charCodeAt(at + 1) - 11 * 48;
  const day = dayNumber(100 * pair(0) + pair(2), pair(5), pair(8));
  return Number.isNaN(day) ? null : twice(day + (3600 * pair(11) + 60 * pair(14) + pair(17)) / SECONDS_A_DAY);
}

function numericDate(match: RegExpExecArray): [number, number] {
  const [, first, separator, second, third] = match;
  const time = timeOfDay(match, 5);
  if (first.length === 4) return twice(dayNumber(+first, +second, +third) + time);
  const dayFirst = dayNumber(fullYear(third), +second, +first) + time;
  // Nobody writes the month first with dots.
  return separator === '.' ? twice(dayFirst) : [dayFirst, dayNumber(fullYear(third), +first, +second) + time];
}

function namedDate(text: string): [number, number] {
  const dayFirst = DAY_THEN_NAME.exec(text);
  const match = dayFirst ?? NAME_THEN_DAY.exec(text);
  if (!match) return twice(Number.NaN);
  const [day, name] = dayFirst ? [match[1], match[2]] : [match[2], match[1]];
  return twice(
    dayNumber(fullYear(match[3]), MONTHS.findIndex((month) => month.test(name)) + 1, +day) + timeOfDay(match, 4),
  );
}

const twice = (days: number): [number, number] => [days, days];

function fullYear(text: string): number {
  if (text.length !== 2) return text.length === 4 ? +text : Number.NaN;
  return +text + (+text < 69 ? 2000 : 1900);
}

export function dayNumber(year: number, month: number, day: number): number {
  if (year < 1900 || month < 1 || month > 12 || day < 1) return Number.NaN;
  const time = Date.UTC(year, month - 1, day);
  return day <= 28 || time < Date.UTC(year, month, 1) ? time / 1000 / SECONDS_A_DAY : Number.NaN;
}

function timeOfDay(match: RegExpExecArray, at: number): number {
  if (match[at] === undefined) return 0;
  const half = match[at + 3]?.toLowerCase();
  const hour = half ? (+match[at] % 12) + (half === 'p' ? 12 : 0) : +match[at];
  return (hour * 3600 + +match[at + 1] * 60 + +(match[at + 2] ?? 0)) / SECONDS_A_DAY;
}
