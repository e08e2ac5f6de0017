import { mkdir, rename, rm } from 'node:fs/promises';
import { request } from 'node:http';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { bytesOf, day, MiB, minute, noise, putBytes, rawRequest, sha256, useServer } from '../support/index.js';
import { blobPath, readStored } from '../support/stored-blobs.js';

const server = useServer();
let workspace;
let api;
let bucket;

beforeAll(async () => {
  ({ workspace } = server);
  ({ api } = workspace);
  bucket = await workspace.addBucket();
});

const createBatch = (files, bucketId = bucket, client = api) =>
  client.post('/api/upload-batches', { body: { bucketId, files } });
const openSession = async (filename, size) => (await createBatch([{ filename, size }])).body.files[0];
const complete = (session, key) =>
  api.post(`/api/upload-sessions/${session.id}/complete`, { headers: key && { 'Idempotency-Key': key } });
const cancel = (session, client = api) => client.delete(`/api/upload-sessions/${session.id}`);
const sendThroughApi = (session, bytes) => api.put(`/api/upload-sessions/${session.id}/content`, { bytes });
const storageError = async (sent) => [(await sent).status, /<Code>(\w+)</.exec(await (await sent).text())?.[1]];
const streamOf = (text) => ReadableStream.from([Buffer.from(text)]);

async function settledBatch(id) {
  await server.settle();
  return api.ok('GET', `/api/upload-batches/${id}`);
}

describe('a batch', () => {
  test('goes from created to ready, in the order asked, under tidied names', async () => {
    const large = noise(5 * MiB + 7);
    const { status, body: batch } = await createBatch([
      { filename: 'C:\\photos\\big.bin', size: large.length, path: '\\a//./b' },
      { filename: 'note.txt', size: 5, contentType: 'text/plain' },
    ]);
    expect(status).toBe(201);
    expect(batch).toMatchObject({ status: 'active', totalFiles: 2 });
    expect(batch.files).toMatchObject([
      {
        filename: 'big.bin',
        path: 'a/b/',
        status: 'created',
        contentType: 'application/octet-stream',
        objectAssetId: null,
      },
      { filename: 'note.txt', path: '', expectedSize: 5, revisionNumber: null, error: null },
    ]);
    const sent = await putBytes(batch.files[0].uploadUrl, large);
    expect([sent.status, await sent.text()]).toEqual([200, '']);
    await sendThroughApi(batch.files[1], 'hello');
    expect((await settledBatch(batch.id)).files.map((file) => file.status)).toEqual(['created', 'uploaded']);

    for (const session of batch.files)
      expect(await complete(session)).toMatchObject({ status: 202, body: { status: 'committing' } });
    const done = await settledBatch(batch.id);
    expect(done).toMatchObject({ status: 'complete', completedFiles: 2, failedFiles: 0 });
    const response = await fetch(workspace.linkTo(done.files[0].objectAssetId));
    expect(response.headers.get('etag')).toBe(`"${sha256(large)}"`);
    expect(sha256(await bytesOf(response))).toBe(sha256(large));
  });

  test('adds a revision where the key has a file', async () => {
    const first = await workspace.upload(bucket, 'twice.txt', 'one');
    expect(await workspace.upload(bucket, 'twice.txt', 'two')).toMatchObject({
      objectAssetId: first.objectAssetId,
      revisionNumber: 2,
    });
  });

  test('is partial if a file failed, but not if one was cancelled', async () => {
    const files = [1, 2].map((index) => ({ filename: `${index}.txt`, size: 1 }));
    const failing = (await createBatch(files)).body;
    const cancelled = (await createBatch(files)).body;
    await Promise.all([
      complete(failing.files[0]),
      cancel(failing.files[1]),
      ...cancelled.files.map((file) => cancel(file)),
    ]);
    expect(await settledBatch(failing.id)).toMatchObject({
      status: 'partial',
      failedFiles: 1,
      files: [{ status: 'failed', error: { code: 'upload_missing' } }, { status: 'cancelled' }],
    });
    expect((await settledBatch(cancelled.id)).status).toBe('complete');
  });

  const file = { filename: 'a.txt', size: 1 };
  test.each([
    ['no files', [], 400, 'Validation error'],
    ['101 files', Array(101).fill(file), 400, 'Validation error'],
    ['an empty file', [{ ...file, size: 0 }], 400, 'Validation error'],
    ['a fractional size', [{ ...file, size: 1.5 }], 400, 'Validation error'],
    ['a name of 513 characters', [{ ...file, filename: 'x'.repeat(513) }], 400, 'Validation error'],
    ['a NUL in a name', [{ ...file, filename: 'a\0b' }], 400, 'Validation error'],
    ['no size', [file, { filename: 'b.txt' }], 422, { code: 'upload_size_required' }],
    ['a path that climbs', [{ ...file, path: 'a/../b' }], 422, 'Invalid upload path'],
    ['a name that is only a folder', [{ ...file, filename: 'a/' }], 422, expect.stringContaining('Invalid file name')],
    ['more than the plan takes', [{ ...file, size: 2 ** 41 }], 413, { code: 'upload_size_limit', limit: 2 ** 40 }],
    ['more than the disk holds', Array(100).fill({ ...file, size: 2 ** 40 }), 507, { code: 'insufficient_storage' }],
  ])('is refused whole for %s', async (_case, files, code, message) => {
    const before = await server.sql('select id from upload_slots');
    expect((await createBatch(files)).body).toMatchObject({ code, message });
    expect(await server.sql('select id from upload_slots')).toEqual(before);
  });

  test('needs a bucket', async () => {
    const { assetId } = await workspace.put(bucket, 'not-a-bucket.txt', 'x');
    expect((await createBatch([file], assetId)).body).toMatchObject({ code: 400, message: 'Uploads require a bucket' });
    expect((await createBatch([file], crypto.randomUUID())).status).toBe(404);
  });

  test('takes the longest path with the longest name', async () => {
    const random = (length) => noise(length, length).toString('hex').slice(0, length);
    const path = `${random(500)}/${random(523)}`;
    expect(await workspace.upload(bucket, random(512), 'x', { path })).toMatchObject({ status: 'ready' });
  });
});

