import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import { malware, startClamd } from '../support/clamd.js';
import { day, describeWith, MiB, minute, noise, useServer } from '../support/index.js';

describeWith(['clamd'], 'malware scanning', () => {
  let clamd;
  afterAll(() => clamd?.stop());
  const server = useServer(async () => {
    clamd = await startClamd();
    return { env: { HOLDFAST_CLAMD: clamd.address, HOLDFAST_SCAN_MAX_BYTES: String(10 * MiB) } };
  });

  const api = (method, path, options) => server.workspace.api.request(method, path, options);
  const statOf = async (assetId) => (await api('GET', `/api/assets/object/${assetId}/stat`)).body;
  const answerAt = async (url) => {
    const response = await fetch(url);
    return [response.status, response.ok ? await response.text() : (await response.json()).message];
  };
  const eventsOf = async (assetId) =>
    (await server.sql("select id, data from events where type = 'asset.scan.completed' order by created_at"))
      .map(({ id, data }) => ({ id, ...JSON.parse(data) }))
      .filter((event) => event.assetId === assetId);
  async function reread(session) {
    await server.settle();
    return (await api('GET', `/api/upload-batches/${session.batchId}`)).body.files[0];
  }
  const upload = async (...args) => reread(await server.workspace.upload(...args));

  test('a clean upload becomes ready and an infected one is blocked, inside an archive too', async () => {
    const bucket = await server.workspace.addBucket();
    const clean = await upload(bucket, 'clean.txt', 'harmless');
    expect(clean.status).toBe('ready');
    const stat = await statOf(clean.objectAssetId);
    expect(stat).toMatchObject({ scanStatus: 'clean', scanEngine: 'clamav', scanAt: expect.any(String) });
    expect(await eventsOf(clean.objectAssetId)).toEqual([
      {
        id: `scan:${stat.assetVersionId}:clean`,
        assetId: clean.objectAssetId,
        revision: 1,
        revisionId: stat.assetVersionId,
        status: 'clean',
      },
    ]);

    const infected = await upload(bucket, 'bad.gz', gzipSync(malware));
    expect(infected).toMatchObject({
      status: 'blocked',
      error: { code: 'malware_detected', message: expect.stringContaining('Test.Malware') },
    });
    expect(await answerAt(server.workspace.linkTo(infected.objectAssetId))).toEqual([403, 'Blocked: infected']);
    const { items } = await server.workspace.owner.ok('GET', '/api/notifications');
    expect(items).toMatchObject([{ kind: 'malware.detected', body: expect.stringContaining('bad.gz') }]);
  });

  test('the upload command does not call a file unchanged whose scan failed or found malware', async () => {
    const bucket = await server.workspace.addBucket();
    const files = { 'fine.txt': 'fine', 'infected.txt': malware, 'oversize.bin': noise(3 * MiB) };
    for (const [name, bytes] of Object.entries(files)) {
      await writeFile(join(server.folder, name), bytes);
      await server.workspace.put(bucket, name, bytes);
    }
    await server.settle();
    const env = { HOLDFAST_BASE_URL: server.baseUrl, HOLDFAST_API_KEY: server.workspace.apiKey };
    const { stdout } = await server.cli(['upload', ...Object.keys(files), bucket, '--json'], env);
    expect(JSON.parse(stdout)).toMatchObject({
      unchanged: [{ key: 'fine.txt' }],
      failed: [{ error: { code: 'malware_detected' } }, { error: { code: 'scan_error' } }],
    });
  });

  test('an infected replacement blocks the link until a clean revision is promoted', async () => {
    const bucket = await server.workspace.addBucket();
    await server.workspace.put(bucket, 'a.txt', 'good');
    const { assetId, url } = await server.workspace.put(bucket, 'a.txt', malware);
    await server.settle();
    expect(await answerAt(url)).toEqual([403, 'Blocked: infected']);
    await api('POST', `/api/assets/${assetId}/versions/1/promote`);
    expect(await answerAt(url)).toEqual([200, 'good']);
    expect((await api('POST', `/api/assets/${assetId}/versions/2/promote`)).body).toMatchObject({
      code: 409,
      message: 'Only clean revisions can be promoted',
    });
    expect((await answerAt(`${url}?v=2`))[0]).toBe(403);
  });

  test('while clamd is down links answer 423 with the cause on record, or serve the last clean revision; then they recover', async () => {
    const { workspace } = server;
    const strict = await workspace.addBucket();
    const seamless = await workspace.addBucket({ settings: { serve_last_clean: true } });
    await workspace.put(seamless, 'a.txt', 'old');
    await server.settle();
    await clamd.halt();
    const waiting = await upload(strict, 'a.txt', 'new');
    const { url } = await workspace.put(seamless, 'a.txt', 'new');
    expect(waiting).toMatchObject({ status: 'scanning', revisionNumber: 1, error: { code: 'scan_error' } });
    expect(await statOf(waiting.objectAssetId)).toMatchObject({
      scanStatus: 'error',
      scanDetails: expect.stringContaining('clamd is not available'),
    });
    expect(await answerAt(workspace.linkTo(waiting.objectAssetId))).toEqual([423, 'Scanning']);
    expect((await api('GET', `/api/assets/object/${waiting.objectAssetId}/preview`)).status).toBe(409);
    expect(await answerAt(url)).toEqual([200, 'old']);

    await server.advance(minute);
    await clamd.resume();
    await server.advance(minute);
    expect(await reread(waiting)).toMatchObject({ status: 'ready', error: null });
    expect((await eventsOf(waiting.objectAssetId)).map((event) => event.status)).toEqual(['error', 'clean']);
    expect(await answerAt(url)).toEqual([200, 'new']);
    await workspace.put(seamless, 'a.txt', malware);
    await server.settle();
    expect(await answerAt(url)).toEqual([200, 'new']);
  });

  test('cancelling a session that waits for its scan takes its revision back, and deleting the file ends the session', async () => {
    const { workspace } = server;
    const bucket = await workspace.addBucket();
    const { assetId, url } = await workspace.put(bucket, 'a.txt', 'good');
    await workspace.put(bucket, 'a.txt', 'rolled back');
    await server.settle();
    await api('POST', `/api/assets/${assetId}/versions/1/promote`);
    await clamd.halt();
    const replacing = await upload(bucket, 'a.txt', 'regretted');
    const fresh = await upload(bucket, 'b.txt', 'regretted');
    const deleted = await upload(bucket, 'c.txt', 'deleted');
    for (const { id } of [replacing, fresh])
      expect((await api('DELETE', `/api/upload-sessions/${id}`)).body.status).toBe('cancelled');
    await api('DELETE', `/api/assets/${bucket}/objects`, { query: { key: 'c.txt' } });
    await clamd.resume();
    await server.advance(minute);
    expect(await answerAt(url)).toEqual([200, 'good']);
    for (const gone of [`${url}?v=3`, workspace.linkTo(fresh.objectAssetId)])
      expect((await answerAt(gone))[0]).toBe(404);
    expect((await reread(deleted)).status).toBe('cancelled');
  });

  /** clamd's hang-up can overtake its answer, and the scan is then tried again. */
  async function outlastHangUps() {
    const retrying = () =>
      server.sql("select id from jobs where type = 'scanning.scan' and status = 'queued' and attempts > 0");
    for (let round = 0; round < 20 && (await retrying()).length > 0; round++) await server.advance(minute);
  }

  test('a file past a size limit is never called clean, and passes only once the operator allows that', async () => {
    const bucket = await server.workspace.addBucket();
    const sessions = [
      await upload(bucket, 'past-clamd', noise(9 * MiB)),
      await upload(bucket, 'past-ours', noise(11 * MiB)),
    ];
    await outlastHangUps();
    for (const [index, limit] of ['StreamMaxLength', 'HOLDFAST_SCAN_MAX_BYTES'].entries()) {
      expect(await reread(sessions[index])).toMatchObject({
        status: 'failed',
        error: { code: 'scan_error', message: expect.stringContaining(limit) },
      });
      expect((await answerAt(server.workspace.linkTo(sessions[index].objectAssetId)))[0]).toBe(423);
    }
    await server.restart({ env: { HOLDFAST_SCAN_OVERSIZE: 'allow', HOLDFAST_SCAN_MODE: 'sync' } });
    await server.advance(day);
    await outlastHangUps();
    for (const { objectAssetId } of sessions) {
      expect(await statOf(objectAssetId)).toMatchObject({
        scanStatus: null,
        scanDetails: expect.stringContaining('Not scanned'),
      });
      expect((await answerAt(server.workspace.linkTo(objectAssetId)))[0]).toBe(200);
    }
  });

  test('in sync mode a clean file is served at once, and malware never becomes a revision', async () => {
    if (server.env.HOLDFAST_SCAN_MODE !== 'sync') await server.restart({ env: { HOLDFAST_SCAN_MODE: 'sync' } });
    const bucket = await server.workspace.addBucket();
    const { url, assetId } = await server.workspace.put(bucket, 'a.txt', 'good');
    expect(await answerAt(url)).toEqual([200, 'good']);
    expect(await upload(bucket, 'bad.txt', malware, { path: 'in' })).toMatchObject({
      status: 'blocked',
      objectAssetId: null,
      error: { code: 'malware_detected' },
    });
    expect(await eventsOf(bucket)).toMatchObject([
      {
        action: 'asset.scan_infected',
        success: true,
        metadata: { sig: expect.stringContaining('Test.Malware'), path: 'in/', filename: 'bad.txt' },
      },
    ]);
    await expect(server.workspace.put(bucket, 'a.txt', malware)).rejects.toThrow(/422.*malware_detected/);
    expect((await api('GET', `/api/assets/${assetId}/versions`)).body).toMatchObject([{ scanStatus: 'clean' }]);
  });
});
