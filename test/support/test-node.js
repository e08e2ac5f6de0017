import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { root } from './find-program.js';

/** Extra certificates take Node longer to read than the rest of its own start, and tests call only loopback. */
export const outerEnvironment = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith('HOLDFAST_') && name !== 'NODE_EXTRA_CA_CERTS'),
);

const bundle = process.env.TEST_SERVER_BUNDLE;
const script = bundle ? join(bundle, 'server-process.mjs') : join(root, 'test/support/server-process.js');

/** One process of a test server. `own` holds the settings in which it differs from the others. */
export class TestNode {
  #child;
  #replies = new Map();
  #nextOrder = 0;

  constructor(server, own = {}) {
    this.server = server;
    this.own = own;
  }

  get isRunning() {
    return this.#child?.connected && !this.#child.killed;
  }

  /** It rejects with the server's own words if that refuses to start. */
  async launch() {
    const { server } = this;
    const child = fork(script, [String(server.clockOffset)], {
      env: { ...outerEnvironment, ...server.env, ...this.own },
      execArgv: [],
      stdio: ['ignore', 'inherit', 'pipe', 'ipc'],
    });
    this.#child = child;
    this.pid = child.pid;
    let log = '';
    child.stderr.on('data', (chunk) => {
      log += chunk;
      server.log += chunk;
      if (process.env.TEST_SERVER_LOG || (!server.expectsErrors && /"level":"error"/.test(chunk)))
        process.stderr.write(chunk);
    });
    child.on('message', (reply) => this.#replies.get(reply.id)?.(reply));
    child.on('close', () => {
      if (this.#child !== child) return;
      for (const settle of this.#replies.values()) settle({ error: `The server ended: ${log}` });
    });
    await this.#reply('ready');
  }

  #reply(id) {
    return new Promise((resolve, reject) => {
      this.#replies.set(id, ({ result, error }) => {
        this.#replies.delete(id);
        return error ? reject(new Error(error)) : resolve(result);
      });
    });
  }

  order(order, argument) {
    const id = this.#nextOrder++;
    this.#child.send({ id, order, argument });
    return this.#reply(id);
  }

  /** Resolves with the exit code. */
  async halt(signal = 'SIGTERM') {
    if (this.#child?.kill(signal)) await once(this.#child, 'close');
    return this.#child?.exitCode;
  }
}
