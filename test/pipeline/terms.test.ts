import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { describe, expect, it } from 'vitest';
import { refit, rollback } from '../../shared/service/operations.ts';
import { queryLabels } from '../../shared/store/label-lists.ts';
import { getSummary } from '../../shared/store/summaries.ts';
import { exportOf, openService } from '../support/service.ts';

const edited = (text, edit) => stringify(parse(text, { columns: true }).map(edit), { header: true });
const outcomesOf = (options) =>
  edited(exportOf({ ...options, outcomes: true }), ({ student_id, outcome }) => ({ student_id, outcome }));

/** The terms' names sort against their order in time. */
async function withFirstTerm({ students = 300, settings = '' } = {}) {
  const service = await openService();
  await service.upload('uni/cohortwise.yaml', `bootstrap: 4\n${settings}`);
  const first = await service.upload('uni/winter/export.csv', exportOf({ students }));
  const modelOf = async (term) => (await service.json(`current/uni/${term}/metrics.json`)).model;
  return { service, first, modelOf };
}

describe('a later term', () => {
  it('is scored with the current model, and compared with the term before', async () => {
    const { service, modelOf } = await withFirstTerm();
    const run = await service.upload('uni/spring/export.csv', exportOf({ term: 2 }));
    expect(await modelOf('spring')).toMatchObject({ fittedNow: false, term: 'winter' });
    expect(await service.json('current/uni/spring/model.json')).toEqual(
      await service.json('current/uni/winter/model.json'),
    );
    expect((await getSummary(service.services.items, run)).previousTerm).toBe('winter');

    const flagged = async (term) =>
      (await service.csv(`current/uni/${term}/labels.csv`))
        .filter(({ label }) => label === 'at_risk')
        .map((each) => each.student_id);
    const before = await flagged('winter');
    const { labels } = await queryLabels(service.services.items, run, {
      groups: null,
      change: 'newly_flagged',
      limit: 999,
    });
    expect(labels.length).toBeGreaterThan(0);
    expect(labels.map((each) => each.student_id).sort()).toEqual(
      (await flagged('spring')).filter((id) => !before.includes(id)).sort(),
    );
  });

  it.each([
    ['from A to F', ['F', 'D', 'C', 'B', 'A'], 'P'],
    ['in Australia', ['F', 'P', 'C', 'D', 'HD'], 'C'],
  ])('reads P, C and D as the model does, when grades run as %s', async (_, scale, elective) => {
    const service = await openService();
    const transcript = (students) =>
      stringify([
        ['student_id', 'course', 'grade'],
        ...students.flatMap((student) => [
          [`S${student}`, 'MATH', scale[student % 5]],
          [`S${student}`, 'CHEM', scale[Math.floor(student / 5) % 5]],
          [`S${student}`, 'GYM', elective],
        ]),
      ]);
    const everyone = Array.from({ length: 250 }, (_, student) => student);
    const isPlain = (step) => !['A', 'B', 'HD'].includes(scale[step % 5]);
    const part = everyone.filter((student) => isPlain(student) && isPlain(Math.floor(student / 5)));
    await service.upload('uni/cohortwise.yaml', 'bootstrap: 0');
    await service.upload('uni/winter/export.csv', transcript(everyone));
    await service.upload('uni/spring/export.csv', transcript(part));
    const scoresIn = async (term) =>
      (await service.csv(`current/uni/${term}/labels.csv`)).map(({ student_id, label, score }) => [
        student_id,
        label,
        score,
      ]);
    const scores = await scoresIn('spring');
    expect(scores).toHaveLength(part.length);
    expect(scores[0]).not.toContain(undefined);
    expect(await scoresIn('winter')).toEqual(expect.arrayContaining(scores));
  });

  it("scores a few students' log as the whole did, though one has a mistyped year", async () => {
    const service = await openService();
    const logOf = (students) =>
      stringify([
        ['student_id', 'date', 'event'],
        ...Array.from({ length: students }, (_, student) =>
          Array.from({ length: 2 + (student % 20) }, (_, day) => [`S${student}`, `2025-10-${10 + day}`, 'view']),
        ).flat(),
        ['S0', '2026-10-11', 'view'],
        ['S0', '2026-10-12', 'view'],
      ]);
    await service.upload('uni/cohortwise.yaml', 'bootstrap: 0');
    await service.upload('uni/winter/export.csv', logOf(250));
    await service.upload('uni/spring/export.csv', logOf(3));
    const scoresIn = async (term) =>
      (await service.csv(`current/uni/${term}/labels.csv`)).map(({ student_id, score }) => [student_id, score]);
    expect(await scoresIn('spring')).toHaveLength(3);
    expect(await scoresIn('winter')).toEqual(expect.arrayContaining(await scoresIn('spring')));
  });

  it('shares the model even when both terms arrive at once', async () => {
    const service = await openService();
    await service.services.inbox.write(
      'uni/cohortwise.yaml',
      'bootstrap: 4\nterms: { timeZone: UTC, ends: { b: 2026-01-01, a: 2026-06-01 } }',
    );
    await service.services.inbox.write('uni/a/export.csv', exportOf({ term: 2 }));
    await service.upload('uni/b/export.csv', exportOf());
    expect((await service.json('current/uni/a/metrics.json')).model).toMatchObject({ fittedNow: false, term: 'b' });
  });

  it.each([
    ['was fitted on under 200 students', 150, 150],
    ['was fitted on under half as many', 200, 500],
  ])('refits a model that %s', async (_, students, arriving) => {
    const { service, modelOf } = await withFirstTerm({ students });
    await service.upload('uni/spring/export.csv', exportOf({ term: 2, students: arriving }));
    expect(await modelOf('spring')).toMatchObject({ fittedNow: true, why: expect.stringContaining('provisional') });
  });

  it.each([
    ['signals', 'signals: { achievement: { gpa: higher-is-better } }'],
    ['method', 'method: ehcfe'],
    ['protected', 'protected: [gpa]'],
  ])('refits when "%s" changes, and leaves earlier terms as issued', async (key, setting) => {
    const { service, first, modelOf } = await withFirstTerm();
    await service.upload('uni/spring/export.csv', exportOf({ term: 2 }));
    await service.upload('uni/cohortwise.yaml', `bootstrap: 4\n${setting}`);
    expect(await modelOf('spring')).toMatchObject({ fittedNow: true, why: expect.stringContaining(key) });
    expect((await service.term('uni', 'winter')).current.run).toBe(first.id);
  });

  it.each([
    ['is gone', ({ gpa: _, ...row }) => row],
    ['is blank', (row) => ({ ...row, gpa: '' })],
    ['has a new scale', (row) => ({ ...row, gpa: row.gpa && row.gpa * 25 })],
  ])('is refused, by name, when a signal %s, until a refit', async (_, edit) => {
    const { service } = await withFirstTerm();
    const run = await service.upload('uni/spring/export.csv', edited(exportOf({ term: 2 }), edit));
    expect(run.cause).toMatchObject({ name: 'ModelRefused', message: expect.stringContaining('gpa') });
    expect((await service.ended(refit(service.services, run))).status).toBe('published');
  });

  it('uses a refitted model, and the old one again after a rollback', async () => {
    const { service, modelOf } = await withFirstTerm();
    const spring = await service.upload('uni/spring/export.csv', exportOf({ term: 2 }));
    await service.ended(refit(service.services, spring));
    await service.upload('uni/autumn/export.csv', exportOf({ term: 3 }));
    expect((await modelOf('autumn')).term).toBe('spring');
    await rollback(service.services, spring);
    await service.upload('uni/autumn/export.csv', exportOf({ term: 3 }));
    expect((await modelOf('autumn')).term).toBe('winter');
  });
});

