import { fileURLToPath } from 'node:url';
import { Duration, RemovalPolicy, Validations } from 'aws-cdk-lib';
import { Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Architecture, Code, Function as LambdaFunction, Runtime } from 'aws-cdk-lib/aws-lambda';
import { LogGroup, RetentionDays } from 'aws-cdk-lib/aws-logs';
import type { IQueue } from 'aws-cdk-lib/aws-sqs';
import { Construct } from 'constructs';
import type { StackResources } from '../shared/store/aws-services.ts';
import { type Access, grantStores } from './access.ts';
import type { Alerts } from './alerts.ts';
import type { Storage } from './storage.ts';

const BUNDLE = fileURLToPath(new URL('../dist/bundle', import.meta.url));

/** What all of a stack's functions have in common. */
export interface Platform {
  storage: Storage;
  alerts: Alerts;
  parallelism: number;
}

export interface HandlerFunctionProps {
  platform: Platform;
  /** The file in `functions/`, without its extension. */
  handler: string;
  access: Access;
  /** @default 1024 */
  memorySize?: number;
  /** @default 15 minutes, the most that Lambda allows */
  timeout?: Duration;
  /** Where an event goes once its retries are spent. @default none, for a function that is called synchronously */
  deadLetterQueue?: IQueue;
}

/** One handler, with a role and a log group of its own. */
export class HandlerFunction extends Construct {
  readonly function: LambdaFunction;
  readonly role: Role;

  constructor(scope: Construct, id: string, props: HandlerFunctionProps) {
    super(scope, id);
    const { storage, alerts, parallelism } = props.platform;
    const logGroup = new LogGroup(this, 'Logs', {
      retention: RetentionDays.ONE_YEAR,
      removalPolicy: RemovalPolicy.RETAIN,
    });
    this.role = new Role(this, 'Role', { assumedBy: new ServicePrincipal('lambda.amazonaws.com') });
    logGroup.grantWrite(this.role);
    grantStores(this.role, storage, props.access);
    if (props.access.alerts) alerts.grantSend(this.role);

    this.function = new LambdaFunction(this, 'Function', {
      code: Code.fromAsset(BUNDLE, { exclude: ['cli', '*.bytecode'] }),
      handler: `functions/${props.handler}.handler`,
      runtime: Runtime.NODEJS_26_X,
      architecture: Architecture.ARM_64,
      memorySize: props.memorySize ?? 1024,
      timeout: props.timeout ?? Duration.minutes(15),
      role: this.role,
      logGroup,
      deadLetterQueue: props.deadLetterQueue,
      environment: {
        InboxBucket: storage.inbox.bucketName,
        ResultsBucket: storage.results.bucketName,
        Table: storage.table.tableName,
        AlertTopic: alerts.topic.topicArn,
        Parallelism: String(parallelism),
      } satisfies Omit<StackResources, 'StateMachine'>,
    });
    Validations.of(this.function).acknowledge({
      id: 'AwsSolutions-L1',
      reason: 'The runtime is pinned to Node 26, the long-term release on which the tests run.',
    });
  }
}
