import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/** An HTTP server on loopback that records what it is sent. `answers[path]` may take over the response. */
export async function startReceiver() {
  const received = [];
  const answers = {};
  const server = createServer(async (request, response) => {
    const body = await text(request);
    received.push({ path: request.url, headers: request.headers, body, json: body && JSON.parse(body) });
    if (answers[request.url]) answers[request.url](response);
    else response.writeHead(204).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${server.address().port}`;
  return {
    host,
    answers,
    urlOf: (path) => `http://${host}${path}`,
    at: (path) => received.filter((entry) => entry.path === path),
    stop() {
      server.close().closeAllConnections();
    },
  };
}
