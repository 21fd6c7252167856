// Exports whose headers, taken at their word, would give plausible and wrong labels.
import { describe, expect, test } from 'vitest';
import { Random } from '../../shared/numerics/random.ts';
import { rosterFromCsv } from '../support/roster.ts';
import { cells, csvOf, decisionOn, directionsOf, toCsv } from './support.ts';

const SURE = { 'credits passed': cells.more, absences: cells.fewer };
const beside = (columns) => rosterFromCsv(csvOf({ ...SURE, ...columns }));

/** `rowsOf` gives a student's rows, without the id, from how well they are doing. */
function longFile(header, rowsOf) {
  const random = new Random('long');
  const students = Array.from({ length: 80 }, (_, student) =>
    rowsOf(random.normal(), student).map((row) => [`S${student}`, ...row]),
  );
  return rosterFromCsv(toCsv([['student_id', ...header], ...students.flat()]));
}
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const day = (at) => `2025-10-${String(at + 1).padStart(2, '0')}`;

describe('a table', () => {
  test.each([
    ['Engagement rank', cells.fewer, '-'],
    ['Assignments to complete', cells.fewer, '-'],
    ['Attendance concern', cells.no, '-'],
    ['Debt cleared', cells.yes, '+'],
    ['Ingresos a la plataforma', cells.more, '+'],
    ['Data Structures grade', cells.marks(100), '+'],
    ['Abi-Note', cells.downward, '-'],
  ])('%s has the direction that it means', async (header, make, direction) => {
    expect(directionsOf(await beside({ [header]: make }))[header]).toBe(direction);
  });

  test('plain words that the other signals contradict are not believed, and the user is told', async () => {
    const assigned = await beside({ 'ECs submitted': cells.fewer });
    expect(directionsOf(assigned)).toEqual({ 'credits passed': '+', absences: '-' });
    expect(assigned.notices).toEqual([expect.stringMatching(/"ECs submitted" is not a signal.*contradict/)]);
  });

  test('a GPA within 1 to 5 in a German export needs another signal to show its direction', async () => {
    const columns = { Studiengang: cells.pick('INF', 'BWL'), GPA: cells.downward };
    expect(directionsOf(await rosterFromCsv(csvOf(columns)))).toEqual({});
    expect(directionsOf(await rosterFromCsv(csvOf({ ...columns, Fehltage: cells.fewer }))).GPA).toBe('-');
  });

  test('credits that grow with the year of study do not count against first-years', async () => {
    const year = (_merit, _random, row) => 1 + (row % 4);
    const earned = (merit, random, row) => Math.round(year(merit, random, row) * (25 + 3 * merit));
    const assigned = await rosterFromCsv(
      csvOf({ gpa: cells.marks(10), 'Year of study': year, 'Credits earned': earned }),
    );
    expect(directionsOf(assigned)).toEqual({ gpa: '+' });
    expect(decisionOn(assigned, 'Credits earned').reason).toContain('grows with "Year of study"');
  });

  test('measures of background, other ids and facts about the class are no signals', async () => {
    const assigned = await beside({
      'POLAR4 Quintile': cells.more,
      'Puntaje SISBEN': cells.marks(100),
      g: cells.pick('M', 'F'),
      Login: (_merit, _random, row) => 40_000 + row,
      Prüfungsnr: cells.marks(100),
      'Section avg grade': cells.marks(100),
      'Similarity score': cells.marks(100),
    });
    expect(Object.keys(directionsOf(assigned)).sort()).toEqual(['absences', 'credits passed']);
    expect(assigned.settings.protected).toEqual(['POLAR4 Quintile', 'Puntaje SISBEN', 'g']);
  });
});

