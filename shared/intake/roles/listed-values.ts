// Settings list a column's values in two places: a signal's order, and the outcome's two sides.
import { SettingsRefused } from '../../errors.ts';
import { nameKey } from '../../settings/names.ts';
import type { Outcomes } from '../../students.ts';
import { stepOn } from '../../vocabulary/scale-words.ts';
import { SCALES } from '../../vocabulary/scales.ts';
import type { Column } from '../table.ts';
import { distinctValues, textOf } from './categories.ts';
import type { Roles } from './roles.ts';

const MOST_VALUES_SHOWN = 20;

/** For each value that the column holds, its place in the list, or -1. `1.0` is `1`, and case and accents do not count. */
function placesIn(list: string[], column: Column): Map<number, number> {
  const keys = list.map(valueKey);
  const places = new Map(distinctValues(column).map((value) => [value, keys.indexOf(valueKey(textOf(column, value)))]));
  // The user may list a value as the file wrote it, such as `TRUE` or `2,5`, rather than as it was read.
  const { written } = column;
  if (written) {
    const writtenPlaces = written.names.map((name) => keys.indexOf(valueKey(name)));
    written.codes.forEach((code, row) => {
      if (writtenPlaces[code] >= 0 && places.get(column.values[row]) === -1)
        places.set(column.values[row], writtenPlaces[code]);
    });
  }
  return places;
}

function valueKey(text: string): string {
  const key = nameKey(text);
  return /^-?\d+(\.\d+)?%?$/.test(key) ? String(Number.parseFloat(key)) : key;
}

function showValues(column: Column, values: number[]): string {
  const shown = values.toSorted((a, b) => a - b).slice(0, MOST_VALUES_SHOWN);
  return shown.map((value) => textOf(column, value)).join(', ') + (values.length > shown.length ? ', …' : '');
}

/** The order of words that the reader left as text, as it does A and B until something says that they are grades. */
export function knownOrderOf({ name, levels = [] }: Column): string[] {
  if (levels.length <= 1) return levels;
  for (const scale of SCALES) {
    const stepOf = (level: string): number => stepOn(scale, level) ?? -1;
    const steps = new Set(levels.map(stepOf));
    if (!steps.has(-1) && steps.size === levels.length) return levels.toSorted((a, b) => stepOf(a) - stepOf(b));
  }
  throw new SettingsRefused(
    `"${name}" holds words with no known order. Under "signals", list its values from worst to best.`,
  );
}

/** Each student's place in a list that runs from worst to best. */
export function ranksIn(list: string[], column: Column): Float64Array {
  if (new Set(list.map(valueKey)).size < list.length) {
    throw new SettingsRefused(`The list for the signal "${column.name}" has a value twice. Give each value once.`);
  }
  const places = placesIn(list, column);
  const unlisted = [...places.keys()].filter((value) => places.get(value) === -1);
  if (unlisted.length > 0) {
    throw new SettingsRefused(
      `The column "${column.name}" has values that its list under "signals" lacks. List every value, from worst to best.`,
      `Not listed: ${showValues(column, unlisted)}`,
    );
  }
  return column.values.map((value) => places.get(value) ?? Number.NaN);
}

export function outcomesIn(
  column: Column,
  { atRisk, onTrack }: NonNullable<Roles['outcome']>,
  notices: string[],
): Outcomes | null {
  if (atRisk.some((value) => onTrack?.map(valueKey).includes(valueKey(value)))) {
    throw new SettingsRefused('"outcome" lists a value under both "atRisk" and "onTrack". Keep it under one.');
  }
  const places = placesIn([...atRisk, ...(onTrack ?? [])], column);
  const sideOf = (place: number): number => (place < 0 ? (onTrack ? -1 : 0) : place < atRisk.length ? 1 : 0);
  const sides = new Map([...places].map(([value, place]) => [value, sideOf(place)]));
  const outcomes = new Int8Array(column.values.length);
  for (let row = 0; row < outcomes.length; row++) outcomes[row] = sides.get(column.values[row]) ?? -1;

  const found = new Set(places.values());
  const unmatched = (['atRisk', 'onTrack'] as const).find((key) =>
    key === 'atRisk' ? !outcomes.includes(1) : onTrack && !outcomes.includes(0),
  );
  const hasUnlistedValues = found.has(-1);
  if (unmatched && places.size > 0) {
    notices.push(
      `No student has an "${unmatched}" value in "${column.name}". If some should, check the spelling under "outcome".`,
    );
  } else if (
    column.levels &&
    [...places.values()].filter((place) => place < 0).length > (onTrack ? 0 : 1) &&
    [...atRisk, ...(onTrack ?? [])].some((_, place) => !found.has(place))
  ) {
    notices.push(
      `"outcome" lists a value that no student has in "${column.name}". If some should, check its spelling.`,
    );
  }
  // With a misspelt "atRisk", every dropout would count as on track.
  return found.size === 0 || (found.size === 1 && hasUnlistedValues) ? null : outcomes;
}
