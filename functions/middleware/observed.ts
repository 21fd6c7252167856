import { Logger } from '@aws-lambda-powertools/logger';
import { injectLambdaContext } from '@aws-lambda-powertools/logger/middleware';
import { Metrics } from '@aws-lambda-powertools/metrics';
import middy, { type MiddyfiedHandler } from '@middy/core';
import { CohortwiseError, Refusal } from '../../shared/errors.ts';
import type { Services } from '../../shared/store/services.ts';
import { type ServicesContext, withServices } from './services.ts';

export const logger: Logger = new Logger({ serviceName: 'cohortwise' });
// The table's name keeps one stack's counts from raising another's alarm.
const defaultDimensions = { table: process.env.Table ?? 'local' };
const metrics = new Metrics({ namespace: 'Cohortwise', serviceName: 'cohortwise', defaultDimensions });

export type Handler<Event, Result> = MiddyfiedHandler<Event, Result, Error, ServicesContext>;

export function count(name: string): void {
  metrics.singleMetric().addMetric(name, 'Count', 1);
}

/** Wraps a function in what every handler needs: its services, a logger, and errors that are safe to keep. */
export function observed<Event, Result>(
  work: (event: Event, services: Services) => Promise<Result>,
): Handler<Event, Result> {
  // middy's early timeout would hide Lambda's own, which is the one that the state machine retries.
  return middy<Event, Result, Error, ServicesContext>({ timeoutEarlyInMillis: 0 })
    .use(injectLambdaContext(logger, { resetKeys: true }))
    .use(withServices())
    .onError((request) => {
      request.error = withoutData(request.error as Error);
      logger.error('Failed', request.error);
    })
    .handler((event, { services }) => work(event, services));
}

/**
 * An error goes to the log and into the execution's history, and a library's message may quote a cell. So a message is
 * kept only where we know its source: our own errors, the operating system's, WebAssembly's about memory, and AWS's
 * other than about an item.
 */
export function withoutData(error: Error): Error {
  const isAws = '$metadata' in error && error.name !== 'ValidationException';
  const isSystem = 'syscall' in error || (error instanceof RangeError && error.message.startsWith('WebAssembly.'));
  const isSafe = (error instanceof CohortwiseError && !(error instanceof Refusal)) || isAws || isSystem;
  const stack = error.stack ?? '';
  const frames = stack.slice(stack.indexOf(error.message) + error.message.length).match(/^ +at .*/gm) ?? [];
  const message = isSafe ? error.message : `${error.name}${error instanceof Refusal ? '' : ` ${frames[0]?.trim()}`}`;
  const name = error instanceof Refusal ? 'Refused' : error.name;
  return Object.assign(new Error(message), { name, stack: [`${name}: ${message}`, ...frames].join('\n') });
}