describe('a table with no plain count to judge by', () => {
  const gpa = (merit) => Math.min(4, Math.max(1, 2.8 + 0.6 * merit)).toFixed(2);
  const directions = async (columns) => directionsOf(await rosterFromCsv(csvOf(columns)));
  const minus = (make) => (merit) => -make(merit) || 0;

  test('a yes that is written as -1 is still a yes', async () => {
    expect(await directions({ gpa, Debtor: minus(cells.no), 'Fees paid': minus(cells.yes) })).toEqual({
      gpa: '+',
      Debtor: '+',
      'Fees paid': '-',
    });
  });

  test('an outcome of -1 and 0 has its at-risk side found', async () => {
    const { settings } = await rosterFromCsv(csvOf({ gpa, Dropout: minus(cells.no) }));
    expect(settings.outcome).toEqual({ column: 'Dropout', atRisk: ['-1'], onTrack: ['0'] });
  });

  test('one flag does not turn a GPA round, and neither is believed', async () => {
    const assigned = await rosterFromCsv(csvOf({ gpa, Probation: cells.yes }));
    expect(directionsOf(assigned)).toEqual({});
    expect(decisionOn(assigned, 'gpa').reason).toContain('contradict');
  });

  test('marks that all run downwards do not outvote a flag', async () => {
    const marks = { gpa: cells.downward, cgpa: cells.downward, sgpa: cells.downward };
    expect(await directions({ ...marks, Debtor: cells.no })).toEqual({});
  });

  test('two marks outvote one plain word', async () => {
    const marks = { 'Exam mark': cells.marks(100), 'Coursework mark': cells.marks(100) };
    expect(await directions({ ...marks, Attendance: cells.fewer })).toEqual({
      'Exam mark': '+',
      'Coursework mark': '+',
    });
  });

  test.each([
    ['from 1 to 5, with a 0 for no grade', (merit, _random, row) => (row === 7 ? 0 : cells.downward(merit))],
    ['from 1 to 9', (merit) => Math.min(9, Math.max(1, Math.round(5 - 2 * merit)))],
  ])('two marks %s do not outvote absences', async (_, mark) => {
    expect(await directions({ 'Final Grade': mark, 'Midterm Grade': mark, Absences: cells.fewer })).toEqual({
      Absences: '-',
    });
  });

  test('study hours do not turn a GPA round', async () => {
    expect(await directions({ gpa, 'study hours': cells.fewer })).toEqual({});
  });

  test('a grade that many fail is still a grade', async () => {
    const grade = (merit) => Math.min(5, Math.max(0, Math.round(1 + 2 * merit)));
    expect(await directions({ grade })).toEqual({ grade: '+' });
  });

  test('P and D in a column that is no input need no setting', async () => {
    expect(await directions({ gpa, 'exam status': cells.pick('P', 'P', 'P', 'D') })).toEqual({ gpa: '+' });
  });

  test('low marks in a hard exam are still marks', async () => {
    const low = (merit) => Math.min(20, Math.max(0, Math.round(6 + 4.5 * merit)));
    expect(await directions({ 'Nota 1': low, 'Nota 2': low })).toEqual({ 'Nota 1': '+', 'Nota 2': '+' });
  });

  test('P, C and D alone are refused until the settings say how they run', async () => {
    const file = csvOf({ Grade: cells.words('F', 'P', 'C', 'D') });
    await expect(rosterFromCsv(file)).rejects.toThrow('whether a D is a distinction');
    const levelsUnder = async (grades) => (await rosterFromCsv(file, { grades })).roster.students.columns[0].levels;
    expect(await levelsUnder('australian')).toEqual(['F', 'P', 'C', 'D']);
    expect(await levelsUnder('a-to-f')).toEqual(['F', 'D', 'C']);
  });

  test('a bare average whose scale differs by campus is left out, though the group is the department', async () => {
    const Campus = (_merit, _random, row) => (row % 2 ? 'North' : 'South');
    const Average = (merit, _random, row) => cells.marks(row % 2 ? 50 : 100)(merit);
    expect(await directions({ Department: cells.pick('Law', 'Arts'), Campus, Average, gpa })).toEqual({ gpa: '+' });
  });

  const rare = (merit) => Math.max(0, Math.round(0.5 - 1.5 * merit));
  test.each([
    ['D or F Grades', rare, '-'],
    ['Grade Replacements', rare, '-'],
    ['A grades', (merit) => rare(-merit), '+'],
    ['Notas rojas', cells.fewer, '-'],
    ['Attendance Letters Sent', cells.fewer, '-'],
    ['Attendance flag', cells.no, '-'],
    ['Attendance summonses', cells.fewer, undefined],
  ])('beside a GPA, %s is not taken for a mark', async (header, make, direction) => {
    expect(await directions({ gpa, [header]: make })).toEqual({ gpa: '+', [header]: direction });
  });

  test('a mark whose scale differs by faculty is left out', async () => {
    const Faculty = (_merit, _random, row) => (row % 2 ? 'Law' : 'Engineering');
    const Grade = (merit, _random, row) => cells.marks(row % 2 ? 20 : 100)(merit);
    const assigned = await rosterFromCsv(csvOf({ Faculty, Grade, 'Exam mark': cells.marks(20) }));
    expect(directionsOf(assigned)).toEqual({ 'Exam mark': '+' });
    expect(assigned.notices).toEqual([expect.stringMatching(/"Grade" is not a signal.*scale differs by "Faculty"/)]);
  });
});

