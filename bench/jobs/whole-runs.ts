// `cohortwise label`, from process start to exit, against a script that does the same steps.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { syntheticExport } from '../../examples/synthetic.ts';
import { Random } from '../../shared/numerics/random.ts';
import { parseSettings } from '../../shared/settings/parse.ts';
import { sameClusters } from '../harness/agreement.ts';
import { cohortwise, flaggedIn, writeChunks } from '../harness/cli.ts';
import { draw } from '../harness/draw.ts';
import type { ProcessJob, Program } from '../harness/job.ts';

const DATA = process.env.COHORTWISE_DATA ?? '';
const NO_DATA = DATA ? undefined : 'COHORTWISE_DATA is not set';

/** JSON is YAML, so one file serves both sides. */
const SYNTHETIC_SETTINGS = {
  id: 'student_id',
  cohort: 'cohort',
  group: 'department',
  outcome: { column: 'outcome', atRisk: ['Dropout'] },
  signals: {
    achievement: { gpa: 'higher-is-better', admission_score: 'higher-is-better', courses_failed: 'lower-is-better' },
    engagement: {
      lms_logins: 'higher-is-better',
      late_submissions: 'lower-is-better',
      days_since_last_login: 'lower-is-better',
    },
  },
  ratios: [
    ['credits_passed', 'credits_attempted'],
    ['assignments_submitted', 'assignments_due'],
  ],
};

/** How far apart the clusters of `writeClustered` are in its first columns, in standard deviations. */
const GAPS = [6, 4.5, 3.5, 2.7, 2];

function label(...options: string[]): Program {
  return cohortwise(['label', '{}/export.csv', '--out', '{}/ours', ...options], flaggedIn('ours/labels.csv'));
}

function directedJob(name: string, title: string, prepare: ProcessJob['prepare']): ProcessJob {
  const script: Program = {
    command: (folder) => [
      'python',
      'bench/peers/directed.py',
      `${folder}/export.csv`,
      `${folder}/settings.json`,
      `${folder}/peer.csv`,
    ],
    answer: flaggedIn('peer.csv'),
  };
  const ours = label('--config', '{}/settings.json');
  return {
    name,
    title,
    target: 3,
    threads: 2,
    prepare,
    ours,
    peers: { 'pandas and scikit-learn': script },
    agreement: sameClusters(0.85),
  };
}

/** A public file with all of its rows, or with this many taken at random. */
function copyRows(path: string, folder: string, rows?: number): void {
  const [header, ...lines] = readFileSync(join(DATA, path), 'utf8').trimEnd().split('\n');
  const taken = rows ? [...new Random('rows', rows).sample(lines.length, rows).sort()].map((row) => lines[row]) : lines;
  writeFileSync(join(folder, 'export.csv'), `${[header, ...taken].join('\n')}\n`);
}

/**
 * Two clusters that five columns tell apart, each much better than the next. On part of uci697 a forest's own
 * randomness can change the top five, and the two sides then differ.
 */
function writeClustered(folder: string, { rows, columns }: { rows: number; columns: number }): void {
  const random = new Random('clustered', rows, columns);
  const header = Array.from({ length: columns }, (_, column) => `x${column}`);
  const lines = Array.from({ length: rows }, () => {
    const leaves = random.next() < 0.35;
    const cells = header.map((_, column) => 20 + random.normal() + (leaves ? 0 : (GAPS[column] ?? 0)));
    return [...cells.map((cell) => cell.toFixed(2)), leaves ? 'Dropout' : 'Graduate'];
  });
  writeFileSync(join(folder, 'export.csv'), [[...header, 'Target'], ...lines].map((line) => `${line}\n`).join(''));
}

function ehcfeJob(shape?: Parameters<typeof writeClustered>[1]): ProcessJob {
  const script: Program = {
    command: (folder) => ['Rscript', 'bench/peers/ehcfe.R', `${folder}/export.csv`, `${folder}/peer.csv`],
    answer: flaggedIn('peer.csv'),
  };
  const data = shape ? `synthetic, ${shape.rows.toLocaleString('en')} × ${shape.columns}` : 'uci697';
  return {
    name: 'label-ehcfe',
    title: `\`label --method ehcfe --bootstrap 0\`, ${data}`,
    target: 2,
    threads: 2,
    async prepare(folder) {
      if (NO_DATA) return NO_DATA;
      if (shape) writeClustered(folder, shape);
      else copyRows('uci697/finished.csv', folder);
    },
    ours: label('--config', join(DATA, 'uci697/ehcfe.yaml'), '--bootstrap', '0'),
    peers: { R: script },
    agreement: sameClusters(0.99),
  };
}

function ouladJob(rows?: number): ProcessJob {
  const title = `\`label\`, oulad day 90${rows ? `, ${rows.toLocaleString('en')} of its rows` : ''}`;
  return directedJob('label-oulad', title, async (folder) => {
    if (NO_DATA) return NO_DATA;
    copyRows('oulad/day90.csv', folder, rows);
    const settings = parseSettings(readFileSync(join(DATA, 'oulad/directed.yaml'), 'utf8'));
    writeFileSync(join(folder, 'settings.json'), JSON.stringify(settings));
  });
}

function syntheticJob({ students, extraColumns = 0 }: { students: number; extraColumns?: number }): ProcessJob {
  const title = `\`label\`, synthetic, ${students.toLocaleString('en')} × ${23 + extraColumns}`;
  return directedJob(`label-synthetic-${students}`, title, async (folder) => {
    await writeChunks(join(folder, 'export.csv'), syntheticExport({ students, extraColumns, seed: 11 }));
    writeFileSync(join(folder, 'settings.json'), JSON.stringify(SYNTHETIC_SETTINGS));
    return undefined;
  });
}

const synthetic = draw('label-synthetic', { students: [3000, 200_000], extraColumns: [1, 40] });

export const jobs: ProcessJob[] = synthetic
  ? [
      ehcfeJob(draw('label-ehcfe', { rows: [1000, 8000], columns: [8, 100] })),
      ouladJob(draw('label-oulad', { rows: [3000, 25_000] })?.rows),
      syntheticJob(synthetic),
    ]
  : [ehcfeJob(), ouladJob(), syntheticJob({ students: 3000 }), syntheticJob({ students: 100_000 })];
