// Decides a column's type from all of its cells, so that the order of the rows cannot matter.
import type { Categories } from '../../students.ts';
import type { Scale } from '../../vocabulary/scales.ts';
import type { Cells } from '../files/cells.ts';
import type { Column } from '../table.ts';
import { type DateOrder, readDate } from './dates.ts';
import { isMissing, isMissingNumber } from './missing.ts';
import { readDuration, readFraction } from './notations.ts';
import {
  dropNoValueCodes,
  isDoubtful,
  marksShown,
  type NumberSurvey,
  settleNumbers,
  surveyNumbers,
} from './number-column.ts';
import { type DecimalMark, FORM } from './numbers.ts';
import { readWords, type WordHints } from './text-column.ts';

/** A column with more values than this is no cohort, group or outcome, unless the settings say so. */
const MOST_CATEGORIES = 1000;
const HIGHEST_BOUND = 200;

/** A typed column whose `values` and `written.codes` are for each entry of its `Cells`, not yet for each row. */
export interface Reading extends Omit<Column, 'name'> {
  /** For `ordered`: the step of the scale that each level is. */
  order?: { scale: Scale; steps: number[] };
  losesText?: boolean;
  /** Read as grades from A to F, though they could be Australian. */
  mayBeAustralian?: boolean;
  isFreeText?: boolean;
  /** The cells could be read in two ways, so they are kept as text. `entry` is one of them. */
  doubt?: { about: 'decimal' | 'dates' | 'percent'; entry: number };
}

interface Hints extends WordHints {
  /** The settings name this column as one whose text matters. */
  keepsText: boolean;
  /** Known to be numbers, even if most cells are not. */
  isNumber?: boolean;
  /** The header names marks or attendance, where `17/20` is a share and a lone 999 is no value. */
  isBounded?: boolean;
  /** The header names something of which −1 can only mean no value. */
  isNeverNegative?: boolean;
  /** The header names a length of time. */
  isDuration?: boolean;
  dates?: DateOrder;
  decimal?: DecimalMark;
  /** What the rest of the file suggests, for a column that does not show its own decimal mark. */
  markOfFile(doubtful: DecimalMark): DecimalMark | undefined;
}

export function typeColumn(cells: Cells, hints: Hints): Reading {
  const weights = cells.weights();
  const notation = hints.isDuration ? readDuration : hints.isBounded ? readFraction : undefined;
  const survey =
    surveyNumbers(cells, weights, hints.isNumber) ?? (notation ? surveyNumbers(cells, weights, false, notation) : null);
  const hasNumbers = survey?.rowsOfForm.some((rows) => rows > 0);
  const typed =
    survey && hasNumbers ? readNumbers(survey, hints) : survey ? null : readDates(cells, weights, hints.dates);
  if (typed && 'about' in typed) return { ...readWords(cells, weights, hints), doubt: typed };
  const reading = typed ?? readWords(cells, weights, hints);
  if (survey && !hasNumbers && !reading.levels?.length) return settleNumbers(survey, undefined);
  if (reading.type === 'number' && (hints.isBounded || hints.isNeverNegative))
    dropNoValueCodes(
      reading.values,
      hints.isBounded ? HIGHEST_BOUND : Number.POSITIVE_INFINITY,
      !hints.isNeverNegative,
    );
  const mayLoseText = reading.type === 'number' || reading.type === 'date' || reading.losesText;
  return mayLoseText ? { ...reading, written: writtenOf(cells, reading, hints.keepsText) } : reading;
}

type Doubt = NonNullable<Reading['doubt']>;

function readNumbers(survey: NumberSurvey, hints: Hints): Reading | Doubt {
  const { rowsOfForm, forms, values } = survey;
  if (survey.mixesShares) return { about: 'percent', entry: values.findIndex((value) => value > 0 && value <= 1) };
  const [points, commas] = [rowsOfForm[FORM.eitherPoint], rowsOfForm[FORM.eitherComma]];
  if (!points && !commas) return settleNumbers(survey, undefined);
  const shown = marksShown(survey);
  const fromFile = shown.length || (points && commas) ? undefined : () => hints.markOfFile(points ? '.' : ',');
  const mark = hints.decimal ?? (shown.length === 1 ? shown[0] : fromFile?.());
  return mark ? settleNumbers(survey, mark) : { about: 'decimal', entry: forms.findIndex(isDoubtful) };
}

function readDates(cells: Cells, weights: Int32Array, given?: DateOrder): Reading | Doubt | null {
  const dayFirst = new Float64Array(cells.entries).fill(Number.NaN);
  // Only made once the two readings differ, which ISO dates never do.
  let monthFirst = dayFirst;
  const rows = { dates: 0, others: 0, onlyDayFirst: 0, onlyMonthFirst: 0, unread: cells.codes.length };
  let doubtful = -1;
  cells.forEachEntry((text, entry) => {
    const date = readDate(text);
    rows.unread -= weights[entry];
    if (date) {
      if (date[0] !== date[1] && monthFirst === dayFirst) monthFirst = dayFirst.slice();
      [dayFirst[entry], monthFirst[entry]] = date;
      rows.dates += weights[entry];
      if (Number.isNaN(date[1])) rows.onlyDayFirst++;
      else if (Number.isNaN(date[0])) rows.onlyMonthFirst++;
      if (date[0] !== date[1] && doubtful < 0) doubtful = entry;
    } else if (!isMissingNumber(text)) rows.others += weights[entry];
    return rows.others < rows.dates + rows.unread;
  });
  if (rows.dates <= rows.others) return null;
  const shown =
    !rows.onlyDayFirst === !rows.onlyMonthFirst ? undefined : rows.onlyDayFirst ? 'day-first' : 'month-first';
  const order = shown ?? given;
  if (!order && doubtful >= 0) return { about: 'dates', entry: doubtful };
  return { type: 'date', values: order === 'month-first' ? monthFirst : dayFirst };
}

/** The cells' own text, where printing the values would not give it back. */
function writtenOf(cells: Cells, { type, values }: Reading, keepsText: boolean): Categories | undefined {
  const found = new Map<string, number>();
  const codes = new Int32Array(cells.entries).fill(-1);
  let differs = type !== 'number';
  const isFew = () => keepsText || found.size <= MOST_CATEGORIES;
  cells.forEachEntry((text, entry) => {
    if (isMissing(text)) return true;
    differs ||= String(values[entry]) !== text;
    codes[entry] = found.get(text) ?? found.size;
    found.set(text, codes[entry]);
    return isFew();
  });
  if (!differs || !isFew()) return undefined;
  const names = [...found.keys()].sort();
  const sorted = new Int32Array(names.length);
  for (const [code, name] of names.entries()) sorted[found.get(name) as number] = code;
  return { names, codes: codes.map((code) => (code < 0 ? -1 : sorted[code])) };
}
