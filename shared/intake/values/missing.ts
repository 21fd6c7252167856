const MISSING =
  /^(?:|na|n\/a|n\.a\.?|null|nan|<na>|\(null\)|\(blank\)|\\n|[-–—]+|#[\p{L}/0!¡¿]+[!?]|#n\/[adv]|#nv|#n\/b)$/iu;
/** These mean "no value" among numbers, but can be a real category elsewhere. EX is an excused grade. */
const MISSING_NUMBER =
  /^(?:ex|exc|excused|none|nil|missing|unknown|n\/d|nd|s\/d|k\.a\.|n\.v\.t\.?|nvt|[.?*]|-?inf(?:inity)?)$/i;

/** What student record systems write for "no mark". */
export const NO_VALUE_CODES = [999, 9999, -1, -99, -999, -9999];

export function isMissing(text: string): boolean {
  return text.length <= 12 && MISSING.test(text);
}

export function isMissingNumber(text: string): boolean {
  return isMissing(text) || MISSING_NUMBER.test(text);
}