describe('a presigned URL', () => {
  test('refuses another content type, a changed signature or expiry, and a late PUT', async () => {
    const { uploadUrl } = await openSession('signed.txt', 2);
    const asText = fetch(uploadUrl, { method: 'PUT', body: 'ok', headers: { 'Content-Type': 'text/plain' } });
    expect(await storageError(asText)).toEqual([403, 'SignatureDoesNotMatch']);
    for (const tampered of [
      `${uploadUrl}x`,
      uploadUrl.replace('expires=', 'expires=9'),
      uploadUrl.replace(/\?.*/, ''),
    ]) {
      expect(await storageError(putBytes(tampered, 'ok'))).toEqual([403, 'SignatureDoesNotMatch']);
    }
    await server.advance(15 * minute + 2000);
    expect(await storageError(putBytes(uploadUrl, 'ok'))).toEqual([403, 'AccessDenied']);
  });

  test('takes exactly the declared size, with or without a length', async () => {
    const session = await openSession('sized.txt', 4);
    const headers = { 'Content-Type': 'application/octet-stream' };
    const chunked = (text) =>
      fetch(session.uploadUrl, { method: 'PUT', body: streamOf(text), duplex: 'half', headers });
    for (const send of [(text) => putBytes(session.uploadUrl, text), chunked]) {
      expect(await storageError(send('abc'))).toEqual([400, 'IncompleteBody']);
      expect(await storageError(send('abcde'))).toEqual([400, 'EntityTooLarge']);
    }
    expect((await chunked('abcd')).status).toBe(200);
  });

  test('keeps nothing of an upload that breaks off', async () => {
    const session = await openSession('broken.bin', MiB);
    const writing = () => server.sql("select id from blobs where state = 'writing'");
    const put = request(session.uploadUrl, {
      method: 'PUT',
      headers: { 'Content-Type': 'application/octet-stream', 'Content-Length': MiB },
    });
    put.on('error', () => {}).write(noise(1000));
    await expect.poll(writing).toHaveLength(1);
    put.destroy();
    await expect.poll(writing).toHaveLength(0);
    await complete(session);
    expect((await settledBatch(session.batchId)).files[0].error.code).toBe('upload_missing');
  });

  test('takes the last PUT before completion, and none after', async () => {
    const session = await openSession('last.txt', 3);
    await putBytes(session.uploadUrl, 'one');
    await putBytes(session.uploadUrl, 'two');
    await complete(session);
    expect(await storageError(putBytes(session.uploadUrl, 'bad'))).toEqual([403, 'AccessDenied']);
    const [{ objectAssetId }] = (await settledBatch(session.batchId)).files;
    expect(await (await fetch(workspace.linkTo(objectAssetId))).text()).toBe('two');
  });

  test('answers a browser’s preflight', async () => {
    const { status, headers } = await rawRequest((await openSession('cors.txt', 1)).uploadUrl, { method: 'OPTIONS' });
    expect([status, headers['access-control-allow-origin'], headers['access-control-allow-methods']]).toEqual([
      204,
      '*',
      'PUT',
    ]);
  });
});

