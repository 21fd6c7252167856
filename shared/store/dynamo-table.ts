import type { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import {
  BatchGetCommand,
  BatchWriteCommand,
  type BatchWriteCommandInput,
  DynamoDBDocumentClient,
  GetCommand,
  PutCommand,
  paginateQuery,
} from '@aws-sdk/lib-dynamodb';
import pMap from 'p-map';
import { backOff, type Item, type Key, type QueryOptions, type Table } from './table.ts';

const MOST_WRITES_A_BATCH = 25;
const MOST_READS_A_BATCH = 100;
const BATCHES_AT_ONCE = 8;
/** The try whose back-off is up to a second. */
const SLOWEST_PACE = 8;

type WriteRequest = NonNullable<BatchWriteCommandInput['RequestItems']>[string][number];

/** The DynamoDB table. Every read is from the base table, as an index can lag. */
export class DynamoTable implements Table {
  readonly #client: DynamoDBDocumentClient;
  readonly #name: string;

  constructor(client: DynamoDBClient, name: string) {
    this.#client = DynamoDBDocumentClient.from(client, { marshallOptions: { removeUndefinedValues: true } });
    this.#name = name;
  }

  async get(key: Key): Promise<Item | undefined> {
    const reply = await this.#client.send(new GetCommand({ TableName: this.#name, Key: key, ConsistentRead: true }));
    return reply.Item as Item | undefined;
  }

  async put(item: Item): Promise<void> {
    await this.#client.send(new PutCommand({ TableName: this.#name, Item: item }));
  }

  async putIf(item: Item, revision: number): Promise<boolean> {
    const condition =
      revision > 0
        ? { ConditionExpression: 'revision = :revision', ExpressionAttributeValues: { ':revision': revision } }
        : { ConditionExpression: 'attribute_not_exists(revision)' };
    try {
      await this.#client.send(new PutCommand({ TableName: this.#name, Item: item, ...condition }));
      return true;
    } catch (error) {
      if ((error as Error).name !== 'ConditionalCheckFailedException') throw error;
      return false;
    }
  }

  async query(pk: string, { after, limit, descending }: QueryOptions): Promise<Item[]> {
    const pages = paginateQuery(
      { client: this.#client, pageSize: limit },
      {
        TableName: this.#name,
        ConsistentRead: true,
        KeyConditionExpression: 'pk = :pk',
        ExpressionAttributeValues: { ':pk': pk },
        ExclusiveStartKey: after ? { pk, sk: after } : undefined,
        ScanIndexForward: !descending,
      },
    );
    const items: Item[] = [];
    for await (const { Items = [] } of pages) {
      items.push(...(Items as Item[]));
      if (limit && items.length >= limit) break;
    }
    return items.slice(0, limit);
  }

  async getMany(keys: Key[]): Promise<Item[]> {
    const items: Item[] = [];
    await inBatches(keys, MOST_READS_A_BATCH, async (Keys) => {
      const command = new BatchGetCommand({ RequestItems: { [this.#name]: { Keys, ConsistentRead: true } } });
      const { Responses, UnprocessedKeys } = await this.#client.send(command);
      items.push(...((Responses?.[this.#name] ?? []) as Item[]));
      return (UnprocessedKeys?.[this.#name]?.Keys ?? []) as Key[];
    });
    return items;
  }

  putMany(items: Item[]): Promise<void> {
    return this.#writeMany(items.map((item) => ({ PutRequest: { Item: item } })));
  }

  deleteMany(keys: Key[]): Promise<void> {
    return this.#writeMany(keys.map((key) => ({ DeleteRequest: { Key: key } })));
  }

  #writeMany(requests: WriteRequest[]): Promise<void> {
    return inBatches(requests, MOST_WRITES_A_BATCH, async (batch) => {
      const reply = await this.#client.send(new BatchWriteCommand({ RequestItems: { [this.#name]: batch } }));
      return reply.UnprocessedItems?.[this.#name] ?? [];
    });
  }
}

/** Sends each batch until `send` reports nothing left over: a throttled batch succeeds in part. */
async function inBatches<T>(entries: T[], size: number, send: (batch: T[]) => Promise<T[]>): Promise<void> {
  const starts = Array.from({ length: Math.ceil(entries.length / size) }, (_, batch) => batch * size);
  const sendWhole = async (start: number): Promise<void> => {
    let left = await send(entries.slice(start, start + size));
    for (let tries = 1; left.length > 0; tries++) {
      // DynamoDB does some of each batch, or else throws. So this ends, and to give up would only repeat a whole task.
      await backOff(Math.min(tries, SLOWEST_PACE));
      left = await send(left);
    }
  };
  await pMap(starts, sendWhole, { concurrency: BATCHES_AT_ONCE });
}
