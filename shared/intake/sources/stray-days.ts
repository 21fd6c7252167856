// One 9999-12-31, or one mistyped year, must not become the day from which everyone's last activity is counted.
import { counted } from '../../prose.ts';
import type { Frame } from './frame.ts';
import { isCohort } from './named-columns.ts';
import { DATES, type Span } from './periods.ts';
import type { Timeline } from './time.ts';

const MOST_STRAY_ROWS = 0.01;
const FEWEST_ROWS = 20;
/** Longer than any vacation. */
const SHORTEST_GAP = 180;

/** The timeline, where days far from the rest of the log are unknown. Their rows still count as events. */
export function withoutStrayDays(frame: Frame, timeline: Timeline): Timeline {
  const { times, codes, cutoff } = timeline;
  const rowsByDay = new Map<number, { rows: number }>();
  for (const row of frame.rows) {
    const day = Math.floor(times[codes[row]]);
    const tally = rowsByDay.get(day);
    if (tally) tally.rows++;
    else rowsByDay.set(day, { rows: 1 });
  }
  const all = [...rowsByDay].map(([day, { rows }]) => ({ day, rows })).sort((a, b) => a.day - b.day);
  const dated = all.filter(({ day }) => day >= DATES.first && day <= DATES.last);
  const days = frame.column([frame.source.time ?? []].flat()[0]).type === 'date' && dated.length ? dated : all;
  // Each cohort has its own span, so a small one may well lie years from the rest.
  const hasCohorts = frame.names.some((name) => isCohort(name, frame.settings));
  const body = hasCohorts ? { first: days[0].day, last: days[days.length - 1].day } : bodyOf(days);
  const isStray = (time: number): boolean => time < body.first || (cutoff === undefined && time >= body.last + 1);
  if (!all.some(({ day }) => isStray(day))) return timeline;

  const strays = frame.rows.filter((row) => isStray(times[codes[row]]));
  frame.notices.push(
    `${frame.placeOf(strays[0])}: the first of ${counted(strays.length, 'row')} whose time is far from the rest of the ` +
      'log, and is read as missing.',
  );
  return { ...timeline, times: times.map((time) => (isStray(time) ? Number.NaN : time)) };
}

/** All but the outermost rows, and from there outwards until a gap that is longer than that whole middle. */
function bodyOf(days: { day: number; rows: number }[]): Span {
  const total = days.reduce((sum, { rows }) => sum + rows, 0);
  const spare = total < FEWEST_ROWS ? 0 : Math.max(1, MOST_STRAY_ROWS * total);
  let [from, to] = [0, days.length - 1];
  for (let passed = days[from].rows; passed <= spare; ) passed += days[++from].rows;
  for (let passed = days[to].rows; passed <= spare; ) passed += days[--to].rows;
  const reach = Math.max(SHORTEST_GAP, days[to].day - days[from].day);
  while (from > 0 && days[from].day - days[from - 1].day <= reach) from--;
  while (to < days.length - 1 && days[to + 1].day - days[to].day <= reach) to++;
  return { first: days[from].day, last: days[to].day };
}
