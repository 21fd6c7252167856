// A synthetic export in which every id, group and free-text cell carries a marker that is easy to search for.
import { exportOf } from './service.ts';

export const MARKER = /zq[xj]wv/i;

export function markedExport(options) {
  const [header, ...lines] = exportOf({ students: 60, ...options })
    .trimEnd()
    .split('\n');
  const names = header.split(',');
  const mark = (cell, column) => (['student_id', 'department'].includes(names[column]) ? `zqxwv${cell}` : cell);
  const rows = lines.map((line, row) => [...line.split(',').map(mark), `zqjwv ${'abc'[row % 3]}`].join(','));
  return `${[`${header},hall`, ...rows].join('\n')}\n`;
}

/** A file of only ids and outcomes for an export's students. */
export function outcomesFor(text) {
  const ids = text
    .trimEnd()
    .split('\n')
    .map((line) => line.split(',')[0]);
  return ids.map((id, row) => `${id},${row === 0 ? 'outcome' : ['Dropout', 'Graduate'][row % 2]}\n`).join('');
}
