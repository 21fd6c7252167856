// moto enforces no IAM. So every function is driven down every path, and its requests are held against its role.
import { afterAll, beforeAll, expect, it } from 'vitest';
import { ROUTES } from '../../shared/api/contract.ts';
import { DAY_MS } from '../../shared/days.ts';
import { rollback } from '../../shared/service/operations.ts';
import { requestRun } from '../../shared/service/requests.ts';
import { workingFolder } from '../../shared/store/layout.ts';
import { listRuns, runKey, termKey } from '../../shared/store/records.ts';
import { putLastErasure, suppress } from '../../shared/store/suppression.ts';
import { MARKER, markedExport, outcomesFor } from '../support/marked.ts';
import { deployToMoto, describeOnMoto } from './harness.ts';
import { allows, grantsIn, needsOf } from './iam.ts';

/** Lambda writes the logs and the dead letters with the function's role, and SNS uses the topic's key with it. */
const USED_BY_AWS = /^(logs:(CreateLogStream|PutLogEvents)|sqs:SendMessage|kms:(GenerateDataKey|Decrypt))$/;
const ADMIN = { sub: 'admin', token_use: 'id', 'cognito:groups': '[cohortwise:admin]' };
const FALL = { dataset: 'uni', term: 'fall' };
const EXPORT = 'uni/fall/export.csv';

