// Columns of marks and credits.

import { hasConcept, isConcept, isNumeral, type Word, wordFor } from '../../vocabulary/words.ts';
import { type Evidence, looksLikeCounts, looksLikeMarks } from './evidence.ts';
import { type Hint, hint, isForeign } from './hint.ts';

/** The German, Austrian, Czech and Philippine scales run from 0.7 or 1, the best, to 5 or 6. */
const DOWNWARD_SCALES = { best: 0.7, worst: 6 };

/** Of grade, mark, nota, prova, test, exam and avaliação. */
const MARK_INITIALS = ['g', 'm', 'n', 'p', 't', 'e', 'av'];

export const achievementHint = (evidence: Evidence): Hint | null =>
  markHint(evidence) ?? creditsHint(evidence.words) ?? terseMarkHint(evidence);

function markHint(evidence: Evidence): Hint | null {
  const { column, words, lowest, highest } = evidence;
  const rank = wordFor(words, 'rank');
  if (rank) return { ...hint(rank, 'achievement', -1, 'possible'), reversible: true };
  const word = wordFor(words, 'grade', 'points') ?? wordFor(words, 'assessment', 'result', 'average');
  if (word?.negated) return hint(word, 'engagement', 1, 'certain');
  if (!word || hasConcept(words, 'attempted', 'count')) return null;
  const isNamed = isConcept(word, 'grade', 'points');
  if (
    !isNamed &&
    hasConcept(words, 'credits', 'courses', 'lessons', 'hours', 'days', 'periods', 'period') &&
    !hasConcept(words, 'average', 'result')
  )
    return null;
  if (!isNamed && hasConcept(words, 'credits', 'hours', 'days', 'periods')) return null;

  // `D or F grades` counts bad marks, and `A grades` good ones.
  const isPlural = words
    .slice(words.indexOf(word))
    .some((each) => each.text.endsWith('s') && (each === word || isForeign(each)));
  if (isConcept(word, 'grade') && isPlural && looksLikeCounts(evidence))
    return { ...hint(word, 'achievement', -1, 'possible'), reversible: true };

  const hasForeignWord = words.some(isForeign);
  // `quizzes` may be a count, and a `loneliness score` is no mark.
  const isVague = isNamed
    ? hasForeignWord && word.text.startsWith('score') && !hasConcept(words, 'assessment')
    : hasForeignWord || word.text.endsWith('s');
  const isDoubtful =
    (isVague && !(looksLikeMarks(evidence) && highest > 7)) || hasConcept(words, 'maximum') || evidence.yesOrNo;
  const mark = hint(
    word,
    hasConcept(words, 'entry') ? 'circumstances' : 'achievement',
    1,
    isDoubtful ? 'possible' : 'usual',
  );
  if (column.type !== 'number' || !isOnAShortScale(evidence, word)) return mark;

  // Some exports write 0 for "no grade" on a downward scale, so a German word is in doubt even then.
  const fitsDownwardScale = lowest >= DOWNWARD_SCALES.best || column.derived?.summary === 'trend';
  const mayBe = (language: 'de' | 'en'): boolean => word.languages.includes(language) && !hasConcept(words, 'points');
  if (mayBe('de') || (fitsDownwardScale && mayBe('en'))) return { ...mark, trust: 'possible', reversible: true };
  return { ...mark, reversible: fitsDownwardScale };
}

/** A stray 99 does not lengthen a scale, and German systems also store 1.3 as 130. */
function isOnAShortScale({ column: { values }, known, lowest, highest }: Evidence, word: Word): boolean {
  const { best, worst } = DOWNWARD_SCALES;
  if (word.languages.includes('de') && lowest >= 100 * best && highest <= 100 * worst && highest > 200) return true;
  return values.reduce((above, value) => above + +(value > worst), 0) <= 0.1 * known;
}

/** Bare `ECTS` or `studiepunten` are what was earned. Bare `credits` may be the load. */
function creditsHint(words: Word[]): Hint | null {
  const credits = wordFor(words, 'credits');
  if (!credits || hasConcept(words, 'attempted', 'assessment', 'maximum', 'moved')) return null;
  const areEarned =
    credits.text === 'ects' || credits.languages.some((language) => language === 'de' || language === 'nl');
  return hint(credits, 'achievement', 1, areEarned ? 'certain' : 'possible');
}

/** A column of marks headed `P1`, `Physics` or just `percentage`. */
function terseMarkHint(evidence: Evidence): Hint | null {
  const { words } = evidence;
  const isNumbered = words.length === 2 && MARK_INITIALS.includes(words[0].text) && isNumeral(words[1]);
  const isPercentage =
    hasConcept(words, 'share') &&
    words.every(
      (word) =>
        isNumeral(word) || isConcept(word, 'share', 'plain', 'subject', 'qualifier', 'entry', 'total', 'period'),
    );
  const isSubject =
    hasConcept(words, 'subject') &&
    words.every((word) => isNumeral(word) || isConcept(word, 'subject', 'plain', 'period'));
  if (!looksLikeMarks(evidence) || !(isNumbered || isPercentage || isSubject)) return null;
  return {
    kind: 'achievement',
    direction: 1,
    trust: 'possible',
    reversible: true,
    because: 'its header and values look like marks',
  };
}
