// A column of words: one level for each spelling that differs in more than case, spacing or accents.
import { LIMITS } from '../../limits.ts';
import type { Settings } from '../../settings/schema.ts';
import { fold, stepOn } from '../../vocabulary/scale-words.ts';
import { AUSTRALIAN_GRADES, SCALES, type Scale } from '../../vocabulary/scales.ts';
import type { Cells } from '../files/cells.ts';
import { compareText } from '../wording.ts';
import { isMissing } from './missing.ts';
import type { Reading } from './type-column.ts';

const MOST_SCALE_WORDS = 40;
/** The share of cells that may be off a scale, as slips of the pen. */
const MOST_STRAYS = 0.02;

interface Level {
  /** The commonest spelling. */
  text: string;
  textRows: number;
  rows: number;
  code: number;
}

export interface WordHints {
  /** Whether A, B and C are grades here, and not sections. */
  isGrade: boolean;
  grades?: Settings['grades'];
  /** Whether P and A are present and absent here. */
  isAttendance?: boolean;
  /** The settings list this column's values, so none may be dropped or merged. */
  keepsEveryWord: boolean;
}

export function readWords(cells: Cells, weights: Int32Array, hints: WordHints): Reading {
  const values = new Float64Array(cells.entries).fill(Number.NaN);
  const spellings = new Map<string, number>();
  const rows: number[] = [];
  cells.forEachEntry((text, entry) => {
    if (isMissing(text)) return true;
    let spelling = spellings.get(text);
    if (spelling === undefined) {
      spelling = rows.push(0) - 1;
      spellings.set(text, spelling);
    }
    rows[spelling] += weights[entry];
    values[entry] = spelling;
    return spellings.size <= LIMITS.students;
  });
  // More values than there can be students: free text in an event log, which nothing can use.
  if (spellings.size > LIMITS.students)
    return { type: 'text', values: values.fill(Number.NaN), levels: [], isFreeText: true };

  const byKey = new Map<string, Level>();
  const levelOf = Array.from(spellings.keys(), (text, spelling) => merge(byKey, fold(text), text, rows[spelling]));
  const levels = [...byKey.values()];
  const isShort = levels.length <= MOST_SCALE_WORDS;
  const australian = isShort ? asAustralian(levels, hints) : 'no';
  const scale =
    australian === 'yes' ? AUSTRALIAN_GRADES : isShort ? SCALES.find((each) => fits(each, levels, hints)) : undefined;
  const reading = scale ? rank(levels, scale) : sortLevels(levels);
  for (let entry = 0; entry < values.length; entry++) {
    if (!Number.isNaN(values[entry])) values[entry] = levelOf[values[entry]].code;
  }
  return { ...reading, values, ...(australian === 'maybe' && { mayBeAustralian: true }) };
}

/** An HD shows the Australian scale. P, C and D alone could also be weak students' grades, with one course ungraded. */
function asAustralian(levels: Level[], hints: WordHints): 'yes' | 'maybe' | 'no' {
  if (hints.grades === 'a-to-f' || !fits(AUSTRALIAN_GRADES, levels, hints)) return 'no';
  const has = (word: RegExp): boolean => levels.some(({ text }) => word.test(fold(text)));
  if (hints.grades || has(/^(?:hd|di|dn|high distinction|credit)$/)) return 'yes';
  return has(/^p$/) && has(/^[cd]$/) && !has(/^[ab][-+]?$/) ? 'maybe' : 'no';
}

function merge<Key>(levels: Map<Key, Level>, key: Key, spelling: string, rows: number): Level {
  const text = /^[!-~]*$/.test(spelling) ? spelling : spelling.normalize('NFC').replace(/\s+/g, ' ');
  const level = levels.get(key) ?? { text, textRows: rows, rows: 0, code: Number.NaN };
  if (rows > level.textRows || (rows === level.textRows && text < level.text))
    Object.assign(level, { text, textRows: rows });
  level.rows += rows;
  levels.set(key, level);
  return level;
}

function sortLevels(levels: Level[]): Omit<Reading, 'values'> {
  levels.sort((a, b) => compareText(a.text, b.text));
  for (const [code, level] of levels.entries()) level.code = code;
  return { type: 'text', levels: levels.map(({ text }) => text) };
}

function fits(scale: Scale, levels: Level[], { isGrade, isAttendance = false, keepsEveryWord }: WordHints): boolean {
  const steps = levels.map(({ text }) => stepOn(scale, text));
  const ranked = levels.filter((_, i) => (steps[i] ?? -1) >= 0);
  const rowsIn = (some: Level[]) => some.reduce((total, { rows }) => total + rows, 0);
  const strays = rowsIn(levels.filter((_, i) => steps[i] === undefined));
  const distinctSteps = new Set(steps.filter((step) => (step ?? -1) >= 0)).size;
  if (keepsEveryWord && distinctSteps < levels.length) return false;
  if (strays > (distinctSteps > 1 ? Math.max(MOST_STRAYS * rowsIn(levels), +(rowsIn(levels) >= 10)) : 0)) return false;
  if (rowsIn(ranked) <= rowsIn(levels) / 2) return false;
  const words = ranked.map(({ text }) => fold(text));
  if (scale.kind === 'letters') return isGrade || (words.some((word) => /[-+]/.test(word)) && words.includes('c'));
  // A lone letter is more often a code: F for female, N and S for north and south.
  const letters = words
    .filter((word) => word.length === 1)
    .sort()
    .join('');
  if (scale.kind === 'attendance' && letters) return isAttendance;
  return letters.length < words.length || ['n', 'y', 'ny', 'jn', 'ns', 'no', 'ft'].includes(letters);
}

function rank(levels: Level[], scale: Scale): Omit<Reading, 'values'> {
  const byStep = new Map<number, Level>();
  const stepOf = levels.map(({ text }) => stepOn(scale, text) ?? -1);
  for (const [i, { text, rows }] of levels.entries()) if (stepOf[i] >= 0) merge(byStep, stepOf[i], text, rows);
  const ranked = [...byStep].sort(([a], [b]) => a - b);
  const steps = ranked.map(([step]) => step);
  for (const [i, level] of levels.entries()) level.code = stepOf[i] < 0 ? Number.NaN : steps.indexOf(stepOf[i]);
  return {
    type: 'ordered',
    levels: ranked.map(([, { text }]) => text),
    order: { scale, steps },
    losesText: steps.length < levels.length,
  };
}
