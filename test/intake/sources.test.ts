import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { columnOf, contentOf, csv, read, refusalOf, setAsideOf, valuesOf } from './support.ts';

const ROSTER = csv('student_id,department,gender', 's1,Arts,F', 's2,Law,M', 's3,Law,F');
const GRADES = csv(
  'student_id,term,course,grade,credits,result',
  's1,Fall 2024,MATH,40,5,Fail',
  's1,Spring 2024,MATH,80,5,Pass',
  's1,Fall 2024,ART,60,10,Pass',
  's2,Spring 2024,ART,70,10,Pass',
  's2,Fall 2024,MATH,,5,Pass',
);
const LOG = csv(
  'user_id,time,action',
  's1,2024-09-01T10:00:00Z,view',
  's1,2024-09-01T10:00:00Z,view',
  's1,2024-09-02T09:00:00Z,post',
  's2,2024-09-10T08:00:00Z,view',
  's2,2024-09-03T08:00:00Z,view',
  's2,2024-09-09T23:59:00Z,view',
);
const ALL = { 'roster.csv': ROSTER, 'grades.csv': GRADES, 'log.csv': LOG };

describe('a long file', () => {
  test('is summarised with no settings, in time order', async () => {
    const table = await read(GRADES);
    expect(contentOf(table).s1).toEqual({
      student_id: 's1',
      'courses taken': 3,
      'mean grade': 60,
      'lowest grade': 40,
      'latest grade': 50,
      'trend in grade': -30,
      'total credits': 20,
      'share passed': 200 / 3,
    });
    expect(contentOf(table).s2).toMatchObject({ 'mean grade': 70, 'latest grade': 70, 'trend in grade': null });
    expect(columnOf(table, 'share passed')).toMatchObject({
      unit: '%',
      derived: { from: 'result', summary: 'share passed' },
    });
  });

  test('takes the summaries, filters and pivot that the settings give', async () => {
    const summaries = {
      passed: { take: 'share', where: { grade: { atLeast: 50 } } },
      fails: { take: 'count', where: { result: 'fail' } },
      best: { take: 'highest', of: 'grade' },
    };
    const table = await read(GRADES, { sources: { '*': { summaries, pivot: { by: 'course', of: 'grade' } } } });
    expect(contentOf(table).s1).toMatchObject({
      passed: 200 / 3,
      fails: 1,
      best: 80,
      'grade: MATH': 60,
      'grade: ART': 60,
    });
    expect(contentOf(table).s2).toMatchObject({ passed: 100, fails: 0, 'grade: MATH': null });
  });

  test('averages letter grades as grade points, over a year and a term in two columns', async () => {
    const table = await read(
      csv('id,year,semester,grade', 's1,2025,1,C', 's1,2024,2,A', 's2,2024,1,F', 's2,2024,2,B', 's2,2025,1,W'),
    );
    expect(valuesOf(table, 'mean grade')).toEqual([3, 1.5]);
    expect(valuesOf(table, 'latest grade')).toEqual([2, 3]);
  });

  test('keeps the name of a column that the settings use as a signal', async () => {
    const table = await read(GRADES, { signals: { achievement: { grade: 'higher-is-better' } } });
    expect(valuesOf(table, 'grade')).toEqual([60, 70]);
  });

  test('never summarises an outcome or a protected column', async () => {
    const file = csv('id,term,gpa,age,dropout,q7', 's1,1,3,19,0,1', 's1,2,2,20,1,2', 's2,1,4,30,0,2', 's2,2,3,31,0,1');
    const table = await read(file, { protected: ['q7'] });
    expect(new Set(table.columns.flatMap(({ derived }) => derived?.from ?? []))).toEqual(
      new Set(['export.csv', 'gpa']),
    );
    expect(contentOf(table).s1).toMatchObject({ age: 20, dropout: 1, q7: 2 });
    const sources = { '*': { summaries: { leak: { take: 'mean', of: 'q7' } } } };
    expect((await refusalOf(file, { protected: ['q7'], sources })).message).toContain('cannot be summarised');
    const early = await read(file, { asOf: 1, outcome: { column: 'dropout', atRisk: [1] } });
    expect(contentOf(early).s1).toMatchObject({ 'mean gpa': 3, dropout: 1 });
  });

  test("a student's own result is kept as an outcome, and is no share passed", async () => {
    const table = await read(
      csv('id,term,gpa,final_result', 's1,1,3,Pass', 's1,2,1,Fail', 's2,1,3,Pass', 's2,2,3,Pass'),
    );
    expect(valuesOf(table, 'final_result')).toEqual(['Fail', 'Pass']);
    expect(columnOf(table, 'share passed')).toBeUndefined();
  });

  test('with no id that can be recognised is refused, and not labelled by course', async () => {
    const file = GRADES.replace('student_id', 'stvx_id');
    const { detail } = await refusalOf(file);
    expect((await read(file, parse(detail))).ids).toEqual(['s1', 's2']);
  });

  test('counts an identical row once', async () => {
    expect(valuesOf(await read(`${GRADES}s1,Fall 2024,ART,60,10,Pass\n`), 'courses taken')).toEqual([3, 2]);
  });

  test('asOf takes a term, and is refused where it cannot be applied', async () => {
    expect(valuesOf(await read(GRADES, { asOf: 'Spring 2024' }), 'mean grade')).toEqual([80, 70]);
    expect((await refusalOf(GRADES, { asOf: '2024-06-01' })).message).toContain('"asOf" cannot be placed');
    const timeless = csv('id,course,grade', 's1,A,1', 's1,B,2', 's2,A,3', 's2,B,4');
    expect((await refusalOf(timeless, { asOf: 3 })).message).toContain('"time"');
  });
});