describe('the term that the model was fitted on', () => {
  it('refits it when corrected', async () => {
    const { service, modelOf } = await withFirstTerm();
    await service.upload('uni/winter/export.csv', exportOf({ students: 280 }));
    expect(await modelOf('winter')).toMatchObject({ fittedNow: true, students: 280 });
  });
});

describe('outcomes that arrive later', () => {
  it('judge the labels as they were issued, though the model has moved on', async () => {
    const { service, first } = await withFirstTerm();
    const issued = await service.text('current/uni/winter/labels.csv');
    expect((await service.json('current/uni/winter/metrics.json')).accuracy).toBeNull();
    await service.upload('uni/spring/export.csv', exportOf({ term: 2 }));
    await service.upload('uni/cohortwise.yaml', 'bootstrap: 4\nmethod: ehcfe');

    expect((await service.upload('uni/winter/outcomes.csv', outcomesOf())).status).toBe('finished');
    expect((await service.term('uni', 'winter')).current.run).toBe(first.id);
    expect(await service.text('current/uni/winter/labels.csv')).toBe(issued);
    const left = parse(outcomesOf(), { columns: true })
      .filter(({ outcome }) => outcome === 'Dropout')
      .map((each) => each.student_id);
    const caught = parse(issued, { columns: true }).filter(
      (each) => each.label === 'at_risk' && left.includes(each.student_id),
    );
    expect((await service.json('current/uni/winter/metrics.json')).accuracy.labels.confusion.truePositives).toBe(
      caught.length,
    );
  });

  it('do not undo a rollback', async () => {
    const { service, first } = await withFirstTerm();
    await service.upload('uni/winter/export.csv', exportOf({ students: 280 }));
    await rollback(service.services, first);
    expect((await service.upload('uni/winter/outcomes.csv', outcomesOf())).status).toBe('finished');
    expect((await service.term('uni', 'winter')).current.run).toBe(first.id);
  });

  it('teach `supervised` nothing while their export is held', async () => {
    const { service } = await withFirstTerm();
    expect((await service.upload('uni/winter/export.csv', exportOf({ students: 200, outcomes: true }))).status).toBe(
      'held',
    );
    await service.upload('uni/spring/export.csv', exportOf({ term: 2 }));
    const run = await service.upload('uni/cohortwise.yaml', 'bootstrap: 2\nmethod: supervised');
    expect(run.cause).toMatchObject({ kind: 'refused', message: expect.stringContaining('outcome') });
  });

  it('let `supervised` learn from past terms and score the current one', async () => {
    const { service, modelOf } = await withFirstTerm({ students: 500 });
    await service.upload('uni/winter/outcomes.csv', outcomesOf({ students: 500 }));
    await service.upload('uni/spring/export.csv', exportOf({ term: 2, students: 500 }));
    expect((await service.upload('uni/cohortwise.yaml', 'bootstrap: 2\nmethod: supervised')).status).toBe('published');
    expect((await modelOf('spring')).fittedNow).toBe(true);
    await service.upload('uni/spring/outcomes.csv', outcomesOf({ term: 2, students: 500 }));
    const { method, accuracy } = await service.json('current/uni/spring/metrics.json');
    expect(method).toBe('supervised');
    expect(accuracy.labels.rocAuc.value).toBeGreaterThan(0.7);
  });
});
