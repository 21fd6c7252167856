// The days that an event log spans, as calendar dates.
import { DAY_MS, dateAt } from '../../days.ts';
import type { Periods } from '../../settings/schema.ts';

/** In days since 1970, or in the log's own day numbers. */
export interface Span {
  first: number;
  last: number;
}

/** From 1980 to 2099. Smaller numbers count the days of a course, and every term has the same ones. */
const DATES: Span = { first: 3652, last: 47_481 };

const contains = (outer: Span, inner: Span): boolean => outer.first <= inner.first && inner.last <= outer.last;

export function periodsOf(spans: Span[]): Periods {
  const dateOf = (day: number): string => dateAt(day * DAY_MS);
  return spans
    .filter((span) => span.first <= span.last && contains(DATES, span))
    .map(({ first, last }) => [dateOf(first), dateOf(last)]);
}

/** Makes a span the shortest of the periods that it lies within, if there is one. */
export function widenToPeriod(span: Span, periods?: Periods): void {
  const [shortest] = periodsAround(span, periods).sort((a, b) => a.last - a.first - (b.last - b.first));
  Object.assign(span, shortest);
}

export function periodsAround(span: Span, periods: Periods = []): Span[] {
  return periods
    .map(([from, to]) => ({ first: Date.parse(from) / DAY_MS, last: Date.parse(to) / DAY_MS }))
    .filter((period) => span.first <= span.last && contains(period, span));
}
