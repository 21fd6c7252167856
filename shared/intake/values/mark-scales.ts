// Marks that are out of one total for some students, and out of another for the rest.
import { hasConcept, isConcept, isNumeral, type Word } from '../../vocabulary/words.ts';

/** The tops of the short scales in use: shares of 1, grade points, and marks out of 7 to 50. */
const TOPS = [1, 5, 7, 10, 20, 30, 50];
const FEWEST_TO_SHOW_A_SCALE = 15;

/** Also a bare `Average` or `Final exam`, but not `Exams sat`. */
export function namesMarks(words: Word[]): boolean {
  const isBare = (word: Word) =>
    isNumeral(word) || isConcept(word, 'average', 'assessment', 'result', 'subject', 'plain', 'qualifier', 'period');
  return (
    hasConcept(words, 'grade', 'points', 'attendance') ||
    (hasConcept(words, 'average', 'assessment', 'result', 'subject') && words.every(isBare))
  );
}

/**
 * Two sets of rows, where the marks of the first fill a scale that is too short to hold even the second's mean.
 * Row i is in set `sets[i]`, or in none if that is -1.
 */
export function clashingScales(marks: Float64Array, sets: Int32Array, count: number): [number, number] | undefined {
  const tallies = Array.from({ length: count }, (_, set) => ({ set, known: 0, total: 0, highest: 0 }));
  for (let row = 0; row < marks.length; row++) {
    if (sets[row] < 0 || Number.isNaN(marks[row])) continue;
    const tally = tallies[sets[row]];
    tally.known++;
    tally.total += marks[row];
    tally.highest = Math.max(tally.highest, marks[row]);
  }
  const byMean = tallies
    .filter(({ known }) => known >= FEWEST_TO_SHOW_A_SCALE)
    .map(({ set, known, total, highest }) => ({ set, highest, mean: total / known }))
    .sort((a, b) => a.mean - b.mean);
  const long = byMean[byMean.length - 1];
  const short = byMean.find(({ highest, mean }) => {
    const top = TOPS.find((each) => highest <= each);
    return top !== undefined && mean >= 0.4 * top && long.mean > top && long.highest >= 1.5 * highest;
  });
  return short && [short.set, long.set];
}
