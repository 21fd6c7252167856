import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import validate from 'asl-validator';
import { describe, expect, it } from 'vitest';
import { execute, parseDefinition } from '../../cli/runtime/machine.ts';
import { TASK_NAMES } from '../../shared/pipeline/task-names.ts';
import { BUILT } from '../support/built.ts';

const json = readFileSync(BUILT.machine, 'utf8');
const definition = JSON.parse(json);
const statesOf = (machine) =>
  Object.entries(machine.States).flatMap(([name, state]) => [
    { name, ...state },
    ...[state.ItemProcessor ?? [], state.Branches ?? []].flat().flatMap(statesOf),
  ]);
const states = statesOf(definition);
const ofType = (type) => states.filter(({ Type }) => Type === type);

/** The interpreter ignores or fails on anything else, so a laptop would differ from AWS. */
const PORTABLE =
  `name Type Next End Resource ResultPath ResultSelector TimeoutSeconds Retry Catch ItemsPath ItemSelector
  ItemProcessor MaxConcurrency Branches Choices Default Seconds Error`.split(/\s+/);

describe('the state machine', () => {
  it('is valid ASL', () => {
    const { isValid, errorsText } = validate(definition, { checkArn: false, checkPaths: true });
    expect(isValid, errorsText()).toBe(true);
  });

  it('uses only what the laptop interprets as AWS does', () => {
    expect(states.flatMap(Object.keys).filter((field) => !PORTABLE.includes(field))).toEqual([]);
    expect(json).not.toMatch(/JSONata|DISTRIBUTED|states:::/);
  });

  it('has a handler, a time limit and a retry on throttling for every task', () => {
    expect(
      ofType('Task')
        .map(({ name }) => name)
        .sort(),
    ).toEqual([...TASK_NAMES].sort());
    for (const { name, Resource, TimeoutSeconds, Retry } of ofType('Task')) {
      expect(Resource).toContain(`Pipeline${name}Function`);
      expect(TimeoutSeconds).toBeGreaterThan(900);
      expect(Retry.flatMap(({ ErrorEquals }) => ErrorEquals)).toContain('Lambda.TooManyRequestsException');
    }
  });

  it('fans out the ranking, clustering, folds, bootstrap, rows and studies', () => {
    const fanned = ofType('Map').map(({ ItemProcessor }) => ItemProcessor.StartAt);
    expect(fanned.sort()).toEqual(['bootstrap', 'cluster', 'fold', 'rank', 'score', 'study']);
  });

  it('sends every failure to be recorded', () => {
    const working = Object.entries(definition.States).filter(
      ([name, { Type }]) => name !== 'fail' && /Task|Map|Parallel/.test(Type),
    );
    for (const [, { Catch }] of working) expect(Catch).toMatchObject([{ ErrorEquals: ['States.ALL'], Next: 'fail' }]);
  });
});

describe("the laptop's bridge", () => {
  async function tasksCalled(answer) {
    const called = [];
    await execute(
      parseDefinition(json),
      { dataset: 'd', term: 't', id: 'r' },
      async (task, input) => {
        called.push(task);
        return answer(task, input) ?? {};
      },
      0,
    );
    return called;
  }

  it('fails a payload over 256 KiB, as AWS does, and records it', async () => {
    expect(await tasksCalled((task) => (task === 'prepare' ? { large: 'x'.repeat(262_144) } : {}))).toEqual([
      'prepare',
      'fail',
    ]);
  });

  it('starts no more items of a Map once its failure is being recorded', async () => {
    const called = await tasksCalled((task, { item }) => {
      if (task === 'prepare') return { next: 'label', hasStudies: false, rank: [...Array(500).keys()] };
      if (item === 0) throw Object.assign(new Error(), { name: 'Refused' });
    });
    expect(called.slice(called.indexOf('fail')).filter((task) => task !== 'fail')).toEqual([]);
    expect(called.length).toBeLessThan(100);
  });

  it('is bundled with no Lambda client, so a task cannot be sent to AWS', () => {
    const bundle = dirname(dirname(BUILT.cli));
    const files = readdirSync(bundle, { recursive: true }).filter((name) => /\.[cm]?js$/.test(name));
    const code = files.map((name) => readFileSync(join(bundle, name), 'utf8')).join('');
    expect([
      code.includes('does not reach AWS'),
      code.includes('/2015-03-31/functions'),
      code.includes('aws-cdk-lib/'),
    ]).toEqual([true, false, false]);
  });
});
