// Fit once, score every term: when a saved model is used, and with which settings.
import { isDeepStrictEqual } from 'node:util';
import { ModelRefused } from '../errors.ts';
import { sourceAmong, type Table } from '../intake/table.ts';
import { FEWEST_STUDENTS_TO_FIT } from '../limits.ts';
import type { ModelFile } from '../outputs/model-file.ts';
import type { Source } from '../settings/blocks/sources.ts';
import { METHOD_NAMES } from '../settings/method-names.ts';
import { findNamed, nameKey } from '../settings/names.ts';
import type { Periods, Settings } from '../settings/schema.ts';
import type { ModelRef, Run } from '../store/records.ts';

const FEWEST_STUDENTS_TO_KEEP = 200;

/** The settings that a fit depends on. Each method's own block is named after it. */
const SHAPING = [
  'method',
  'signals',
  'ratios',
  'features',
  'group',
  'grades',
  ...METHOD_NAMES.filter((name) => name !== 'directed'),
];
const SUMMARISING = ['shape', 'time', 'amounts', 'summaries', 'pivot'];
const KEPT_WITH_A_MODEL = [...SHAPING, 'protected', 'outcome', 'flag'];

export function settingsToKeep(settings: Settings): Settings {
  const kept = Object.fromEntries(Object.entries(settings).filter(([key]) => KEPT_WITH_A_MODEL.includes(key)));
  const summarising = summarisingOf(settings);
  return summarising ? { ...kept, sources: { '*': summarising } } : kept;
}

/** How a lone long file or event log becomes columns. Its row filters are left out, as they may list students. */
function summarisingOf({ sources = {} }: Settings): Source | undefined {
  const [source, ...others] = Object.values(sources);
  if (!source?.summaries || source.lookup || others.length > 0) return undefined;
  return Object.fromEntries(Object.entries(source).filter(([key]) => SUMMARISING.includes(key)));
}

export function periodsIn({ columns }: Table): Periods {
  return [...new Set(columns.flatMap(({ derived }) => derived?.periods ?? []))];
}

/**
 * The settings under which to read the exports again, or null if they were read as the model needs. Which summaries are
 * inferred, which dates a log spans and how grades run depend on the rows at hand. A model's must not.
 */
export function settingsToReread(situation: Situation, table: Table): Settings | null {
  const changes = {
    ...fittedSummaries(situation, table),
    ...fittedPeriods(situation),
    ...fittedGrades(situation, table),
  };
  return Object.keys(changes).length > 0 ? { ...situation.given, ...changes } : null;
}

/** A few students' log may end before everyone's did. A whole class's that ends early is an earlier export, and stays so. */
function fittedPeriods({ saved: { periods = [], fitted }, given, students }: Situation): Settings | null {
  const isPart = 2 * students <= fitted.students && !given.periods;
  return isPart && periods.length > 0 ? { periods } : null;
}

function fittedGrades({ saved, given, columnsRead }: Situation, table: Table): Settings | null {
  const { grades } = saved.settings.used;
  if (!grades && sourceAmong(table, columnsRead, table.australianGrades.sure) !== undefined) {
    throw new ModelRefused('This export has Australian grades, which the model was not fitted on. Refit the model.');
  }
  return grades && !given.grades ? { grades } : null;
}

function fittedSummaries({ saved, given, columnsRead }: Situation, table: Table): Settings | null {
  const fitted = summarisingOf(saved.settings.used);
  if (!fitted || given.sources || isDeepStrictEqual(fitted, summarisingOf(table.implied))) return null;
  const { sources } = table.implied;
  const needsIt = sources ? '*' in sources : columnsRead.some((name) => !findNamed(table.columns, name));
  return needsIt ? { sources: { '*': fitted } } : null;
}

export function isProvisional({ fitted }: Pick<ModelFile, 'fitted'>, students: number): boolean {
  return fitted.students < FEWEST_STUDENTS_TO_KEEP || 2 * fitted.students < students;
}

interface Situation {
  run: Run;
  saved: ModelFile;
  origin: ModelRef;
  columnsRead: string[];
  given: Settings;
  students: number;
}

/** Why the saved model must give way to a new fit, or null if it should score this run. */
export function reasonToRefit({ run, saved, origin, columnsRead, given, students }: Situation): string | null {
  const changed = changedSetting(saved, columnsRead, given, Boolean(run.options.model));
  if (run.options.model) {
    if (!changed) return null;
    throw new ModelRefused(
      `The setting "${changed}" is not what the model was fitted with. Remove it, or leave out the model to fit afresh.`,
    );
  }
  if (changed) return `The setting "${changed}" changed, so the model was refitted.`;
  if (origin.term === run.term) return 'The term that the model was fitted on ran again, so it was refitted.';
  if (isProvisional(saved, students) && students >= FEWEST_STUDENTS_TO_FIT) {
    return `The last model was provisional, as it was fitted on ${saved.fitted.students} students, so it was refitted.`;
  }
  return null;
}

function changedSetting(
  saved: ModelFile,
  columnsRead: string[],
  given: Settings,
  isByFile: boolean,
): string | undefined {
  const [now, thenGiven, thenUsed]: Record<string, unknown>[] = [given, saved.settings.given, saved.settings.used];
  const differs = (key: string): boolean =>
    // A model file brings its settings with it. In a store, a setting that is taken out has changed.
    now[key] === undefined
      ? !isByFile && thenGiven[key] !== undefined && !(key === 'method' && saved.method === 'directed')
      : !isDeepStrictEqual(now[key], thenGiven[key]) && !isDeepStrictEqual(now[key], thenUsed[key]);
  const read = new Set(columnsRead.map(nameKey));
  const barsAnInput = (key: 'protected' | 'ignore'): boolean =>
    given[key]?.some((name) => read.has(nameKey(name))) ?? false;
  return SHAPING.find(differs) ?? (['protected', 'ignore'] as const).find(barsAnInput);
}

/** The settings under which a file is read for a saved model: its own inputs, whatever else the file now has. */
export function settingsFor({ run, saved, columnsRead, given }: Situation, table: Table): Settings {
  const { signals, ratios, group, grades = 'a-to-f' } = saved.settings.used;
  const gone = [...columnsRead, ...(group ? [group] : [])].find((name) => !findNamed(table.columns, name));
  if (gone !== undefined) {
    throw new ModelRefused(
      `The model reads the column "${gone}", which this export lacks. Add it, or refit the model without it.`,
    );
  }
  return {
    ...(run.options.model ? saved.settings.given : {}),
    ...given,
    ...(group ? { group } : {}),
    method: saved.method,
    ...(table.australianGrades.possible.length > 0 && { grades }),
    signals,
    ratios,
    features: columnsRead,
  };
}
