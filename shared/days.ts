export const SECONDS_A_DAY = 86_400;
export const DAY_MS = 1000 * SECONDS_A_DAY;

/** The date in UTC, as YYYY-MM-DD. */
export function dateAt(milliseconds: number): string {
  return new Date(milliseconds).toISOString().slice(0, 10);
}
