import { InputRefused, SettingsRefused } from '../../errors.ts';
import { range } from '../../numerics/arrays.ts';
import { counted, listed } from '../../prose.ts';
import type { Source } from '../../settings/blocks/sources.ts';
import { findNamed, nearestName } from '../../settings/names.ts';
import type { Settings } from '../../settings/schema.ts';
import { stepOn } from '../../vocabulary/scale-words.ts';
import { AUSTRALIAN_GRADES } from '../../vocabulary/scales.ts';
import type { Cells } from '../files/cells.ts';
import {
  isAttendanceHeader,
  isBoundedHeader,
  isCodeHeader,
  isDurationHeader,
  isGradeHeader,
  isNeverNegativeHeader,
} from '../header-words.ts';
import type { Column } from '../table.ts';
import { isMissingNumber, NO_VALUE_CODES } from '../values/missing.ts';
import { marksShown, surveyNumbers } from '../values/number-column.ts';
import type { DecimalMark } from '../values/numbers.ts';
import { type Reading, typeColumn } from '../values/type-column.ts';
import { quoted } from '../wording.ts';
import { directionOf, isIgnored, isNamedInput, isNamedLabel } from './named-columns.ts';
import type { Stack, StackedFile } from './stack.ts';

/** A typed column of a frame. Row i has `values[codes[i]]`. */
export interface FrameColumn extends Reading {
  name: string;
  codes: ArrayLike<number>;
}

const DOUBTS = {
  decimal: ['a number whose mark could be decimal or thousands', 'Set "decimal" for the file.', 'decimal: "."'],
  dates: [
    'dates that do not show whether the day or the month is first',
    'Set "dates" for the file.',
    'dates: day-first',
  ],
  percent: ['both percentages and shares of 1', 'Write them all in one way.', ''],
} as const;

/** One source's rows. Columns are typed when first asked for, and rows are set aside with a reason. */
export class Frame {
  readonly stack: Stack;
  readonly settings: Settings;
  readonly notices: string[];
  source: Source;
  /** The rows still in use, ascending. */
  rows: Int32Array;
  /** The columns whose grades are Australian, and those whose grades could be. */
  readonly australian = { sure: new Set<string>(), possible: new Set<string>() };
  private readonly typed = new Map<string, FrameColumn>();
  private readonly markers = new Map<string, number>();
  private marks?: Set<DecimalMark>;

  constructor(stack: Stack, settings: Settings, notices: string[]) {
    this.stack = stack;
    this.settings = settings;
    this.notices = notices;
    this.source = { ...stack.format?.source, ...stack.source };
    this.rows = range(0, stack.lines.length);
  }

  get title(): string {
    return listed(this.stack.files.map(({ name }) => name));
  }

  get names(): string[] {
    return this.stack.columns.map(({ name }) => name);
  }

  /** The file's own spelling of a name, if it has that column. */
  find(name: string): string | undefined {
    return findNamed(this.stack.columns, name)?.name;
  }

  resolve(name: string): string {
    const found = this.find(name);
    if (found !== undefined) return found;
    const nearest = nearestName(name, this.names);
    throw new SettingsRefused(
      `The settings name the column "${name}", which ${this.title} lacks. Did you mean "${nearest}"?`,
    );
  }

  cells(name: string): Cells {
    return (findNamed(this.stack.columns, this.resolve(name)) as Stack['columns'][number]).cells;
  }

  isIgnored(name: string): boolean {
    const byFormat =
      this.stack.format?.ignore.test(name) && !isNamedInput(name, this.settings) && !isNamedLabel(name, this.settings);
    return isIgnored(name, this.settings) || !!byFormat;
  }

  column(wanted: string): FrameColumn {
    const name = this.resolve(wanted);
    const column = this.typed.get(name) ?? this.type(name);
    this.typed.set(name, column);
    return column;
  }

  /** The column at some rows, where -1 is no row. */
  pick(name: string, rows: Int32Array): Column {
    const { type, levels, unit, codes, values, written, doubt } = this.column(name);
    const column: Column = { name, type, values: new Float64Array(rows.length), levels, unit };
    for (let i = 0; i < rows.length; i++) column.values[i] = rows[i] < 0 ? Number.NaN : values[codes[rows[i]]];
    if (written)
      column.written = { names: written.names, codes: rows.map((row) => (row < 0 ? -1 : written.codes[codes[row]])) };
    if (doubt?.about === 'dates' && !this.isIgnored(name)) {
      this.notices.push(
        `${this.title}: ${quoted(name)} has ${DOUBTS.dates[0]}, so it is read as text. ${DOUBTS.dates[1]}`,
      );
    }
    this.typed.delete(name);
    return column;
  }

