// Every release must open what each earlier one stored.
import { cpSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BatchWriteItemCommand } from '@aws-sdk/client-dynamodb';
import { describe, expect, it } from 'vitest';
import { METHOD_NAMES } from '../../shared/settings/method-names.ts';
import { STORE_FORMAT } from '../../shared/store/format.ts';
import { LOCAL_TABLE, localTableClient } from '../../shared/store/local-table.ts';
import { listDatasets } from '../../shared/store/records.ts';
import { openApi, rowsOf } from '../api/support.ts';
import { INBOX_TIME } from '../fixtures/stored/inbox-time.ts';
import { cohortwise, labelsIn, scratchFolder } from '../support/built.ts';
import { outcomesFor } from '../support/marked.ts';

const [FALL, SPRING] = ['fall', 'spring'].map((term) => ({ dataset: 'uni', term }));
const FORMATS = Array.from({ length: STORE_FORMAT }, (_, index) => index + 1);
const kept = (format, ...path) => join(`test/fixtures/stored/format-${format}`, ...path);
const textOf = (...path) => readFileSync(kept(...path), 'utf8');
const itemsOf = (format) =>
  textOf(format, 'table.jsonl')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

async function openStored(format, items = itemsOf(format)) {
  const service = await openApi();
  for (const area of ['inbox', 'results']) cpSync(kept(format, area), service.paths[area], { recursive: true });
  for (const name of readdirSync(service.paths.inbox, { recursive: true })) {
    utimesSync(join(service.paths.inbox, name), INBOX_TIME, INBOX_TIME);
  }
  const client = localTableClient(service.paths.socket);
  for (let first = 0; first < items.length; first += 25) {
    const puts = items.slice(first, first + 25).map((Item) => ({ PutRequest: { Item } }));
    await client.send(new BatchWriteItemCommand({ RequestItems: { [LOCAL_TABLE]: puts } }));
  }
  return service;
}

/** Reasons are left out, as their wording may improve. */
function expectSameLabels(labels, recorded) {
  const essence = ({ student_id, label, level, score, stability, cluster }, near = (number) => number) => [
    student_id,
    [label, level || null],
    [score, stability, cluster].map((number) => near(Number(number))),
  ];
  const byId = (a, b) => a.student_id.localeCompare(b.student_id);
  expect(recorded.length).toBeGreaterThan(0);
  expect(labels.toSorted(byId).map((each) => essence(each))).toEqual(
    recorded.toSorted(byId).map((each) => essence(each, (number) => expect.closeTo(number, 5))),
  );
}

describe.each(FORMATS)('a store of format %i', (format) => {
  const recorded = (folder) => rowsOf(textOf(format, 'results', folder, 'labels.csv'));

  it('carries its format in every item and JSON file', () => {
    const files = readdirSync(kept(format), { recursive: true }).filter((name) => name.endsWith('.json'));
    expect(new Set(files.map((name) => JSON.parse(textOf(format, name)).format))).toEqual(new Set([format]));
    expect(new Set(itemsOf(format).map((item) => Number(item.format.N)))).toEqual(new Set([format]));
  });

  it("gives its labels, runs and a student's history, and starts nothing", async () => {
    const { admin, nudge } = await openStored(format);
    expect(await nudge('uni/fall/export.csv')).toEqual([]);
    for (const ref of [FALL, SPRING]) {
      const labels = recorded(`current/uni/${ref.term}`);
      expectSameLabels(await admin.all('listLabels', ref), labels);
      expect(JSON.stringify(await admin.ask('getSummary', ref))).toContain(`"students":${labels.length}`);
    }
    const runs = await admin.all('listRuns', { dataset: 'uni' });
    expect(runs.map(({ status }) => status)).toEqual(['published', 'finished', 'published', 'failed', 'published']);
    for (const { id } of runs) await admin.ask('getRun', { dataset: 'uni', run: id });

    const [{ student_id }] = await admin.all('listLabels', SPRING);
    const { items, notes } = await admin.ask('getStudent', { dataset: 'uni', student_id });
    expect(items.map(({ term }) => term).sort()).toEqual(['fall', 'spring']);
    expect(notes).toMatchObject([{ text: 'Kept' }]);
  });

  it('rolls back', async () => {
    const { admin, csv } = await openStored(format);
    const labels = recorded(`runs/uni/fall/${(await admin.ask('rollBack', FALL)).id}`);
    expect(labels).not.toHaveLength(recorded('current/uni/fall').length);
    expectSameLabels(await admin.all('listLabels', FALL), labels);
    expect(await csv('current/uni/fall/labels.csv')).toEqual(labels);
  });

  it('scores a next term with its model, and judges its labels by new outcomes', async () => {
    const { upload, csv } = await openStored(format);
    const spring = textOf(format, 'inbox/uni/spring/export.csv');
    expect((await upload('uni/summer/export.csv', spring)).source.model.term).toBe('fall');
    expectSameLabels(await csv('current/uni/summer/labels.csv'), recorded('current/uni/spring'));
    expect((await upload('uni/spring/outcomes.csv', outcomesFor(spring))).status).toBe('finished');
  });

  it('still keeps out a student who was erased', async () => {
    const { upload } = await openStored(format);
    const spring = textOf(format, 'inbox/uni/spring/export.csv');
    const { source } = await upload('uni/summer/export.csv', spring.replace(/\n[^,]+/, '\nerased-student'));
    expect(source.students).toBe(rowsOf(spring).length - 1);
  });

  it.each(METHOD_NAMES)('has a model of `%s` that gives its recorded scores', async (method) => {
    const [out, models] = [scratchFolder(), kept(format, 'models')];
    const args = ['label', join(models, 'students.csv'), '--model', join(models, `${method}.json`), '--out', out];
    expect(await cohortwise(args)).toMatchObject({ status: 0 });
    expectSameLabels(labelsIn(out), rowsOf(textOf(format, 'models', `${method}.csv`)));
  });
});

describe('a newer format is refused by name', () => {
  const newer = STORE_FORMAT + 1;
  const refusal = new RegExp(`has format ${newer}. Upgrade Cohortwise`);
  const raise = (from, to) => writeFileSync(to, JSON.stringify({ ...JSON.parse(readFileSync(from)), format: newer }));

  it('in the table', async () => {
    const items = itemsOf(STORE_FORMAT).map((item) => ({ ...item, format: { N: String(newer) } }));
    await expect(listDatasets((await openStored(STORE_FORMAT, items)).services.items)).rejects.toThrow(refusal);
  });

  it('in a model', async () => {
    const model = join(scratchFolder(), 'model.json');
    raise(kept(STORE_FORMAT, 'models/directed.json'), model);
    const args = ['label', kept(STORE_FORMAT, 'models/students.csv'), '--model', model, '--out', scratchFolder()];
    expect(await cohortwise(args)).toMatchObject({ status: 2, stderr: expect.stringMatching(refusal) });
  });

  it('in the metrics that outcomes would judge', async () => {
    const { upload, term, paths } = await openStored(STORE_FORMAT);
    const metrics = join(paths.results, 'runs/uni/spring', (await term('uni', 'spring')).current.run, 'metrics.json');
    raise(metrics, metrics);
    const outcomes = outcomesFor(textOf(STORE_FORMAT, 'inbox/uni/spring/export.csv'));
    expect((await upload('uni/spring/outcomes.csv', outcomes)).cause.message).toMatch(refusal);
  });
});
