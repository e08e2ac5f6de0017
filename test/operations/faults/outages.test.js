import { afterAll, beforeAll, expect, test } from 'vitest';
import { describeWith, KiB, minute, noise, putBytes, useServer } from '../../support/index.js';
import { MixedLoad } from '../../support/mixed-load.js';
import { startPostgres } from '../../support/postgres.js';
import { startRelay } from '../../support/relay.js';
import { connect, outcomeOf } from '../../support/s3.js';
import { startSeaweed } from '../../support/seaweed.js';

describeWith(['initdb', 'weed'], 'a part that goes away under load and comes back', () => {
  let [postgres, seaweed, store, load, bucket, s3] = [];
  const server = useServer(async () => {
    [postgres, seaweed] = await Promise.all([startPostgres(), startSeaweed()]);
    store = await startRelay(seaweed.port);
    return { postgresUrl: postgres.url, env: seaweed.settings('outages', `http://127.0.0.1:${store.port}`) };
  });
  server.expectsErrors = true;
  beforeAll(async () => {
    load = await MixedLoad.open(server, process.env.FAULT_SEED ?? '1');
    bucket = await server.workspace.addBucket({ slug: 'probes' });
    ({ s3 } = await connect(server));
  });
  afterAll(async () => {
    store?.halt();
    await Promise.all([postgres?.stop(), seaweed?.stop()]);
  });

  /** Takes `part` away amid the load, and resolves with what each kind of request is told meanwhile. */
  async function statusesWithout(part) {
    const { workspace } = server;
    // Too large for the memory cache and never yet read, so that only the store has it.
    const { url } = await workspace.put(bucket, 'unread.bin', noise(9000 * KiB, load.acknowledged));
    const query = { size: 1 };
    const { uploadUrl } = await workspace.api.ok('POST', `/api/assets/${bucket}/objects/upload-temp`, { query });
    const goal = load.acknowledged + 6;
    const clients = Array.from({ length: 4 }, () => load.untilFailure());
    await expect.poll(() => load.acknowledged, { interval: 5 }).toBeGreaterThan(goal);
    await part.halt();
    try {
      for (const failure of await Promise.all(clients)) {
        expect(String(failure.$metadata?.httpStatusCode ?? failure.message)).toMatch(/(^|gave )50[23]/);
      }
      const statusOf = async (request) => (await request).status;
      return {
        list: await statusOf(workspace.api.get(`/api/assets/${bucket}/objects`)),
        link: await statusOf(fetch(url, { headers: { Range: 'bytes=4200000-4200010' } })),
        upload: await statusOf(putBytes(uploadUrl, 'x')),
        s3: Number.parseInt(await outcomeOf(s3.putObject({ Bucket: 'probes', Key: 'x', Body: 'x' })), 10),
        ready: await statusOf(fetch(`${server.baseUrl}/readyz`)),
        alive: await statusOf(fetch(`${server.baseUrl}/healthz`)),
      };
    } finally {
      await part.resume();
    }
  }

  async function expectRecovery() {
    await expect.poll(async () => (await fetch(`${server.baseUrl}/readyz`)).status).toBe(200);
    for (let step = 0; step < 10; step++) await load.step();
    await server.advance(10 * minute);
    expect(await load.losses()).toEqual([]);
  }

  test('without the database requests get 503, and service returns by itself', async () => {
    expect(await statusesWithout(postgres)).toEqual({
      list: 503,
      link: 503,
      upload: 503,
      s3: 503,
      ready: 503,
      alive: 200,
    });
    await expectRecovery();
  });

  test('without the store, what needs bytes gets 502 or 503, and service returns by itself', async () => {
    expect(await statusesWithout(store)).toEqual({
      list: 200,
      link: 502,
      upload: 502,
      s3: 503,
      ready: 503,
      alive: 200,
    });
    await expectRecovery();
    expect((await server.cli(['verify'])).code).toBe(0);
  });
});
