// A column of numbers. The column as a whole decides what 1,234 means.
import type { Cells } from '../files/cells.ts';
import { isMissingNumber, NO_VALUE_CODES } from './missing.ts';
import { type DecimalMark, FORM, type NumberReading, readNumber } from './numbers.ts';
import type { Reading } from './type-column.ts';

export interface NumberSurvey {
  values: Float64Array;
  forms: Uint8Array;
  /** The number of rows in each `FORM`. */
  rowsOfForm: number[];
  unit?: '%';
  /** Some cells are like 85%, and the others like 0.85. */
  mixesShares: boolean;
}

/** Null unless most of the cells that hold anything are numbers. */
export function surveyNumbers(
  cells: Cells,
  weights: Int32Array,
  isNumber = false,
  read = readNumber,
): NumberSurvey | null {
  const values = new Float64Array(cells.entries).fill(Number.NaN);
  const forms = new Uint8Array(cells.entries);
  const rowsOfForm = [0, 0, 0, 0, 0, 0];
  const reading: NumberReading = { value: 0.5, form: FORM.none, isPercent: false };
  const largest = { percent: -1, bare: -1 };
  let numbers = 0;
  let unread = cells.codes.length;
  let isCode = false;
  cells.forEachEntry((text, entry) => {
    unread -= weights[entry];
    if (read(text, reading)) {
      values[entry] = reading.value;
      forms[entry] = reading.form;
      rowsOfForm[reading.form] += weights[entry];
      numbers += weights[entry];
      if (reading.isPercent) largest.percent = Math.max(largest.percent, reading.value);
      else if (reading.value > largest.bare) largest.bare = reading.value;
      // More digits than a double holds.
      isCode ||= reading.form === FORM.whole && text.length > 16 && /^\d+$/.test(text);
    } else if (!isMissingNumber(text)) rowsOfForm[FORM.none] += weights[entry];
    return isNumber || rowsOfForm[FORM.none] <= numbers + unread;
  });
  const words = rowsOfForm[FORM.none];
  const isMostlyWords = numbers < words || (numbers === words && words > 1);
  if (isCode || (isNumber ? !numbers && words : isMostlyWords)) return null;
  const mixesShares = largest.percent > 1 && largest.bare > 0 && largest.bare <= 1;
  return { values, forms, rowsOfForm, unit: largest.percent >= 0 ? '%' : undefined, mixesShares };
}

/** Makes a 999 or a −1 missing where every other value lies from 0 to `highest`, unless that −1 could be meant. */
export function dropNoValueCodes(values: Float64Array, highest: number, mayBeMinusOne: boolean): void {
  const isOutside = (value: number): boolean => value < 0 || value > highest;
  const isCode = (value: number): boolean => NO_VALUE_CODES.includes(value) && !(value === -1 && mayBeMinusOne);
  if (values.some((value) => isOutside(value) && !isCode(value))) return;
  for (let entry = 0; entry < values.length; entry++) if (isOutside(values[entry])) values[entry] = Number.NaN;
}

/** The marks that a column's cells show beyond doubt. */
export function marksShown({ rowsOfForm }: NumberSurvey): DecimalMark[] {
  return (['.', ','] as const).filter((mark) => rowsOfForm[mark === '.' ? FORM.point : FORM.comma] > 0);
}

export function isDoubtful(form: number): boolean {
  return form === FORM.eitherPoint || form === FORM.eitherComma;
}

/** Reads the doubtful cells whose mark is not the decimal one as thousands. */
export function settleNumbers({ values, forms, unit }: NumberSurvey, mark: DecimalMark | undefined): Reading {
  const thousands = mark === '.' ? FORM.eitherComma : FORM.eitherPoint;
  if (mark) {
    for (let entry = 0; entry < values.length; entry++) {
      if (forms[entry] === thousands) values[entry] = Math.round(values[entry] * 1000);
    }
  }
  return { type: 'number', values, unit };
}
