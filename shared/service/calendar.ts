// A dataset's terms in time. Dates are ISO text in the dataset's own time zone, so they compare as text.
import type { TermSettings } from '../settings/blocks/terms.ts';
import type { Term } from '../store/records.ts';

/** The state machine's timeout. */
export const MOST_RUN_HOURS = 12;

export interface TermEnd {
  term: string;
  lastDay: string;
}

/** What a clock on the wall shows, as `YYYY-MM-DD HH:MM`. */
export function wallClock(instant: Date, timeZone: string): string {
  return new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'short' }).format(instant);
}

/** The listed term ends, and the recurring ones from the year before `year` to the year after, earliest first. */
export function termEnds({ ends = {}, yearly = {} }: TermSettings, year: number): TermEnd[] {
  const recurring = [year - 1, year, year + 1].flatMap((each) =>
    Object.entries(yearly).map(([name, day]): [string, string] => [`${each}-${name}`, `${each}-${day}`]),
  );
  return [...new Map([...recurring, ...Object.entries(ends)])]
    .map(([term, lastDay]) => ({ term, lastDay }))
    .sort((a, b) => a.lastDay.localeCompare(b.lastDay));
}

/** The term of a file that has no term folder: the one under way when it was uploaded, or else that day's date. */
export function termOfUpload(uploaded: string, terms: TermSettings | undefined): string {
  if (!terms) return uploaded.slice(0, 10);
  const day = wallClock(new Date(uploaded), terms.timeZone).slice(0, 10);
  return termEnds(terms, Number(day.slice(0, 4))).find(({ lastDay }) => day <= lastDay)?.term ?? day;
}

/** Where a term stands in time: its last day if the settings give one, and otherwise its first upload. */
export function placeOf(term: string, firstUpload: string, terms: TermSettings | undefined): string {
  const year = Number.parseInt(term, 10) || 0;
  return (terms && termEnds(terms, year).find((end) => end.term === term)?.lastDay) ?? firstUpload;
}

/** Earliest first. A name says nothing of order: "fall" sorts before "spring". */
export function inTermOrder<T extends Pick<Term, 'place' | 'firstUpload'>>(terms: T[]): T[] {
  return terms.toSorted((a, b) => a.place.localeCompare(b.place) || a.firstUpload.localeCompare(b.firstUpload));
}
