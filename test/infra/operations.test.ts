import { readFileSync } from 'node:fs';
import { arrayBuffer } from 'node:stream/consumers';
import { App, Stack } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { User } from 'aws-cdk-lib/aws-iam';
import { parquetMetadata } from 'hyparquet';
import { afterAll, describe, expect, it } from 'vitest';
import { Cohortwise } from '../../infra/cohortwise.ts';
import { labelsParquet } from '../../shared/outputs/labels-parquet.ts';
import { scratchFolder } from '../support/built.ts';

const stack = new Stack(new App({ outdir: scratchFolder(afterAll) }), 'Student-Success');
const service = new Cohortwise(stack, 'Cohortwise');
const exporter = new User(stack, 'Exporter');
service.grantUpload(exporter, 'college');
const template = Template.fromStack(stack);
const all = (type) =>
  Object.entries(template.findResources(`AWS::${type}`)).map(([id, { Properties }]) => ({ id, ...Properties }));
const joined = (value, reference) => value['Fn::Join'][1].map((part) => (part.length ? part : reference)).join('');

describe('the schedule', () => {
  const [schedule, ...others] = all('Scheduler::Schedule');
  const { Arn, RoleArn, DeadLetterConfig } = schedule.Target;

  it('calls the tick every quarter hour, and both have a dead-letter queue', () => {
    expect([schedule.ScheduleExpression, others]).toEqual(['rate(15 minutes)', []]);
    expect(all('Lambda::Function').find(({ id }) => id === Arn['Fn::GetAtt'][0])).toMatchObject({
      Handler: 'functions/tick.handler',
      DeadLetterConfig: { TargetArn: DeadLetterConfig.Arn },
    });
  });

  it("has a role that only this account's schedules can take, and that can do only that", () => {
    const [role] = RoleArn['Fn::GetAtt'];
    const [trust] = all('IAM::Role').find(({ id }) => id === role).AssumeRolePolicyDocument.Statement;
    expect(trust.Condition.StringEquals['aws:SourceAccount']).toEqual({ Ref: 'AWS::AccountId' });
    expect(all('IAM::Policy').find(({ Roles }) => Roles?.[0].Ref === role).PolicyDocument.Statement).toEqual([
      { Effect: 'Allow', Action: 'lambda:InvokeFunction', Resource: Arn },
      { Effect: 'Allow', Action: 'sqs:SendMessage', Resource: DeadLetterConfig.Arn },
    ]);
  });
});

describe('the inbox', () => {
  it('keeps a replaced export for the 30 days that the privacy page states', () => {
    const [inbox, ...others] = all('S3::Bucket').filter((bucket) => bucket.VersioningConfiguration);
    expect([inbox.VersioningConfiguration.Status, others]).toEqual(['Enabled', []]);
    expect(inbox.LifecycleConfiguration.Rules[0].NoncurrentVersionExpiration).toEqual({ NoncurrentDays: 30 });
  });
});

describe('the alarms', () => {
  it('all go to the alert topic, and only the tick is expected never to fall silent', () => {
    const alarms = all('CloudWatch::Alarm');
    expect(Object.fromEntries(alarms.map((alarm) => [alarm.MetricName, alarm.TreatMissingData]))).toEqual({
      ApproximateNumberOfMessagesVisible: 'notBreaching',
      RunsFailed: 'notBreaching',
      '5xx': 'notBreaching',
      Invocations: 'breaching',
    });
    for (const { AlarmActions } of alarms) expect(AlarmActions).toEqual([{ Ref: all('SNS::Topic')[0].id }]);
  });

  it('may publish to the topic and use its key', () => {
    const policies = [all('SNS::TopicPolicy')[0].PolicyDocument, all('KMS::Key')[0].KeyPolicy];
    const statements = policies.flatMap(({ Statement }) => Statement);
    const granted = statements.filter(({ Principal }) => Principal.Service === 'cloudwatch.amazonaws.com');
    expect(granted.flatMap(({ Action }) => Action)).toEqual(['sns:Publish', 'kms:Decrypt', 'kms:GenerateDataKey*']);
  });
});

describe('the Athena tables', () => {
  const tables = all('Glue::Table').map(({ TableInput }) => TableInput);

  it("have the Parquet file's columns and types, in a database that Athena can name", async () => {
    const types = { BYTE_ARRAY: 'string', DOUBLE: 'double', INT32: 'int' };
    const columns = parquetMetadata(await arrayBuffer(labelsParquet([]))).schema.slice(1);
    const expected = columns.map(({ name, type }) => ({ Name: name, Type: types[type] }));
    expect(tables.map(({ StorageDescriptor }) => StorageDescriptor.Columns)).toEqual([expected, expected]);
    expect(all('Glue::Database')[0].DatabaseInput.Name).toBe('student_success');
  });

  it('find a term where it is published', () => {
    const location = joined(tables[0].Parameters['storage.location.template'], 'results');
    expect(location.replaceAll('$', '')).toBe('s3://results/athena/{dataset}/{term}/');
  });
});

describe('the upload-only policy', () => {
  it('is the one in the guide', () => {
    const { Statement } = all('IAM::Policy').find(({ Users }) => Users).PolicyDocument;
    const guide = /```json\n(\{\n +"Version"[^`]*s3:AbortMultipartUpload[^`]*)```/.exec(
      readFileSync('docs/deploying.md', 'utf8'),
    );
    expect(Statement.map((each) => ({ ...each, Resource: joined(each.Resource, 'arn:aws:s3:::INBOX') }))).toEqual(
      JSON.parse(guide[1]).Statement,
    );
  });

  it.each(['*', 'a/b', ''])('is refused for the dataset %j', (dataset) => {
    expect(() => service.grantUpload(exporter, dataset)).toThrow(/one folder's name/);
  });
});
