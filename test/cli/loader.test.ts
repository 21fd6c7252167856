import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { BUILT, cohortwise, scratchFolder } from '../support/built.ts';

it('labels the same without the bytecode, as under another release of Node', async () => {
  const folder = scratchFolder();
  const left = [];
  cpSync(dirname(dirname(BUILT.cli)), join(folder, 'bundle'), {
    recursive: true,
    filter: (path) => !(path.endsWith('.bytecode') && left.push(path)),
  });
  expect(left.length).toBeGreaterThan(50);

  const label = (out) => ['label', 'examples/students.csv', '--bootstrap', '20', '--out', join(folder, out)];
  await cohortwise(label('with'));
  execFileSync(process.execPath, [join(folder, 'bundle/cli/main.mjs'), ...label('without')], { stdio: 'pipe' });
  const [cached, compiled] = ['with', 'without'].map((out) => readFileSync(join(folder, out, 'labels.csv'), 'utf8'));
  expect(compiled).toBe(cached);
});
