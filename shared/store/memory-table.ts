import type { Item, Key, QueryOptions, Table } from './table.ts';

/**
 * The table of a run that keeps nothing. Loading dynalite and the AWS SDK would take longer than a small run does.
 * Items are held as JSON, so that, as in DynamoDB, they share nothing with the caller and lose what is undefined.
 */
export class MemoryTable implements Table {
  readonly #partitions = new Map<string, Map<string, string>>();

  async get(key: Key): Promise<Item | undefined> {
    return this.#read(key);
  }

  async put(item: Item): Promise<void> {
    this.#write(item);
  }

  async putIf(item: Item, revision: number): Promise<boolean> {
    if ((this.#read(item)?.revision ?? 0) !== revision) return false;
    this.#write(item);
    return true;
  }

  async query(pk: string, { after, limit, descending }: QueryOptions): Promise<Item[]> {
    // DynamoDB orders keys by their UTF-8 bytes.
    const compare = (a: string, b: string): number => (descending ? -1 : 1) * Buffer.from(a).compare(Buffer.from(b));
    const keys = [...(this.#partitions.get(pk)?.keys() ?? [])].filter((sk) => !after || compare(sk, after) > 0);
    return this.getMany(
      keys
        .sort(compare)
        .slice(0, limit)
        .map((sk) => ({ pk, sk })),
    );
  }

  async getMany(keys: Key[]): Promise<Item[]> {
    return keys.flatMap((key) => this.#read(key) ?? []);
  }

  async putMany(items: Item[]): Promise<void> {
    for (const item of items) this.#write(item);
  }

  async deleteMany(keys: Key[]): Promise<void> {
    for (const { pk, sk } of keys) this.#partitions.get(pk)?.delete(sk);
  }

  #read({ pk, sk }: Key): Item | undefined {
    const json = this.#partitions.get(pk)?.get(sk);
    return json === undefined ? undefined : JSON.parse(json);
  }

  #write(item: Item): void {
    const partition = this.#partitions.get(item.pk) ?? new Map<string, string>();
    this.#partitions.set(item.pk, partition.set(item.sk, JSON.stringify(item)));
  }
}
