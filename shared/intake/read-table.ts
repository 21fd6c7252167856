// Files to a table with a row for each student: read and stack, find the id, settle each source's shape, summarise, join.
import { SettingsRefused } from '../errors.ts';
import type { Settings } from '../settings/schema.ts';
import type { IsErased } from './person.ts';
import { dropErased } from './sources/erased.ts';
import { Frame } from './sources/frame.ts';
import { accountsOf, fuse } from './sources/fuse.ts';
import { holdsOnlyOutcomes, idCandidates, identify } from './sources/identify.ts';
import { refuseUndeclared } from './sources/join.ts';
import { keysOf } from './sources/keys.ts';
import { addLookups } from './sources/lookup.ts';
import { idNames } from './sources/named-columns.ts';
import { numberRows } from './sources/number-rows.ts';
import { applyFilters, prepare } from './sources/prepare.ts';
import { readStacks, type Stack } from './sources/stack.ts';
import type { InputFile, Table } from './table.ts';
import { overLimit } from './wording.ts';

export async function readTable(files: InputFile[], settings: Settings, isErased?: IsErased): Promise<Table> {
  const notices: string[] = [];
  const stacks = await readStacks(files, settings, notices, (stack) => checkStudents(stack, settings));
  const all = stacks.filter(({ isLookup }) => !isLookup).map((stack) => new Frame(stack, settings, notices));
  if (!all.length) throw new SettingsRefused('Every file is a lookup. Name the file of students under "sources".');
  const outcomes = all.filter(holdsOnlyOutcomes);
  const followers = outcomes.length < all.length ? outcomes : [];
  const frames = all.filter((frame) => !followers.includes(frame));
  // A pattern such as * is meant for the exports.
  for (const frame of followers) if (frame.stack.pattern?.includes('*')) frame.source = {};
  if (Object.keys(settings.sources ?? {}).length)
    refuseUndeclared(
      frames.filter(({ stack }) => stack.pattern === undefined),
      all,
    );

  const rowsRead = new Map(all.map((frame) => [frame, frame.rows]));
  for (const frame of all) addLookups(frame, stacks);
  for (const frame of all) applyFilters(frame);
  const identity = identify(frames, followers, settings);
  if (isErased) for (const frame of all) dropErased(frame, identity, isErased);
  const prepared = (frame: Frame) =>
    prepare(frame, identity.partsIn.get(frame) ?? [], outcomes.includes(frame), rowsRead.get(frame) ?? frame.rows);
  const fused = identity.columns.length ? fuse(all.map(prepared), identity, settings) : numberRows(frames[0], settings);

  for (const frame of all) frame.noteMarkers();
  if (settings.asOf !== undefined && all.every(({ source }) => source.time === undefined)) {
    notices.push('"asOf" left nothing out, as no source has a "time".');
  }
  const id = identity.columns.length === 1 ? identity.columns[0] : identity.columns;
  const australianGrades = {
    sure: all.flatMap(({ australian }) => [...australian.sure]),
    possible: all.flatMap(({ australian }) => [...australian.possible]),
  };
  return {
    ...fused,
    idColumns: identity.columns,
    idReason: identity.reason,
    implied: { id, ...(australianGrades.sure.length > 0 && { grades: 'australian' }), ...fused.implied },
    australianGrades,
    accounts: [
      ...fused.accounts,
      ...stacks.filter(({ isLookup }) => isLookup).flatMap((stack) => accountsOf(stack, 'lookup')),
    ],
    notices: [...new Set(notices)],
  };
}

/** Refuses a file with too many students before the rest of it is read. Filters could still bring it under. */
function checkStudents(stack: Stack, settings: Settings): void {
  if (stack.isLookup || stack.source.where || stack.source.unless || stack.source.lookup || stack.source.id) return;
  const frame = new Frame(stack, settings, []);
  const id = idNames(settings) ?? idCandidates(frame).slice(0, 1);
  if (!id.length) throw overLimit(frame.title, 'students');
  if (id.every((name) => frame.find(name) !== undefined)) keysOf(frame, id);
}
