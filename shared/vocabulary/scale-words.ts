import { AUSTRALIAN_GRADES, SCALES, type Scale } from './scales.ts';

/** The form in which two cells are compared: case, accents and spacing do not count. */
export function fold(text: string): string {
  if (/^[!-~]*$/.test(text)) return text.toLowerCase();
  // Only the accents of Latin, Greek and Cyrillic letters: in other scripts a mark makes another letter.
  const bare = text.normalize('NFKD').replace(/[\u0300-\u036f\u200B\uFEFF]/g, '');
  return bare.replace(/\s+/g, ' ').trim().toLowerCase();
}

const wordKey = (text: string): string =>
  fold(text)
    .replace(/(?<=\w)[-_,/ ]+(?=\w)/g, ' ')
    .replace(/[’`]/g, "'")
    .replace(/[−–]/g, '-');

const STEPS = new Map(
  [...SCALES, AUSTRALIAN_GRADES].map((scale) => [
    scale,
    new Map(scale.steps.flatMap((words, step) => words.split('|').map((word) => [wordKey(word), step] as const))),
  ]),
);

const NO_ANSWER = new Set(
  "don't know|do not know|unknown|not applicable|prefer not to say|no answer|ex|excused|?|no sabe|ns nc|nao sei|ne sait pas|weiss nicht|keine angabe|weet niet|onbekend".split(
    '|',
  ),
);

/** A word's step on a scale; -1 for a word that belongs with it but has no place, such as "don't know". */
export function stepOn(scale: Scale, text: string): number | undefined {
  const key = wordKey(text);
  return (
    STEPS.get(scale)?.get(key) ?? (NO_ANSWER.has(key) || scale.unranked?.split('|').includes(key) ? -1 : undefined)
  );
}
