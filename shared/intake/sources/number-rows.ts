import { InputRefused } from '../../errors.ts';
import { LIMITS } from '../../limits.ts';
import type { Settings } from '../../settings/schema.ts';
import { overLimit, quoted } from '../wording.ts';
import { alignColumn } from './columns.ts';
import type { Frame } from './frame.ts';
import { accountsOf, type Fused } from './fuse.ts';
import { holdsIds, likelyOwner, refuseUnfilledIds, unfilledCandidates } from './hidden-ids.ts';
import { formatRoles } from './implied.ts';
import { keysOf } from './keys.ts';
import { refuseMixedScales } from './mixed-scales.ts';
import { cutAtAsOf } from './prepare.ts';
import { refuseCopiedFiles } from './repeats.ts';
import { starterSettings } from './starter.ts';

/** One table with no id. */
export function numberRows(frame: Frame, settings: Settings): Fused {
  const { shape = 'table', summaries, pivot } = frame.source;
  if (settings.id === undefined) for (const name of unfilledCandidates(frame)) refuseUnfilledIds(frame, name);
  const owner = settings.id === undefined ? likelyOwner(frame) : undefined;
  if (shape !== 'table' || summaries || pivot || owner) {
    throw new InputRefused(
      `${frame.title} seems to have several rows for each student, but no student id was found. Name it as "id", or set "id: []" if every row is a student.`,
      owner ? `id: ${JSON.stringify(owner)}` : starterSettings([frame]),
    );
  }
  frame.source = { ...frame.source, shape };
  dropUnlabelledTotals(frame);
  cutAtAsOf(frame, false);
  if (frame.rows.length > LIMITS.students) throw overLimit(frame.title, 'students');
  refuseMixedScales(frame);
  if (settings.id === undefined) {
    refuseCopiedFiles(frame);
    suggestId(frame);
  }
  const placed = frame.names.map((name) => ({
    frame,
    original: name,
    column: alignColumn(frame.pick(name, frame.rows)),
  }));
  return {
    rows: frame.rows.length,
    ids: null,
    columns: placed.map(({ column }) => column),
    sequences: [],
    accounts: accountsOf(frame.stack, 'table'),
    implied: formatRoles(placed, [frame], settings),
  };
}

/** Labels by row number cannot be matched from term to term, so the analyst should hear of a column that would do. */
function suggestId(frame: Frame): void {
  const id = frame.names.find(
    (name) => holdsIds(frame, name) && keysOf(frame, [name]).names.length === frame.rows.length,
  );
  if (id !== undefined)
    frame.notices.push(
      `${frame.title}: the rows are numbered. If ${quoted(id)} identifies the students, name it as "id".`,
    );
}

/** A last row with no words, whose numbers are the sums of the rows above. With an id, its lack of one shows it. */
function dropUnlabelledTotals(frame: Frame): void {
  const last = frame.rows[frame.rows.length - 1];
  const filled = frame.names.filter((name) => frame.cells(name).codes.items[last] !== 0);
  const isSum = (name: string) => {
    const { type, values, codes } = frame.column(name);
    const total = frame.rows.reduce((sum, row) => sum + (row === last ? 0 : values[codes[row]] || 0), 0);
    return type === 'number' && total > 0 && Math.abs(values[codes[last]] - total) <= 1e-4 * total;
  };
  if (frame.rows.length > 4 && filled.length > 1 && filled.every(isSum))
    frame.keep((row) => row !== last, 'a totals row');
}
