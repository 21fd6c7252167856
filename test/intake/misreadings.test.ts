// Files that would be read without complaint, and give plausible and wrong columns.
import { describe, expect, test } from 'vitest';
import { columnOf, contentOf, csv, read, refusalOf, valuesOf } from './support.ts';

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const COURSES = ['MATH', 'CHEM', 'HIST'];
/** `idOn` gives the id cell from the student's number and the place of the row among theirs. */
const transcript = (header, idOn, courses = COURSES) =>
  csv(
    `${header},Course,Grade`,
    ...times(30, (student) =>
      courses.map((course, at) => `${idOn(student, at)},${course},${40 + student + at}`),
    ).flat(),
  );

describe('ids that are not plain to see', () => {
  test.each(['CWID', 'RUT', 'SPR_CODE', 'Boleta', 'USN'])('%s is an id', async (header) => {
    expect((await read(transcript(header, (student) => 204_000 + student))).rows).toBe(30);
  });

  test.each(['Legitymacja', 'Candidate', 'Hall Ticket No', 'Exam Number'])(
    'a transcript under %s is refused with the setting to give',
    async (id) => {
      const file = transcript(id, (student) => `W${4000 + student}`);
      expect((await refusalOf(file)).detail).toBe(`id: "${id}"`);
      expect((await read(file, { id })).rows).toBe(30);
    },
  );

  test("a school's code beside a course is no id", async () => {
    const rows = times(120, (row) => `K${7000 + (row % 12)},${COURSES[Math.floor(row / 12) % 3]},${row}`);
    expect((await read(csv('Szkola,Course,Grade', ...rows))).rows).toBe(120);
  });

  test.each(['zip', 'high school code'])('a first column of %s is no id', async (header) => {
    const rows = times(120, (row) => `${10_000 + (row % 40)},${COURSES[Math.floor(row / 40)]},${row}`);
    expect((await read(csv(`${header},Course,Grade`, ...rows))).rows).toBe(120);
  });

  test("an adviser's id that few students have is not taken for merged cells", async () => {
    const rows = times(120, (row) => `${row % 4 ? '' : `A${100 + (row % 44)}`},${row}`);
    expect((await read(csv('Advisor ID,Grade', ...rows))).rows).toBe(120);
  });

  test('numbered rows come with word of a column that could be the id', async () => {
    const table = await read(csv('Legitymacja,Grade', ...times(20, (row) => `W${4000 + row},${row}`)));
    expect(table.notices).toEqual([expect.stringContaining('If "Legitymacja" identifies the students')]);
  });

  test.each([
    ['inferred', {}],
    ['named', { id: 'Student ID' }],
  ])("an %s id on each student's first row only is refused", async (_, settings) => {
    const file = transcript('Student ID', (student, at) => (at ? '' : `S${student}`));
    expect((await refusalOf(file, settings)).message).toMatch(/line 3: "Student ID" .* first row/);
  });

  test.each([
    ['with retakes', 'Student ID', ['MATH', 'MATH', 'CHEM'], [0]],
    ['again for each term', 'Student ID', [...COURSES, ...COURSES], [0, 3]],
    ['under an unknown header', 'Legitymacja', COURSES, [0]],
    ['with two rows each', 'Student ID', ['MATH', 'CHEM'], [0]],
  ])('merged ids are refused %s', async (_, header, courses, filled) => {
    const file = transcript(header, (student, at) => (filled.includes(at) ? `W${4000 + student}` : ''), courses);
    expect((await refusalOf(file)).message).toContain('first row');
  });

  test("no notice quotes the first student's id of a file that lacks a header", async () => {
    const table = await read(csv(...times(20, (row) => `ab${1000 + row}x,${'ABC'[row % 3]}`)));
    expect(table.notices.join()).not.toContain('ab1000x');
  });

  test('students without an id, in a table that has a course, are only set aside', async () => {
    const rows = times(60, (row) => `${row % 3 === 2 ? '' : `S${row}`},${COURSES[Math.floor(row / 7) % 3]},${row}`);
    expect((await read(csv('Student ID,Course,Grade', ...rows))).rows).toBe(40);
  });
});

