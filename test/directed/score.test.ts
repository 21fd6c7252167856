import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { ModelRefused } from '../../shared/errors.ts';
import { directed } from '../../shared/methods/directed.ts';
import { Random } from '../../shared/numerics/random.ts';
import { mean } from '../../shared/numerics/statistics.ts';
import { featureNamed, takeStudents } from '../../shared/students.ts';
import { campus, column, contextOf, fitDirected, studentsOf } from './students.ts';

const measureNamed = (fit, name) => fit.findings.measures.find((measure) => measure.name === name);
const cell = fc.oneof(
  fc.constantFrom(0, 1, Number.NaN),
  fc.integer({ min: -5, max: 20 }),
  fc.double({ min: -1e12, max: 1e12, noNaN: true }),
);

test('any table gives finite, ordered results, and a model that survives JSON', async () => {
  const tables = fc.array(fc.tuple(cell, cell, cell, fc.integer({ min: 0, max: 3 })), { minLength: 10, maxLength: 50 });
  const holds = async (rows) => {
    const [a, b, whole, constantly] = [0, 1, 2, 3].map((at) => rows.map((row) => row[at]));
    const students = studentsOf(
      { a, b, whole, known: constantly },
      { ratios: [['a', 'whole']], groups: constantly.map((value) => `${value % 2}`) },
    );
    const { model, scores, findings } = await fitDirected(students);
    const refit = directed.refitter(contextOf(students), model)(new Random(2));
    const saved = JSON.parse(JSON.stringify({ model, refit, findings }));
    expect(saved.findings.measures.flatMap(Object.values)).not.toContain(null);
    expect(directed.score(directed.parse(saved.model, [saved.refit]).model, students)).toEqual(scores);
    scores.score.forEach((score, i) => {
      expect(Number.isNaN(score) || (score > 0 && score < 1)).toBe(true);
      expect(scores.atRisk[i]).toBe(+(scores.level[i] >= 3));
      expect(scores.score.some((other, j) => other > score && scores.level[j] < scores.level[i])).toBe(false);
    });
  };
  await fc.assert(fc.property(tables, holds), { seed: 1, numRuns: 100 });
});

test('a better value on any signal never raises a score', async () => {
  const students = campus(400);
  const { model, scores } = await fitDirected(students);
  for (const { column: name, direction } of students.signals) {
    for (const step of [0.01, 1, 1000]) {
      const columns = students.columns.map((feature) =>
        feature.name === name
          ? { ...feature, values: feature.values.map((value) => value + direction * step) }
          : feature,
      );
      const { score } = directed.score(model, { ...students, columns });
      expect(score.some((value, i) => value > scores.score[i] + 1e-12)).toBe(false);
      expect(score.some((value, i) => value < scores.score[i])).toBe(true);
    }
  }
});

test('one signal ranks every student by it, even in the tails and beside a wild value', async () => {
  const { scores } = await fitDirected(studentsOf({ mark: column(1000, (row) => (row === 999 ? 9999 : row / 10)) }));
  expect(scores.score.every((score, i) => i === 0 || score < scores.score[i - 1])).toBe(true);
  expect(mean(scores.atRisk)).toBeGreaterThan(0.35);
  expect(new Set(scores.level).size).toBe(5);
});

test('identical students get identical results', async () => {
  const students = takeStudents(
    campus(60),
    column(120, (row) => row % 60),
  );
  const { model, scores } = await fitDirected(students);
  const reasons = directed.explain(model, students, scores);
  expect(scores.score.slice(60)).toEqual(scores.score.slice(0, 60));
  expect(reasons.slice(60)).toEqual(reasons.slice(0, 60));
});

test('when all students are alike, nobody is flagged and a notice says why', async () => {
  const { scores, notices } = await fitDirected(studentsOf({ mark: column(20, () => 7) }));
  expect([...new Set(scores.score), ...new Set(scores.atRisk)]).toEqual([0.5, 0]);
  expect(notices).toEqual([expect.stringContaining('nobody is flagged')]);
});

test('a blank counts against a student only when those who have it do badly elsewhere', async () => {
  const fit = await fitDirected(campus(2000));
  expect(measureNamed(fit, 'gpa').blank).toBeGreaterThan(0.8);
  expect(measureNamed(fit, 'entry_test').blank).toBeLessThan(0.1);
});

test('copies of a column share one weight', async () => {
  const random = new Random(1);
  const [gpa, clicks] = [0, 1].map(() => column(500, () => random.normal()));
  const copies = Object.fromEntries(column(20, (copy) => [`clicks ${copy}`, clicks]));
  const roles = Object.fromEntries(Object.keys(copies).map((name) => [name, { kind: 'engagement' }]));
  const fit = await fitDirected(studentsOf({ gpa, ...copies }, { roles }));
  expect(measureNamed(fit, 'clicks 0').overlap).toBeCloseTo(20);
  expect(measureNamed(fit, 'gpa').weight).toBeGreaterThan(0.6);
});

test('a signal whose direction looks reversed loses weight, and is named', async () => {
  const students = campus(500);
  const signals = students.signals.map((signal) => ({ ...signal, direction: 1 }));
  const [right, wrong] = await Promise.all([fitDirected(students), fitDirected({ ...students, signals })]);
  expect(right.notices).toEqual([]);
  expect(wrong.notices).toEqual(['"absences" runs against the other signals. Check that higher is better.']);
  expect(measureNamed(wrong, 'absences').weight).toBeLessThan(measureNamed(right, 'absences').weight / 2);
});

const gapInFlags = ({ atRisk }) => mean(atRisk.filter((_, i) => i % 2 === 0)) - mean(atRisk.filter((_, i) => i % 2));

test('a group that is set less work is not flagged for doing less', async () => {
  const students = campus(4000);
  expect(gapInFlags((await fitDirected({ ...students, group: null })).scores)).toBeGreaterThan(0.15);
  expect(Math.abs(gapInFlags((await fitDirected(students)).scores))).toBeLessThan(0.05);
});

test('a group that is worse on every signal stays worse', async () => {
  const random = new Random(1);
  const mark = () => column(2000, (row) => (row % 2) + random.normal());
  const students = studentsOf({ a: mark(), b: mark(), c: mark() }, { groups: column(2000, (row) => `${row % 2}`) });
  expect(gapInFlags((await fitDirected(students)).scores)).toBeGreaterThan(0.5);
});

test('a new group is scored on the common scale, and a lost group column is refused', async () => {
  const students = campus(400);
  const { model, scores } = await fitDirected(students);
  const { score } = directed.score(model, { ...students, group: { ...students.group, names: ['Law', 'New'] } });
  expect(score.filter((_, i) => i % 2)).toEqual(scores.score.filter((_, i) => i % 2));
  expect(score[0]).toBeGreaterThan(scores.score[0]);
  expect(() => directed.score(model, { ...students, group: null })).toThrow(ModelRefused);
});

test('the model names no small group and records no extreme value', async () => {
  const students = campus(400);
  featureNamed(students, 'entry_test').values[0] = 987_654;
  students.group.names.push('Tutor group of one');
  students.group.codes[0] = 2;
  expect(JSON.stringify((await fitDirected(students)).model)).not.toMatch(/Tutor|987654/);
});
