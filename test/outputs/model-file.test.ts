import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { modelFileChunks } from '../../shared/outputs/model-file.ts';

const fileOf = (refits) => ({
  format: 1,
  model: { column: 'Média' },
  refits: Array.from({ length: refits }, (_, at) => ({ codes: String(at).repeat(400_000) })),
});

test.each([0, 1, 3, 7])('a model with %i refits is written as one line of JSON', async (refits) => {
  const written = await text(modelFileChunks(fileOf(refits)));
  expect(written === `${JSON.stringify(fileOf(refits))}\n`).toBe(true);
});

test('a model that could not be read again is refused, with the setting to lower', async () => {
  await expect(text(modelFileChunks(fileOf(7), 2e6))).rejects.toMatchObject({
    name: 'SettingsRefused',
    message: 'With 7 refits, the model would be over 2 MB, and too large to read again. Lower "bootstrap".',
  });
});