  /** Sets aside the rows that fail the test. */
  keep(test: (row: number) => boolean, reason: string): void {
    let kept = 0;
    const rows = new Int32Array(this.rows.length);
    for (const row of this.rows) {
      if (test(row)) rows[kept++] = row;
      else this.fileOf(row).ledger.setAside(reason, this.lineOf(row));
    }
    if (kept < rows.length) this.rows = rows.subarray(0, kept);
  }

  fileOf(row: number): StackedFile {
    const { files } = this.stack;
    let at = files.length - 1;
    while (files[at].firstRow > row) at--;
    return files[at];
  }

  lineOf(row: number): number {
    return this.stack.lines.items[row];
  }

  placeOf(row: number): string {
    return `${this.fileOf(row).name}, line ${this.lineOf(row)}`;
  }

  refuseDoubt({ name, doubt }: FrameColumn): void {
    if (!doubt) return;
    const [what, fix, setting] = DOUBTS[doubt.about];
    const row = this.cells(name).codes.items.indexOf(doubt.entry);
    throw new InputRefused(
      `${this.placeOf(row)}: the column ${quoted(name)} has ${what}. ${fix}`,
      `The cell is ${this.cells(name).textAt(row)}${setting && `\n\nsources:\n  "*": { ${setting} }`}`,
    );
  }

  /** One notice for all the columns that were typed. */
  noteMarkers(): void {
    const counts = [...this.markers].filter(([, count]) => count).map(([name, count]) => `${count} in ${quoted(name)}`);
    if (counts.length)
      this.notices.push(`${this.title}: cells that mark "no value" are missing: ${listed(counts, 30)}.`);
  }

  private type(name: string): FrameColumn {
    const cells = this.cells(name);
    const keepsText = isNamedLabel(name, this.settings);
    const direction = directionOf(name, this.settings);
    const reading = typeColumn(cells, {
      keepsText,
      isNumber: this.stack.format?.numbers?.test(name),
      keepsEveryWord: keepsText || Array.isArray(direction),
      isGrade: isGradeHeader(name) || direction !== undefined || !!this.stack.format?.achievement?.test(name),
      isAttendance: isAttendanceHeader(name),
      isBounded: !keepsText && isBoundedHeader(name),
      isNeverNegative: !keepsText && !Array.isArray(direction) && isNeverNegativeHeader(name),
      grades: this.settings.grades,
      isDuration: !keepsText && isDurationHeader(name),
      decimal: this.source.decimal,
      dates: this.source.dates,
      markOfFile: (doubtful) => this.markOfFile(doubtful),
    });
    const column = { ...reading, name, codes: cells.codes.items };
    const matters = !keepsText && !this.isIgnored(name) && !isCodeHeader(name);
    if (matters && column.doubt?.about !== 'dates') this.refuseDoubt(column);
    if (matters && column.type !== 'text' && !this.markers.has(name)) this.noteUnread(column, cells);
    if (matters && column.order?.scale === AUSTRALIAN_GRADES) this.australian.sure.add(name);
    if (matters && column.mayBeAustralian) this.australian.possible.add(name);
    return column;
  }

  private markOfFile(doubtful: DecimalMark): DecimalMark | undefined {
    this.marks ??= new Set(
      this.stack.columns.flatMap(({ name, cells }) => {
        const survey = isCodeHeader(name) ? null : surveyNumbers(cells, cells.weights());
        return survey ? marksShown(survey) : [];
      }),
    );
    if (this.marks.size) return this.marks.size === 1 ? [...this.marks][0] : undefined;
    // Semicolons are what spreadsheets write where 1.234 is over a thousand.
    return doubtful === '.' && this.stack.files.every(({ delimiter }) => delimiter !== ';') ? '.' : undefined;
  }

  private noteUnread({ name, type, values, codes, order }: FrameColumn, cells: Cells): void {
    this.markers.set(name, 0);
    if (!values.includes(Number.NaN, 1)) return;
    const isStray = new Uint8Array(cells.entries);
    const isMarker = (text: string): boolean =>
      isMissingNumber(text) || (order ? stepOn(order.scale, text) === -1 : NO_VALUE_CODES.includes(Number(text)));
    cells.forEachEntry((text, entry) => {
      isStray[entry] = +(Number.isNaN(values[entry]) && !isMarker(text));
    });
    const strays: number[] = [];
    let markers = 0;
    for (const row of this.rows) {
      if (isStray[codes[row]]) strays.push(row);
      else if (codes[row] && Number.isNaN(values[codes[row]])) markers++;
    }
    this.markers.set(name, markers);
    for (const [file, rows] of Map.groupBy(strays, (row) => this.fileOf(row))) {
      const lines = `line${rows.length > 1 ? 's' : ''} ${listed(rows.map((row) => this.lineOf(row)))}`;
      const kind = type === 'ordered' ? 'on its scale' : `a ${type}`;
      this.notices.push(
        `${file.name}, ${lines}: ${quoted(name)} is not ${kind} in ${counted(rows.length, 'cell')}, read as missing.`,
      );
    }
  }
}
