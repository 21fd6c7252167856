// Reads a header, or a cell, as a row of known words.
import { ROLE_TERMS } from './roles.ts';
import { SIGNAL_TERMS } from './signals.ts';
import { LANGUAGES, type Language, type Terms } from './terms.ts';

export type Concept = keyof typeof SIGNAL_TERMS | keyof typeof ROLE_TERMS;

/** A word or phrase. One that the vocabulary lacks has no concepts. */
export interface Word {
  text: string;
  concepts: Concept[];
  languages: Language[];
  /** A "not" or "without" stands before it. */
  negated?: boolean;
}

interface Entry {
  /** One for each word of the term. A stem ends in `~`. */
  parts: string[];
  concept: Concept;
  language: Language;
}

const LONGEST_ENDING = 3;
const SHORTEST_COMPOUND_PART = 3;
/** A known word must be this long to be trusted inside an unknown one: `passport` is not a pass. */
const SHORTEST_EMBEDDED_WORD = 7;
const LONGEST_COMPOUND = 48;
const UMLAUTS: Record<string, string> = { ä: 'ae', ö: 'oe', ü: 'ue' };
const FILLERS = new Set(Object.values(ROLE_TERMS.filler).flatMap(tokensOf));

/** Entries by their first part. Built on first use, so that importing costs nothing. */
let index: Map<string, Entry[]> | undefined;

export const hasConcept = (words: Word[], ...concepts: Concept[]): boolean => wordFor(words, ...concepts) !== undefined;

export const wordFor = (words: Word[], ...concepts: Concept[]): Word | undefined =>
  words.find((word) => isConcept(word, ...concepts));

export const isConcept = (word: Word, ...concepts: Concept[]): boolean =>
  word.concepts.some((concept) => concepts.includes(concept));

export const isNumeral = (word: Word): boolean => /^\d/.test(word.text);

/** `yesOrNo` says that the text heads a column of two values, where a leading "no" cannot mean "number". */
export function wordsOf(text: string, yesOrNo = false): Word[] {
  const tokens = tokensOf(text)
    .flatMap(splitCompound)
    .filter((token) => !FILLERS.has(token));
  const words: Word[] = [];
  for (let start = 0; start < tokens.length;) {
    const entries = bestEntriesAt(tokens, start);
    const length = entries[0]?.parts.length ?? 1;
    words.push({
      text: tokens.slice(start, start + length).join(' '),
      concepts: entries.map(({ concept }) => concept),
      languages: entries.map(({ language }) => language),
    });
    start += length;
  }
  // `Quiz #2` is the second quiz, and not a number of quizzes.
  const isOrdinalSign = (word: Word, at: number): boolean =>
    word.text === 'number' && at > 0 && /^\d/.test(words[at + 1]?.text ?? '');
  return bindNegations(
    words.filter((word, at) => !isOrdinalSign(word, at)),
    yesOrNo,
  );
}

/** Lower-case words without accents, split at punctuation, digits and camelCase. */
function tokensOf(text: string): string[] {
  const spaced = text
    .replace(/\bn[º°]|\bno\.|(?<![a-z])no[ _](?=of|de[ _])|#/gi, ' number ')
    .replaceAll('%', ' percent ')
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/(\p{Ll})(?=\p{Lu})|(\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu, '$1$2 ');
  return (
    spaced
      .toLowerCase()
      .replaceAll('ß', 'ss')
      .match(/\p{L}+~?|\d+/gu) ?? []
  );
}

function buildIndex(): Map<string, Entry[]> {
  const entries = new Map<string, Entry[]>();
  for (const [concept, terms] of Object.entries({ ...SIGNAL_TERMS, ...ROLE_TERMS }) as [Concept, Terms][]) {
    for (const language of LANGUAGES) {
      for (const term of terms[language]?.split(', ') ?? []) {
        for (const spelling of new Set([term, term.replace(/[äöü]/g, (letter) => UMLAUTS[letter])])) {
          const parts = tokensOf(spelling).filter((token) => concept === 'filler' || !FILLERS.has(token));
          entries.set(parts[0], [...(entries.get(parts[0]) ?? []), { parts, concept, language }]);
        }
      }
    }
  }
  return entries;
}

/** The parts that a token could match, best first: itself, then ever shorter stems. */
function formsOf(token: string): string[] {
  return [
    token,
    ...Array.from({ length: LONGEST_ENDING + 1 }, (_, cut) => `${token.slice(0, Math.max(0, token.length - cut))}~`),
  ];
}

function entriesFor(form: string): Entry[] {
  index ??= buildIndex();
  return index.get(form) ?? [];
}

function bestEntriesAt(tokens: string[], start: number): Entry[] {
  let best: Entry[] = [];
  for (const form of formsOf(tokens[start])) {
    const matches = entriesFor(form).filter(({ parts }) =>
      parts.every((part, i) => formsOf(tokens[start + i] ?? '').includes(part)),
    );
    const longest = Math.max(0, ...matches.map(({ parts }) => parts.length));
    if (longest > (best[0]?.parts.length ?? 0)) best = matches.filter(({ parts }) => parts.length === longest);
  }
  return best;
}

const isKnown = (token: string): boolean => formsOf(token).some((form) => entriesFor(form).length > 0);

/** `Durchschnittsnote`, `studiepunten` and `studytime` as their parts. */
function splitCompound(token: string): string[] {
  // A stem's free ending must not swallow the `nr` of `Prüfungsnr`.
  if (token.length > 4 && token.endsWith('nr')) return [...splitCompound(token.slice(0, -2)), 'nummer'];
  if (isKnown(token) || token.length > LONGEST_COMPOUND) return [token];
  const parts = splitWholly(token, new Set());
  if (parts) return parts;
  for (let length = token.length - SHORTEST_COMPOUND_PART; length >= SHORTEST_EMBEDDED_WORD; length--) {
    if (isKnown(token.slice(-length))) return [token.slice(0, -length), token.slice(-length)];
    if (isKnown(token.slice(0, length))) return [token.slice(0, length), token.slice(length)];
  }
  return [token];
}

/** Splits into known words only, with the longest last word, as that is the one that says what a compound is. */
function splitWholly(token: string, deadEnds: Set<string>): string[] | null {
  if (isKnown(token)) return [token];
  if (deadEnds.has(token)) return null;
  for (let cut = SHORTEST_COMPOUND_PART; cut < token.length - 1; cut++) {
    const last = token.slice(cut);
    if (last.length < SHORTEST_COMPOUND_PART ? last !== 'id' : !isKnown(last)) continue;
    const head = token.slice(0, cut);
    const parts = splitWholly(head, deadEnds) ?? (head.endsWith('s') ? splitWholly(head.slice(0, -1), deadEnds) : null);
    if (parts) return [...parts, last];
  }
  deadEnds.add(token);
  return null;
}

/** A negation belongs to the next word alone: `faltas no justificadas` are still absences. */
function bindNegations(words: Word[], yesOrNo: boolean): Word[] {
  const negates = (word: Word | undefined, at: number): boolean => {
    const next = words[at + 1];
    if (!word || !next) return false;
    if (!isConcept(word, 'doubtfulNegation')) return isConcept(word, 'negation');
    if (word.text === 'sem') return next.languages.includes('pt') && !(at > 0 && isNumeral(words[at - 1]));
    return (
      yesOrNo ||
      (next.languages.includes('es') && isConcept(next, 'passed', 'submitted', 'attendance', 'paid', 'assessment'))
    );
  };
  return words
    .map((word, at) => (negates(words[at - 1], at - 1) ? { ...word, negated: true } : word))
    .filter((_, at) => !negates(words[at], at));
}
