import { readdir } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ApiClient } from '../support/api-client.js';
import { bytesOf, describeWith, MiB, minute, noise, sha256, startServer, useServer } from '../support/index.js';
import { portSettings } from '../support/ports.js';
import { startPostgres } from '../support/postgres.js';
import { startReceiver } from '../support/receiver.js';
import { connect, contentOf, uploadParts } from '../support/s3.js';
import { startSeaweed } from '../support/seaweed.js';

test('a second server on one SQLite folder is refused', async () => {
  const server = await startServer({ operator: false });
  const { code, stderr } = await server.cli(['serve'], await portSettings());
  expect(code).toBe(1);
  expect(stderr).toMatch(/Another Holdfast server is using the data folder .* Several nodes need PostgreSQL/);
});

describeWith(['initdb', 'weed'], 'two nodes on one PostgreSQL and one S3 store', () => {
  let [postgres, seaweed, receiver, workspace, bucket, one, other] = [];
  const server = useServer(async () => {
    [postgres, seaweed, receiver] = await Promise.all([startPostgres(), startSeaweed(), startReceiver()]);
    const env = { ...seaweed.settings('nodes'), HOLDFAST_ALLOW_HOSTS: receiver.host };
    return { postgresUrl: postgres.url, env, nodes: [{}, {}] };
  });
  beforeAll(async () => {
    ({ workspace } = server);
    [one, other] = server.nodes;
    bucket = await workspace.addBucket({ slug: 'shared' });
  });
  afterAll(() => Promise.all([postgres?.stop(), seaweed?.stop(), receiver?.stop()]));

  // These pass the proxy by, and with it its waiting.
  const apiOf = (node, { headers } = workspace.owner) =>
    new ApiClient(`http://localhost:${node.own.HOLDFAST_PORT}`, headers);
  const urlOn = (node, url) =>
    url
      .replace(server.deliveryUrl, `http://localhost:${node.own.HOLDFAST_DELIVERY_PORT}`)
      .replace(server.baseUrl, apiOf(node).baseUrl);
  const onBoth = (work) => Promise.all([one, other].map(work));

  test('started at the same moment on an empty database, they migrate it once', async () => {
    const shipped = await readdir(new URL('../../src/server/app/migrations', import.meta.url));
    const applied = await server.sql('select name from migrations');
    expect(applied.map(({ name }) => `${name}.ts`).sort()).toEqual(shipped.sort());
    expect(await onBoth(async (node) => (await apiOf(node).get('/readyz')).status)).toEqual([200, 200]);
    expect(server.log).toBe('');
  });

  test('a replacement shows on both within a second', async () => {
    const { url } = await workspace.put(bucket, 'a.txt', 'old');
    const query = { key: 'a.txt', upload_temp_key: await workspace.stage(bucket, 'new') };
    const read = () => onBoth(async (node) => (await fetch(urlOn(node, url))).text());
    expect(await read()).toEqual(['old', 'old']);
    await apiOf(one).ok('POST', `/api/assets/${bucket}/objects/replace`, { query });
    await sleep(1000);
    expect(await read()).toEqual(['new', 'new']);
  });

  test('twelve downloads racing on both take exactly the three that a share allows', async () => {
    const { assetId } = await workspace.put(bucket, 'limited.txt', 'limited');
    const { id, token } = await apiOf(one).ok('POST', '/api/shares', { body: { assetId, maxDownloads: 3 } });
    const take = (node) => apiOf(node, { headers: {} }).post(`/api/public/shares/${token}/downloads`);
    const answers = (await Promise.all(Array.from({ length: 6 }, () => onBoth(take)))).flat();
    expect(answers.map(({ status }) => status).sort()).toEqual([...Array(3).fill(200), ...Array(9).fill(410)]);
    const { url } = answers.find(({ status }) => status === 200).body;
    const statuses = () => onBoth(async (node) => (await fetch(urlOn(node, url))).status);
    expect(await statuses()).toEqual([200, 200]);
    await apiOf(one).ok('DELETE', `/api/shares/${id}`);
    expect(await statuses()).toEqual([410, 410]);
  });

  test('a key, a session and a signed link revoked on one are refused by the other at once', async () => {
    const { assetId } = await workspace.put(await workspace.addBucket({ isPrivate: true }), 'a.txt', 'secret');
    const key = await workspace.owner.ok('POST', '/api/workspaces/current/api-keys', { body: { name: 'Short' } });
    const member = await workspace.addMember('admin');
    const link = await workspace.owner.ok('POST', `/api/assets/${assetId}/signed-url`);
    const tries = [
      [
        () => apiOf(other, { headers: { 'X-API-Key': key.key } }).get('/api/assets/'),
        () => apiOf(one).ok('DELETE', `/api/workspaces/current/api-keys/${key.id}`),
        401,
      ],
      [() => apiOf(other, member).get('/api/assets/'), () => apiOf(one, member).ok('POST', '/api/auth/logout'), 401],
      [
        () => fetch(urlOn(other, `${workspace.linkTo(assetId)}?token=${link.token}`)),
        () => apiOf(one).ok('DELETE', `/api/assets/${assetId}/signed-urls/${link.id}`),
        403,
      ],
    ];
    for (const [use, revoke, refusal] of tries) {
      expect((await use()).status).toBe(200);
      await revoke();
      expect((await use()).status).toBe(refusal);
    }
  });

  test('they count against one rate limit', async () => {
    const body = { token: 'unknown', password: 'long enough password' };
    const statuses = [];
    for (let turn = 0; turn < 12; turn++) {
      statuses.push(
        (await apiOf(server.nodes[turn % 2], {}).post('/api/auth/password-reset/confirm', { body })).status,
      );
    }
    expect(statuses.map((status) => status === 429)).toEqual([...Array(10).fill(false), true, true]);
  });

  test("a tus upload goes on from node to node, and one's event stream tells of the other's work", async () => {
    const stream = await fetch(`${apiOf(one).baseUrl}/api/events/stream`, { headers: workspace.api.headers });
    const bytes = noise(3 * MiB);
    const body = { bucketId: bucket, files: [{ filename: 'resumed.bin', size: bytes.length }] };
    const [session] = (await apiOf(other).ok('POST', '/api/upload-batches', { body })).files;
    for (const [index, node] of [other, one, other].entries()) {
      const headers = {
        'Tus-Resumable': '1.0.0',
        'Content-Type': 'application/offset+octet-stream',
        'Upload-Offset': index * MiB,
      };
      const piece = bytes.subarray(index * MiB, (index + 1) * MiB);
      expect((await fetch(urlOn(node, session.tusUrl), { method: 'PATCH', headers, body: piece })).status).toBe(204);
    }
    await apiOf(other).ok('POST', `/api/upload-sessions/${session.id}/complete`);
    let [events, ready] = [''];
    for await (const text of stream.body.pipeThrough(new TextDecoderStream())) {
      events += text;
      ready = /^data: (.*"status":"ready".*)\n/m.exec(events);
      if (ready) break;
    }
    const link = workspace.linkTo(JSON.parse(ready[1]).upload.objectAssetId);
    expect(sha256(await bytesOf(fetch(urlOn(one, link))))).toBe(sha256(bytes));
  });

  test('the requests of an S3 multipart upload may each meet another node', async () => {
    const { s3 } = await connect(server);
    const object = { Bucket: 'shared', Key: 'joined' };
    const parts = [noise(5 * MiB, 1), noise(MiB, 2)];
    await s3.completeMultipartUpload(await uploadParts(s3, object, parts));
    expect(sha256(await contentOf(s3.getObject(object)))).toBe(sha256(Buffer.concat(parts)));
  });

  test("with roles split, each node does its own part, and a killed node's job finishes on another", async () => {
    const body = { url: receiver.urlOf('/held'), events: ['asset.revision.published'] };
    const webhook = await workspace.api.ok('POST', '/api/platform/webhooks', { body });
    const deliveries = () => workspace.api.ok('GET', `/api/platform/webhooks/${webhook.id}/deliveries`);
    receiver.answers['/held'] = () => {};
    await other.halt();
    const { url } = await workspace.put(bucket, 'announced.txt', 'announced');
    await expect.poll(() => receiver.at('/held'), { interval: 5 }).toHaveLength(1);
    await one.halt('SIGKILL');
    delete receiver.answers['/held'];

    [one.own.HOLDFAST_ROLES, other.own.HOLDFAST_ROLES] = ['api', 'delivery,worker'];
    await one.launch();
    await server.advance(minute);
    expect(receiver.at('/held')).toHaveLength(1);
    expect(JSON.stringify(await deliveries())).not.toContain('"status":"delivered"');
    await expect(fetch(urlOn(one, url))).rejects.toMatchObject({ cause: { code: 'ECONNREFUSED' } });

    await other.launch();
    await server.settle();
    expect(receiver.at('/held')).toHaveLength(2);
    expect(await server.sql('select status from webhook_deliveries')).toEqual([{ status: 'delivered' }]);
    expect(await (await fetch(urlOn(other, url))).text()).toBe('announced');
    const statusOnOther = async (path) => (await fetch(apiOf(other).baseUrl + path)).status;
    expect([await statusOnOther('/api/server'), await statusOnOther('/readyz')]).toEqual([404, 200]);
  });
});
