import { afterAll, beforeAll, inject, onTestFinished, test } from 'vitest';
import { TestServer } from './server.js';

export * from './files.js';
export { describeWith, findProgram } from './programs.js';
export { rawRequest } from './raw-request.js';
export { runCli } from './server.js';
export { password, putBytes } from './workspace.js';

export const second = 1000;
export const minute = 60 * second;
export const hour = 60 * minute;
export const day = 24 * hour;

/** For what each node keeps for itself, such as exact counts, which `npm run test:cluster` must skip. */
export const oneNodeTest = test.skipIf(process.env.TEST_CLUSTER);

/** A server for the file or `describe` block, on the database of this run. `options` may be a function. */
export function useServer(options = {}) {
  const server = new TestServer();
  beforeAll(async () => {
    await server.start({
      postgresUrl: inject('postgresUrl'),
      ...(typeof options === 'function' ? await options() : options),
    });
  });
  afterAll(() => server.stop());
  return server;
}

/** A server for the running test alone. */
export function startServer(options = {}) {
  const server = new TestServer();
  onTestFinished(() => server.stop());
  return server.start({ postgresUrl: inject('postgresUrl'), ...options });
}
