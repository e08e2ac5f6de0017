import { randomUUID } from 'node:crypto';
import { beforeEach, describe, expect, test } from 'vitest';
import { behindProxy, convertPng, create, newVisitor, png, refusal, statusOf } from '../support/conversions/calls.js';
import { endOf, jobFoldersOf, jobPath, requestFor, resultOf, runJob, startJob } from '../support/conversions/jobs.js';
import { endlessSvg, expectHalves, makePicture } from '../support/conversions/pictures.js';
import { entriesOf, unpacked } from '../support/conversions/tools.js';
import { describeWith, MiB, minute, putBytes, useServer } from '../support/index.js';

const server = useServer({ env: { ...behindProxy, HOLDFAST_ENCRYPTION_KEY: 'ab'.repeat(32) } });
let api;
let visitor;

beforeEach(() => {
  visitor = newVisitor(server);
  ({ api } = server.workspace);
});

describe('a job', () => {
  test('goes from created to complete, and its result downloads', async () => {
    const body = { inputFormat: '.PNG', outputFormat: 'jpeg', filename: 'C:\\in\\Grüße.png', size: png.length };
    const job = await api.ok('POST', '/api/conversions', { body: { ...body, options: { width: 48, quality: 900 } } });
    expect(job).toMatchObject({ status: 'created', category: 'image', inputFormat: 'png', outputFormat: 'jpg' });
    expect(job).toMatchObject({ registered: true, outputName: null, stageDetail: 'Waiting for upload' });
    expect(job).not.toHaveProperty('accessToken');
    expect(await statusOf(api.get(jobPath(job, '/download')))).toBe(409);
    expect(await statusOf(api.put(jobPath(job, '/upload'), { bytes: 'short' }))).toBe(400);
    expect(await api.ok('PUT', jobPath(job, '/upload'), { bytes: png })).toMatchObject({ status: 'uploaded' });
    expect(await api.post(jobPath(job, '/start'))).toMatchObject({ status: 202, body: { status: 'queued' } });

    const done = await endOf(job, api);
    expect(done).toMatchObject({
      status: 'complete',
      progress: 100,
      outputName: 'Grüße.jpg',
      outputMime: 'image/jpeg',
    });
    expect(done.timings.totalMs).toBe(done.timings.queueMs + done.timings.engineMs);
    expect(await api.ok('GET', jobPath(job, '/download'))).toMatchObject({ filename: 'Grüße.jpg', expiresIn: 900 });
    await expectHalves(await resultOf(done, api), 'jpg', { width: 48, height: 32 });
    expect(await api.ok('POST', jobPath(job, '/start'))).toMatchObject({ status: 'complete' });
    expect(await statusOf(api.put(jobPath(job, '/upload'), { bytes: png }))).toBe(409);
    expect(await statusOf(putBytes(job.uploadUrl, png))).toBe(403);
  });

  test.each([
    ['a pair across groups', { outputFormat: 'mp3' }, 'png converts to jpg'],
    ['an unknown format', { inputFormat: 'exe' }, 'exe is not an input format'],
    ['no size', { size: undefined }, 'filename and size'],
    ['no name', { filename: undefined }, 'filename and size'],
    ['a width out of range', { options: { width: 16_385 } }, 'width must be a whole number from 1 to 16384'],
    ['an unknown effort', { options: { effort: 'heroic' } }, 'effort must be'],
    ['an unknown option', { options: { rotate: 90 } }, 'Unknown conversion option "rotate"'],
  ])('is refused for %s', async (_, change, cause) => {
    const { status, body } = await api.post('/api/conversions', {
      body: { ...requestFor('a.png', 5, 'jpg').body, ...change },
    });
    expect([status, body.message]).toEqual([422, expect.stringContaining(cause)]);
  });

  test('is seen only by the user, the key or the token that made it', async () => {
    const { workspace } = server;
    const otherKey = await workspace.addKey(['assets:read']);
    const member = await workspace.addMember('member');
    const ofKey = (await create(api)).body;
    const ofOwner = (await create(workspace.owner)).body;
    const anonymous = (await create(visitor)).body;
    expect(anonymous).toMatchObject({ registered: false, serviceTier: 'anonymous', accessToken: expect.any(String) });
    const holder = visitor.with({ 'X-Conversion-Token': anonymous.accessToken });
    const readers = [api, workspace.owner, holder, otherKey, member, visitor];
    const statuses = (job) => Promise.all(readers.map((reader) => statusOf(reader.get(jobPath(job)))));
    expect(await statuses(ofKey)).toEqual([200, 403, 403, 403, 403, 403]);
    expect(await statuses(ofOwner)).toEqual([403, 200, 403, 403, 403, 403]);
    expect(await statuses(anonymous)).toEqual([403, 403, 200, 403, 403, 403]);
    expect(await statusOf(api.get(jobPath({ id: randomUUID() })))).toBe(404);
    expect(await statusOf(visitor.get('/api/conversions/recent'))).toBe(401);
    expect(await create(otherKey)).toMatchObject(refusal(403, 'insufficient_scope'));
    expect((await create(await workspace.addMember('viewer'))).body.message.permission).toBe('conversions:run');
  });

  test('is cancelled while unfinished, removed once finished, and listed in neither case', async () => {
    const { api } = await server.addWorkspace();
    const waiting = (await create(api)).body;
    const kept = await convertPng(api);
    const removed = await convertPng(api);
    const failed = await runJob(api, 'junk.png', 'not a picture', 'jpg');
    expect(failed).toMatchObject({ status: 'failed', error: { code: 'invalid_input' } });
    const recent = async (query) =>
      (await api.ok('GET', '/api/conversions/recent', { query })).items.map(({ id }) => id);
    expect(await recent()).toEqual([removed.id, kept.id, waiting.id]);
    expect(await recent({ limit: 1 })).toEqual([removed.id]);

    const { url } = await api.ok('GET', jobPath(removed, '/download'));
    for (const job of [waiting, removed]) expect(await api.ok('DELETE', jobPath(job))).toEqual({ cancelled: true });
    expect(await api.ok('GET', jobPath(waiting))).toMatchObject({ status: 'cancelled' });
    expect(await statusOf(api.post(jobPath(waiting, '/start')))).toBe(409);
    expect(await statusOf(api.get(jobPath(removed)))).toBe(410);
    expect(await statusOf(fetch(url))).toBe(404);
    expect(await recent()).toEqual([kept.id]);
  });

  test('of a paying workspace goes before a member’s, and that before an anonymous one', async () => {
    const hobby = await server.addWorkspace({ plan: 'hobby' });
    const pro = await server.addWorkspace({ plan: 'pro' });
    const blockers = [];
    for (let place = 0; place < 8; place++) blockers.push(await startJob(api, 'slow.svg', endlessSvg, 'png'));
    const jobs = [];
    for (const client of [visitor, hobby.api, pro.api]) jobs.push(await startJob(client, 'order.png', png, 'jpg'));
    // Leaves one place free, for which the three compete.
    const states = await Promise.all(blockers.map((job) => api.ok('GET', jobPath(job))));
    const [first, ...others] = states.filter(({ status }) => status === 'processing');
    for (const job of [...states.filter(({ status }) => status === 'queued'), first])
      await api.ok('DELETE', jobPath(job));
    for (const job of jobs) await endOf(job);
    for (const job of others) await api.ok('DELETE', jobPath(job));
    const started = await server.sql(
      "select tier from conversions where source_name = 'order.png' order by started_at",
    );
    expect(started.map(({ tier }) => tier)).toEqual(['priority', 'member', 'anonymous']);
    await expect.poll(() => jobFoldersOf(server)).toEqual([]);
  });
});