describe('a session', () => {
  test('takes bytes through the API only at their size and only until it is completed', async () => {
    const session = await openSession('api.txt', 3);
    for (const bytes of ['ab', streamOf('abcd')]) {
      expect((await sendThroughApi(session, bytes)).body).toMatchObject({
        code: 400,
        message: expect.stringContaining('size mismatch'),
      });
    }
    expect((await sendThroughApi(session, 'abc')).body.status).toBe('uploaded');
    await complete(session);
    expect((await sendThroughApi(session, 'abc')).status).toBe(409);
  });

  test('commits once however often it is completed', async () => {
    const session = await openSession('once.txt', 4);
    await putBytes(session.uploadUrl, 'once');
    await Promise.all(Array.from({ length: 8 }, () => complete(session, 'key')));
    const [{ objectAssetId }] = (await settledBatch(session.batchId)).files;
    expect((await complete(session, 'key')).body).toMatchObject({ status: 'ready', objectAssetId, revisionNumber: 1 });
    expect(await api.ok('GET', `/api/assets/${objectAssetId}/versions`)).toHaveLength(1);
    expect((await cancel(session)).body).toMatchObject({ code: 409, message: 'Completed uploads cannot be cancelled' });
  });

  test('stays committing while storage fails, refuses a second completion, and recovers', async () => {
    const session = await openSession('retried.txt', 100_000);
    const other = await openSession('other.txt', 1);
    await putBytes(session.uploadUrl, 'retry'.repeat(20_000));
    const store = join(server.dataDir, 'blobs');
    await rename(store, `${store}-away`);
    try {
      await complete(session, 'first');
      expect((await settledBatch(session.batchId)).files[0]).toMatchObject({
        status: 'committing',
        error: { code: 'commit_retrying' },
      });
      expect((await complete(session, 'first')).body).toMatchObject({
        code: 409,
        message: 'Upload is already committing',
      });
      expect((await complete(session, 'second')).body).toMatchObject({
        code: 409,
        message: 'Idempotency key mismatch',
      });
      expect((await sendThroughApi(other, 'x')).status).toBe(502);
      expect((await fetch(`${server.baseUrl}/readyz`)).status).toBe(503);
    } finally {
      await rename(`${store}-away`, store);
    }
    await server.advance(5 * minute);
    expect((await settledBatch(session.batchId)).files[0]).toMatchObject({ status: 'ready', error: null });
  });

  test('expires after a day', async () => {
    const session = await openSession('late.txt', 4);
    await putBytes(session.uploadUrl, 'late');
    await server.advance(day, { settle: false });
    expect((await sendThroughApi(session, 'late')).status).toBe(410);
    expect((await complete(session)).status).toBe(410);
    expect((await settledBatch(session.batchId)).files[0]).toMatchObject({
      status: 'failed',
      error: { code: 'upload_expired' },
    });
  });
});

