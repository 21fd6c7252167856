import { join } from 'node:path';
import { FolderObjects } from './folder-objects.ts';
import { ItemStore } from './items.ts';
import type { Stores } from './services.ts';
import type { Table } from './table.ts';

export function localStores(folder: string, table: Table): Stores {
  return {
    inbox: new FolderObjects(join(folder, 'inbox')),
    results: new FolderObjects(join(folder, 'results')),
    items: new ItemStore(table),
  };
}
