// Takes a source from its rows as read to the rows that count, each with its student.

import { InputRefused, SettingsRefused } from '../../errors.ts';
import { counted, listed } from '../../prose.ts';
import { quoted } from '../wording.ts';
import { completeSource } from './complete.ts';
import { testOf } from './conditions.ts';
import type { Frame } from './frame.ts';
import { refuseUnfilledIds } from './hidden-ids.ts';
import { type Keys, keysOf } from './keys.ts';
import type { LongSource } from './long.ts';
import { refuseMixedScales } from './mixed-scales.ts';
import { dropRepeatedRows } from './repeats.ts';
import { withoutStrayDays } from './stray-days.ts';
import { timelineOf } from './time.ts';

export interface Prepared extends LongSource {
  /** Its name for each part of the table's id, or undefined for a part that it lacks. `id` is the defined ones. */
  parts: (string | undefined)[];
  isOutcomes: boolean;
  /** `asOf` took rows away, so some of `keys` may have none. */
  isCut: boolean;
  /** Students whom a table's filters removed. They are left out of every source. */
  leftOut: string[];
}

export function applyFilters(frame: Frame): void {
  const { where, unless } = frame.source;
  if (where) frame.keep(testOf(frame, where), 'does not meet "where"');
  const isExcluded = unless && testOf(frame, unless);
  if (isExcluded) frame.keep((row) => !isExcluded(row), 'meets "unless"');
  if (!frame.rows.length)
    throw new InputRefused(`No row of ${frame.title} is left after "where" and "unless". Check them.`);
}

/** `rowsRead` are the frame's rows before its filters. */
export function prepare(
  frame: Frame,
  parts: (string | undefined)[],
  isOutcomes: boolean,
  rowsRead: Int32Array,
): Prepared {
  const id = parts.filter((name) => name !== undefined);
  const filtered = frame.rows;
  dropRowsWithoutId(frame, id);
  const keys = keysOf(frame, id);
  refuseRoundedIds(frame, keys);
  frame.source = isOutcomes ? { ...frame.source, shape: 'table' } : completeSource(frame, id);
  const isTable = frame.source.shape === 'table';
  if (!isTable) dropRepeatedRows(frame, id, keys);
  const allRows = frame.rows;
  const timeline = isOutcomes ? undefined : cutAtAsOf(frame, !isTable && frame.rows.length > keys.names.length);
  refuseMixedScales(frame, keys);
  const leftOut = isTable && rowsRead !== filtered ? idsOnlyIn(frame, id, rowsRead, keys.names) : [];
  return { frame, id, parts, keys, timeline, allRows, isOutcomes, isCut: frame.rows !== allRows, leftOut };
}

function refuseRoundedIds(frame: Frame, { names, owners }: Keys): void {
  const rounded = names.findIndex((id) => /^\d[.,]\d+E\+\d\d$/.test(id));
  if (rounded < 0) return;
  throw new InputRefused(
    `${frame.placeOf(owners.indexOf(rounded))}: a spreadsheet has rounded the id to scientific notation, so its last ` +
      'digits are lost. Export the file again, with the ids as text.',
  );
}

function dropRowsWithoutId(frame: Frame, id: string[]): void {
  const { owners } = keysOf(frame, id);
  const lacking = frame.rows.filter((row) => owners[row] < 0);
  if (!lacking.length) return;
  for (const name of id) refuseUnfilledIds(frame, name);
  const columns = listed(id.map(quoted));
  if (lacking.length === frame.rows.length)
    throw new InputRefused(`${frame.title}: no row has ${columns} filled in. Name another "id".`);
  frame.notices.push(
    `${frame.placeOf(lacking[0])}: the first of ${counted(lacking.length, 'row')} set aside for lack of ${columns}.`,
  );
  frame.keep((row) => owners[row] >= 0, 'no student id');
}

/** A source with one row for each student may lack a time: it is a snapshot, like a roster. */
export function cutAtAsOf(frame: Frame, isHistory: boolean): Prepared['timeline'] {
  const { shape, time } = frame.source;
  if (time === undefined) {
    if (frame.settings.asOf === undefined || !isHistory) return undefined;
    throw new SettingsRefused(
      `"asOf" needs to know when each row of ${frame.title} happened. Name that column as "time".`,
    );
  }
  const timeline = timelineOf(frame, [time].flat());
  const { times, codes, cutoff } = timeline;
  if (cutoff !== undefined || shape === 'events') frame.keep((row) => !Number.isNaN(times[codes[row]]), 'no time');
  if (cutoff !== undefined) frame.keep((row) => times[codes[row]] <= cutoff, 'after "asOf"');
  if (!frame.rows.length)
    throw new InputRefused(
      `No row of ${frame.title} has a time, up to "asOf" if that is set. Check "time" and "asOf".`,
    );
  return shape === 'events' ? withoutStrayDays(frame, timeline) : timeline;
}

function idsOnlyIn(frame: Frame, id: string[], rows: Int32Array, kept: string[]): string[] {
  const stays = new Set(kept);
  return keysOf(frame, id, rows).names.filter((name) => !stays.has(name));
}
