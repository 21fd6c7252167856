// Writes a synthetic export: node examples/generate.ts FILE [--students N] [--term N] ...
import { writeFile } from 'node:fs/promises';
import { InvalidArgumentError, program } from 'commander';
import { type SyntheticOptions, syntheticExport } from './synthetic.ts';

const wholeNumberFrom = (least: number) => (text: string) => {
  if (!/^\d+$/.test(text) || Number(text) < least) throw new InvalidArgumentError(`Give a whole number from ${least}.`);
  return Number(text);
};

await program
  .description('Writes a synthetic student export. The defaults give examples/students.csv.')
  .argument('<file>', 'the CSV file to write')
  .option('--students <count>', 'how many rows', wholeNumberFrom(1), 1_200)
  .option('--seed <number>', 'another seed gives another university', wholeNumberFrom(0), 1)
  .option('--term <number>', 'which term of that university', wholeNumberFrom(1), 1)
  .option('--extra-columns <count>', 'columns beyond the usual 23', wholeNumberFrom(0), 0)
  .option('--no-outcomes', 'leave out the outcome column')
  .action((file: string, options: SyntheticOptions) => writeFile(file, syntheticExport(options)))
  .parseAsync();
