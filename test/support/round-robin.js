import { once } from 'node:events';
import { Agent, createServer, request as forward } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { portNames } from './ports.js';

/** How long a node may answer for a link from what it has already looked up, and a little more. */
const staleness = 1020;

const isLinkRead = ({ method, url }, portName) =>
  /^(GET|HEAD)$/.test(method) &&
  (portName === 'HOLDFAST_DELIVERY_PORT' || /^\/([ab]\/|api\/public\/domains\/ask)/.test(url));

const withoutConnectionHeaders = (raw) => raw.filter((_, at) => !/^(connection|keep-alive)$/i.test(raw[at - (at % 2)]));

/**
 * Listens on a test server's ports and hands each request to the next running node, from the caller's own address.
 * After anything that may be a change, it holds links back until what the nodes looked up before it has lapsed.
 */
export class RoundRobin {
  #listeners = [];
  #agent = new Agent({ keepAlive: true });
  #turn = 0;
  #lastLookUp = Number.NEGATIVE_INFINITY;
  #freshAt = 0;

  constructor(server) {
    this.server = server;
  }

  noteChange() {
    this.#freshAt = this.#lastLookUp + staleness;
  }

  async open() {
    for (const name of portNames) {
      const pass = (request, response) => this.#pass(name, request, response);
      const listener = createServer({ keepAliveTimeout: 75_000 }, pass);
      this.#listeners.push(listener.on('checkContinue', pass).on('checkExpectation', pass));
      await once(listener.listen(this.server.env[name], '127.0.0.1'), 'listening');
    }
  }

  close() {
    for (const listener of this.#listeners.splice(0)) listener.close().closeAllConnections();
    this.#agent.destroy();
  }

  async #pass(portName, request, response) {
    const readsLink = isLinkRead(request, portName);
    if (readsLink && this.#freshAt > performance.now()) await sleep(this.#freshAt - performance.now());
    const running = this.server.nodes.filter((node) => node.isRunning);
    const node = running[this.#turn++ % running.length];
    if (!node || request.socket.destroyed) return void response.destroy();
    const upstream = forward({
      host: '127.0.0.1',
      port: node.own[portName],
      localAddress: request.socket.remoteAddress,
      agent: this.#agent,
      method: request.method,
      path: request.url,
      headers: withoutConnectionHeaders(request.rawHeaders),
    });
    upstream
      .on('continue', () => response.writeContinue())
      .on('error', () => response.headersSent || response.destroy());
    upstream.on('response', (answer) => {
      // Even an answer to a GET may tell of a job's change, which the test then looks for at a link.
      if (readsLink) this.#lastLookUp = performance.now();
      else this.noteChange();
      response.writeHead(answer.statusCode, withoutConnectionHeaders(answer.rawHeaders));
      // Only a stream needs this, and it would encode a header's bytes beyond ASCII a second time.
      if (answer.headers['content-type']?.startsWith('text/event-stream')) response.flushHeaders();
      answer.on('error', () => response.destroy()).pipe(response);
      // After an early refusal the upload never drains, and would block the caller's next request on this connection.
      answer.on('end', () => {
        if (upstream.writableEnded) return;
        request.unpipe(upstream).resume();
        upstream.destroy();
      });
    });
    response.on('close', () => response.writableFinished || upstream.destroy());
    if (request.headers.expect) upstream.flushHeaders();
    request.pipe(upstream);
  }
}
