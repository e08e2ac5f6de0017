import { execFile } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ApiClient } from './api-client.js';
import { root } from './find-program.js';
import { portSettings } from './ports.js';
import { postgresSettings } from './postgres.js';
import { RoundRobin } from './round-robin.js';
import { outerEnvironment, TestNode } from './test-node.js';
import { password, TestWorkspace } from './workspace.js';

/** `npm run test:cluster` sets this, to give every test on PostgreSQL two nodes. */
const usualNodes = process.env.TEST_CLUSTER ? [{}, {}] : undefined;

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
  clockOffset = 0;
  nodes = [];
  /** Keeps errors that a test brings about out of its output. */
  expectsErrors = false;
  #proxy;

  /**
   * `env` adds settings. With `operator: false` the install is left without an account.
   * `nodes` lists the own settings of several processes, which then stand behind a round-robin proxy.
   */
  async start({ env = {}, operator = true, postgresUrl, nodes = postgresUrl && usualNodes } = {}) {
    this.folder = await mkdtemp(join(tmpdir(), 'holdfast-test-'));
    this.env = {
      HOLDFAST_DATA_DIR: join(this.folder, 'data'),
      HOLDFAST_LOG_LEVEL: 'warn',
      // Otherwise the machine's size would decide.
      HOLDFAST_WORKERS: process.env.TEST_WORKERS ?? '0',
      ...(await portSettings()),
      ...(postgresUrl && (await postgresSettings(postgresUrl, { migrated: operator }))),
      ...env,
    };
    this.dataDir = this.env.HOLDFAST_DATA_DIR;
    this.baseUrl = `http://localhost:${this.env.HOLDFAST_PORT}`;
    this.deliveryUrl = `http://localhost:${this.env.HOLDFAST_DELIVERY_PORT}`;
    this.s3Url = `http://localhost:${this.env.HOLDFAST_S3_PORT}`;
    this.anonymous = new ApiClient(this.baseUrl);
    if (nodes) await this.#formCluster(nodes);
    else this.nodes.push(new TestNode(this));
    await this.launch();
    if (operator) {
      const email = 'operator@example.com';
      const created = await this.order('createOperator', { email, password });
      /** The operator's workspace, on the plan without limits. */
      this.workspace = await TestWorkspace.open(this, { ...created, email });
    }
    return this;
  }

  async #formCluster(nodes) {
    const urls = {
      HOLDFAST_BASE_URL: this.baseUrl,
      HOLDFAST_DELIVERY_URL: this.deliveryUrl,
      HOLDFAST_S3_URL: this.s3Url,
    };
    this.env = { ...urls, ...this.env };
    for (const [index, own] of nodes.entries()) {
      // Nodes share a folder of blobs, but not the cache of an S3 store.
      const folder = this.env.HOLDFAST_STORAGE_URL && { HOLDFAST_DATA_DIR: `${this.dataDir}-${index}` };
      this.nodes.push(new TestNode(this, { ...(await portSettings()), ...folder, ...own }));
    }
    this.#proxy = new RoundRobin(this);
  }

  get pid() {
    return this.nodes[0].pid;
  }

  get #running() {
    return this.nodes.filter((node) => node.isRunning);
  }

  /** Starts the process, again after `halt`. It rejects with the server's own words if that refuses to start. */
  async launch(env = {}) {
    Object.assign(this.env, env);
    const launches = this.nodes.map((node) => node.launch());
    await Promise.allSettled(launches);
    await Promise.all(launches);
    await this.#proxy?.open();
  }

  async order(order, argument) {
    const result = await (this.#running[0] ?? this.nodes[0]).order(order, argument);
    this.#proxy?.noteChange();
    return result;
  }

  /** A workspace with its own owner and a key with every scope. */
  addWorkspace(options) {
    return TestWorkspace.create(this, options);
  }

  /** The server's time, in milliseconds. */
  now() {
    return Date.now() + this.clockOffset;
  }

  /** Moves the server's clock on. Sessions last 30 days; `workspace.signInAgain()` renews the owner's. */
  async advance(milliseconds, { settle = true } = {}) {
    this.clockOffset += milliseconds;
    await Promise.all(this.#running.map((node) => node.order('setClock', this.clockOffset)));
    this.#proxy?.noteChange();
    if (settle) await this.settle();
  }

  /** Waits until counters are written and no job or chore is due or running. */
  async settle() {
    if (!this.#proxy) return this.order('settle');
    // A job on one node may queue another that a node already at rest takes up.
    const progress = async () =>
      JSON.stringify(await this.sql('select count(*) as jobs, sum(attempts) as tries from jobs'));
    for (let before; before !== (await progress()); ) {
      before = await progress();
      await Promise.all(this.#running.map((node) => node.order('settle')));
    }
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
    const [code] = await Promise.all(this.nodes.map((node) => node.halt(signal)));
    this.#proxy?.close();
    return code;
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