describe('an event log', () => {
  test('gives totals, active days, recency, trend and sequences', async () => {
    const table = await read(LOG);
    expect(contentOf(table)).toEqual({
      s1: { user_id: 's1', events: 3, 'active days': 2, 'days since last active': 8, 'activity trend': -100 },
      s2: { user_id: 's2', events: 3, 'active days': 3, 'days since last active': 0, 'activity trend': 100 / 3 },
    });
    expect([...table.sequences[0].starts]).toEqual([0, 2, 5]);
    expect([...table.sequences[0].series[0].values]).toEqual([2, 1, 1, 1, 1]);
  });

  test.each([1000, 1])('reads epoch times in units of %i ms', async (unit) => {
    const epoch = LOG.replace(/2024\S+Z/g, (time) => Date.parse(time) / unit);
    expect(contentOf(await read(epoch))).toEqual(contentOf(await read(LOG)));
  });

  test('asOf keeps the whole of its own day and nothing later', async () => {
    const table = await read(LOG, { asOf: '2024-09-09' });
    expect(valuesOf(table, 'events')).toEqual([3, 2]);
    expect(setAsideOf(table)).toEqual({ 'after "asOf"': [[5, 5]] });
  });

  test('a day of zeros is not active, and each cohort has its own span', async () => {
    const table = await read(
      csv(
        'id,cohort,date,clicks',
        'a,2023,2023-09-01,4',
        'a,2023,2023-09-03,0',
        'b,2024,2024-09-01,1',
        'b,2024,2024-09-05,2',
      ),
    );
    expect(valuesOf(table, 'active days')).toEqual([1, 2]);
    expect(valuesOf(table, 'days since last active')).toEqual([2, 0]);
  });

  test('a log of absences is not activity', async () => {
    const table = await read({
      'absences.csv': csv('id,date', 'a,2024-09-01', 'a,2024-09-02', 'b,2024-09-01', 'b,2024-09-03'),
    });
    expect(table.columns.map(({ name }) => name)).toEqual(['id', 'rows in absences']);
  });

  test('rows that two overlapping exports share count once', async () => {
    const table = await read({
      'a.csv': LOG,
      'b.csv': csv('user_id,time,action', 's2,2024-09-10T08:00:00Z,view', 's2,2024-09-11T08:00:00Z,view'),
    });
    expect(valuesOf(table, 'events')).toEqual([3, 4]);
  });
});

