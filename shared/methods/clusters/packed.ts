// A matrix as text, at under three characters a number: a saved model holds one for each of its thousand refits.
import * as z from 'zod';
import type { Matrix } from '../../numerics/matrix.ts';

const STEPS = 0xffff;

/** `codes` is base64 of little-endian 16-bit codes, row by row, which run evenly from `low` to `high`. */
export const packedSchema = z
  .strictObject({ rows: z.int().min(0), columns: z.int().min(0), low: z.number(), high: z.number(), codes: z.base64() })
  .refine(({ rows, columns, codes }) => Buffer.byteLength(codes, 'base64') === 2 * rows * columns, 'Wrong length');
export type Packed = z.output<typeof packedSchema>;

export function packMatrix({ rows, columns, values }: Matrix): Packed {
  let least = 0;
  let most = 0;
  for (let i = 0; i < values.length; i++) {
    if (values[i] < least) least = values[i];
    if (values[i] > most) most = values[i];
  }
  const low = Math.floor(least);
  const high = Math.max(Math.ceil(most), low + 1);
  const bytes = Buffer.allocUnsafe(2 * values.length);
  for (let i = 0; i < values.length; i++) {
    // Math.round branches, and is mispredicted half of the time.
    const code = (((values[i] - low) / (high - low)) * STEPS + 0.5) | 0;
    bytes[2 * i] = code;
    bytes[2 * i + 1] = code >> 8;
  }
  return { rows, columns, low, high, codes: bytes.toString('base64') };
}

export function unpackMatrix(
  { rows, columns, low, high, codes }: Packed,
  values: Float64Array = new Float64Array(rows * columns),
): Matrix {
  const bytes = Buffer.from(codes, 'base64');
  for (let i = 0; i < values.length; i++)
    values[i] = low + ((bytes[2 * i] | (bytes[2 * i + 1] << 8)) / STEPS) * (high - low);
  return { rows, columns, values };
}
