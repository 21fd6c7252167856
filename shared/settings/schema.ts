import * as z from 'zod';
import { compareBlock } from './blocks/compare.ts';
import { ehcfeBlock } from './blocks/ehcfe.ts';
import { profilesBlock } from './blocks/profiles.ts';
import { rankBlock } from './blocks/rank.ts';
import { sourcesBlock } from './blocks/sources.ts';
import { supervisedBlock } from './blocks/supervised.ts';
import { termsBlock } from './blocks/terms.ts';
import { METHOD_NAMES } from './method-names.ts';

/** YAML reads `2024` and `true` as a number and a boolean, but as a header or a cell they are text. */
const text = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const columns = z.array(text);
const direction = z.union([z.enum(['higher-is-better', 'lower-is-better']), z.array(text).min(2)]);
const directions = z.record(z.string(), direction).optional();

export const periodsSchema = z.array(z.tuple([z.iso.date(), z.iso.date()]));
export type Periods = z.output<typeof periodsSchema>;

/** A key that is left out is inferred from the file. A key that is given, even empty, is used as given. */
export const settingsSchema = z
  .strictObject({
    id: z.union([text, columns]).describe('The column, or columns, that identify a student. [] numbers the rows.'),
    cohort: text.nullable().describe('The column to leave out by in cross-cohort validation.'),
    group: text.nullable().describe('The column for access and roll-ups, such as the department.'),
    outcome: z
      .strictObject({ column: text, atRisk: z.array(text).min(1), onTrack: z.array(text).min(1).optional() })
      .nullable()
      .describe('What became of past students. Without onTrack, every other non-empty value is on track.'),
    protected: columns.describe('Columns that are audited for fairness, and are never an input.'),
    ignore: columns,
    signals: z
      .strictObject({ achievement: directions, engagement: directions, circumstances: directions })
      .describe('The columns whose direction is known. A list of values runs from worst to best.'),
    ratios: z.array(z.tuple([text, text])).describe('Pairs of numerator and denominator. Higher is better.'),
    features: columns.describe("The method's inputs."),
    ratings: text.nullable().describe("The column of counsellors' own levels, to compare with."),
    sources: sourcesBlock,
    asOf: text.describe('Leave out whatever happened after this date or day number.'),
    periods: periodsSchema.describe('First and last days. An event log that lies within one is taken to span it.'),
    grades: z.enum(['a-to-f', 'australian']).describe('How letter grades run, where a file does not show it.'),
    encoding: z.string().describe('The encoding of the text files, such as windows-1252. Default: UTF-8.'),
    method: z.enum(METHOD_NAMES),
    flag: z
      .union([z.int().positive(), z.string().regex(/^(100|\d{1,2}(\.\d+)?) ?%$/)])
      .describe('Advising capacity, as a count or a share such as 15%, instead of the clustered cut.'),
    bootstrap: z.int().min(0).max(10_000).describe('How many resamples measure stability. Default: 1000.'),
    seed: z.int(),
    ehcfe: ehcfeBlock,
    profiles: profilesBlock,
    supervised: supervisedBlock,
    rank: rankBlock.describe('Also rank the features on each run.'),
    compare: compareBlock.describe('Also compare the methods on each run.'),
    terms: termsBlock,
    retention: z.int().positive().describe("Days to keep a term's exports, labels and outputs after its last run."),
  })
  .partial();

export type Settings = z.output<typeof settingsSchema>;
