import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { startMockCdn, token } from '../support/cdn.js';
import { fillStatements } from '../support/fill-bucket.js';
import { hour, minute, second, useServer } from '../support/index.js';

const mock = await startMockCdn();
afterAll(() => mock.stop());
const server = useServer({ env: { HOLDFAST_ALLOW_HOSTS: mock.host } });
const route = '/api/platform/cdn';

/** A workspace with one file, and then a connection to an account of its own at the mock. */
async function connected(provider, settings = {}) {
  const workspace = await server.addWorkspace();
  const bucket = await workspace.addBucket();
  const file = await workspace.put(bucket, 'a.txt', 'first');
  await server.settle();
  const cdn = mock.addAccount(provider);
  const { id } = await workspace.api.ok('POST', route, { body: { ...cdn.settings, ...settings } });
  const path = `${route}/${id}`;
  onTestFinished(() => workspace.api.delete(path));
  const status = async () => (await workspace.api.ok('GET', route)).items[0];
  const replace = () => workspace.put(bucket, 'a.txt', String(Math.random()));
  return { workspace, bucket, file, tag: `asset-${file.assetId}`, cdn, path, status, replace };
}

async function letPass(...waits) {
  for (const wait of waits) await server.advance(wait);
}

/** Long enough for a purge and then its repeat. */
const drain = () => letPass(second, 4 * second, 4 * second);

/** Adds files, and changes them all in one transaction. */
const changeMany = ({ assetId }, bucket, count) =>
  server.sql([
    ...fillStatements({ like: assetId, to: count - 1, parent: "''", name: "'f' || n" }),
    `update files set focal_x = 0.5, focal_y = 0.5 where bucket_id = '${bucket}'`,
  ]);

describe.each([
  ['cloudflare', 'HTTP 401: Authentication error'],
  ['fastly', 'HTTP 401: Provided credentials are missing or invalid'],
  ['bunny', 'HTTP 401: Authorization has been denied'],
  ['http', 'HTTP 403'],
])('%s', (provider, refusal) => {
  test('is purged twice for a change, and the test says what it thinks of the token', async () => {
    const { workspace, bucket, tag, cdn, path, status, replace } = await connected(provider, { callsPerMinute: 20 });
    await replace();
    await drain();
    expect(cdn.purges.splice(0)).toEqual([[tag], [tag]]);
    expect(await status()).toMatchObject({ pendingTags: 0, failures: 0, lastPurgedAt: expect.any(String) });

    await workspace.api.ok('POST', `/api/assets/${bucket}/privacy`, { query: { is_private: true } });
    await drain();
    expect(cdn.purges.at(-1)).toEqual([provider === 'bunny' ? 'the whole zone' : `bucket-${bucket}`]);

    expect(await workspace.api.ok('POST', `${path}/test`)).toEqual({ purged: true });
    expect(cdn.purges.at(-1)).toEqual(['asset-test']);
    await workspace.api.ok('PUT', path, { body: { ...cdn.settings, token: `${token}-mistyped`, callsPerMinute: 20 } });
    expect(await workspace.api.post(`${path}/test`)).toMatchObject({
      status: 502,
      body: { message: { code: 'cdn_purge_failed', message: `The test purge failed. ${refusal}` } },
    });
  });
});

test("answers carry the bucket's and the workspace's tags while a CDN is connected", async () => {
  const { workspace, bucket, file, tag, path } = await connected('fastly');
  const tagsOf = async () => {
    const { headers } = await fetch(file.url, { method: 'HEAD' });
    return ['surrogate-key', 'cache-tag', 'cdn-tag'].map((name) => headers.get(name));
  };
  const all = [tag, `bucket-${bucket}`, `workspace-${workspace.id}`];
  expect(await tagsOf()).toEqual([all.join(' '), all.join(','), tag]);
  await workspace.api.ok('DELETE', path);
  expect(await tagsOf()).toEqual([tag, tag, tag]);
});

test('tags go in full batches, and never in more calls a minute than allowed', async () => {
  const { workspace, bucket, file, cdn, path, status } = await connected('cloudflare');
  await changeMany(file, bucket, 650);
  await letPass(...Array(7).fill(second));
  expect(cdn.purges.map((tags) => tags.length)).toEqual([100, 100, 100, 100, 100]);
  expect(await status()).toMatchObject({ callsPerMinute: 5, pendingTags: 650, nextCallAt: expect.any(String) });
  expect((await workspace.api.post(`${path}/test`)).status).toBe(429);
  await letPass(minute, second);
  expect(new Set(cdn.purges.slice(0, 7).flat()).size).toBe(650);
});

test("a backlog of more than five minutes becomes its bucket's tag", async () => {
  const { bucket, file, cdn, status } = await connected('cloudflare', { callsPerMinute: 1 });
  await changeMany(file, bucket, 501);
  await letPass(second, minute);
  expect(cdn.purges).toEqual([[`bucket-${bucket}`], [`bucket-${bucket}`]]);
  expect((await status()).pendingTags).toBe(0);
});

