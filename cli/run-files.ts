// One run of the pipeline on files from the command line: in a store, or in a scratch folder that is then deleted.
import { rmSync } from 'node:fs';
import { link, mkdir, mkdtemp, readdir, rm, symlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { digestOf } from '../shared/digest.ts';
import { CohortwiseError, InputRefused } from '../shared/errors.ts';
import { GIVEN_MODELS, NOTE_FILE, runFolder, SETTINGS_FILE } from '../shared/store/layout.ts';
import { MemoryTable } from '../shared/store/memory-table.ts';
import { getRun, type Run, type RunOptions, type RunRef, type TermRef } from '../shared/store/records.ts';
import type { Services } from '../shared/store/services.ts';
import type { LocalFile } from './inputs.ts';
import { stopBeforeExit } from './interrupts.ts';
import { progressReporter } from './progress.ts';
import { type Laptop, openLaptop } from './runtime/laptop.ts';

const SCRATCH = '.cohortwise-scratch-';

export class RunFailed extends CohortwiseError {
  override readonly name = 'RunFailed';
}

export interface Submission extends TermRef {
  files: LocalFile[];
  settings?: string;
  model?: string;
  options: RunOptions;
}

/** The scratch folder is inside `out`, so that even a killed run leaves student data nowhere else. */
export async function openScratch(out: string, { dataset, term, files }: Submission): Promise<Laptop> {
  await mkdir(out, { recursive: true });
  await sweepScratch(out);
  const folder = await mkdtemp(join(out, `${SCRATCH}${process.pid}-`));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));

  const opening = openLaptop({ folder, table: new MemoryTable(), onTask: progressReporter() });
  stopBeforeExit(async () => (await opening).close());
  for (const { name, path } of files) {
    const alias = join(folder, 'inbox', dataset, term, name);
    await mkdir(dirname(alias), { recursive: true });
    // Windows lets only administrators make symbolic links.
    await (process.platform === 'win32' ? link : symlink)(path, alias);
  }
  return opening;
}

/** Removes what killed runs left behind. */
async function sweepScratch(out: string): Promise<void> {
  for (const name of (await readdir(out)).filter((each) => each.startsWith(SCRATCH))) {
    try {
      process.kill(Number.parseInt(name.slice(SCRATCH.length), 10), 0);
    } catch {
      await rm(join(out, name), { recursive: true, force: true });
    }
  }
}

export async function uploadFiles({ inbox }: Services, { dataset, term }: TermRef, files: LocalFile[]): Promise<void> {
  for (const file of files) await inbox.write(`${dataset}/${term}/${file.name}`, await file.open());
}

/** Stores the dataset's settings, unless it has these already: a new version of them would be a change. */
export async function uploadSettings({ inbox }: Services, dataset: string, text: string): Promise<void> {
  const key = `${dataset}/${SETTINGS_FILE}`;
  const stored = (await inbox.list(key)).find((object) => object.key === key);
  if (!stored || (await inbox.read(key, stored.version)).toString() !== text) await inbox.write(key, text);
}

/** Runs the term whose files are in the inbox, and waits for it. */
export async function submit({ services, idle }: Laptop, submission: Submission): Promise<Run> {
  const { dataset, term, settings, model } = submission;
  const options = { ...submission.options };
  if (settings !== undefined) await uploadSettings(services, dataset, settings);
  if (model !== undefined) {
    options.model = `${GIVEN_MODELS}${digestOf(model)}.json`;
    await services.results.write(options.model, model);
  }
  const { requestRun } = await import('../shared/service/requests.ts');
  const run = await requestRun(services, { dataset, term }, options);
  await idle();
  return requireSuccess(services, run);
}

/** The ended run, or its refusal or failure as an error. */
export async function requireSuccess({ items, results }: Services, ref: RunRef): Promise<Run> {
  const run = await getRun(items, ref);
  if (run.cause?.kind === 'refused') {
    throw new InputRefused((await results.read(runFolder(run) + NOTE_FILE)).toString().trimEnd());
  }
  if (run.status === 'published' || run.status === 'finished') return run;
  if (run.status === 'superseded') throw new RunFailed('A later run of this term finished first. Its labels stand.');
  throw new RunFailed(run.cause?.message ?? 'The run failed, and its cause could not be stored. Is the disk full?');
}
