// The deployed site on loopback: a stand-in for Cognito's hosted pages, and one for API Gateway in front of `serve`.
import { hash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { resolve } from 'node:path';
import { text } from 'node:stream/consumers';

const CLIENT = 'dashboard-client';

async function listen(answer) {
  const server = createServer(async (request, response) => {
    const { statusCode, headers, body } = await answer(new URL(request.url, 'http://127.0.0.1'), request);
    response.writeHead(statusCode, headers).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { server, origin: `http://127.0.0.1:${server.address().port}` };
}

/** Whoever signs in is an adviser for Nursing. `heard` is everything that the sign-in pages were sent. */
export async function startMockCognito(serve) {
  const { siteReply } = await import(resolve('dist/bundle/functions/site.cjs'));
  const challenges = new Map();
  const mock = { idTokens: new Set(), refreshTokens: new Set(), heard: [], renewals: 0 };
  const issue = (tokens) => [...tokens.add(randomUUID())].at(-1);
  const json = (statusCode, value) => ({
    statusCode,
    headers: { 'content-type': 'application/json', 'access-control-allow-origin': gateway.origin },
    body: JSON.stringify(value),
  });

  function grant({ grant_type, code, code_verifier = '', redirect_uri, refresh_token }) {
    const tokens = () => ({ id_token: issue(mock.idTokens), access_token: 'not for the API', expires_in: 900 });
    if (grant_type === 'refresh_token' && mock.refreshTokens.has(refresh_token)) {
      mock.renewals++;
      return json(200, tokens());
    }
    const isProven = challenges.get(code) === hash('sha256', code_verifier, 'base64url') && challenges.delete(code);
    return grant_type === 'authorization_code' && isProven && redirect_uri === mock.home
      ? json(200, { ...tokens(), refresh_token: issue(mock.refreshTokens) })
      : json(400, { error: 'invalid_grant' });
  }

  function signInPage({ response_type, redirect_uri, code_challenge_method, code_challenge, state }) {
    if (response_type !== 'code' || redirect_uri !== mock.home || code_challenge_method !== 'S256')
      return json(400, {});
    const code = randomUUID();
    challenges.set(code, code_challenge);
    const back = (name, answer) => `<a href="${mock.home}?${new URLSearchParams({ ...answer, state })}">${name}</a>`;
    const body = back('Allow', { code }) + back('Deny', { error: 'access_denied', error_description: 'No such user.' });
    return { statusCode: 200, headers: { 'content-type': 'text/html' }, body };
  }

  const cognito = await listen(async ({ pathname, search }, request) => {
    const given = Object.fromEntries(new URLSearchParams(search || (await text(request))));
    mock.heard.push({ pathname, given, referer: request.headers.referer });
    if (pathname === '/favicon.ico') return { statusCode: 204 };
    if (given.client_id !== CLIENT) return json(400, { error: 'invalid_client' });
    if (pathname === '/oauth2/authorize') return signInPage(given);
    if (pathname === '/oauth2/token') return grant(given);
    if (pathname === '/oauth2/revoke') return json(200, mock.refreshTokens.delete(given.token));
    return { statusCode: 302, headers: { location: given.logout_uri } };
  });

  const signIn = {
    clientId: CLIENT,
    scope: 'openid email',
    authorizeUrl: `${cognito.origin}/oauth2/authorize`,
    tokenUrl: `${cognito.origin}/oauth2/token`,
    logoutUrl: `${cognito.origin}/logout`,
  };
  const gateway = await listen(async ({ pathname, search }, { headers }) => {
    if (!pathname.startsWith('/api/')) return siteReply(pathname.slice(1), { signIn, connectsTo: [cognito.origin] });
    if (!mock.idTokens.has(headers.authorization?.slice('Bearer '.length)))
      return json(401, { message: 'Unauthorized' });
    const answer = await fetch(serve.origin + pathname + search, {
      headers: { authorization: `Bearer ${serve.token}`, 'cohortwise-view-as': 'role=adviser&group=Nursing' },
    });
    return json(answer.status, await answer.json());
  });

  return Object.assign(mock, {
    home: `${gateway.origin}/`,
    stop() {
      for (const { server } of [cognito, gateway]) server.close().closeAllConnections();
    },
  });
}
