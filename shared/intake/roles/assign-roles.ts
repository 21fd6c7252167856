import { InputRefused } from '../../errors.ts';
import type { Settings } from '../../settings/schema.ts';
import { SIGNAL_KINDS } from '../../students.ts';
import { sourceAmong, type Table } from '../table.ts';
import { compareText } from '../wording.ts';
import { buildRoster } from './build-roster.ts';
import { decisionsOf, giveawayNotices, noticesOf } from './decisions.ts';
import { givenRoles, inputsNamedIn, refuseContradictions } from './given-roles.ts';
import { readingOf } from './readings.ts';
import type { Assigned, Roles } from './roles.ts';
import { settleRoles } from './settle-roles.ts';

export type { Assigned, Decision } from './roles.ts';

const METHODS_OF_ALL_FEATURES: Settings['method'][] = ['ehcfe', 'profiles', 'supervised'];

/** Decides what each column is for, and builds the roster. It does not refuse for want of signals. */
export function assignRoles(table: Table, settings: Settings): Assigned {
  const notices: string[] = [];
  const given = givenRoles(table, settings, notices);
  refuseContradictions(table, given);
  const implied = givenRoles(table, table.implied, []);
  const readings = table.columns.map(readingOf);
  const settled = { table, readings, given, implied, ...settleRoles(table, readings, given, implied) };
  notices.push(...noticesOf(settled), ...(settings.method === 'supervised' ? giveawayNotices(settled) : []));
  const used = settingsAsUsed(table, { ...table.implied, ...settings }, settled.roles);
  if (!settings.grades)
    refuseDoubtfulGrades(table, inputsNamedIn({ signals: settled.roles.signals, features: used.features }));
  return {
    roster: buildRoster(table, readings, settled.roles, notices),
    settings: used,
    decisions: decisionsOf(settled),
    notices,
  };
}

function refuseDoubtfulGrades(table: Table, inputs: string[]): void {
  const name = sourceAmong(table, inputs, table.australianGrades.possible);
  if (name === undefined) return;
  throw new InputRefused(
    `"${name}" has the grade P, and no A, B or HD, so it is not plain whether a D is a distinction. Set "grades".`,
    'grades: australian # or a-to-f',
  );
}

function settingsAsUsed({ idColumns }: Table, stated: Settings, { signals, features, ...roles }: Roles): Settings {
  const sorted = signals.toSorted((a, b) => compareText(a.column, b.column));
  const kinds = SIGNAL_KINDS.filter((kind) => signals.some((signal) => signal.kind === kind)).map((kind) => [
    kind,
    Object.fromEntries(
      sorted.filter((signal) => signal.kind === kind).map(({ column, direction }) => [column, direction]),
    ),
  ]);
  // Other methods read the signals unless features are listed, and a list would make next term's file need them all.
  const readsFeatures = stated.features !== undefined || METHODS_OF_ALL_FEATURES.includes(stated.method);
  return {
    ...stated,
    id: stated.id ?? (idColumns.length === 1 ? idColumns[0] : idColumns),
    ...roles,
    signals: Object.fromEntries(kinds),
    ...(readsFeatures && { features }),
  };
}
