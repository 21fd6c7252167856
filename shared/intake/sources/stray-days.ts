// One 9999-12-31, or one mistyped year, must not become the day from which everyone's last activity is counted.
import { counted } from '../../prose.ts';
import type { Frame } from './frame.ts';
import { isCohort } from './named-columns.ts';
import { periodsAround, type Span } from './periods.ts';
import type { Timeline } from './time.ts';

const MOST_STRAY_ROWS = 0.01;
/** On fewer days, the rows may be yearly snapshots. */
const FEWEST_DAYS_OF_A_LOG = 5;
/** Longer than any vacation. */
const SHORTEST_GAP = 180;

/** Days with no long gap between them. */
interface Stretch extends Span {
  days: number;
  rows: number;
}

/** The timeline, where days far from the rest of the log are unknown. Their rows still count as events. */
export function withoutStrayDays(frame: Frame, timeline: Timeline): Timeline {
  const { times, codes, cutoff } = timeline;
  const stretches = stretchesOf(frame, timeline);
  const real = realStretches(stretches, frame, cutoff);
  if (real.length === stretches.length) return timeline;
  const isStray = (time: number): boolean => time < real[0].first || time >= real[real.length - 1].last + 1;
  const strays = frame.rows.filter((row) => isStray(times[codes[row]]));
  if (!strays.length) return timeline;
  frame.notices.push(
    `${frame.placeOf(strays[0])}: the first of ${counted(strays.length, 'row')} whose time is far from the rest of the ` +
      'log, and is read as missing.',
  );
  return { ...timeline, times: times.map((time) => (isStray(time) ? Number.NaN : time)) };
}

function realStretches(stretches: Stretch[], frame: Frame, cutoff?: number): Stretch[] {
  const inPeriods = stretches.filter((stretch) => periodsAround(stretch, frame.settings.periods).length > 0);
  // A mistyped year may fall in an earlier term's period, which then says nothing of this log.
  const known = 2 * inPeriods.reduce((total, { rows }) => total + rows, 0) >= frame.rows.length ? inPeriods : [];
  const main = (known.length ? known : stretches).reduce((most, each) => (each.days > most.days ? each : most));
  if (!known.length && main.days < FEWEST_DAYS_OF_A_LOG) return stretches;
  // A few students' rows are too few to take a share of, so beside a known period it is days that count.
  const fewestDays = known.length ? FEWEST_DAYS_OF_A_LOG : 2;
  // Each cohort has its own span, so a small one may well lie years from the rest.
  const mostRows = frame.names.some((name) => isCohort(name, frame.settings)) ? 0 : MOST_STRAY_ROWS * frame.rows.length;
  return stretches.filter(
    (stretch) =>
      known.includes(stretch) ||
      (stretch.days >= fewestDays && stretch.rows > mostRows) ||
      Math.max(stretch.first - main.last, main.first - stretch.last) <= main.last - main.first ||
      (cutoff !== undefined && stretch.first > main.last),
  );
}

function stretchesOf(frame: Frame, { times, codes }: Timeline): Stretch[] {
  const byDay = new Map<number, Stretch>();
  for (const row of frame.rows) {
    const day = Math.floor(times[codes[row]]);
    const known = byDay.get(day);
    if (known) known.rows++;
    else byDay.set(day, { first: day, last: day, days: 1, rows: 1 });
  }
  const stretches: Stretch[] = [];
  for (const day of [...byDay.values()].sort((a, b) => a.first - b.first)) {
    const open = stretches.at(-1);
    if (!open || day.first - open.last > SHORTEST_GAP) stretches.push(day);
    else Object.assign(open, { last: day.last, days: open.days + 1, rows: open.rows + day.rows });
  }
  return stretches;
}
