import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { MiB, minute, noise, picture, rawRequest, sha256, useServer } from '../support/index.js';
import { usePlansFile } from '../support/plans-file.js';

// Several nodes stand behind a proxy, whose own connections would choose the worker.
describe.skipIf(process.env.TEST_CLUSTER || process.platform !== 'linux')('with two workers', () => {
  const plans = { personal: { deliveriesPerClientMinute: 5 }, pro: { deliveryBytesPerMonth: 30 } };
  const server = useServer({ env: { HOLDFAST_WORKERS: '2', HOLDFAST_PLANS_FILE: usePlansFile(plans) } });
  /** Connections go to the workers in turn, so each of these stays with another. */
  const agents = [0, 1].map(() => new Agent({ keepAlive: true, maxSockets: 1 }));
  let bucket;

  const workerPids = () =>
    readFileSync(`/proc/${server.pid}/task/${server.pid}/children`, 'utf8').trim().split(' ').map(Number);
  const fromBoth = (url) => Promise.all(agents.map((agent) => rawRequest(url, { agent })));
  const textsAt = async (url) => (await fromBoth(url)).map(({ status, text }) => (status === 200 ? text : status));
  const metric = async (name) =>
    Number(new RegExp(`^holdfast_${name} (\\d+)$`, 'm').exec((await server.workspace.owner.get('/metrics')).body)[1]);

  async function statusesInTurn(url, count) {
    const statuses = [];
    for (let index = 0; index < count; index++) {
      statuses.push((await rawRequest(url, { agent: agents[index % 2] })).status);
      // A worker reports its bytes just after sending them, and before it answers anything else.
      await rawRequest(`${server.deliveryUrl}/`, { agent: agents[index % 2] });
    }
    return statuses;
  }

  async function fileOn(plan) {
    const workspace = await server.addWorkspace({ plan });
    return { workspace, ...(await workspace.put(await workspace.addBucket(), 'a.txt', 'ten bytes!')) };
  }

  beforeAll(async () => {
    for (const agent of agents) await rawRequest(`${server.deliveryUrl}/`, { agent });
    bucket = await server.workspace.addBucket();
  });
  afterAll(() => {
    for (const agent of agents) agent.destroy();
  });

  test('every change shows on both as soon as it is acknowledged', async () => {
    const { workspace } = server;
    const { url } = await workspace.put(bucket, 'changing.txt', 'first');
    for (let round = 0; round < 10; round++) {
      await workspace.put(bucket, 'changing.txt', `put ${round}`);
      expect(await textsAt(url)).toEqual([`put ${round}`, `put ${round}`]);
      // This one is committed by a job, and acknowledged by the answer to a poll.
      await workspace.upload(bucket, 'changing.txt', `job ${round}`);
      expect(await textsAt(url)).toEqual([`job ${round}`, `job ${round}`]);
    }
    await workspace.api.ok('DELETE', `/api/assets/${bucket}/objects`, { query: { key: 'changing.txt' } });
    expect(await textsAt(url)).toEqual([404, 404]);
  });

  test('a worker that is frozen holds a change up only briefly, and then does not serve what is outdated', async () => {
    const { workspace } = server;
    const { url } = await workspace.put(bucket, 'frozen.txt', 'before');
    const query = { key: 'frozen.txt', upload_temp_key: await workspace.stage(bucket, 'after') };
    expect(await textsAt(url)).toEqual(['before', 'before']);
    const [frozen] = workerPids();
    process.kill(frozen, 'SIGSTOP');
    const answers = workspace.api
      .ok('POST', `/api/assets/${bucket}/objects/replace`, { query })
      .then(() => ({ texts: textsAt(url) }))
      .finally(() => setTimeout(() => process.kill(frozen, 'SIGCONT'), 50));
    expect(await (await answers).texts).toEqual(['after', 'after']);
  });

  test('both render, and one variant is kept', async () => {
    const { assetId, url } = await server.workspace.put(bucket, 'picture.png', await picture());
    const [first, second] = await fromBoth(`${url}?w=10`);
    expect([first.status, second.status, first.headers.etag]).toEqual([200, 200, second.headers.etag]);
    expect(await server.sql(`select key from renditions where file_id = '${assetId}'`)).toHaveLength(1);
  });

  test('a client’s rate and a workspace’s allowance hold for the two together', async () => {
    const limited = await fileOn('personal');
    expect(await statusesInTurn(limited.url, 7)).toEqual([200, 200, 200, 200, 200, 429, 429]);
    await server.advance(minute);
    expect(await statusesInTurn(limited.url, 2)).toEqual([200, 200]);

    const { workspace, url } = await fileOn('pro');
    expect(await statusesInTurn(url, 5)).toEqual([200, 200, 200, 429, 429]);
    expect(JSON.parse((await rawRequest(url)).text).message).toMatchObject({
      code: 'delivery_quota_exceeded',
      usage: 30,
    });
    await server.settle();
    expect((await workspace.owner.ok('GET', '/api/workspaces/current/usage')).deliveryBytes.used).toBe(30);
  });

  test('analytics and metrics add up, and outlive a worker, which is replaced', async () => {
    const { workspace, url } = await fileOn('self_hosted');
    const before = await metric('delivery_bytes_total');
    await statusesInTurn(url, 10);
    expect(await metric('delivery_bytes_total')).toBe(before + 100);
    await server.settle();

    server.expectsErrors = true;
    const [dead, survivor] = workerPids();
    process.kill(dead, 'SIGKILL');
    await expect.poll(() => server.log).toMatch(/a delivery worker ended/);
    expect((await rawRequest(url, { agent: false })).text).toBe('ten bytes!');
    await expect.poll(() => metric('delivery_workers')).toBe(2);
    expect(workerPids()).toEqual([survivor, expect.any(Number)]);
    await server.settle();
    expect(await metric('delivery_bytes_total')).toBe(before + 110);
    expect(await workspace.api.ok('GET', '/api/analytics/summary')).toMatchObject({
      requests: 11,
      bandwidthBytes: 110,
    });
  });

  test('a stop lets a download finish and loses no count, even if every process gets the signal', async () => {
    const workspace = await server.addWorkspace();
    const bytes = noise(16 * MiB);
    const { url } = await workspace.put(await workspace.addBucket(), 'large.bin', bytes);
    const [download] = await once(request(url, { agent: false, family: 4 }).end(), 'response');
    for (const pid of workerPids()) process.kill(pid, 'SIGTERM');
    const halted = server.halt();
    await expect.poll(() => fetch(`${server.baseUrl}/healthz`).then(Boolean, () => false)).toBe(false);
    expect(sha256(await buffer(download))).toBe(sha256(bytes));
    expect(await halted).toBe(0);

    await server.launch({ HOLDFAST_WORKERS: '0' });
    const counted = { requests: 1, bandwidthBytes: bytes.length };
    expect(await workspace.api.ok('GET', '/api/analytics/summary')).toMatchObject(counted);
    expect((await workspace.owner.ok('GET', '/api/workspaces/current/usage')).deliveryBytes.used).toBe(bytes.length);
  });
});
