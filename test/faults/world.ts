// The synthesised machine, the real handlers and the real stores, over a table and buckets that are held in memory.
// Every request passes one gate, where a test can delay it, fail it, or look at all that is stored.
import { AsyncLocalStorage } from 'node:async_hooks';
import { readFileSync } from 'node:fs';
import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { callHandler } from '../../cli/runtime/handlers.ts';
import { execute, parseDefinition } from '../../cli/runtime/machine.ts';
import { DynamoTable } from '../../shared/store/dynamo-table.ts';
import { ItemStore } from '../../shared/store/items.ts';
import { getRun, listRuns, termKey } from '../../shared/store/records.ts';
import { S3Objects } from '../../shared/store/s3-objects.ts';
import { BUILT } from '../support/built.ts';
import { BUCKET_ACTIONS, bucketClient } from './memory-buckets.ts';
import { idOf, TABLE_ACTIONS, tableHandler } from './memory-table.ts';

const definition = parseDefinition(readFileSync(BUILT.machine, 'utf8'));
const caller = new AsyncLocalStorage();
/** Lambda tries an event three times. */
const DELIVERIES = 3;
const READS = /^(Get|Query|BatchGet|List)/;

export const copyOf = ({ items, objects, time }) => ({ items: new Map(items), objects: new Map(objects), time });
export const named = (name, fields) => Object.assign(new Error(name), { name, ...fields });

export class World {
  alerts = [];
  executions = new Map();
  /** Whether each task finds an empty cache of working files, as a new Lambda environment does. */
  isCold = false;
  /** How much of its next batch the table processes. */
  share = () => 1;
  /** Stands between the machine and a handler. `call(gate)` runs the handler, with each request passing `gate`. */
  invoke = (_task, _input, call) => call();
  onWrite = () => {};

  constructor(state = { items: new Map(), objects: new Map(), time: Date.UTC(2030, 0) }) {
    this.state = copyOf(state);
    const now = () => new Date(this.state.time);
    const requestHandler = tableHandler((action, input) =>
      this.#request(action, input.Item ? idOf(input.Item) : '', ({ items }, share) =>
        TABLE_ACTIONS[action](items, input, share),
      ),
    );
    this.s3 = bucketClient((action, input) =>
      this.#request(action, input.Key ?? input.Delete?.Objects[0].Key ?? '', ({ objects }) =>
        BUCKET_ACTIONS[action](objects, input, now()),
      ),
    );
    this.services = {
      inbox: new S3Objects(this.s3, 'inbox'),
      results: new S3Objects(this.s3, 'results'),
      items: new ItemStore(new DynamoTable(new DynamoDBClient({ requestHandler, maxAttempts: 8 }), 'table')),
      parallelism: 2,
      now,
      alert: (_subject, message) => this.#request('Publish', '', () => this.alerts.push(message)),
      startExecution: (run) => this.#request('StartExecution', '', () => this.#execute(run)),
    };
  }

  async #request(action, target, apply) {
    const { gate = (_request, send) => send(), snapshot } = caller.getStore() ?? {};
    if (snapshot) return apply(snapshot, 1);
    const isWrite = !READS.test(action);
    return gate({ action, target, isWrite, isTable: action in TABLE_ACTIONS }, async () => {
      const output = apply(this.state, this.share());
      if (isWrite) this.onWrite(action, target);
      return output;
    });
  }

  #execute(run) {
    if (this.executions.has(run.id)) return;
    const invoke = (task, input) => (input.detail ? this.deliver(task, input) : this.call(task, input));
    this.executions.set(
      run.id,
      caller.run({}, () => execute(definition, run, invoke, 0)),
    );
  }

  call(task, input) {
    return this.invoke(task, input, (gate) => {
      const cold = this.isCold && { results: new S3Objects(this.s3, 'results') };
      return this.through(gate, () => callHandler(task, input, { ...this.services, ...cold }));
    });
  }

  deliver(task, event, left = DELIVERIES) {
    return this.call(task, event).catch((error) =>
      left > 1 ? this.deliver(task, event, left - 1) : Promise.reject(error),
    );
  }

  through(gate, work) {
    return caller.run({ gate }, work);
  }

  /** Runs a reader against the stores as they are at this instant, however long it takes. */
  atThisInstant(read) {
    const snapshot = copyOf(this.state);
    return caller.run({ snapshot }, () => read(this.services, snapshot));
  }

  put(key, body) {
    this.state.time += 1000;
    return this.services.inbox.write(key, body);
  }

  nudge(key) {
    return this.deliver('start', { detail: { object: { key } } });
  }

  /** Drops a file in the inbox, waits for every execution, and gives the dataset's newest run. */
  async upload(key, body) {
    await this.put(key, body);
    await this.nudge(key);
    await this.idle();
    return (await listRuns(this.services.items, key.split('/')[0], { limit: 1 }))[0];
  }

  async idle() {
    for (let seen = -1; seen < this.executions.size; await Promise.all(this.executions.values())) {
      seen = this.executions.size;
    }
  }

  async ended(requested) {
    const run = await requested;
    await this.executions.get(run.id);
    return getRun(this.services.items, run);
  }

  term(ref) {
    return this.services.items.get(termKey(ref));
  }
}