describe('stacked files', () => {
  const marks = (prefix, from, to) =>
    csv('student_id,grade', ...times(20, (row) => `${prefix}${row},${(from + ((to - from) * row) / 19).toFixed(2)}`));

  test.each([
    [20, 100],
    [4, 10],
    [1, 100],
  ])('with marks out of %d and out of %d are refused', async (short, long) => {
    const files = { 'law.csv': marks('L', 0.3 * short, short), 'arts.csv': marks('A', 0.3 * long, long) };
    expect((await refusalOf(files)).message).toContain(
      '"grade" seems to be on a shorter scale in law.csv than in arts.csv',
    );
    expect((await read(files, { ignore: ['grade'] })).rows).toBe(40);
  });

  test('of weaker and stronger students on one scale are read', async () => {
    expect((await read({ 'probation.csv': marks('P', 0.5, 1.99), 'good.csv': marks('G', 2, 4) })).rows).toBe(40);
  });

  test('may each have their own total when a column gives it', async () => {
    const section = (name, held) =>
      csv(
        'student_id,Classes attended,Classes held',
        ...times(20, (row) => `${name}${row},${held - (row % 8)},${held}`),
      );
    expect((await read({ 'a.csv': section('A', 20), 'b.csv': section('B', 60) })).rows).toBe(40);
  });

  test('may each have their own total when they are about the same students', async () => {
    const files = { 'quiz.csv': marks('S', 3, 10), 'exam.csv': marks('S', 30, 100) };
    expect((await read(files, { sources: { '*': { shape: 'long' } } })).rows).toBe(20);
  });
});

describe('values', () => {
  const tableOf = (header, cells) => read(csv(`student_id,${header}`, ...cells.map((cell, row) => `S${row},${cell}`)));

  test.each(['Days Since Last Login', 'Absences', 'Late submissions', 'GPA'])(
    '-1 under %s is missing',
    async (header) => {
      const table = await tableOf(header, [0, 12, -1, 40]);
      expect(valuesOf(table, header)).toEqual([0, 12, null, 40]);
      expect(table.notices).toEqual([expect.stringContaining(`1 in "${header}"`)]);
    },
  );

  test.each([
    ['Courses failed', [0, -1], [0, null]],
    ['Days Since Last Login', [-1, -1], [null, null]],
  ])('-1 under %s is missing for a few students as for many', async (header, cells, values) => {
    expect(valuesOf(await tableOf(header, cells), header)).toEqual(values);
  });

  test.each([
    ['Passed', [0, -1, -1]],
    ['Absent', [0, -1, -1]],
    ['Progress assessment', [-1, 0, 1]],
    ['Quiz mark', [-1, 4, 9]],
    ['Grade change', [-1, 0, 6]],
    ['Days late', [-1, 0, 6]],
    ['Days Since Last Login', [3, 999, 0]],
  ])('%s keeps %j', async (header, cells) => {
    expect(valuesOf(await tableOf(header, cells), header)).toEqual(cells);
  });

  test.each([
    [
      ['D', 'P', 'HD', 'C', 'F'],
      ['F', 'P', 'C', 'D', 'HD'],
    ],
    [
      ['HD', 'CR', 'N', 'DI'],
      ['N', 'CR', 'DI', 'HD'],
    ],
    [
      ['Credit', 'Pass', 'High Distinction', 'Distinction'],
      ['Pass', 'Credit', 'Distinction', 'High Distinction'],
    ],
    [
      ['C', 'D', 'F'],
      ['F', 'D', 'C'],
    ],
    [
      ['A', 'B', 'C', 'D', 'P', 'F'],
      ['F', 'D', 'C', 'B', 'A'],
    ],
  ])('the grades %j run %j', async (cells, levels) => {
    expect(columnOf(await tableOf('Grade', cells), 'Grade').levels).toEqual(levels);
  });
});

describe('an event log', () => {
  const day = (at) => `2025-10-${String(at + 1).padStart(2, '0')}`;
  const rows = times(12, (student) => times(2 * student + 2, (at) => `S${student},${day(at)},view`)).flat();
  const logOf = (...more) => read(csv('student_id,date,event', ...rows, ...more));

  test.each(['9999-12-31', '2052-10-03', '1970-01-01', '2015-10-03'])('does not span to one %s', async (stray) => {
    const [clean, table] = [contentOf(await logOf()), await logOf(`S0,${stray},view`)];
    expect(contentOf(table)).toEqual({ ...clean, S0: { ...clean.S0, events: 3 } });
    expect(table.notices).toContainEqual(expect.stringContaining('line 158: the first of 1 row whose time is far'));
  });

  test.each(['9999-12-31', '2099-12-31'])('does not span to %s, however many rows have it', async (stray) => {
    const table = await logOf(...times(12, (student) => `S${student},${stray},view`));
    expect(valuesOf(table, 'days since last active')).toEqual(valuesOf(await logOf(), 'days since last active'));
  });

  test("does not span to a mistyped year that falls in an earlier term's period", async () => {
    const file = csv('student_id,date,event', ...rows, 'S0,2024-10-03,view');
    const table = await read(file, { periods: [['2024-09-02', '2024-12-20']] });
    expect(contentOf(table)).toEqual(contentOf(await read(file)));
  });

  test('spans to a visit after the vacation', async () => {
    expect(valuesOf(await logOf('S0,2026-01-22,view'), 'days since last active').at(-1)).toBe(90);
  });
});