describe('stored files', () => {
  const fromStore = (client, sourceAssetId, change) =>
    client.post('/api/conversions', { body: { inputFormat: 'png', outputFormat: 'gif', sourceAssetId, ...change } });

  test('are converted at any revision, unless unscanned, encrypted or another’s', async () => {
    const workspace = await server.addWorkspace();
    const { api } = workspace;
    const bucket = await workspace.addBucket();
    await workspace.put(bucket, 'logo.png', png);
    const { assetId } = await workspace.put(bucket, 'logo.png', await makePicture('jpg'));
    const job = (await fromStore(api, assetId, { sourceVersion: 1 })).body;
    expect(job).toMatchObject({ status: 'queued', sourceName: 'logo.png', sourceBytes: png.length });
    expect(job).not.toHaveProperty('uploadUrl');
    await expectHalves(await resultOf(await endOf(job, api), api), 'gif');

    expect(await statusOf(fromStore(api, assetId, { inputFormat: 'jpg' }))).toBe(422);
    expect(await statusOf(fromStore(api, assetId, { sourceVersion: 9 }))).toBe(404);
    expect(await statusOf(fromStore(visitor, assetId))).toBe(401);
    expect([403, 404]).toContain(await statusOf(fromStore(server.workspace.api, assetId)));
    await server.sql(`update revisions set scan_status = 'error' where file_id = '${assetId}'`);
    expect(await statusOf(fromStore(api, assetId))).toBe(409);
    await workspace.owner.ok('POST', `/api/orgs/${workspace.id}/encryption`, { query: { enabled: true } });
    expect(await statusOf(fromStore(api, (await workspace.put(bucket, 'secret.png', png)).assetId))).toBe(409);
    expect(await api.ok('GET', '/api/conversions/sources')).toEqual({ items: [], nextCursor: null });
    await expectHalves(await resultOf(await convertPng(api)), 'webp');
  });

  test('are listed in pages, and found by name, path or bucket', async () => {
    const workspace = await server.addWorkspace();
    const bucket = await workspace.addBucket({ name: 'Brand' });
    for (const key of ['a.PNG', 'old/100%.jpeg', 'Été.gif', 'font.woff2']) await workspace.put(bucket, key, png);
    const list = (query) => workspace.api.ok('GET', '/api/conversions/sources', { query });
    const names = async (query) => (await list(query)).items.map(({ name }) => name);
    const first = await list({ limit: 2 });
    expect(first.items[1]).toMatchObject({ name: '100%.jpeg', path: 'old/', bucketName: 'Brand', version: 1 });
    expect(await list({ cursor: first.nextCursor })).toMatchObject({ items: [{ name: 'a.PNG' }], nextCursor: null });
    for (const q of ['%', 'OLD/']) expect(await names({ q })).toEqual(['100%.jpeg']);
    expect(await names({ q: 'été' })).toEqual(['Été.gif']);
    expect(await names({ q: 'brand' })).toHaveLength(3);
    const fromMac = 'Zoë.png'.normalize('NFD');
    await workspace.put(bucket, fromMac, png);
    expect([await names({ q: 'zoë' }), await names({ q: 'été'.normalize('NFD') })]).toEqual([[fromMac], ['Été.gif']]);
  });

  test('a result whose saved file was deleted can be saved again', async () => {
    const workspace = await server.addWorkspace();
    const { api } = workspace;
    const bucketId = await workspace.addBucket();
    const job = await convertPng(api);
    async function save() {
      const started = await api.ok('POST', jobPath(job, '/save'), { body: { bucketId } });
      expect(started).toMatchObject({ savedAssetId: null, saveError: null });
      await server.settle();
      return (await api.ok('GET', jobPath(job))).savedAssetId;
    }
    await api.ok('DELETE', `/api/assets/object/${await save()}`);
    const unsaved = { savedAssetId: null, saveError: { code: 'deleted' } };
    expect(await api.ok('GET', jobPath(job))).toMatchObject(unsaved);
    expect((await api.ok('GET', '/api/conversions/recent')).items).toMatchObject([unsaved]);
    expect((await fetch(workspace.linkTo(await save()))).status).toBe(200);
  });

  test('a result is saved once, and an anonymous one is claimed by saving it', async () => {
    const workspace = await server.addWorkspace();
    const { api } = workspace;
    const bucketId = await workspace.addBucket();
    const job = await convertPng(visitor);
    const headers = { 'X-Conversion-Token': job.accessToken };
    const save = (client, body) => client.post(jobPath(job, '/save'), { body: { bucketId, ...body }, headers });
    expect(await statusOf(save(visitor))).toBe(401);
    expect(await statusOf(api.post(jobPath(job, '/save'), { body: { bucketId } }))).toBe(403);
    expect(await statusOf(save(api, { path: 'a/../b' }))).toBe(422);

    const textOnly = await workspace.addBucket({ name: 'Text', settings: { allowed_mime_prefixes: ['text/'] } });
    await save(api, { bucketId: textOnly });
    await server.settle();
    expect(await api.ok('GET', jobPath(job))).toMatchObject({ savedAssetId: null, saveError: { code: 'policy' } });

    const [once, twice] = await Promise.all([save(api, { path: 'web' }), save(api, { path: 'web' })]);
    expect(once).toMatchObject({ status: 202, body: { registered: true, saveError: null } });
    expect(twice.body.saveUploadSessionId).toBe(once.body.saveUploadSessionId);
    await server.settle();
    const { savedAssetId } = (await save(api, { filename: 'again.webp' })).body;
    expect(await statusOf(save(workspace.owner))).toBe(403);
    const { items } = await api.ok('GET', '/api/conversions/sources');
    expect(items).toMatchObject([{ assetId: savedAssetId, path: 'web/', name: 'logo.webp', version: 1 }]);
    await api.ok('DELETE', jobPath(job));
    await expectHalves(Buffer.from(await (await fetch(workspace.linkTo(savedAssetId))).arrayBuffer()), 'webp');
  });
});

