// What a column's own header and values suggest about its direction.
import type { SignalKind } from '../../students.ts';
import { type Concept, hasConcept, isConcept, type Word, wordFor, wordsOf } from '../../vocabulary/words.ts';
import type { Evidence } from './evidence.ts';
import { type Hint, hint, isForeign } from './hint.ts';
import { achievementHint } from './mark-hints.ts';

const SUMMARY_HINTS = new Map<string, Hint>([
  ['share passed', { kind: 'achievement', direction: 1, trust: 'certain', because: 'it is the share passed' }],
  ['share attended', { kind: 'engagement', direction: 1, trust: 'certain', because: 'it is the share attended' }],
  ['activity', { kind: 'engagement', direction: 1, trust: 'certain', because: 'it counts activity' }],
  ['active days', { kind: 'engagement', direction: 1, trust: 'certain', because: 'it counts days with activity' }],
  ['activity trend', { kind: 'engagement', direction: 1, trust: 'certain', because: 'it is the trend in activity' }],
  ['recency', { kind: 'engagement', direction: -1, trust: 'certain', because: 'it is the time since any activity' }],
]);

/** In order of precedence, so that `late submissions` are late before they are submissions. */
const PLAIN_WORDS: [Concept, SignalKind, 1 | -1, Hint['trust']][] = [
  ['debt', 'circumstances', -1, 'certain'],
  ['absence', 'engagement', -1, 'certain'],
  ['late', 'engagement', -1, 'certain'],
  ['failed', 'achievement', -1, 'certain'],
  ['left', 'achievement', -1, 'certain'],
  ['warning', 'circumstances', -1, 'certain'],
  ['repeated', 'circumstances', -1, 'certain'],
  ['pending', 'achievement', -1, 'possible'],
  ['burden', 'circumstances', -1, 'possible'],
  ['support', 'circumstances', 1, 'possible'],
  ['paid', 'circumstances', 1, 'possible'],
  ['attitude', 'engagement', 1, 'possible'],
  ['attendance', 'engagement', 1, 'certain'],
  ['passed', 'achievement', 1, 'certain'],
  ['finished', 'achievement', 1, 'possible'],
  ['submitted', 'achievement', 1, 'certain'],
  ['activity', 'engagement', 1, 'certain'],
  ['good', 'achievement', 1, 'usual'],
];

export function hintOf(evidence: Evidence): Hint | null {
  const found = firstHint(evidence);
  const { words, column, lowest, highest } = evidence;
  const summary = column.derived?.summary ?? '';
  if (!found || SUMMARY_HINTS.has(summary)) return found;
  // A yes may be written as −1, and a debt as a negative balance.
  if (lowest < 0 && highest <= 0 && summary !== 'trend')
    return { ...found, direction: -found.direction as 1 | -1, trust: 'possible', reversible: true };
  if (found.direction !== 1) return found;
  // A good word is easily turned by its neighbours, where a bad one seldom is.
  const adverse = wordFor(words, 'adverse');
  if (adverse) return { ...hint(adverse, found.kind, -1, 'possible'), reversible: true };
  return found.trust === 'certain' && words.some(isForeign) ? { ...found, trust: 'usual' } : found;
}

function firstHint(evidence: Evidence): Hint | null {
  const { column, words } = evidence;
  const summary = column.derived?.summary ?? '';
  if (column.type === 'date' || column.type === 'text') return null;
  if (summary === 'count') return countHint(words);
  if (summary === 'activity') return plainHint(words, 'engagement') ?? SUMMARY_HINTS.get(summary) ?? null;
  const known = SUMMARY_HINTS.get(summary) ?? hintFromLevels(evidence);
  if (known) return known;
  if (hasConcept(words, 'money')) return moneyHint(words, evidence.yesOrNo);
  if (isRecency(words)) {
    const elapsed = wordFor(words, 'since', 'days');
    return elapsed ? hint(elapsed, 'engagement', -1, 'certain') : null;
  }
  if (hasConcept(words, 'since')) return null;
  if (hasConcept(words, 'rank')) return achievementHint(evidence);
  // `resit grade` and `points earned` are marks, and `failing grades` is not.
  const isMark =
    hasConcept(words, 'grade', 'points') &&
    !hasConcept(words, 'debt', 'absence', 'late', 'failed', 'warning', 'burden', 'attitude', 'attendance', 'activity');
  const plain = isMark ? null : plainHint(words);
  return plain ? withDoubts(plain, evidence) : achievementHint(evidence);
}

/** More rows are no better, but more rows of absences are worse, unless each row is really a term's total. */
function countHint(words: Word[]): Hint | null {
  const plain = plainHint(words);
  return plain?.direction === -1 ? { ...plain, trust: 'possible' } : null;
}

