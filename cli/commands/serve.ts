// The whole service on loopback, until a signal stops it.

import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { counted } from '../../shared/prose.ts';
import { LINK_SECONDS } from '../../shared/store/links.ts';
import { expireReads } from '../../shared/store/read-log.ts';
import type { Services } from '../../shared/store/services.ts';
import { SIGNALS } from '../interrupts.ts';
import { callHandler } from '../runtime/handlers.ts';
import { openHome } from '../runtime/home.ts';
import { addDemo } from '../serve/demo.ts';
import { Gateway } from '../serve/gateway.ts';
import { removeDownloads } from '../serve/links.ts';
import { SettledInbox } from '../serve/settled-inbox.ts';
import { InboxWatcher } from '../serve/watcher.ts';
import { print, tell } from '../terminal.ts';

const LOOK_EVERY_MS = 500;
const TICK_EVERY_MS = 60_000;

export async function serve(options: { home?: string; port: number; demo?: boolean }): Promise<void> {
  const folder = resolve(options.home ?? (options.demo ? 'cohortwise-demo' : 'cohortwise-home'));
  const home = await openHome(folder, { onAlert: (subject, message) => tell(`${subject}\n${message}`) });
  const services = {
    ...home.services,
    inbox: new SettledInbox(join(folder, 'inbox')),
    startExecution: announced(home.services.startExecution),
  };
  const gateway = new Gateway(services, tellFault);
  const watcher = new InboxWatcher(services, tellFault);
  const look = (): Promise<void> => watcher.look();

  try {
    const url = await gateway.listen(options.port);
    if (home.interrupted.length > 0) tell(`Resuming ${counted(home.interrupted.length, 'interrupted run')}.`);
    if (options.demo && (await addDemo(services))) {
      tell('Labelling synthetic terms for the demo.');
      await look();
      await home.idle();
    }
    const stopped = signalToStop();
    tell(`Drop exports in ${join(folder, 'inbox', 'DATASET', 'TERM')}. Ctrl+C stops the service. The dashboard is at:`);
    print(url);
    await Promise.all([repeat(look, LOOK_EVERY_MS, stopped), repeat(() => tick(services), TICK_EVERY_MS, stopped)]);
    await removeDownloads(services, 0);
  } finally {
    gateway.close();
    await home.close();
  }
}

async function tick(services: Services): Promise<void> {
  await removeDownloads(services, 2 * LINK_SECONDS);
  await expireReads(services.items, services.now());
  await callHandler('tick', {}, services).catch((error: Error) => {
    // A handler passes on only a refusal's name. What waits for a copy is taken up by the next tick.
    if (error.message !== 'StillArriving') throw error;
  });
}

function announced(start: Services['startExecution']): Services['startExecution'] {
  const told = new Set<string>();
  return (run) => {
    if (!told.has(run.id)) tell(`Running term ${run.term} of ${run.dataset}.`);
    told.add(run.id);
    return start(run);
  };
}

function tellFault(error: Error): void {
  tell(`cohortwise: ${error.message}`);
}

/** Takes over from the handlers that end any other command at once. A second signal still does. */
function signalToStop(): AbortSignal {
  const stop = new AbortController();
  for (const signal of SIGNALS) {
    process.removeAllListeners(signal).on(signal, () => (stop.signal.aborted ? process.exit(1) : stop.abort()));
  }
  return stop.signal;
}

/** A fault that recurs is told once. */
async function repeat(work: () => Promise<void>, everyMs: number, signal: AbortSignal): Promise<void> {
  let lastFault: string | undefined;
  while (!signal.aborted) {
    try {
      await work();
      lastFault = undefined;
    } catch (error) {
      if ((error as Error).message !== lastFault) tellFault(error as Error);
      lastFault = (error as Error).message;
    }
    await sleep(everyMs, undefined, { signal }).catch(() => undefined);
  }
}
