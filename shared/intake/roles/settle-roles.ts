// The user's settings come first, then what the export's format implies, then inference.
import type { Table } from '../table.ts';
import { compareText } from '../wording.ts';
import { varies } from './evidence.ts';
import { inputsNamedIn } from './given-roles.ts';
import { inferOutcome } from './infer-outcome.ts';
import { inferRatios } from './infer-ratios.ts';
import { inferCohort, inferGroup, inferRatings, isGrouping } from './infer-sets.ts';
import { type InferredSignals, inferSignals } from './infer-signals.ts';
import type { Nature, Reading } from './readings.ts';
import { reservations } from './reserved.ts';
import type { Roles } from './roles.ts';

const IGNORED: (Nature | null)[] = ['personal', 'identifier', 'outcome', 'verdict'];
const NEVER_FEATURES: (Nature | null)[] = ['personal', 'outcome', 'verdict', 'health', 'time'];
const MOST_LEVELS_OF_A_FEATURE = 50;

type SetAside = Omit<Roles, 'signals' | 'ratios' | 'features'>;

export function settleRoles(
  table: Table,
  readings: Reading[],
  given: Partial<Roles>,
  implied: Partial<Roles>,
): { roles: Roles; inferred: InferredSignals | null } {
  const setAside = settleSetAside(table, readings, given, implied);
  const reservationOf = reservations(table, setAside);
  const free = readings.filter(({ column }) => !reservationOf(column));
  const freeNames = new Set(free.map(({ column }) => column.name));
  const isFree = (name: string): boolean => freeNames.has(name);

  // `signals: {}` says that no direction is known, and a ratio has one.
  const statedRatios = given.ratios ?? (given.signals?.length === 0 ? [] : implied.ratios);
  const ratios = (statedRatios ?? inferRatios(free)).filter((ratio) => ratio.every(isFree));
  const statedSignals = given.signals ?? implied.signals;
  const sets = readings
    .filter((each) => [setAside.cohort, setAside.group].includes(each.column.name) || isGrouping(each))
    .map(({ column }) => column);
  const inferred = statedSignals ? null : inferSignals(free, ratios, readings, sets, table.rows);
  const signals = (statedSignals ?? inferred?.signals ?? []).filter(({ column }) => isFree(column));

  const named = new Set(inputsNamedIn({ signals, ratios }));
  const isFeature = (reading: Reading): boolean =>
    named.has(reading.column.name) ? varies(reading) : whyNoFeature(reading, table.ids !== null) === null;
  const features = (given.features ?? implied.features)?.filter(isFree) ?? namesOf(free.filter(isFeature));
  return { roles: { ...setAside, signals, ratios, features }, inferred };
}

/** Why a column is not among the default features, or null if it is. */
export function whyNoFeature(reading: Reading, identified: boolean): string | null {
  const { column, nature, because, known, distinct } = reading;
  if (known === 0) return 'it is empty';
  if (nature === 'health') return `${because}, and health is read only when the settings name it`;
  if (NEVER_FEATURES.includes(nature) || (nature === 'identifier' && identified)) return because;
  if (!varies(reading)) return 'it is the same for every student';
  return column.type === 'text' && distinct > Math.min(MOST_LEVELS_OF_A_FEATURE, known / 2) ? 'it is free text' : null;
}

function settleSetAside(table: Table, readings: Reading[], given: Partial<Roles>, implied: Partial<Roles>): SetAside {
  const usersInputs = new Set(inputsNamedIn(given));
  const formatsInputs = new Set(inputsNamedIn(implied));
  const usersReservation = reservations({ ...table, idColumns: [] }, given);
  const claimed = new Set(
    readings
      .filter(({ column }) => usersInputs.has(column.name) || usersReservation(column))
      .map(({ column }) => column.name),
  );
  const unclaimed = readings.filter(({ column }) => !claimed.has(column.name) && !formatsInputs.has(column.name));
  const open = unclaimed.filter(
    ({ column }) => !implied.ignore?.includes(column.name) && !implied.protected?.includes(column.name),
  );

  const choose = <Key extends 'cohort' | 'group' | 'ratings' | 'outcome'>(
    key: Key,
    infer: (readings: Reading[]) => Roles[Key],
  ): Roles[Key] => {
    const [users, formats]: (Roles[Key] | undefined)[] = [given[key], implied[key]];
    if (users !== undefined) return users;
    const column = typeof formats === 'string' ? formats : formats?.column;
    return formats !== undefined && !claimed.has(column ?? '') ? formats : infer(open);
  };
  const sets = {
    outcome: choose('outcome', inferOutcome),
    cohort: choose('cohort', inferCohort),
    group: choose('group', inferGroup),
    ratings: choose('ratings', inferRatings),
  };

  // A format lists the columns that it knows. One that the university added is still protected.
  const looksProtected = readings.filter(
    ({ column, nature }) =>
      nature === 'protected' &&
      !formatsInputs.has(column.name) &&
      !usersReservation(column) &&
      !table.idColumns.includes(column.name) &&
      !implied.ignore?.includes(column.name),
  );
  const protectedColumns =
    given.protected ??
    union(
      implied.protected?.filter((name) => !given.ignore?.includes(name)),
      namesOf(looksProtected),
    );
  const reservationOf = reservations(table, { ...sets, protected: protectedColumns });
  const unwanted = unclaimed.filter(({ column, nature }) => IGNORED.includes(nature) && !reservationOf(column));
  const ignore =
    given.ignore ??
    union(
      implied.ignore?.filter((name) => !claimed.has(name)),
      namesOf(unwanted),
    );
  return { ...sets, protected: protectedColumns, ignore };
}

const namesOf = (readings: Reading[]): string[] => readings.map(({ column }) => column.name).sort(compareText);
const union = (a: string[] = [], b: string[]): string[] => [...new Set([...a, ...b])].sort(compareText);
