// A synthetic gradebook, for the benchmarks. No real person is in it.
import { Random } from '../shared/numerics/random.ts';

export interface GradebookOptions {
  students: number;
  columns: number;
  /** The share of marks that are missing, at random. Default: 0. */
  blank?: number;
  seed: number;
}

/** CSV with a row for each student, and a column of marks out of 100 for each quiz. */
export function* syntheticGradebook({ students, columns, blank = 0, seed }: GradebookOptions): Iterable<string> {
  const random = new Random(seed, 'gradebook');
  const markNear = (level: number): number => Math.max(0, Math.min(100, Math.round(level + 10 * random.normal())));
  yield `student_id,${Array.from({ length: columns }, (_, quiz) => `Quiz ${quiz + 1}`).join(',')}\n`;
  for (let student = 0; student < students; student++) {
    const level = 65 + 12 * random.normal();
    const marks = Array.from({ length: columns }, () => (random.next() < blank ? '' : markNear(level)));
    yield `S${String(student).padStart(7, '0')},${marks.join(',')}\n`;
  }
}
