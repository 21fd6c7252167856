import { constants } from 'node:buffer';
import * as z from 'zod';
import { ModelRefused, SettingsRefused } from '../errors.ts';
import { loadMethod } from '../methods/registry.ts';
import { counted } from '../prose.ts';
import { METHOD_NAMES } from '../settings/method-names.ts';
import { periodsSchema, settingsSchema } from '../settings/schema.ts';
import { profileSchema } from '../validation/drift.ts';

export const MODEL_FORMAT = 1;

const CHUNK_LENGTH = 2 ** 20;

const modelFileSchema = z.object({
  format: z.literal(MODEL_FORMAT),
  /** The release that fitted it. */
  version: z.string(),
  method: z.enum(METHOD_NAMES),
  fitted: z.object({ term: z.string(), students: z.int().positive() }),
  /** The settings that shaped the model: as the user gave them, and as they were used. */
  settings: z.object({ given: settingsSchema, used: settingsSchema }),
  /** The dates that the fitted event logs spanned. */
  periods: periodsSchema.optional(),
  profile: profileSchema,
  ranking: z.array(z.object({ name: z.string(), weight: z.number() })),
  separation: z.object({
    standsOut: z.boolean(),
    evidence: z.string(),
    doubt: z.object({ headline: z.string(), detail: z.string() }).optional(),
  }),
  model: z.unknown(),
  refits: z.array(z.unknown()),
});

/** `model.json`: all that is needed to score another term the same way. */
export type ModelFile = z.output<typeof modelFileSchema>;

/**
 * The file's JSON, a piece at a time: the refits of a wide file come to over 100 MB, which need not be held again as text.
 * It is read back as one string, so it may be no longer than a string can be.
 */
export async function* modelFileChunks(
  file: ModelFile,
  mostBytes: number = constants.MAX_STRING_LENGTH,
): AsyncIterable<string> {
  let bytes = 0;
  for (const chunk of chunksOf(file)) {
    bytes += Buffer.byteLength(chunk);
    if (bytes > mostBytes) {
      throw new SettingsRefused(
        `With ${counted(file.refits.length, 'refit')}, the model would be over ${Math.floor(mostBytes / 1e6)} MB, and too large to read again. Lower "bootstrap".`,
      );
    }
    yield chunk;
  }
}

function* chunksOf({ refits, ...rest }: ModelFile): Iterable<string> {
  let chunk = `${JSON.stringify(rest).slice(0, -1)},"refits":[`;
  for (const [at, refit] of refits.entries()) {
    chunk += (at > 0 ? ',' : '') + JSON.stringify(refit ?? null);
    if (chunk.length < CHUNK_LENGTH) continue;
    yield chunk;
    chunk = '';
  }
  yield `${chunk}]}\n`;
}

export async function parseModelFile(text: string): Promise<ModelFile> {
  try {
    const json = JSON.parse(text);
    if (json?.format > MODEL_FORMAT) {
      throw new ModelRefused(`The model has format ${Number(json.format)}. Upgrade Cohortwise to use it.`);
    }
    const file = modelFileSchema.parse(json);
    return { ...file, ...(await loadMethod(file.method)).parse(file.model, file.refits) };
  } catch (error) {
    if (error instanceof ModelRefused) throw error;
    const detail = error instanceof z.ZodError ? z.prettifyError(error).slice(0, 600) : undefined;
    throw new ModelRefused('The model is not a model.json that Cohortwise wrote, or has been damaged.', detail);
  }
}