describeOnMoto('every function on moto', () => {
  let aws = null;
  const routesCalled = new Set();
  const newest = async (dataset = 'uni') => (await listRuns(aws.services.items, dataset, { limit: 1 }))[0];

  async function upload(key, body, status) {
    await aws.upload(key, body);
    const run = await newest(key.split('/')[0]);
    expect(run, key).toMatchObject({ status });
    return run;
  }

  async function invoke(name, event) {
    const { failed, payload } = await aws.lambda.invoke(name, event);
    expect(failed && payload).toBeFalsy();
    return payload;
  }

  async function api(operation, input = {}) {
    const { method, path, status = 200 } = ROUTES[operation];
    const entries = (inPath) => Object.entries(input).filter(([name]) => path.includes(`{${name}`) === inPath);
    const rest = Object.fromEntries(entries(false));
    const { statusCode, body } = await invoke('api', {
      routeKey: `${method} ${path}`,
      pathParameters: Object.fromEntries(entries(true)),
      ...(method === 'POST' ? { body: JSON.stringify(rest) } : { rawQueryString: String(new URLSearchParams(rest)) }),
      requestContext: { authorizer: { jwt: { claims: ADMIN } } },
    });
    expect(statusCode, `${operation}: ${body}`).toBe(status);
    routesCalled.add(operation);
    return JSON.parse(body);
  }

  /** A link acts with the rights of the function that signed it, and passes the recorder in its name. */
  const follow = async ({ url }, request) => expect((await fetch(url, request)).status).toBe(200);
  const endExecution = (run, status) => invoke('fail', { detail: { status, input: JSON.stringify({ run }) } });

  async function drivePipeline() {
    await aws.upload('uni/cohortwise.yaml', 'method: ehcfe\nbootstrap: 2\nrank: { selector: lbp-kl }');
    await upload(EXPORT, markedExport(), 'published');
    await upload(EXPORT, `${markedExport()}zqxwv1,"zqjwv\n`, 'failed');
    await upload(EXPORT, markedExport({ seed: 2 }), 'published');
    await upload('uni/spring/export.csv', markedExport({ term: 2 }), 'published');
    await upload('uni/fall/outcomes.csv', outcomesFor(markedExport({ seed: 2 })), 'finished');
    await aws.running(() => requestRun(aws.services, FALL, { study: 'rank' }));
    await upload('uni/spring/export.csv', markedExport({ term: 2, students: 20 }), 'held');

    // Its table of students is over 5 MB, so it is uploaded in parts.
    await aws.services.inbox.write('large/fall/export.csv', markedExport({ students: 40_000 }));
    const large = { filesOnly: true, overrides: { bootstrap: 0 } };
    await aws.running(() => requestRun(aws.services, { ...FALL, dataset: 'large' }, large));
    expect(aws.lambda.calls.some(({ url }) => url.includes('uploadId'))).toBe(true);
  }

  async function driveApi() {
    const dataset = { dataset: 'uni' };
    await aws.running(() => api('startRun', { ...dataset, action: 'confirm' }));
    const run = { ...dataset, run: (await newest()).id };
    const [{ student_id }] = (await api('listLabels', FALL)).items;
    const note = await api('addNote', { ...FALL, student_id, kind: 'contacted', text: 'zqjwv' });
    await api('removeNote', { ...dataset, student_id, note: note.id });
    await api('getStudent', { ...dataset, student_id });
    await api('getSummary', FALL);
    for (const operation of ['getMe', 'listDatasets', 'listReads']) await api(operation);
    for (const operation of ['listTerms', 'listRuns']) await api(operation, dataset);
    for (const operation of ['getRun', 'listCorrections']) await api(operation, run);
    await follow(await api('getRunFile', { ...run, file: 'report.html' }));
    await follow(await api('downloadLabels', FALL));
    await follow(await api('downloadLabels', { ...FALL, label: 'at_risk' }));
    await upload(EXPORT, 'zqxwv1,"zqjwv\n', 'failed');
    await api('rollBack', FALL);
  }

  /** The tasks that may find a stale note, and a run that is left open, need stores in which that has happened. */
  async function driveEndings() {
    const { items, results } = aws.services;
    const leaveNote = (term) => results.write(`current/uni/${term}/NOT-PUBLISHED.txt`, 'stale');
    await leaveNote('spring');
    const published = (await listRuns(items, 'uni')).find(({ status }) => status === 'published');
    await endExecution(published, 'FAILED');
    await leaveNote('spring');
    await upload('uni/spring/outcomes.csv', outcomesFor(markedExport({ term: 2, students: 20 })), 'finished');

    await aws.running(() => requestRun(aws.services, { ...FALL, term: 'spring' }, { model: 'runs/missing.json' }));
    expect((await newest()).cause.message).toMatch(/^The run failed: runs.missing.json was replaced or deleted/);

    const unstarted = { ...aws.services, startExecution: async () => {} };
    const aborted = await requestRun(unstarted, FALL);
    await endExecution(aborted, 'ABORTED');
    expect(await items.get(runKey(aborted))).toMatchObject({ status: 'failed', cause: { name: 'ABORTED' } });
  }

  /** Leaves the tick all that it can find: a lost event, a lost run, half a rollback and unreadable settings. */
  async function driveTick() {
    const { inbox, items, results } = aws.services;
    const longAgo = { ...aws.services, startExecution: async () => {}, now: () => new Date(Date.now() - 2 * DAY_MS) };
    const lost = await requestRun(longAgo, FALL);
    await results.write(`${workingFolder(lost)}job`, 'left behind');
    const unmirrored = { ...aws.services, results: { copy: () => Promise.reject(new Error('Killed')) } };
    await expect(rollback(unmirrored, { ...FALL, term: 'spring' })).rejects.toThrow('Killed');
    await results.write('current/uni/spring/NOT-PUBLISHED.txt', 'stale');
    await inbox.write('unnoticed/cohortwise.yaml', 'method: none');
    await inbox.write('unnoticed/fall/export.csv', markedExport());
    await aws.running(() => invoke('tick', {}));
    expect(await items.get(runKey(lost))).toMatchObject({ status: 'failed', cause: { name: 'TIMED_OUT' } });
    expect(await newest('unnoticed')).toMatchObject({ status: 'failed' });
  }

  /** An erasure that has only begun, so that the functions do all of its work, and then a term that has expired. */
  async function driveErasure() {
    const { inbox, items } = aws.services;
    await aws.upload('brief/cohortwise.yaml', 'bootstrap: 0\nretention: 1');
    const run = await upload('brief/fall/export.csv', markedExport(), 'published');
    const listed = (await api('listLabels', { ...FALL, dataset: 'brief' })).items.map(({ student_id }) => student_id);
    for (const dataset of ['uni', 'brief']) await putLastErasure(items, dataset, { endedAt: null });
    await suppress(items, 'uni', ['nobody']);
    await suppress(items, 'brief', [listed[0]]);
    await invoke('publish', { run });
    await suppress(items, 'brief', [listed[1]]);
    await endExecution(run, 'FAILED');
    await invoke('tick', {});
    await aws.running(() => requestRun(aws.services, run));

    const longAgo = new Date(Date.now() - 2 * DAY_MS).toISOString();
    await items.change(termKey(run), (term) => ({
      ...term,
      latest: { ...term.latest, requestedAt: longAgo },
      current: { ...term.current, at: longAgo },
    }));
    await invoke('tick', {});
    expect(await inbox.list('brief/fall/')).toEqual([]);
  }

  beforeAll(async () => {
    aws = await deployToMoto();
    await drivePipeline();
    await driveApi();
    await driveEndings();
    await driveErasure();
    await driveTick();
    await api('removeExport', { dataset: 'unnoticed', run: (await newest('unnoticed')).id, name: 'export.csv' });
    // Last, as its event would start a second execution beside the next upload's, which moto cannot run.
    const file = { dataset: 'linked', term: 'fall', name: 'export.csv', size: 3 };
    await follow(await api('startUpload', file), { method: 'PUT', body: 'zqxwv' });
  }, 600_000);
  afterAll(() => aws?.close());

  const needsBy = (name) =>
    aws.lambda.calls.filter(({ handler }) => handler === name).flatMap((call) => needsOf(call, aws));
  const describeEach = (name, list) => list.map((each) => `${name}: ${Object.values(each).join(' ')}`);

  it('has been driven down every route of the API', () => {
    expect([...routesCalled].sort()).toEqual(Object.keys(ROUTES).sort());
  });

  it('makes only requests that its role allows', () => {
    const denied = [...grantsIn(aws.template)].flatMap(([name, grants]) =>
      describeEach(
        name,
        needsBy(name).filter((need) => !grants.some((grant) => allows(grant, need))),
      ),
    );
    expect(denied).toEqual([]);
  });

  it('uses each action of its role, on each resource and prefix', () => {
    const unused = [...grantsIn(aws.template)].flatMap(([name, grants]) => {
      const needs = needsBy(name);
      const isUsed = (grant) => USED_BY_AWS.test(grant.action) || needs.some((need) => allows(grant, need));
      return describeEach(
        name,
        grants.filter((grant) => !isUsed(grant)),
      );
    });
    expect(unused).toEqual([]);
  });

  it("lets no id or cell into a log, an execution's history, an alert, an object's key or a run's record", async () => {
    const { logs, calls } = aws.lambda;
    const alerts = calls.filter(({ service }) => service === 'sns').map(({ body }) => String(body));
    const places = { logs, histories: aws.histories, alerts, urls: calls.map(({ url }) => url) };
    for (const [name, place] of Object.entries({ ...places, runs: await listRuns(aws.services.items, 'uni') })) {
      expect(place.length, name).toBeGreaterThan(2);
      expect(JSON.stringify(place), name).not.toMatch(MARKER);
    }
    expect(String(await aws.services.results.read('current/uni/fall/labels.csv'))).toMatch(MARKER);
  });
});
