import { requireFormat, STORE_FORMAT } from './format.ts';
import { backOff, type Item, type Key, type QueryOptions, type Table } from './table.ts';

/** Values in a table, each stored with its format. */
export class ItemStore {
  readonly #table: Table;

  constructor(table: Table) {
    this.#table = table;
  }

  async get<T>(key: Key): Promise<T | undefined> {
    const item = await this.#table.get(key);
    return item && valueIn<T>(item);
  }

  put(key: Key, value: object): Promise<void> {
    return this.#table.put(itemOf(key, value));
  }

  /**
   * Replaces an item with what `update` makes of it, in one conditional write, and gives the item as it then stands.
   * `update` returns undefined to leave it. It is called again if another writer came first, or a reply was lost.
   */
  async change<T extends object>(
    key: Key,
    update: (value: T | undefined) => T | undefined | Promise<T | undefined>,
  ): Promise<T | undefined> {
    for (let tries = 0; ; await backOff(++tries)) {
      const item = await this.#table.get(key);
      const before = item && valueIn<T>(item);
      const after = await update(before);
      if (!after) return before;
      const revision = Number(item?.revision ?? 0);
      if (await this.#table.putIf({ ...itemOf(key, after), revision: revision + 1 }, revision)) return after;
    }
  }

  /** The items of one partition, in the order of their sort keys, from just past `after`. */
  async query<T>(pk: string, options: QueryOptions = {}): Promise<T[]> {
    return (await this.#table.query(pk, options)).map(valueIn<T>);
  }

  /** The items at these distinct keys, in the same order. */
  async getMany<T>(keys: Key[]): Promise<(T | undefined)[]> {
    const items = await this.#table.getMany(keys);
    const found = new Map(items.map((item) => [`${item.pk}\n${item.sk}`, valueIn<T>(item)]));
    return keys.map(({ pk, sk }) => found.get(`${pk}\n${sk}`));
  }

  putMany(entries: [Key, object][]): Promise<void> {
    return this.#table.putMany(entries.map(([key, value]) => itemOf(key, value)));
  }

  /** The keys must be distinct. */
  deleteMany(keys: Key[]): Promise<void> {
    return this.#table.deleteMany(keys);
  }
}

function itemOf(key: Key, value: object): Item {
  return { ...value, ...key, format: STORE_FORMAT };
}

function valueIn<T>({ pk: _pk, sk: _sk, revision: _revision, format, ...value }: Item): T {
  requireFormat('This store', format);
  return value as T;
}
