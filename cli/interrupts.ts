// Exiting on a signal, where the default is to die, runs the clean-up of scratch folders.
export const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

const stops: (() => Promise<void>)[] = [];

/** For threads that would otherwise write into a folder while it is being removed. */
export function stopBeforeExit(stop: () => Promise<void>): void {
  stops.push(stop);
}

/** A second signal finds nothing left to wait for. */
export function exitOnSignals(status: number): void {
  for (const signal of SIGNALS) {
    process.on(signal, async () => {
      await Promise.allSettled(stops.splice(0).map((stop) => stop()));
      process.exit(status);
    });
  }
}
