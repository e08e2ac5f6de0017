import { execFile, fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ApiClient } from './api-client.js';
import { root } from './find-program.js';
import { portSettings } from './ports.js';
import { postgresSettings } from './postgres.js';
import { password, TestWorkspace } from './workspace.js';

const outerEnvironment = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith('HOLDFAST_')),
);

/** Runs the real command line. It resolves whatever the exit code. */
export function runCli(args, { env = {}, cwd = tmpdir() } = {}) {
  return new Promise((resolve) => {
    const options = { cwd, env: { ...outerEnvironment, ...env }, maxBuffer: 2 ** 28 };
    execFile(process.execPath, [join(root, 'bin/holdfast.js'), ...args], options, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

/** The built server in a process of its own, on its own data folder and ports. */
export class TestServer {
  log = '';
  #child;
  #offset = 0;
  #replies = new Map();
  #nextOrder = 0;

  /** `env` adds settings. With `operator: false` the install is left without an account. */
  async start({ env = {}, operator = true, postgresUrl } = {}) {
    this.folder = await mkdtemp(join(tmpdir(), 'holdfast-test-'));
    this.env = {
      HOLDFAST_DATA_DIR: join(this.folder, 'data'),
      HOLDFAST_LOG_LEVEL: 'warn',
      ...(await portSettings()),
      ...(postgresUrl && (await postgresSettings(postgresUrl))),
      ...env,
    };
    this.dataDir = this.env.HOLDFAST_DATA_DIR;
    this.baseUrl = `http://localhost:${this.env.HOLDFAST_PORT}`;
    this.deliveryUrl = `http://localhost:${this.env.HOLDFAST_DELIVERY_PORT}`;
    this.s3Url = `http://localhost:${this.env.HOLDFAST_S3_PORT}`;
    this.anonymous = new ApiClient(this.baseUrl);
    await this.launch();
    if (operator) {
      const email = 'operator@example.com';
      const created = await this.order('createOperator', { email, password });
      /** The operator's workspace, on the plan without limits. */
      this.workspace = await TestWorkspace.open(this, { ...created, email });
    }
    return this;
  }

  /** Starts the process, again after `halt`. It rejects with the server's own words if that refuses to start. */
  async launch(env = {}) {
    Object.assign(this.env, env);
    const child = fork(join(root, 'test/support/server-process.js'), [String(this.#offset)], {
      env: { ...outerEnvironment, ...this.env },
      execArgv: [],
      stdio: ['ignore', 'inherit', 'pipe', 'ipc'],
    });
    this.#child = child;
    this.pid = child.pid;
    const logStart = this.log.length;
    child.stderr.on('data', (chunk) => {
      this.log += chunk;
      if (process.env.TEST_SERVER_LOG || /"level":"error"/.test(chunk)) process.stderr.write(chunk);
    });
    child.on('message', (reply) => this.#replies.get(reply.id)?.(reply));
    child.on('close', () => {
      if (this.#child !== child) return;
      for (const settle of this.#replies.values()) settle({ error: `The server ended: ${this.log.slice(logStart)}` });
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
    if (!this.#child.connected) return Promise.reject(new Error(`The server is not running: ${this.log}`));
    const id = this.#nextOrder++;
    this.#child.send({ id, order, argument });
    return this.#reply(id);
  }

  /** A workspace with its own owner and a key with every scope. */
  addWorkspace(options) {
    return TestWorkspace.create(this, options);
  }

  /** The server's time, in milliseconds. */
  now() {
    return Date.now() + this.#offset;
  }

  /** Moves the server's clock on. Sessions last 30 days; `workspace.signInAgain()` renews the owner's. */
  async advance(milliseconds, { settle = true } = {}) {
    this.#offset += milliseconds;
    await this.order('setClock', this.#offset);
    if (settle) await this.settle();
  }

  /** Waits until counters are written and no job or chore is due or running. */
  settle() {
    return this.order('settle');
  }

  /** For facts that no route shows, and for filling large tables. */
  sql(text) {
    return this.order('sql', text);
  }

  cli(args, env = {}) {
    return runCli(args, { env: { ...this.env, ...env }, cwd: this.folder });
  }

  /** Ends the process and keeps its data. Resolves with the exit code. */
  async halt(signal = 'SIGTERM') {
    if (this.#child?.kill(signal)) await once(this.#child, 'close');
    return this.#child?.exitCode;
  }

  async restart({ signal, env } = {}) {
    await this.halt(signal);
    await this.launch(env);
  }

  async stop() {
    await this.halt('SIGKILL');
    if (this.folder) await rm(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
