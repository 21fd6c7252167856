// The built command, as a process that is killed or that runs out of room.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { BUILT, cohortwise, scratchFolder } from '../support/built.ts';
import { startServe } from '../support/serve.ts';
import { exportOf } from '../support/service.ts';

const STACK_TRACE = /^\s+at |node:internal|Node\.js v/m;
const TIME_LIMIT = { timeout: 400_000 };
const TERM = ['--dataset', 'uni', '--term', 'fall'];
const inputs = scratchFolder(afterAll);
const [older, newer] = ['older', 'newer'].map((name) => ({ path: join(inputs, name, 'export.csv'), labels: '' }));

const labelling = ({ path }, folder, ...more) => ['label', path, '--out', join(folder, 'out'), ...more];
const publishing = (file, folder) => labelling(file, folder, '--home', join(folder, 'home'), ...TERM);
const currentIn = (folder) => readFileSync(join(folder, 'home/results/current/uni/fall/labels.csv'), 'utf8');
const listedIn = async (folder) => (await cohortwise(['labels', '--home', join(folder, 'home'), ...TERM])).stdout;
const workingIn = (folder) => {
  const working = join(folder, 'home/results/working');
  const entries = existsSync(working) ? readdirSync(working, { recursive: true, withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isFile());
};

beforeAll(async () => {
  const folder = scratchFolder(afterAll);
  for (const [seed, file] of [older, newer].entries()) {
    mkdirSync(join(file.path, '..'));
    writeFileSync(file.path, exportOf({ students: 1000, seed }));
    await cohortwise(publishing(file, folder));
    Object.assign(file, { labels: currentIn(folder), listed: await listedIn(folder) });
  }
  expect(older.listed).not.toBe(newer.listed);
});

async function killedAt(step, args) {
  const child = spawn(process.execPath, [BUILT.cli, ...args]);
  child.stderr.on('data', (progress) => String(progress).includes(step) && child.kill('SIGKILL'));
  const [, signal] = await once(child, 'close');
  expect(signal).toBe('SIGKILL');
}

async function expectToFinish(folder) {
  expect((await cohortwise(publishing(newer, folder))).status).toBe(0);
  expect(currentIn(folder)).toBe(newer.labels);
  expect((await cohortwise(['runs', '--home', join(folder, 'home')])).stdout).not.toContain('running');
  expect(workingIn(folder)).toEqual([]);
}

describe('a process that is killed', TIME_LIMIT, () => {
  it('leaves a store that opens with whole labels, and in which `label` can then finish', async () => {
    const folder = scratchFolder();
    await cohortwise(publishing(older, folder));
    for (const step of ['Reading', 'Computing metrics', 'Explaining labels', 'Writing outputs']) {
      await killedAt(step, publishing(newer, folder));
      const shown = [older, newer].find(({ labels }) => labels === currentIn(folder));
      expect(shown).toBeDefined();
      expect([older.listed, newer.listed]).toContain(await listedIn(folder));
    }
    await expectToFinish(folder);
  });

  it('leaves nothing beside the outputs once `label` has run again', async () => {
    const folder = scratchFolder();
    await killedAt('Resampling', labelling(newer, folder, '--bootstrap', '10000'));
    expect(readdirSync(join(folder, 'out'))).toEqual([expect.stringMatching(/^\.cohortwise-scratch/)]);
    await cohortwise(labelling(newer, folder));
    expect(readdirSync(join(folder, 'out'))).toHaveLength(6);
    expect(readFileSync(join(folder, 'out/labels.csv'), 'utf8')).toBe(newer.labels);
  });

  it.each(['Reading', 'Clustering', 'Validating'])('leaves nothing at all after Ctrl-C while %s', async (step) => {
    const folder = scratchFolder();
    const child = spawn(process.execPath, [BUILT.cli, ...labelling(newer, folder, '--bootstrap', '10000')]);
    child.stderr.on('data', (progress) => String(progress).includes(step) && child.kill('SIGINT'));
    expect(await once(child, 'close')).toEqual([1, null]);
    expect(readdirSync(join(folder, 'out'))).toEqual([]);
  });

  it('has its run finished by the next `serve`, which holds the store against other commands', async () => {
    const folder = scratchFolder();
    const home = ['--home', join(folder, 'home')];
    await cohortwise(publishing(older, folder));
    const untilNewest = (serve, run) =>
      vi.waitFor(async () => expect((await serve.get('/api/datasets/uni/runs')).items[0]).toMatchObject(run), {
        timeout: 60_000,
        interval: 10,
      });

    const killed = await startServe(home);
    onTestFinished(() => killed.stop());
    writeFileSync(join(folder, 'home/inbox/uni/fall/export.csv'), readFileSync(newer.path));
    await untilNewest(killed, { status: 'running' });
    await killed.stop('SIGKILL');

    const next = await startServe(home);
    onTestFinished(() => next.stop());
    await untilNewest(next, { status: 'published', trigger: 'request' });
    expect(next.output.stderr).toContain('Resuming 1 interrupted run');
    expect(currentIn(folder)).toBe(newer.labels);
    const { status, stderr } = await cohortwise(publishing(older, folder));
    expect([status, stderr]).toEqual([
      1,
      expect.stringMatching(/^cohortwise: Another Cohortwise process has .* open.*\n$/),
    ]);
  });
});

describe.runIf(process.platform === 'linux' && process.arch === 'x64')('a limit on virtual memory', () => {
  it('is named, and the earlier labels stay', async () => {
    const folder = scratchFolder();
    await cohortwise(labelling(older, folder));
    const limited = ['-c', 'ulimit -v 6000000 && exec "$@"', 'sh', process.execPath, BUILT.cli];
    const { status, stderr } = spawnSync('sh', [...limited, ...labelling(newer, folder)], { encoding: 'utf8' });
    expect([status, stderr]).toEqual([1, expect.stringContaining('ulimit -v')]);
    expect(readFileSync(join(folder, 'out/labels.csv'), 'utf8')).toBe(older.labels);
  });
});

/** A small disk in a mount namespace of its own, which lasts until the command's input closes. */
const mounting = (folder) => ['-rm', 'sh', '-c', 'mount -t tmpfs -o size=12m tmpfs "$0" && echo && cat', folder];
const canMount = spawnSync('unshare', mounting(inputs)).status === 0;

describe('a disk that fills', TIME_LIMIT, () => {
  it.skipIf(!canMount)('is named, and loses no labels (skipped where no tmpfs can be mounted)', async () => {
    const mountPoint = scratchFolder();
    const holder = spawn('unshare', mounting(mountPoint));
    onTestFinished(() => void holder.stdin.end());
    await once(holder.stdout, 'data');
    const folder = `/proc/${holder.pid}/root${mountPoint}`;
    await cohortwise(publishing(older, folder));

    const filler = join(folder, 'filler');
    for (const freeKilobytes of [0, 120, 400, 900, 1500]) {
      const { bavail, bsize } = statfsSync(folder);
      writeFileSync(filler, Buffer.alloc(bavail * bsize - freeKilobytes * 1024));
      const { status, stderr } = await cohortwise(publishing(newer, folder));
      expect([status, stderr]).toEqual([1, expect.stringMatching(/disk (is )?full/)]);
      expect(stderr).not.toMatch(STACK_TRACE);
      rmSync(filler);
      const shown = await listedIn(folder);
      expect([older, newer].find(({ listed }) => listed === shown).labels).toBe(currentIn(folder));
    }
    await expectToFinish(folder);
  });

  it.skipIf(process.platform === 'win32')('as far as a limit on file size stands for one, does no harm', async () => {
    const folder = scratchFolder();
    await cohortwise(publishing(older, folder));
    for (const blocks of [8, 300]) {
      const limited = ['-c', `ulimit -f ${blocks} && exec "$@"`, 'sh', process.execPath, BUILT.cli];
      const { status, stderr } = spawnSync('sh', [...limited, ...publishing(newer, folder)], { encoding: 'utf8' });
      expect([status, stderr]).toEqual([1, expect.stringMatching(/file too large/i)]);
      expect(stderr).not.toMatch(STACK_TRACE);
      expect(await listedIn(folder)).toBe(older.listed);
    }
    await expectToFinish(folder);
  });
});
