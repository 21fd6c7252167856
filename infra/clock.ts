import { Duration, Stack } from 'aws-cdk-lib';
import { PolicyStatement, Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { CfnSchedule } from 'aws-cdk-lib/aws-scheduler';
import { Construct } from 'constructs';
import { HandlerFunction, type Platform } from './handler-function.ts';
import type { Pipeline } from './pipeline.ts';
import { TICK_ACCESS } from './task-access.ts';

const TICK_EVERY = Duration.minutes(15);

/** One schedule for every dataset. The tick reads their settings, so a change of `terms` needs no deployment. */
export class Clock extends Construct {
  readonly tick: HandlerFunction;

  constructor(scope: Construct, id: string, platform: Platform, pipeline: Pipeline) {
    super(scope, id);
    const { deadLetters } = platform.alerts;
    // Scheduler invokes it asynchronously, so its own failures need the queue as well as the schedule's do.
    this.tick = new HandlerFunction(this, 'tick', {
      platform,
      handler: 'tick',
      access: TICK_ACCESS,
      memorySize: 2048,
      deadLetterQueue: deadLetters,
    });
    pipeline.letStartRuns(this.tick);

    // Scheduler names the schedule's group as the source, and never the schedule.
    const stack = Stack.of(this);
    const group = stack.formatArn({ service: 'scheduler', resource: 'schedule-group', resourceName: 'default' });
    const conditions = { StringEquals: { 'aws:SourceAccount': stack.account, 'aws:SourceArn': group } };
    const role = new Role(this, 'Role', { assumedBy: new ServicePrincipal('scheduler.amazonaws.com', { conditions }) });
    const { functionArn } = this.tick.function;
    role.addToPrincipalPolicy(new PolicyStatement({ actions: ['lambda:InvokeFunction'], resources: [functionArn] }));
    role.addToPrincipalPolicy(new PolicyStatement({ actions: ['sqs:SendMessage'], resources: [deadLetters.queueArn] }));

    new CfnSchedule(this, 'Schedule', {
      scheduleExpression: `rate(${TICK_EVERY.toMinutes()} minutes)`,
      flexibleTimeWindow: { mode: 'OFF' },
      target: {
        arn: functionArn,
        roleArn: role.roleArn,
        input: '{}',
        deadLetterConfig: { arn: deadLetters.queueArn },
        retryPolicy: { maximumEventAgeInSeconds: TICK_EVERY.toSeconds(), maximumRetryAttempts: 3 },
      },
    }).node.addDependency(role);
  }
}
