// Interprets the synthesised state machine, and bridges its tasks to the handlers.
import { StateMachine } from 'aws-local-stepfunctions';
import { TASK_NAMES, type TaskName } from '../../shared/pipeline/task-names.ts';
import type { RunRef } from '../../shared/store/records.ts';

type Definition = ConstructorParameters<typeof StateMachine>[0];
type RunOptions = NonNullable<Parameters<StateMachine['run']>[1]>;
type LocalHandlers = NonNullable<NonNullable<RunOptions['overrides']>['taskResourceLocalHandlers']>;

/** A task that has not begun by the time `signal` aborts should not begin. */
export type Invoke = (task: TaskName, input: unknown, signal: AbortSignal) => Promise<unknown>;

const MOST_PAYLOAD_BYTES = 256 * 1024;
const A_WEEK = 7 * 24 * 3600;

/** Tasks queue for a laptop's few cores where Lambda would start them all, so Lambda's time limits are lifted. */
export function parseDefinition(json: string): Definition {
  return JSON.parse(json, (key, value) => (key === 'TimeoutSeconds' ? A_WEEK : value));
}

/** Runs one execution. It never rejects: the run's record says how it ended. `pause` is the ms of a wait or a retry. */
export async function execute(definition: Definition, run: RunRef, invoke: Invoke, pause = 100): Promise<void> {
  const failed = new AbortController();
  const underWay = new Set<Promise<unknown>>();

  // The interpreter goes on starting a Map's items after one has failed. They are stopped before the failure is recorded.
  const recordFailure = async (input: unknown): Promise<unknown> => {
    failed.abort();
    await Promise.allSettled(underWay);
    return invoke('fail', input, new AbortController().signal);
  };
  const runTask = (task: TaskName, input: unknown): Promise<unknown> => {
    if (failed.signal.aborted) return Promise.resolve({});
    const call = invoke(task, input, failed.signal);
    underWay.add(call);
    return call.finally(() => underWay.delete(call));
  };
  const bridge = (task: TaskName) => async (input: unknown) =>
    asPayload(await (task === 'fail' ? recordFailure(asPayload(input)) : runTask(task, asPayload(input))));

  const states = Object.keys(definition.States);
  const pauses = Object.fromEntries([...states, ...TASK_NAMES].map((state) => [state, pause]));
  const overrides = {
    taskResourceLocalHandlers: Object.fromEntries(TASK_NAMES.map((task) => [task, bridge(task)])) as LocalHandlers,
    waitTimeOverrides: pauses,
    retryIntervalOverrides: pauses,
  };
  const machine = new StateMachine(definition, { validationOptions: { noValidate: true } });
  await machine.run({ run: { ...run } }, { overrides }).result.catch(async () => {
    // On AWS, EventBridge reports an execution that did not succeed.
    const detail = { status: 'FAILED', input: JSON.stringify({ run }) };
    await recordFailure({ detail }).catch(() => undefined);
  });
}

/** Step Functions passes JSON, of a limited size. The interpreter would pass anything. */
function asPayload(value: unknown): unknown {
  const json = JSON.stringify(value ?? null);
  if (Buffer.byteLength(json) <= MOST_PAYLOAD_BYTES) return JSON.parse(json);
  const tooLarge = new Error('A payload is over the limit of 256 KiB');
  throw Object.assign(tooLarge, { name: 'States.DataLimitExceeded', isRetryable: false, isCatchable: false });
}