describe('several files', () => {
  test('join on the id, and a student with no rows has counts of 0', async () => {
    const table = await read(ALL);
    expect(table.ids).toEqual(['s1', 's2', 's3']);
    expect(contentOf(table).s3).toMatchObject({
      department: 'Law',
      'courses taken': 0,
      'mean grade': null,
      events: 0,
      'active days': 0,
      'days since last active': 10,
    });
    expect(table.accounts.map(({ shape, studentsMissing }) => [shape, studentsMissing])).toEqual([
      ['table', 0],
      ['long', 1],
      ['events', 1],
    ]);
    expect([...table.sequences[0].starts]).toEqual([0, 2, 5, 5]);
  });

  test.each([[ALL], [GRADES], [LOG], [ROSTER]])(
    'what was implied, fed back, gives the same table (%#)',
    async (files) => {
      const table = await read(files);
      const again = await read(files, parse(JSON.stringify(table.implied)));
      expect({ ...again, idReason: '' }).toEqual({ ...table, idReason: '' });
    },
  );

  test('nobody is lost for want of a roster row, unless the roster is declared', async () => {
    const files = { 'roster.csv': ROSTER, 'log.csv': `${LOG}teacher,2024-09-05T08:00:00Z,view\n` };
    expect((await read(files)).ids).toEqual(['s1', 's2', 's3', 'teacher']);
    const table = await read(files, { sources: { 'roster.csv': { roster: true }, 'log.csv': {} } });
    expect(table.ids).toEqual(['s1', 's2', 's3']);
    expect(setAsideOf(table, 1)).toEqual({ 'not one of the students being labelled': [[8, 8]] });
  });

  test("a table's filter leaves a student out of every source", async () => {
    const sources = { 'roster.csv': { where: { department: 'law' } }, 'grades.csv': {}, 'log.csv': {} };
    expect((await read(ALL, { sources })).ids).toEqual(['s2', 's3']);
  });

  test('a lookup adds columns to compare with, and refuses a key that repeats', async () => {
    const files = {
      'marks.csv': csv('id,task_id,day', 's1,t1,5', 's1,t2,30', 's2,t1,11'),
      'tasks.csv': csv('task_id,due', 't1,10', 't2,20'),
    };
    const summaries = { late: { take: 'count', where: { day: { above: 'due' } } } };
    const sources = { 'marks.csv': { lookup: [{ file: 'tasks.csv', on: 'task_id' }], summaries } };
    const table = await read(files, { sources });
    expect(valuesOf(table, 'late')).toEqual([1, 1]);
    expect(table.accounts[1]).toMatchObject({ file: 'tasks.csv', shape: 'lookup' });
    expect((await refusalOf({ ...files, 'tasks.csv': `${files['tasks.csv']}t1,12\n` }, { sources })).message).toMatch(
      /line 2 and .*line 4/,
    );
  });

  test('with the same columns are stacked, whatever their dialect and column order', async () => {
    const table = await read({
      'law.csv': csv('GPA;Student ID', '2,5;s2', '3,5;s1'),
      'arts.csv': csv('student_id,gpa', 's1,3.5', 's3,1'),
    });
    expect(table.ids).toEqual(['s1', 's3', 's2']);
    expect(valuesOf(table, 'gpa')).toEqual([3.5, 1, 2.5]);
  });

  test.each([
    [
      'the same student with other values',
      { 'a.csv': csv('id,term,gpa', 's1,1,3', 's2,1,2'), 'b.csv': csv('id,term,gpa', 's1,2,1', 's2,2,2') },
    ],
    ['the same course with another grade', { 'a.csv': GRADES, 'b.csv': GRADES.replace('60', '65') }],
    [
      'a corrected export with a new column',
      { 'a.csv': csv('id,gpa', 's1,3', 's2,2'), 'b.csv': csv('id,gpa,age', 's1,1,20', 's2,2,21') },
    ],
    ['no student in common', { 'a.csv': ROSTER, 'b.csv': csv('id,gpa', 'x1,3', 'x2,2') }],
    [
      'ids that lost their zeros',
      { 'a.csv': csv('id,gpa', '01,3', '12,2', '13,1'), 'b.csv': csv('id,logins', '1,3', '12,2', '13,5') },
    ],
    ['a file with no id', { 'a.csv': ROSTER, 'b.csv': csv('room,seats', 'A,30') }],
    [
      'a copy of a file with no id',
      { 'a.csv': csv('gpa,age', '3,20', '2,21'), 'b.csv': csv('gpa,age', '3,20', '2,21') },
    ],
  ])('are refused by name for %s', async (_, files) => {
    expect((await refusalOf(files)).message).toMatch(/a\.csv.*b\.csv|b\.csv.*a\.csv/);
  });

  test('among several files, ids are checked against those of all the others', async () => {
    const files = {
      'a.csv': csv('id,gpa', 's1,3', 's2,2', 's3,1', 's4,1'),
      'b.csv': csv('id,logins', 's3,3', 's4,2', 's5,1'),
    };
    const withThird = (...ids) => ({ ...files, 'c.csv': csv('id,absences', ...ids.map((id) => `${id},1`)) });
    expect((await read(withThird('s5', 's6'))).ids).toEqual(['s1', 's2', 's3', 's4', 's5', 's6']);
    expect((await refusalOf(withThird('x1', 'x2'))).message).toContain('c.csv and a.csv and b.csv have no student');
    expect(await refusalOf(withThird('S1', 's2'))).toMatchObject({
      message: expect.stringContaining('c.csv and a.csv and b.csv write 1 id differently'),
      detail: 'One is S1 and s1',
    });
  });

  test('the settings that a refusal prints can be used as they are', async () => {
    const files = { 'grades.csv': GRADES, 'courses.csv': csv('course,level', 'MATH,1', 'ART,2') };
    const table = await read(files, parse((await refusalOf(files)).detail));
    expect(valuesOf(table, 'mean level')).toEqual([4 / 3, 1.5]);
  });

  test('a file that the sources do not name is refused', async () => {
    expect((await refusalOf(ALL, { sources: { 'roster.csv': {}, 'log.csv': {} } })).message).toContain(
      'does not name grades.csv',
    );
  });

  test('two measures of the same name are both kept', async () => {
    const table = await read({ 'a.csv': csv('id,score,x,y', 's1,1,1,1'), 'b.csv': csv('id,score,p,q', 's1,2,1,1') });
    expect(contentOf(table).s1).toMatchObject({ 'score (a)': 1, 'score (b)': 2 });
  });

  test.each([[{}], [{ sources: { '*': {} } }]])(
    'outcomes add no student and change no order, with settings %j',
    async (settings) => {
      const table = await read(
        { 'a-outcomes.csv': csv('id,dropout', 's9,1', 's2,1', 's1,0'), 'grades.csv': GRADES },
        settings,
      );
      expect(table.ids).toEqual(['s1', 's2']);
      expect(valuesOf(table, 'dropout')).toEqual([0, 1]);
      expect(table.accounts[1]).toMatchObject({ shape: 'outcomes', read: 3, used: 2 });
      expect(Object.keys(table.implied.sources)).toEqual(['*']);
    },
  );
});