test("files that left their bucket are not covered by the new bucket's tag", async () => {
  const { workspace, bucket, file, cdn } = await connected('cloudflare', { callsPerMinute: 1 });
  const destination = await workspace.addBucket();
  await server.sql([
    ...fillStatements({ like: file.assetId, to: 500, parent: "''", name: "'f' || n" }),
    `update files set bucket_id = '${destination}' where bucket_id = '${bucket}'`,
  ]);
  await letPass(second, minute, minute);
  expect(cdn.purges.flat()).toContain(`workspace-${workspace.id}`);
});

test('a change during a call gets calls of its own', async () => {
  const { tag, cdn, replace } = await connected('http');
  cdn.interfere = async () => void (cdn.calls === 2 && (await replace()));
  await replace();
  await drain();
  await drain();
  expect(cdn.purges).toEqual([[tag], [tag], [tag], [tag]]);
});

test('failures back off, show, notify and survive a crash, and a test that works ends the wait', async () => {
  const { workspace, tag, cdn, path, status, replace } = await connected('cloudflare');
  cdn.interfere = () => [429, { errors: [{ message: `Slow down, ${token}\0` }] }, { 'Retry-After': '600' }];
  await replace();
  await letPass(second, 9 * minute);
  await replace();
  await letPass(second);
  expect(cdn.calls).toBe(1);
  expect(await status()).toMatchObject({ failures: 1, pendingTags: 1, lastError: 'HTTP 429: Slow down, … ' });

  cdn.interfere = () => [200, { success: false }];
  await letPass(...Array(7).fill(5 * minute), minute);
  expect(await status()).toMatchObject({ failures: 8, lastError: 'HTTP 200: the answer does not confirm the purge' });
  expect((await workspace.owner.ok('GET', '/api/notifications')).items).toMatchObject([{ kind: 'cdn.failing' }]);

  await server.restart({ signal: 'SIGKILL' });
  cdn.interfere = undefined;
  await workspace.api.ok('POST', `${path}/test`);
  await drain();
  expect(cdn.purges).toEqual([['asset-test'], [tag], [tag]]);
  expect(await status()).toMatchObject({ failures: 0, pendingTags: 0 });
});

test('a file, a bucket or the workspace can be purged on request', async () => {
  const { workspace, bucket, file, tag, cdn, path } = await connected('http');
  for (const assetId of [file.assetId, bucket, undefined]) {
    expect((await workspace.api.post(`${route}/purge`, { body: { assetId } })).status).toBe(202);
  }
  await drain();
  expect(new Set(cdn.purges.flat())).toEqual(new Set([tag, `bucket-${bucket}`, `workspace-${workspace.id}`]));
  await workspace.api.ok('DELETE', path);
  expect((await workspace.api.post(`${route}/purge`, { body: {} })).status).toBe(409);
});

test("a connection hears only of its own workspace, unless it is the operator's for all", async () => {
  const { workspace, tag, replace, cdn: own } = await connected('http');
  const neighbour = await connected('http');
  const shared = mock.addAccount('http');
  const body = { ...shared.settings, allWorkspaces: true };
  const admin = await server.workspace.addMember('admin');
  for (const caller of [workspace.owner, server.workspace.api, admin]) {
    expect((await caller.post(route, { body })).status).toBe(403);
  }
  const { id } = await server.workspace.owner.ok('POST', route, { body });
  expect((await admin.put(`${route}/${id}`, { body: shared.settings })).status).toBe(403);
  expect((await admin.delete(`${route}/${id}`)).status).toBe(403);
  expect((await workspace.api.ok('GET', route)).purgedByOperator).toBe(true);
  await replace();
  await drain();
  expect([own.purges[0], shared.purges[0], neighbour.cdn.purges]).toEqual([[tag], [tag], []]);
  await server.workspace.owner.ok('DELETE', `${route}/${id}`);
});

test('a deleted workspace is purged before its connection goes', async () => {
  const { workspace, cdn } = await connected('http');
  await server.order('addWorkspace', { name: 'Another', plan: 'hobby', ownerId: workspace.ownerId });
  await workspace.owner.ok('DELETE', '/api/workspaces/current', { body: { name: 'Test workspace' } });
  await drain();
  await drain();
  expect(cdn.purges.flat().filter((tag) => tag === `workspace-${workspace.id}`)).toHaveLength(2);
  await letPass(hour);
  expect(await server.sql('select id from cdn_connections where workspace_id is null')).toEqual([]);
});

test('tokens are stored encrypted, and settings that cannot work are refused', async () => {
  const { workspace, cdn, status } = await connected('bunny');
  expect(JSON.stringify([await server.sql('select * from cdn_connections'), await status()])).not.toContain(token);
  const refusalOf = async (change) =>
    (await workspace.api.post(route, { body: { ...cdn.settings, ...change } })).status;
  expect(await refusalOf({})).toBe(409);
  expect(await refusalOf({ zone: '1/../2' })).toBe(400);
  expect(await refusalOf({ token: `${token}\r\nX-Other: 1` })).toBe(400);
  expect(await refusalOf({ callsPerMinute: 121 })).toBe(400);
  // The server itself is the one private address that is not allowed here.
  expect(await refusalOf({ url: server.baseUrl })).toBe(422);
});
