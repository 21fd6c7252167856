import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CreateTableCommand, DescribeTableCommand } from '@aws-sdk/client-dynamodb';
import dynalite from 'dynalite';
import { LOCAL_TABLE, localTableClient } from '../../shared/store/local-table.ts';

/** Only its owner can enter the socket's folder, and so reach the table. */
export async function privateSocket(): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'cohortwise-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  return process.platform === 'win32' ? `\\\\.\\pipe\\cohortwise-${randomUUID()}` : join(folder, 'table');
}

/**
 * Starts dynalite, in memory unless it is given a folder, and gives the function that stops it.
 * It checks no signature and allows any web origin, so it listens on a socket file and never on a port.
 */
export async function startTable(socket: string, folder?: string): Promise<() => Promise<void>> {
  if (folder) await requireOpens(folder);
  const server = dynalite({ path: folder, createTableMs: 0 });
  // A worker that is busy computing must not find its connection closed.
  server.keepAliveTimeout = 0;
  await once(server.listen(socket), 'listening');

  const client = localTableClient(socket);
  const create = new CreateTableCommand({
    TableName: LOCAL_TABLE,
    BillingMode: 'PAY_PER_REQUEST',
    AttributeDefinitions: ['pk', 'sk'].map((AttributeName) => ({ AttributeName, AttributeType: 'S' })),
    KeySchema: [
      { AttributeName: 'pk', KeyType: 'HASH' },
      { AttributeName: 'sk', KeyType: 'RANGE' },
    ],
  });
  let status = await client.send(create).then(
    ({ TableDescription }) => TableDescription?.TableStatus,
    (error: Error) => (error.name === 'ResourceInUseException' ? 'ACTIVE' : Promise.reject(error)),
  );
  while (status !== 'ACTIVE') {
    await sleep(1);
    status = (await client.send(new DescribeTableCommand({ TableName: LOCAL_TABLE }))).Table?.TableStatus;
  }
  client.destroy();

  return () =>
    new Promise((resolve) => {
      server.close(() => resolve());
      server.closeAllConnections();
    });
}

/** dynalite would say only that its database is closed, and not why. */
async function requireOpens(folder: string): Promise<void> {
  const database = new (await import('level')).Level(folder);
  await database.open().catch((error: Error) => Promise.reject(error.cause ?? error));
  await database.close();
}
