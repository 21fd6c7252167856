// Taking a student out of an export makes a new version of it, which must not look like a new upload. So the rest of
// the service goes on seeing the version that was uploaded, and these records lead from that to the bytes now stored.
import { createHash } from 'node:crypto';
import type { ItemStore } from './items.ts';
import { ObjectGone, type StoredObject } from './objects.ts';
import type { Stores } from './services.ts';
import type { Key } from './table.ts';

export interface Rewrite {
  uploaded: StoredObject;
  /** The versions that have stood for it since, oldest first. */
  copies: string[];
  /** The next copy. It is recorded before it is written, as its event may come before its version is known. */
  coming?: Fingerprint;
  /** The size of the suppression list that the file is known to be clear of. */
  clearOf?: number;
}

interface Fingerprint {
  size: number;
  sha256: string;
}

/** An object in the inbox, with its record if it has one. */
export interface Traced {
  stored: StoredObject;
  rewrite?: Rewrite;
}

export const rewriteKey = (dataset: string, key: string): Key => ({ pk: `REWRITES#${dataset}`, sk: key });

export async function fingerprintOf(bytes: AsyncIterable<Uint8Array>): Promise<Fingerprint> {
  const hash = createHash('sha256');
  let size = 0;
  for await (const chunk of bytes) {
    hash.update(chunk);
    size += chunk.length;
  }
  return { size, sha256: hash.digest('hex') };
}

async function rewritesOf(items: ItemStore, dataset: string): Promise<Map<string, Rewrite>> {
  const rewrites = await items.query<Rewrite>(rewriteKey(dataset, '').pk);
  return new Map(rewrites.map((rewrite) => [rewrite.uploaded.key, rewrite]));
}

/** `listed` must have been listed before this call: any copy among them has then been announced. */
export async function trace(stores: Stores, dataset: string, listed: StoredObject[]): Promise<Traced[]> {
  const rewrites = await rewritesOf(stores.items, dataset);
  const traced: Traced[] = [];
  for (const stored of listed) {
    const rewrite = rewrites.get(stored.key);
    traced.push({ stored, rewrite: rewrite && (await standsFor(stores, stored, rewrite)) ? rewrite : undefined });
  }
  return traced;
}

async function standsFor({ inbox }: Stores, stored: StoredObject, rewrite: Rewrite): Promise<boolean> {
  const { uploaded, copies, coming } = rewrite;
  if (stored.version === uploaded.version || copies.includes(stored.version)) return true;
  if (coming?.size !== stored.size) return false;
  return (await fingerprintOf(await inbox.stream(stored.key, stored.version))).sha256 === coming.sha256;
}

/** The objects that now hold the bytes of these uploads. */
export async function storedCopies(stores: Stores, dataset: string, uploads: StoredObject[]): Promise<StoredObject[]> {
  const rewrites = await rewritesOf(stores.items, dataset);
  const copyOf = async (upload: StoredObject): Promise<StoredObject> => {
    const { uploaded, copies = [], coming } = rewrites.get(upload.key) ?? {};
    if (uploaded?.version !== upload.version || (copies.length === 0 && !coming)) return upload;
    const listed = (await stores.inbox.list(upload.key)).filter(({ key }) => key === upload.key);
    const [found] = await trace(stores, dataset, listed);
    if (found?.rewrite?.uploaded.version !== upload.version) throw new ObjectGone(upload.key);
    return found.stored;
  };
  return Promise.all(uploads.map(copyOf));
}
