// The dashboard's static files, which hold no data and need no token.
import { readdir, readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import type { APIGatewayProxyEventV2 } from 'aws-lambda';
import type { SiteConfig } from '../shared/api/contract.ts';
import { jsonReply, type Reply, SAFE_HEADERS } from '../shared/api/http.ts';

const FOLDER = join(import.meta.dirname, '../site');
const TYPES: Record<string, string> = {
  '.css': 'text/css',
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.svg': 'image/svg+xml',
};

export interface Site extends SiteConfig {
  /** The origins besides its own that the page may call: sign-in, and the inbox. */
  connectsTo: string[];
}

export function handler({ pathParameters }: Pick<APIGatewayProxyEventV2, 'pathParameters'>): Promise<Reply> {
  return siteReply(pathParameters?.file, JSON.parse(process.env.Site ?? ''));
}

export async function siteReply(file: string | undefined, { signIn, connectsTo }: Site): Promise<Reply> {
  const name = file || 'index.html';
  if (name === 'config.json') return jsonReply(200, { signIn } satisfies SiteConfig);
  const type = TYPES[extname(name)];
  if (!type || !(await readdir(FOLDER)).includes(name)) return jsonReply(404, { message: 'There is no such page.' });
  const policy = [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self' data:",
    ["connect-src 'self'", ...connectsTo].join(' '),
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ];
  return {
    statusCode: 200,
    headers: {
      ...SAFE_HEADERS,
      'content-security-policy': policy.join('; '),
      'content-type': `${type}; charset=utf-8`,
      'cross-origin-opener-policy': 'same-origin',
    },
    body: await readFile(join(FOLDER, name), 'utf8'),
  };
}
