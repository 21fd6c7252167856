import { expect, it, onTestFinished, vi } from 'vitest';
import { WorkerPool } from '../../cli/runtime/pool.ts';

/** Answers with how many tasks it has had, once the gate that comes with a task is open. */
const COUNTER = `
  import { parentPort } from 'node:worker_threads';
  let tasks = 0;
  parentPort.on('message', ({ input: gate }) => {
    if (gate) Atomics.wait(gate, 0, 0);
    parentPort.postMessage({ result: ++tasks });
  });`;

function openPool(parallelism) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const script = new URL(`data:text/javascript,${encodeURIComponent(COUNTER)}`);
  const pool = new WorkerPool(script, { parallelism, table: 'socket' }, () => {});
  onTestFinished(() => pool.close().finally(() => vi.useRealTimers()));
  return pool;
}

it('keeps a thread warm between tasks and through a long one, and lets it go once idle', async () => {
  const pool = openPool(1);
  const invoke = (gate) => pool.invoke('prepare', gate, new AbortController().signal);

  expect(await invoke()).toBe(1);
  vi.advanceTimersByTime(10_000);
  const gate = new Int32Array(new SharedArrayBuffer(4));
  const long = invoke(gate);
  vi.advanceTimersByTime(600_000);
  Atomics.store(gate, 0, 1);
  Atomics.notify(gate, 0);
  expect(await long).toBe(2);

  vi.advanceTimersByTime(60_000);
  expect(await invoke()).toBe(1);
});

it('starts a second thread only for a task that has waited', async () => {
  const pool = openPool(2);
  const invoke = (gate) => pool.invoke('fold', gate, new AbortController().signal);
  expect(await Promise.all([invoke(), invoke(), invoke()])).toEqual([1, 2, 3]);

  const gate = new Int32Array(new SharedArrayBuffer(4));
  const [long, waiting] = [invoke(gate), invoke()];
  vi.advanceTimersByTime(1000);
  expect(await waiting).toBe(1);
  Atomics.store(gate, 0, 1);
  Atomics.notify(gate, 0);
  expect(await long).toBe(4);
});
