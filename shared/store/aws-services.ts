import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { S3Client } from '@aws-sdk/client-s3';
import { SFNClient, StartExecutionCommand } from '@aws-sdk/client-sfn';
import { PublishCommand, SNSClient } from '@aws-sdk/client-sns';
import { DynamoTable } from './dynamo-table.ts';
import { ItemStore } from './items.ts';
import { S3Objects } from './s3-objects.ts';
import type { Services } from './services.ts';

/** The names of a deployed stack's resources: its outputs, which are also its functions' environment. */
export interface StackResources {
  InboxBucket: string;
  ResultsBucket: string;
  Table: string;
  StateMachine: string;
  AlertTopic: string;
  Parallelism: string;
}

export function awsServices(resources: StackResources): Services {
  const s3 = new S3Client({});
  const sfn = new SFNClient({});
  const sns = new SNSClient({});
  return {
    inbox: new S3Objects(s3, resources.InboxBucket),
    results: new S3Objects(s3, resources.ResultsBucket),
    items: new ItemStore(new DynamoTable(new DynamoDBClient({ maxAttempts: 8 }), resources.Table)),
    parallelism: Number(resources.Parallelism),
    now: () => new Date(),
    async startExecution(run) {
      const execution = { stateMachineArn: resources.StateMachine, name: run.id, input: JSON.stringify({ run }) };
      await sfn.send(new StartExecutionCommand(execution)).catch((error: Error) => {
        if (error.name !== 'ExecutionAlreadyExists') throw error;
      });
    },
    async alert(subject, message) {
      await sns.send(new PublishCommand({ TopicArn: resources.AlertTopic, Subject: subject, Message: message }));
    },
  };
}