describe('several rows a student', () => {
  test('a log of missed classes is not activity', async () => {
    const assigned = await longFile(['date', 'event type'], (merit) =>
      times(2 + cells.fewer(merit), (at) => [day(at), at % 2 ? 'Missed class' : 'Late submission']),
    );
    expect(Object.values(directionsOf(assigned))).not.toContain('+');
    expect(decisionOn(assigned, 'incidents recorded')).toBeDefined();
  });

  test('days since the last login are not added up as activity', async () => {
    const assigned = await longFile(['date', 'logins', 'days_since_last_login'], (merit) =>
      times(4, (at) => [day(at), cells.more(merit) + at, cells.fewer(merit) + at]),
    );
    const aboutDays = Object.entries(directionsOf(assigned)).filter(([name]) => name.includes('days_since'));
    expect(aboutDays).toEqual([['latest days_since_last_login', '-']]);
  });

  test.each([
    ['Status', 'Present', 'Absent'],
    ['Attendance', 'P', 'A'],
  ])('a register headed %s gives the share attended', async (header, present, absent) => {
    const assigned = await longFile(['date', 'event type', header], (merit) =>
      times(10, (at) => [day(at), 'Lecture', at < cells.fewer(merit) ? absent : present]),
    );
    expect(directionsOf(assigned)).toEqual({ 'share attended': '+' });
  });

  test("a course's status is a signal, and not the student's outcome", async () => {
    const assigned = await longFile(['Período', 'Componente Curricular', 'Situação'], (merit) =>
      times(8, (at) => [
        `2024.${1 + (at % 2)}`,
        `MAT${at}`,
        at < cells.fewer(merit) ? 'REPROVADO POR FALTA' : 'APROVADO',
      ]),
    );
    expect(assigned.settings.outcome).toBeNull();
    expect(directionsOf(assigned)).toEqual({ 'share passed': '+' });
  });

  test('a W counts against a student, and is not reported as a slip', async () => {
    const assigned = await longFile(['course', 'grade'], (merit) =>
      times(8, (at) => [
        `C${at}`,
        at < cells.fewer(merit) / 3 - 1 ? 'W' : cells.words(...'FDCBA')(merit + at / 8 - 0.5),
      ]),
    );
    expect(directionsOf(assigned)['courses withdrawn']).toBe('-');
  });

  test('credits on a row for each term are averaged, so that seniority does not count', async () => {
    const assigned = await longFile(['term', 'credits earned'], (merit, student) =>
      times(2 + (student % 4), (at) => [`Fall ${2020 + at}`, cells.more(merit) + (at % 2)]),
    );
    expect(directionsOf(assigned)).toEqual({ 'mean credits earned': '+' });
  });
});
