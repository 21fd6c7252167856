import { LABEL_COLUMNS, type Label, SCORE_DIGITS } from './label.ts';

export const LABELS_HEADER = `${LABEL_COLUMNS.join(',')}\n`;

/** What a spreadsheet takes as the start of a formula, with the full-width forms. */
const FORMULA = /^[=+\-@\t\r＝＋－＠]/;
const NEEDS_QUOTES = /[",\r\n]/;

/** Text that a spreadsheet would run gets a leading apostrophe. A general writer took a tenth of a whole run. */
function cell(text: string | null): string {
  if (text === null) return '';
  const inert = FORMULA.test(text) ? `'${text}` : text;
  return NEEDS_QUOTES.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

export function csvRows(rows: (string | null)[][]): string {
  return rows.map((row) => `${row.map(cell).join(',')}\n`).join('');
}

/** The rows of `labels.csv`, with no header. */
export function labelsCsv(labels: Label[]): string {
  return labels.length > 0 ? `${labels.map(lineOf).join('\n')}\n` : '';
}

/** Joining gives one flat string. Adding strings would give a tree of pieces, which the collector must then copy. */
function lineOf(label: Label): string {
  return [
    cell(label.student_id),
    label.label,
    label.level,
    label.score?.toPrecision(SCORE_DIGITS),
    label.rank,
    label.stability,
    label.cluster,
    cell(label.reason_1),
    cell(label.reason_2),
    cell(label.reason_3),
    cell(label.cohort),
    cell(label.group),
  ].join(',');
}
