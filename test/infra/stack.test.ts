import { App, Validations } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { AwsSolutionsChecks } from 'cdk-nag';
import { afterAll, describe, expect, it } from 'vitest';
import { defineStack } from '../../infra/stack.ts';
import { scratchFolder } from '../support/built.ts';

const app = new App({ outdir: scratchFolder(afterAll) });
const stack = defineStack(app);
const template = Template.fromStack(stack);
const all = (type) =>
  Object.entries(template.findResources(`AWS::${type}`)).map(([id, resource]) => ({
    id,
    ...resource,
    ...resource.Properties,
  }));

describe('the stack', () => {
  it('passes cdk-nag', () => {
    const checked = new App({ outdir: scratchFolder() });
    defineStack(checked);
    const checks = new AwsSolutionsChecks(checked);
    Validations.of(checked).addPlugins(checks);
    expect(checks.validateScope(checked).violations).toEqual([]);
  });

  it('keeps every bucket encrypted, private and TLS-only, and retains it', () => {
    expect(all('S3::Bucket').length).toBeGreaterThanOrEqual(3);
    for (const bucket of all('S3::Bucket')) {
      expect(bucket.DeletionPolicy).toBe('Retain');
      expect(bucket.BucketEncryption).toBeDefined();
      expect(Object.values(bucket.PublicAccessBlockConfiguration)).toEqual([true, true, true, true]);
      expect(
        all('S3::BucketPolicy').find(({ Bucket }) => Bucket.Ref === bucket.id).PolicyDocument.Statement,
      ).toContainEqual(
        expect.objectContaining({
          Effect: 'Deny',
          Action: 's3:*',
          Condition: { Bool: { 'aws:SecureTransport': 'false' } },
        }),
      );
    }
  });

  it('keeps the table encrypted and recoverable, and retains it', () => {
    expect(all('DynamoDB::Table')).toMatchObject([
      {
        DeletionPolicy: 'Retain',
        SSESpecification: { SSEEnabled: true },
        PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true },
      },
    ]);
  });

  it('gives each function a role of its own, with no managed policy and no wildcard action', () => {
    const roles = all('Lambda::Function').map(({ Role }) => Role['Fn::GetAtt'][0]);
    expect(new Set(roles).size).toBe(roles.length);
    expect(all('IAM::Role').flatMap(({ ManagedPolicyArns = [] }) => ManagedPolicyArns)).toEqual([]);
    const actions = all('IAM::Policy').flatMap(({ PolicyDocument }) =>
      PolicyDocument.Statement.flatMap(({ Action }) => Action),
    );
    expect(actions.filter((action) => action.includes('*'))).toEqual([]);
  });

  it("fits a new account's Lambda quotas", () => {
    for (const { MemorySize, ReservedConcurrentExecutions, Runtime } of all('Lambda::Function')) {
      expect([MemorySize <= 3008, ReservedConcurrentExecutions, Runtime]).toEqual([true, undefined, 'nodejs26.x']);
    }
  });

  it('loses no event: every rule, and the function that it calls, has a dead-letter queue', () => {
    template.hasResourceProperties('AWS::S3::Bucket', {
      NotificationConfiguration: { EventBridgeConfiguration: { EventBridgeEnabled: true } },
    });
    const targets = all('Events::Rule').flatMap(({ Targets }) => Targets);
    expect(targets).toHaveLength(2);
    for (const { Arn, DeadLetterConfig } of targets) {
      expect(DeadLetterConfig).toBeDefined();
      expect(all('Lambda::Function').find(({ id }) => id === Arn['Fn::GetAtt'][0]).DeadLetterConfig).toBeDefined();
    }
  });
});
