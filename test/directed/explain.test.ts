import { expect, test } from 'vitest';
import { placeStudents } from '../../shared/methods/directed/composite.ts';
import { contributionsOf } from '../../shared/methods/directed/rule.ts';
import { directed } from '../../shared/methods/directed.ts';
import { describeValue } from '../../shared/methods/reasons.ts';
import { campus, column, fitDirected, studentsOf } from './students.ts';

async function explained(students) {
  const { model, scores } = await fitDirected(students);
  return { model, scores, reasons: directed.explain(model, students, scores) };
}

/** Forty students, of whom the first is the one to explain and the next nine also struggle. */
const cohort = (first, struggling, usual) => column(40, (row) => (row === 0 ? first : row < 10 ? struggling : usual));

test('the contributions add up to the score', async () => {
  const students = campus(500);
  const { model, scores } = await explained(students);
  const parts = contributionsOf(model.composite, placeStudents(model.composite, students));
  const scored = [...scores.score.entries()].filter(([, score]) => !Number.isNaN(score));
  expect(scored.length).toBeGreaterThan(490);
  for (const [i, score] of scored) {
    const total = parts.reduce((sum, part) => sum + part[i], model.composite.rule.base);
    expect(total).toBeCloseTo(Math.log(score / (1 - score)), 10);
  }
});

test('a ratio and its numerator make one reason, and what is in order is not given as a reason for risk', async () => {
  const columns = {
    credits_passed: cohort(2, 1, 5),
    credits_taken: cohort(6, 6, 6),
    absences: cohort(14, 9, 2),
    gpa: cohort(3.9, 2, 3),
  };
  const roles = { absences: { kind: 'engagement', direction: -1 } };
  const { reasons } = await explained(studentsOf(columns, { roles, ratios: [['credits_passed', 'credits_taken']] }));
  expect(reasons[0]).toEqual(['credits passed 2 of 6 (typical: 5 of 6)', 'absences 14 (typical: 2)']);
});

test('one measure in two semesters makes one reason', async () => {
  const { reasons } = await explained(
    studentsOf({ '1st sem grade': cohort(10, 8, 13), '2nd sem grade': cohort(4, 8, 13) }),
  );
  expect(reasons[0]).toEqual(['2nd sem grade 4 (typical: 13); 1st sem grade 10 (typical: 13)']);
});

test('a blank is said to be missing', async () => {
  const mark = column(40, (row) => (row < 8 ? Number.NaN : row < 10 ? 30 : 70));
  const { reasons } = await explained(studentsOf({ mark, tasks: cohort(0, 1, 5) }));
  expect(reasons[0]).toEqual(['tasks 0 (typical: 5)', 'mark missing (typical: 70)']);
});

test('only a student on track has reasons marked as in favour or to watch', async () => {
  const { reasons, scores } = await explained(campus(300));
  const marks = (label) =>
    new Set(
      reasons
        .filter((_, i) => scores.atRisk[i] === label && scores.cluster[i] >= 0)
        .flat()
        .map((reason) => reason.match(/^(in favour|to watch):/)?.[1]),
    );
  expect(marks(1)).toEqual(new Set([undefined]));
  expect(marks(0)).toEqual(new Set(['in favour', 'to watch']));
});

test('a confidential column moves the score and is never shown, even as a denominator', async () => {
  const columns = {
    anxiety: cohort(20, 15, 3),
    visits: cohort(2, 2, 2),
    sick_days: cohort(9, 8, 2),
    gpa: cohort(3, 2, 3),
  };
  const secret = { direction: -1, feature: { confidential: true } };
  const { reasons, scores } = await explained(
    studentsOf(columns, { roles: { anxiety: secret, sick_days: secret }, ratios: [['visits', 'sick_days']] }),
  );
  expect(scores.atRisk[0]).toBe(1);
  expect(reasons[0]).toEqual(['no one signal stands out']);
  expect(reasons.join()).not.toMatch(/anxiety|sick|visits/);
});

test('a student with nearly every signal missing is unscored, and told why', async () => {
  const blank = cohort(Number.NaN, 1, 5);
  const { reasons, scores } = await explained(
    studentsOf({ a: blank, b: blank, c: blank, d: blank, e: cohort(1, 1, 5) }),
  );
  expect([scores.score[0], scores.atRisk[0], scores.cluster[0]]).toEqual([Number.NaN, 0, -1]);
  expect(reasons[0]).toEqual(['too little data to score: 1 of 5 signals known']);
});

test('values are worded in the units and words of the file', () => {
  expect(describeValue({ name: 'attendance_rate', unit: '%' }, 41.666, 88)).toBe(
    'attendance rate 41.67% (typical: 88%)',
  );
  expect(describeValue({ name: 'effort', levels: ['low', 'fair', 'high'] }, 0, 1)).toBe('effort low (typical: fair)');
});
