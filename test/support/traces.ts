// Searches everything that a store can return for some text.
import { gunzipSync } from 'node:zlib';
import { paginateScan } from '@aws-sdk/client-dynamodb';
import { unzipSync } from 'fflate';
import { parquetReadObjects } from 'hyparquet';
import { LOCAL_TABLE, localTableClient } from '../../shared/store/local-table.ts';

export async function textOf(key, bytes) {
  if (bytes.length === 0) return key;
  if (key.endsWith('.parquet'))
    return JSON.stringify(await parquetReadObjects({ file: new Uint8Array(bytes).buffer })) + bytes;
  if (key.endsWith('.xlsx')) return Buffer.concat(Object.values(unzipSync(bytes))).toString();
  return (key.endsWith('.gz') ? gunzipSync(bytes, { finishFlush: 2 }) : bytes).toString();
}

export async function allItems(client, TableName) {
  const found = [];
  for await (const { Items } of paginateScan({ client }, { TableName })) found.push(...Items);
  return found.map((item) => [`${item.pk.S} ${item.sk.S}`, JSON.stringify(item)]);
}

/** Every object and item of a test's service, as pairs of a name and its text. */
export async function contentsOf({ services, paths }) {
  const contents = await allItems(localTableClient(paths.socket), LOCAL_TABLE);
  for (const store of [services.inbox, services.results]) {
    for (const { key } of await store.list('')) contents.push([key, await textOf(key, await store.read(key))]);
  }
  return contents;
}

export const holding = (contents, pattern) => contents.filter(([, text]) => pattern.test(text)).map(([name]) => name);
