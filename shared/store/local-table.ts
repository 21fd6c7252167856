import { Agent } from 'node:http';
import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { DynamoTable } from './dynamo-table.ts';
import type { Table } from './table.ts';

export const LOCAL_TABLE = 'cohortwise';

/** Every setting is given, so the SDK looks for no profile, credentials or endpoint, and opens only the socket. */
export function localTableClient(socketPath: string): DynamoDBClient {
  return new DynamoDBClient({
    endpoint: 'http://127.0.0.1',
    region: 'local',
    credentials: { accessKeyId: 'local', secretAccessKey: 'local' },
    defaultsMode: 'standard',
    useFipsEndpoint: false,
    useDualstackEndpoint: false,
    requestHandler: { httpAgent: new Agent({ keepAlive: true, socketPath } as object) },
  });
}

/** The table of the dynalite that listens on this socket file. */
export function localTable(socket: string): Table {
  return new DynamoTable(localTableClient(socket), LOCAL_TABLE);
}
