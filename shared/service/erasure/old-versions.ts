// Replaced and deleted versions in the inbox. They cannot be rewritten, so each that holds an erased student goes whole.
import { SECONDS_A_DAY } from '../../days.ts';
import { digestOf } from '../../digest.ts';
import { ObjectGone, type StoredObject } from '../../store/objects.ts';
import { EXPIRY_ATTRIBUTE } from '../../store/read-log.ts';
import type { Stores } from '../../store/services.ts';
import type { Suppression } from '../../store/suppression.ts';
import type { Key } from '../../store/table.ts';
import { datasetOf, fileNameOf, isInDataset, isSettingsName } from '../keys.ts';
import { isNamedAfter, mentions } from './mentions.ts';
import { type Search, type SearchOptions, UNREADABLE } from './search.ts';

/** Longer than the bucket keeps an old version. */
const RECORD_SECONDS = 40 * SECONDS_A_DAY;

export interface ScrubbedVersions {
  deleted: StoredObject[];
  unreadable: StoredObject[];
  isOutOfTime: boolean;
}

const searchedKey = ({ key, version }: StoredObject): Key => ({
  pk: `SEARCHED#${digestOf(key, version)}`,
  sk: 'CLEAR',
});

export async function scrubOldVersions(
  stores: Stores,
  dataset: string,
  erased: Suppression,
  search: Search,
  { isThorough, hasTime = () => true }: SearchOptions,
): Promise<ScrubbedVersions> {
  const { inbox, items } = stores;
  const holdsStudent = async (file: StoredObject): Promise<boolean | typeof UNREADABLE> => {
    if (isNamedAfter(file.key, erased.has)) return true;
    if (isSettingsName(fileNameOf(file.key)))
      return mentions((await inbox.read(file.key, file.version)).toString(), erased.has);
    const found = datasetOf(file.key) === null ? UNREADABLE : await search(file);
    return found === UNREADABLE ? found : found !== null;
  };

  const old = (await inbox.listOld(dataset)).filter(({ key }) => isInDataset(key, dataset));
  const records = await items.getMany<{ clearOf: number }>(old.map(searchedKey));
  const report: ScrubbedVersions = { deleted: [], unreadable: [], isOutOfTime: false };
  for (const file of old.filter((_, i) => isThorough || records[i]?.clearOf !== erased.size)) {
    report.isOutOfTime = !hasTime();
    if (report.isOutOfTime) break;
    // Another search, or the bucket's own expiry, may have deleted it meanwhile.
    const holds = await holdsStudent(file).catch((error) =>
      error instanceof ObjectGone ? false : Promise.reject(error),
    );
    if (holds === true) {
      report.deleted.push(file);
      continue;
    }
    if (holds === UNREADABLE && file.size > 0) report.unreadable.push(file);
    const expires = Math.floor(Date.now() / 1000) + RECORD_SECONDS;
    await items.put(searchedKey(file), { clearOf: erased.size, [EXPIRY_ATTRIBUTE]: expires });
  }
  await removeOldVersions(stores, dataset, report.deleted);
  return report;
}

/** With them go the dataset's half-written files, which have no version. */
export function removeOldVersions({ inbox }: Stores, dataset: string, files: StoredObject[]): Promise<void> {
  const unwanted = new Set(files.map(({ key, version }) => `${version} ${key}`));
  return inbox.remove(
    dataset,
    (key, isCurrent, version) =>
      isCurrent || !isInDataset(key, dataset) || (version !== undefined && !unwanted.has(`${version} ${key}`)),
  );
}
