// The wording of reasons, in the file's own units.
import type { Feature } from '../students.ts';

/** A value beside the typical one, such as `absences 14 (typical: 2)`. NaN is said to be missing. */
export function describeValue(feature: Feature, value: number, typical: number): string {
  const own = Number.isNaN(value) ? 'missing' : describeCell(feature, value);
  const usual = Number.isNaN(typical) ? '' : ` (typical: ${describeCell(feature, typical)})`;
  return `${describeColumn(feature.name)} ${own}${usual}`;
}

/** Such as `credits passed 2 of 6 (typical: 5 of 6)`: the typical share is put in terms of the student's own whole. */
export function describeShare(name: string, part: number, whole: number, typicalShare: number, noun = ''): string {
  const typical = typicalShare * whole;
  const outOf = `of ${describeNumber(whole)}`;
  const usual = describeNumber(whole > 1 ? Math.round(typical * 10) / 10 : typical);
  return `${describeColumn(name)} ${describeNumber(part)} ${outOf}${noun && ` ${noun}`} (typical: ${usual} ${outOf})`;
}

/** Many students share a reason. As one string, it is worded, hashed and stored once for them all. */
export function remembered<First, Second>(word: (first: First, second: Second) => string): typeof word {
  const known = new Map<First, Map<Second, string>>();
  return (first, second) => {
    const texts = known.get(first) ?? new Map<Second, string>();
    if (texts.size === 0) known.set(first, texts);
    let text = texts.get(second);
    if (text === undefined) {
      text = word(first, second);
      texts.set(second, text);
    }
    return text;
  };
}

/** A few names are worded for every student, so each is tidied once. */
const tidied = new Map<string, string>();

function describeColumn(name: string): string {
  if (!tidied.has(name)) tidied.set(name, name.replace(/[_\s]+/g, ' ').trim());
  return tidied.get(name) ?? name;
}

function describeCell(feature: Feature, value: number): string {
  return feature.levels?.[Math.round(value)] ?? `${describeNumber(value)}${feature.unit ?? ''}`;
}

/** Two decimals at most, or three significant digits of a fraction. */
function describeNumber(value: number): string {
  if (Number.isInteger(value)) return String(value);
  return String(Math.abs(value) >= 1 ? Math.round(value * 100) / 100 : Number(value.toPrecision(3)));
}
