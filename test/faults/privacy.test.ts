import { gzipSync } from 'node:zlib';
import { describe, expect, it, vi } from 'vitest';
import { logger } from '../../functions/middleware/observed.ts';
import { MARKER, markedExport, outcomesFor } from '../support/marked.ts';
import { EXPORT } from './reader.ts';
import { World } from './world.ts';

const good = markedExport();
const [header, first, ...rest] = good.trimEnd().split('\n');
const withRows = (...rows) => `${[header, ...rows].join('\n')}\n`;
const withCell = (name, value) => first.split(',').with(header.split(',').indexOf(name), value).join(',');
const withoutHeader = (text) => text.slice(text.indexOf('\n') + 1);

/** Each case is the settings, then the files in the order of their upload. */
const REFUSED = {
  'an open quote': ['', `${good}zqxwv1,"zqjwv\n`],
  'a row with too many cells': ['', withRows(...rest, `${first},zqjwv,zqjwv`)],
  'bytes that are not text': ['', Buffer.concat([Buffer.from(`${good}zqxwv`), Buffer.from([0xff, 0, 10])])],
  'a cut gzip file': ['', gzipSync(good).subarray(0, 900)],
  'a student twice, with different cells': ['id: student_id', withRows(first, withCell('gpa', '0.01'), ...rest)],
  'no header': ['', withoutHeader(good)],
  'no header, where the settings name an id': ['id: student_id', withoutHeader(good)],
  'no header, and text ids alone': ['', rest.map((row) => `${row.split(',')[0]},zqjwv,zqjwv\n`).join('')],
  'a text column as a signal': ['signals: { engagement: { hall: higher-is-better } }', good],
  'levels that the settings do not list': ['signals: { engagement: { hall: [low, high] } }', good],
  'outcomes that the settings do not list': ['method: supervised\noutcome: { column: hall, atRisk: [gone] }', good],
  'an id that is too long': ['', withRows(withCell('student_id', 'zqxwv'.repeat(90)), ...rest)],
  'two files that disagree on a student': ['', good, markedExport({ seed: 2 })],
  'outcomes with no export': ['', outcomesFor(good)],
  'an export in place of the settings': [good, good],
};

/** Plays the uploads, and gives all that would be kept outside the results, and the last run. */
async function traceOf([settings, ...files], gate) {
  const world = new World();
  const kept = [];
  const keep = (value) => kept.push(JSON.stringify(value, (_, each) => (each instanceof Error ? each.stack : each)));
  for (const level of ['info', 'warn', 'error']) vi.spyOn(logger, level).mockImplementation((...line) => keep(line));
  world.invoke = (task, input, call) => {
    keep(input);
    const result = call(gate?.(task));
    result.then(keep, (error) => keep([error, error.message]));
    return result;
  };
  await world.put('uni/cohortwise.yaml', `${settings}\nbootstrap: 2`);
  let run = null;
  for (const [number, file] of files.entries()) run = await world.upload(EXPORT.replace('.', `${number}.`), file);
  keep([world.alerts, [...world.state.objects.keys()]]);
  keep([...world.state.items].filter(([id]) => /^(RUNS|TERMS|DATASETS)/.test(id)));
  return { run, kept: kept.filter(Boolean), world };
}

const leaksIn = (kept) => kept.flatMap((text) => text.match(new RegExp(`.{0,80}${MARKER.source}.{0,40}`, 'i')) ?? []);

describe('no id or cell reaches a log, a state, an alert or a record', () => {
  it('from a run and its judgement', async () => {
    const { run, kept, world } = await traceOf(['', good, outcomesFor(good)]);
    expect(run.status).toBe('finished');
    expect(String(await world.services.results.read('current/uni/fall/labels.csv'))).toMatch(MARKER);
    expect(leaksIn(kept)).toEqual([]);
  });

  it.each(Object.keys(REFUSED))('from an upload with %s', async (name) => {
    const { run, kept } = await traceOf(REFUSED[name]);
    expect(leaksIn(kept)).toEqual([]);
    expect(run.cause?.kind).toBe('refused');
  });

  it("from a library's error that quotes one", async () => {
    const gate = (task) => (task === 'prepare' ? failsOnTheExport : undefined);
    const failsOnTheExport = ({ target }, send) => (target.endsWith('.csv') ? JSON.parse(first) : send());
    const { run, kept } = await traceOf(['', good], gate);
    expect(run.cause).toMatchObject({ kind: 'fault', name: 'SyntaxError' });
    expect(leaksIn(kept)).toEqual([]);
  });
});
