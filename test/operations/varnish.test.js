import { afterAll, beforeAll, expect, test } from 'vitest';
import { token } from '../support/cdn.js';
import { describeWith, useServer } from '../support/index.js';
import { freePort } from '../support/ports.js';
import { startVarnish } from '../support/proxies.js';

describeWith(['varnishd'], 'behind deploy/varnish.vcl', () => {
  const ports = {};
  const server = useServer(async () => {
    Object.assign(ports, { port: await freePort(), purgePort: await freePort() });
    return { env: { HOLDFAST_ALLOW_HOSTS: `127.0.0.1:${ports.purgePort}` } };
  });
  let varnish;
  beforeAll(async () => {
    varnish = await startVarnish({ ...ports, upstreamPort: server.env.HOLDFAST_DELIVERY_PORT });
    const body = { provider: 'http', url: `http://127.0.0.1:${ports.purgePort}/`, token };
    await server.workspace.api.ok('POST', '/api/platform/cdn', { body });
  });
  afterAll(() => varnish?.stop());

  async function visit(path, options) {
    const answer = await fetch(`http://127.0.0.1:${ports.port}${path}`, options);
    const text = await answer.text();
    // A hit names two requests: this one, and the one that filled the cache.
    return { shows: answer.ok ? text : answer.status, isHit: answer.headers.get('x-varnish').includes(' ') };
  }

  async function cachedFile(query = '') {
    const bucket = await server.workspace.addBucket();
    const { assetId } = await server.workspace.put(bucket, 'a.txt', 'first');
    const path = `/a/${assetId}${query}`;
    // Purges that are still to come from the set-up must not pass for the change's own.
    for (const wait of [1000, 4000, 4000]) await server.advance(wait);
    await visit(path);
    expect(await visit(path)).toEqual({ shows: 'first', isHit: true });
    return { bucket, assetId, path };
  }

  const call = (method, path, query) => server.workspace.api.ok(method, `/api/assets/${path}`, { query });

  test.each([
    ['a replace', '', 'second', ({ bucket }) => server.workspace.put(bucket, 'a.txt', 'second')],
    ['a delete', '?v=1', 404, ({ bucket }) => call('DELETE', `${bucket}/objects`, { key: 'a.txt' })],
    [
      "a file's switch to private",
      '',
      403,
      ({ bucket }) => call('POST', `${bucket}/objects/visibility`, { key: 'a.txt', visibility: 'private' }),
    ],
    [
      "a bucket's switch to private",
      '?v=1',
      403,
      ({ bucket }) => call('POST', `${bucket}/privacy`, { is_private: true }),
    ],
  ])('%s shows within five seconds, and other files stay cached', async (_name, query, expected, change) => {
    const bystander = await cachedFile();
    const file = await cachedFile(query);
    await change(file);
    await expect.poll(async () => (await visit(file.path)).shows, { timeout: 5000 }).toBe(expected);
    expect(await visit(bystander.path)).toEqual({ shows: 'first', isHit: true });
  });

  test('visitors cannot purge', async () => {
    const { assetId, path } = await cachedFile();
    expect((await visit('/', { method: 'POST', headers: { 'Surrogate-Key': `asset-${assetId}` } })).shows).toBe(404);
    expect((await visit(path)).isHit).toBe(true);
  });
});
