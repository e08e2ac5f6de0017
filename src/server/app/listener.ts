import { once } from 'node:events';
import { createServer, type RequestListener, type Server, type ServerResponse } from 'node:http';
import { minute, second } from '../platform/clock.js';
import { errorCode, errorMessage, StartupError } from '../platform/errors.js';

/** A connection on which nothing moves for this long is dropped. */
const idleLimit = 2 * minute;

/**
 * Begins the requests of one turn of the event loop together, once all have been read. They then take each step side
 * by side, with its code in the processor's cache, and their answers wake a proxy once instead of one by one.
 */
function inBatches(handler: RequestListener): RequestListener {
  const waiting: ServerResponse[] = [];
  const begin = () => {
    for (const response of waiting.splice(0)) handler(response.req, response);
  };
  return (_request, response) => {
    if (waiting.push(response) === 1) setImmediate(begin);
  };
}

export async function listen(handle: RequestListener, host: string, port: number, setting: string): Promise<Server> {
  const handler = inBatches(handle);
  // An upload may take hours, so only idleness ends it. Keep-alive outlasts the minute that proxies reuse a connection for.
  const server = createServer({ requestTimeout: 0, headersTimeout: minute, keepAliveTimeout: 75 * second }, handler);
  server.timeout = idleLimit;
  // Handlers ask for the body once they have accepted the request; see `bodyOf`.
  server.on('checkContinue', handler);
  // S3 passes over any other expectation, where Node would answer 417.
  server.on('checkExpectation', handler);
  try {
    await once(server.listen({ host, port, backlog: 4096 }), 'listening');
  } catch (error) {
    const cause = errorCode(error) === 'EADDRINUSE' ? 'the port is already in use' : errorMessage(error);
    throw new StartupError(`Cannot listen on ${host}:${port}: ${cause}. Change HOLDFAST_HOST or ${setting}.`);
  }
  return server;
}

/** How long a stop waits for requests in progress. */
export const stopTimeout = 25 * second;

/** Lets requests in progress finish, for as long as `stopTimeout`. */
export async function closeListener(server: Server): Promise<void> {
  const closed = once(server.close(), 'close');
  const sweep = setInterval(() => server.closeIdleConnections(), 20);
  const deadline = setTimeout(() => server.closeAllConnections(), stopTimeout);
  // A busy keep-alive connection is never idle, so its next answer must be its last.
  server.prependListener('request', (_request, response) => response.setHeader('Connection', 'close'));
  await closed;
  clearInterval(sweep);
  clearTimeout(deadline);
}