describeWith(['bsdtar'], 'several results', () => {
  test('download as one archive, six times a minute', async () => {
    const { api } = await server.addWorkspace();
    const jobs = [await convertPng(api, 'Été.png'), await convertPng(visitor, 'Été.png')];
    const items = jobs.map(({ id, accessToken }) => ({ id, token: accessToken }));
    const archive = (body) => api.post('/api/conversions/archive', { body: { format: 'zip', items, ...body } });
    await server.advance(minute - (server.now() % minute));
    for (const format of ['zip', 'tar.gz']) {
      const { body } = await archive({ format });
      expect(body).toMatchObject({ filename: `conversions.${format}`, expiresIn: 900 });
      const bytes = Buffer.from(await (await fetch(body.url)).arrayBuffer());
      expect(await entriesOf(bytes)).toEqual(['Été.webp', 'Été-2.webp']);
      expect(await unpacked(bytes, 'Été-2.webp')).toEqual(await resultOf(jobs[1]));
      expect(await statusOf(fetch(`${body.url}x`))).toBe(403);
    }
    expect(await statusOf(archive({ items: [items[0]] }))).toBe(400);
    expect(await statusOf(archive({ items: [items[0], { id: jobs[1].id }] }))).toBe(403);
    expect(await statusOf(archive({ items: [items[0], { id: (await create(api)).body.id }] }))).toBe(409);
    await server.sql(`update conversions set output_bytes = ${1024 * MiB} where id = '${jobs[0].id}'`);
    for (let left = 2; left > 0; left--) expect(await statusOf(archive())).toBe(413);
    expect(await archive()).toMatchObject(refusal(429, 'conversion_archive_rate_limit_exceeded'));
  });
});