/** Whether a cell such as `Overdue` or `Good standing` speaks well (1) or ill (-1) of a student, or neither (0). */
export function toneOf(cell: string): number {
  const words = wordsOf(cell, true);
  const owing = wordFor(words, 'paid', 'pending');
  return owing
    ? hint(owing, 'circumstances', isConcept(owing, 'paid') ? 1 : -1, 'certain').direction
    : (plainHint(words)?.direction ?? 0);
}

function plainHint(words: Word[], asKind?: SignalKind): Hint | null {
  for (const [concept, kind, direction, trust] of PLAIN_WORDS) {
    const word = wordFor(words, concept);
    if (word)
      return hint(word, asKind ?? (concept === 'submitted' && word.negated ? 'engagement' : kind), direction, trust);
  }
  return null;
}

/** Where the words are clear but the coding may not be. */
function withDoubts(plain: Hint, { column, words, wholeNumbers, lowest, highest, yesOrNo }: Evidence): Hint {
  const isNumber = column.type === 'number';
  const strayNegation = plain.direction === 1 && words.some((word) => word.negated && word.concepts.length === 0);
  const isAttitude = hasConcept(words, 'attitude');
  const isCoded = isNumber && wholeNumbers && lowest === 1 && highest <= 5 && !hasConcept(words, 'repeated', 'count');
  // An `attendance flag` is more often raised for those who stay away.
  const isAlert = plain.kind === 'engagement' && plain.direction === 1 && words.some(({ text }) => text === 'flag');
  if (isAttitude && !isNumber) return { ...plain, trust: 'usual' };
  // 1 and 2 may be yes and no, and a scale of answers may start at "always".
  if (strayNegation || isAttitude || isAlert || (isCoded && highest === 2))
    return { ...plain, trust: 'possible', reversible: true };
  // `attendance required` is the rule, and not the student's record.
  if (plain.direction === 1 && words.some(({ text }) => text === 'required')) return { ...plain, trust: 'possible' };
  if (isCoded && plain.trust === 'certain') return { ...plain, trust: 'usual', reversible: true };
  if (yesOrNo && plain.kind === 'engagement' && plain.direction === 1 && hasConcept(words, 'activity'))
    return { ...plain, trust: 'possible' };
  return plain;
}

function hintFromLevels({ column: { levels }, words }: Evidence): Hint | null {
  if (!levels) return null;
  const kind = hasConcept(words, 'money') ? 'circumstances' : (plainHint(words)?.kind ?? 'achievement');
  const areLetters = levels.every((level) => /^[A-F][+-]?$/i.test(level.trim()));
  // A, B and C alone may as well be sections.
  if (areLetters && levels.some((level) => /[F+-]/i.test(level)))
    return { kind, direction: 1, trust: 'usual', because: 'its values are letter grades' };
  if (/^a[lt]?p$/i.test(levels.join('')))
    return { kind: 'engagement', direction: 1, trust: 'usual', because: 'its values are absent and present' };
  const isVerdict = hasConcept(wordsOf(levels.at(-1) ?? ''), 'good', 'passed', 'paid', 'attendance');
  return isVerdict ? { kind, direction: 1, trust: 'usual', because: 'its values run from bad to good' } : null;
}

function moneyHint(words: Word[], yesOrNo: boolean): Hint | null {
  const owing = wordFor(words, 'debt', 'late', 'pending');
  if (owing) return hint(owing, 'circumstances', -1, 'certain');
  const paid = wordFor(words, 'paid', 'submitted');
  // An amount paid or due says as much about the price as about the student.
  if (paid) return hint(paid, 'circumstances', 1, yesOrNo || hasConcept(words, 'share') ? 'certain' : 'possible');
  const due = words.find((word) => /^(due|balance|account balance|saldo|solde)$/.test(word.text));
  return due ? { ...hint(due, 'circumstances', -1, 'possible'), reversible: true } : null;
}

/** `days since last login` and `last access`, but not `logins in the last 30 days`. */
export function isRecency(words: Word[]): boolean {
  const isContact = (word: Word | undefined): boolean =>
    !!word && isConcept(word, 'activity', 'attendance', 'submitted');
  const sinceAt = words.findIndex((word) => isConcept(word, 'since'));
  if (sinceAt >= 0)
    return (
      words.slice(sinceAt).some((word) => isContact(word) || isConcept(word, 'last')) ||
      (sinceAt === words.length - 1 && words.some(isContact))
    );
  return words.some((word, at) => isConcept(word, 'last') && isContact(words[at + 1]));
}
