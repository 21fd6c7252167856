import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Runtime } from '@aws-sdk/client-lambda';
import { App } from 'aws-cdk-lib';
import { expect, it } from 'vitest';
import { defineStack } from '../../infra/stack.ts';
import { scratchFolder } from '../support/built.ts';

const cfnLint = join(dirname(process.env.COHORTWISE_MOTO ?? ''), 'cfn-lint');
/** The entry point that the package declares. The launcher in conda-forge's 1.47 names a module that it lacks. */
const LINT = ['-W', 'ignore', '-c', 'import sys; from cfnlint.runner import main; sys.exit(main())'];
const OPTIONS = {
  'by default': {},
  'with SAML and a machine client': {
    alertEmail: 'alerts@example.edu',
    campusSignIn: { samlMetadataUrl: 'https://idp.example.edu/metadata', accessAttribute: 'entitlement' },
    machineClients: ['warehouse'],
  },
  'with OpenID Connect': {
    campusSignIn: { oidcIssuerUrl: 'https://idp.example.edu', clientId: 'cohortwise', clientSecretName: 'campus' },
  },
};

/** cfn-lint's list of runtimes lags behind that of Lambda's own API. */
const isNewerRuntime = ({ Rule, Message }) =>
  Rule.Id === 'E3030' && Object.values(Runtime).some((runtime) => Message.startsWith(`'${runtime}' is not one of`));

it.skipIf(!existsSync(cfnLint)).each(Object.keys(OPTIONS))(
  'the template passes cfn-lint %s (skipped unless that is beside COHORTWISE_MOTO)',
  (name) => {
    const app = new App({ outdir: scratchFolder(), context: { cohortwise: OPTIONS[name] } });
    const { stackName } = defineStack(app);
    const template = app.synth().getStackByName(stackName).templateFullPath;
    // W3005 is a DependsOn that a reference already implies, which the CDK adds for every function's role.
    const python = join(dirname(realpathSync(cfnLint)), 'python');
    const flags = ['--format', 'json', '--ignore-checks', 'W3005'];
    const { stdout, stderr } = spawnSync(python, [...LINT, ...flags, '--', template], { encoding: 'utf8' });
    expect(stderr).toBe('');
    expect(JSON.parse(stdout).filter((finding) => !isNewerRuntime(finding))).toEqual([]);
  },
);