describe('storage', () => {
  test('is reserved by a batch, and freed by cancelling and by expiry', async () => {
    const small = await server.addWorkspace({ plan: 'hobby' });
    const bucketId = await small.addBucket();
    const reserve = (count) =>
      createBatch(
        Array.from({ length: count }, (_, index) => ({ filename: `${index}`, size: 100 * MiB })),
        bucketId,
        small.owner,
      );
    const { body: batch } = await reserve(20);
    expect((await reserve(1)).body).toMatchObject({
      code: 413,
      message: {
        code: 'usage_limit_exceeded',
        usage: 0,
        reserved: 2000 * MiB,
        requested: 100 * MiB,
        limit: 2048 * MiB,
        behavior: 'hard_stop',
      },
    });
    await cancel(batch.files[0], small.owner);
    expect((await reserve(1)).status).toBe(201);

    await createBatch([{ filename: 'rest', size: 48 * MiB }], bucketId, small.owner);
    const query = { key: 'one-more', upload_temp_key: await small.stage(bucketId, 'x') };
    const replace = () => small.owner.post(`/api/assets/${bucketId}/objects/replace`, { query });
    expect((await replace()).body.message).toMatchObject({
      code: 'storage_quota_exceeded',
      requestedBytes: 1,
      limitBytes: 2048 * MiB,
    });
    await cancel(batch.files[1], small.owner);
    expect((await replace()).status).toBe(200);

    await server.advance(day);
    expect((await reserve(20)).status).toBe(201);
  });

  test('lets go of the bytes that nothing names, and only those', async () => {
    const onDisk = async (id) => (await readStored(server.dataDir, id)) !== undefined;
    const blobOf = async (bytes) => (await server.sql(`select id from blobs where sha256 = '${sha256(bytes)}'`))[0].id;
    const [kept, deleted, dropped, abandoned] = ['kept', 'deleted', 'dropped', 'abandoned'].map((seed) =>
      noise(100, seed),
    );
    await workspace.put(bucket, 'kept', kept);
    await workspace.put(bucket, 'deleted', deleted);
    await workspace.stage(bucket, abandoned);
    const session = await openSession('dropped', 100);
    await putBytes(session.uploadUrl, dropped);
    const ids = await Promise.all([kept, deleted, dropped, abandoned].map(blobOf));
    await api.ok('DELETE', `/api/assets/${bucket}/objects`, { query: { key: 'deleted' } });
    await cancel(session);
    for (const wait of [day, minute, 11 * minute]) await server.advance(wait);
    expect(await Promise.all(ids.map(onDisk))).toEqual([true, false, false, false]);
  });

  test('bytes that cannot be removed do not hold up the rest', async () => {
    const rows = () => server.sql('select id from blobs where size = 70123 order by id');
    for (const key of ['stuck', 'loose']) await workspace.put(bucket, key, noise(70_123, key));
    const [stuck] = await rows();
    const path = blobPath(server.dataDir, stuck.id);
    await rm(path);
    await mkdir(path);
    for (const key of ['stuck', 'loose']) await api.ok('DELETE', `/api/assets/${bucket}/objects`, { query: { key } });
    server.expectsErrors = true;
    for (const wait of [minute, 11 * minute, minute]) await server.advance(wait);
    expect(await rows()).toEqual([stuck]);

    await rm(path, { recursive: true });
    await server.advance(day);
    expect(await rows()).toEqual([]);
  });
});

test('a temporary key works only once its bytes are sent, and only in its own workspace', async () => {
  const replace = (upload_temp_key, key = 'temp.txt') =>
    api.post(`/api/assets/${bucket}/objects/replace`, { query: { key, upload_temp_key } });
  const unsent = await api.ok('POST', `/api/assets/${bucket}/objects/upload-temp`, { query: { size: 1 } });
  const other = await server.addWorkspace();
  for (const key of [unsent.tempKey, 'nonsense', await other.stage(await other.addBucket(), 'x')]) {
    expect((await replace(key)).body).toMatchObject({ code: 400, message: 'upload_temp_key not found' });
  }
  expect((await replace(await workspace.stage(bucket, 'x'), '../up')).status).toBe(422);
});
