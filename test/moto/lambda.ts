// moto runs functions only in Docker, so this serves Lambda's Invoke API from worker threads.
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { buffer, json } from 'node:stream/consumers';
import { MessageChannel, Worker } from 'node:worker_threads';

export async function listen(handle) {
  const server = createServer(handle);
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.closeAllConnections();
    return new Promise((closed) => server.close(closed));
  };
  return { port: server.address().port, close };
}

/**
 * Each function signs with its handler's name as its key, and calls moto through a recorder. So `calls` says which
 * function sent each request, and `logs` holds all that the functions printed.
 */
export async function startLambda(motoPort) {
  const functions = new Map();
  const workers = new Map();
  const calls = [];
  const logs = [];

  const recorder = await listen(async (incoming, outgoing) => {
    const { method, url, headers } = incoming;
    const body = await buffer(incoming);
    // A presigned URL carries its signer in the query.
    const signature = headers.authorization ?? decodeURIComponent(url);
    const [, handler, service] = /Credential=([^/]+)\/[^/]+\/[^/]+\/([^/]+)/.exec(signature);
    calls.push({ handler, service, method, url, headers, body });
    const { 'transfer-encoding': _, expect: __, ...kept } = headers;
    const options = {
      host: '127.0.0.1',
      port: motoPort,
      method,
      path: url,
      headers: { ...kept, 'content-length': body.length },
    };
    request(options, (reply) => reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers))).end(body);
  });

  function workerFor(name) {
    if (!workers.has(name)) {
      const { file, environment } = functions.get(name);
      const env = {
        ...process.env,
        ...environment,
        AWS_ACCESS_KEY_ID: name,
        AWS_ENDPOINT_URL: `http://127.0.0.1:${recorder.port}`,
      };
      delete env.POWERTOOLS_LOG_LEVEL;
      delete env.POWERTOOLS_METRICS_DISABLED;
      const worker = new Worker(new URL('./lambda-worker.mjs', import.meta.url), {
        workerData: { file, name },
        env,
        stdout: true,
        stderr: true,
      });
      for (const stream of [worker.stdout, worker.stderr]) stream.on('data', (line) => logs.push(String(line)));
      workers.set(name, worker);
    }
    return workers.get(name);
  }

  async function invoke(name, event) {
    const { port1, port2 } = new MessageChannel();
    workerFor(name).postMessage({ event, port: port2 }, [port2]);
    return (await once(port1, 'message'))[0];
  }

  const api = await listen(async (incoming, outgoing) => {
    const called = decodeURIComponent(incoming.url.split('/')[3]).split(':').at(-1);
    const [name] = [...functions].find(([, { physicalName }]) => physicalName === called);
    const { failed, payload } = await invoke(name, await json(incoming));
    outgoing.writeHead(200, failed ? { 'X-Amz-Function-Error': 'Unhandled' } : {}).end(JSON.stringify(payload));
  });

  return {
    port: api.port,
    calls,
    logs,
    invoke,
    /** Takes a function as moto's Lambda describes it. */
    add({ FunctionName, Handler, Environment }, assetFolder) {
      const module = Handler.replace(/\.handler$/, '');
      const deployed = {
        physicalName: FunctionName,
        file: join(assetFolder, `${module}.cjs`),
        environment: Environment.Variables,
      };
      functions.set(module.replace('functions/', ''), deployed);
    },
    close: () =>
      Promise.all([api.close(), recorder.close(), ...[...workers.values()].map((worker) => worker.terminate())]),
  };
}
