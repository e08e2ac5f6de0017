import { randomUUID } from 'node:crypto';
import { beforeAll, describe, expect, test } from 'vitest';
import { MiB, noise, picture, sha256, useServer } from '../support/index.js';

const server = useServer();
let workspace;
let api;

beforeAll(() => {
  ({ workspace } = server);
  ({ api } = workspace);
});

const list = (bucket, query) => api.ok('GET', `/api/assets/${bucket}/objects`, { query });
const post = (bucket, path, query) => api.post(`/api/assets/${bucket}/${path}`, { query });
const stat = (assetId, query) => api.get(`/api/assets/object/${assetId}/stat`, { query });
const statusOf = async (url) => (await fetch(url, { method: 'HEAD' })).status;
const refusal = ({ status, body }) => [status, body.message];
const usedBytes = async ({ id }) =>
  (await server.sql(`select used_bytes from workspaces where id = '${id}'`))[0].used_bytes;

describe('buckets', () => {
  test('are private at first, listed newest first, and closed to other workspaces', async () => {
    const own = await server.addWorkspace();
    const ids = [];
    for (const name of ['One', 'Two', 'Three'])
      ids.push((await own.api.ok('POST', '/api/assets/', { body: { name, slug: name } })).id);
    const page = (query) => own.api.ok('GET', '/api/assets/', { query: { limit: 2, ...query } });
    const first = await page({ cursor: 'not a time' });
    const second = await page({ cursor: first.nextCursor });
    expect([...first.items, ...second.items].map((bucket) => bucket.id)).toEqual(ids.toReversed());
    expect(await page({ cursor: second.nextCursor })).toEqual({ items: [], nextCursor: null });
    expect((await page({ limit: 0 })).items).toHaveLength(1);

    expect(await own.api.ok('GET', `/api/assets/${ids[0]}`)).toMatchObject({
      name: 'One',
      kind: 'bucket',
      isPrivate: true,
      settings: null,
    });
    expect((await api.get(`/api/assets/${ids[0]}`)).status).toBe(403);
    expect(refusal(await api.get(`/api/assets/${randomUUID()}`))).toEqual([404, 'Asset not found']);
    expect((await api.post('/api/assets/', { body: { name: 'Again', slug: 'One' } })).status).toBe(409);
  });

  test('keep the settings that a change leaves out, and drop unknown ones', async () => {
    const bucket = await workspace.addBucket({ settings: { max_upload_mb: 5 } });
    const change = (body) => api.post(`/api/assets/${bucket}/settings`, { body });
    expect((await change({ default_public: true, colour: 'red' })).body).toEqual({
      updated: true,
      settings: { max_upload_mb: 5, default_public: true },
    });
    expect((await change({ max_upload_mb: 'many' })).status).toBe(400);
  });

  test('take their files, trash and storage with them when deleted', async () => {
    const own = await server.addWorkspace();
    const bucket = await own.addBucket();
    const file = await own.put(bucket, 'a/kept.txt', 'one');
    await own.put(bucket, 'a/trashed.txt', 'two');
    await own.api.ok('DELETE', `/api/assets/${bucket}/objects`, { query: { key: 'a/trashed.txt', trash: true } });
    expect(refusal(await own.api.delete(`/api/assets/${file.assetId}`))).toEqual([404, 'Bucket not found']);
    expect(await own.api.ok('DELETE', `/api/assets/${bucket}`)).toEqual({ deleted: true });
    expect([await statusOf(file.url), await usedBytes(own), (await own.api.ok('GET', '/api/trash')).items]).toEqual([
      404,
      0,
      [],
    ]);
  });
});

describe('files', () => {
  test("follow their bucket's privacy unless they have a setting of their own", async () => {
    const bucket = await workspace.addBucket({ isPrivate: true });
    const { url, assetId } = await workspace.put(bucket, 'a.txt', 'x');
    const state = async () => [
      await statusOf(url),
      (await list(bucket)).items[0].visibility,
      (await stat(assetId)).body.visibility,
    ];
    const set = (visibility) => post(bucket, 'objects/visibility', { key: 'a.txt', visibility });
    expect(await state()).toEqual([403, 'private', 'inherit']);
    await set('public');
    expect(await state()).toEqual([200, 'public', 'public']);
    await set('private');
    expect((await post(bucket, 'privacy', { is_private: false })).body).toEqual({ id: bucket, is_private: false });
    expect(await state()).toEqual([403, 'private', 'private']);
    await set('inherit');
    expect(await state()).toEqual([200, 'public', 'inherit']);
    expect((await set('secret')).status).toBe(400);
  });

  test('are described by asset id, revision and key', async () => {
    const bucket = await workspace.addBucket();
    const first = await picture({ width: 30 });
    const second = await picture({ width: 50, format: 'jpeg' });
    await workspace.put(bucket, 'p/photo', first);
    const { assetId } = await workspace.put(bucket, 'p/photo', second);
    const current = {
      key: 'p/photo',
      objectAssetId: assetId,
      size: second.length,
      contentType: 'image/jpeg',
      etag: sha256(second),
    };
    expect((await stat(assetId)).body).toMatchObject({
      ...current,
      metadata: { image: { width: 50 } },
      effectiveVisibility: 'public',
      focalPoint: null,
    });
    expect((await stat(assetId, { v: 1 })).body).toMatchObject({
      etag: sha256(first),
      metadata: { image: { width: 30 } },
    });
    for (const answer of [await stat(assetId, { v: 3 }), await stat(bucket)])
      expect(refusal(answer)).toEqual([404, 'Not found']);
    await api.ok('PUT', `/api/platform/assets/${assetId}/focal-point`, { body: { x: 0, y: 0.25 } });
    expect((await stat(assetId)).body.focalPoint).toEqual({ x: 0, y: 0.25 });

    const byKey = (query) => api.get(`/api/assets/${bucket}/objects/stat`, { query: { key: 'p/photo', ...query } });
    await server.settle();
    expect((await byKey()).body).toEqual({
      ...current,
      width: 50,
      height: 80,
      thumbhash: expect.any(String),
      color: expect.stringMatching(/^#[\da-f]{6}$/),
      pages: null,
      duration: null,
      id: (await list(bucket, { prefix: 'p' })).items[0].id,
      lastModified: expect.any(String),
      metadata: {},
      alt: null,
      description: null,
      tags: [],
      fields: {},
    });
    expect((await byKey({ exif: true })).body.metadata).toMatchObject({ image_width: 50, image_height: 80 });
    expect((await byKey({ key: 'p' })).status).toBe(404);

    expect((await list(bucket, { prefix: 'p' })).items).toMatchObject([current]);
    await api.ok('POST', `/api/assets/${assetId}/versions/1/promote`);
    expect((await list(bucket, { prefix: 'p' })).items).toMatchObject([
      { size: first.length, contentType: 'image/png', etag: sha256(first) },
    ]);
  });

  test('keep their link through a rename, which never overwrites', async () => {
    const bucket = await workspace.addBucket();
    const file = await workspace.put(bucket, 'old/a.txt', 'mine');
    await workspace.put(bucket, 'b.txt', 'theirs');
    const rename = (from_key, to_key) => post(bucket, 'objects/rename', { from_key, to_key });
    expect(refusal(await rename('old/a.txt', 'b.txt'))).toEqual([409, 'Destination already exists']);
    for (const key of ['../a', 'new/', 'x'.repeat(513)]) expect((await rename('old/a.txt', key)).status).toBe(422);
    for (const from of ['old/a.txt', 'missing.txt'])
      expect((await rename(from, 'new/c.txt')).body).toEqual({ renamed: true });
    const response = await fetch(file.url);
    expect([await response.text(), response.headers.get('content-disposition')]).toEqual([
      'mine',
      expect.stringContaining('c.txt'),
    ]);
    expect((await list(bucket)).folders).toEqual([{ name: 'new', path: 'new/' }]);
  });

  test('keep their keys byte for byte, and are deleted one by one with their storage', async () => {
    const own = await server.addWorkspace();
    const bucket = await own.addBucket();
    const keys = [' a', 'A', 'a', 'a b', 'a%20b', 'a+b', 'a_b', 'e\u0301', '\u00e9', '测试', '\uff5e', '😀'];
    for (const key of keys) await own.put(bucket, key, 'x');
    const listed = async () => (await own.api.ok('GET', `/api/assets/${bucket}/objects`)).items.map((item) => item.key);
    expect(await listed()).toEqual(keys);
    const remove = (key) => own.api.delete(`/api/assets/${bucket}/objects`, { query: { key } });
    for (const key of ['\u00e9', 'a+b']) expect((await remove(key)).body).toEqual({ deleted: true });
    expect((await remove('a+b')).status).toBe(404);
    expect(await listed()).toEqual(keys.filter((key) => key !== '\u00e9' && key !== 'a+b'));
    expect(await usedBytes(own)).toBe(keys.length - 2);
  });

  test('of every bucket are listed in pages', async () => {
    const own = await server.addWorkspace();
    const one = await own.addBucket({ name: 'One' });
    const two = await own.addBucket({ name: 'Two' });
    for (const [bucket, key] of [
      [one, 'z'],
      [two, 'd/e/y'],
      [one, 'd/x'],
      [two, 'gone'],
    ])
      await own.put(bucket, key, 'x');
    await own.api.ok('DELETE', `/api/assets/${two}/objects`, { query: { key: 'gone', trash: true } });
    const page = (query) => own.api.get('/api/assets/objects', { query });
    const keys = async (query) => (await page(query)).body.items.map((item) => item.key);
    const first = (await page({ limit: 2 })).body;
    expect(first).toMatchObject({
      items: [{ key: 'z' }, { key: 'd/e/y', bucketId: two, bucketName: 'Two', parent: 'd/e/' }],
      folders: [],
    });
    expect((await page({ limit: 1, cursor: first.nextCursor })).body).toMatchObject({
      items: [{ key: 'd/x' }],
      nextCursor: null,
    });
    expect([await keys({ bucket_id: one }), await keys({ bucket_id: two, prefix: 'd' })]).toEqual([
      ['z', 'd/x'],
      ['d/e/y'],
    ]);
    expect(
      (await page({ includeFolders: true })).body.folders.map((folder) => folder.bucketName + folder.path),
    ).toEqual(['Oned/', 'Twod/', 'Twod/e/']);
    expect(refusal(await page({ cursor: 'next' }))).toEqual([422, 'Invalid cursor']);
    for (const limit of [0, 1001]) expect((await page({ limit })).status).toBe(400);
  });
});

describe('bucket policy', () => {
  async function replace(bucket, key, bytes, { contentType, ...query } = {}) {
    const upload_temp_key = await workspace.stage(bucket, bytes, contentType);
    const { status, body } = await post(bucket, 'objects/replace', { key, upload_temp_key, ...query });
    return status === 200 ? 'stored' : `${status} ${body.message.code}`;
  }

  test('limits the size, to the byte', async () => {
    const bucket = await workspace.addBucket({ settings: { max_upload_mb: 1 } });
    expect([await replace(bucket, 'a', noise(MiB)), await replace(bucket, 'a', noise(MiB + 1))]).toEqual([
      'stored',
      '413 policy',
    ]);
    expect(await workspace.upload(bucket, 'b', noise(MiB + 1))).toMatchObject({
      status: 'blocked',
      objectAssetId: null,
      error: { code: 'policy' },
    });
    expect((await list(bucket)).items).toMatchObject([{ key: 'a', size: MiB }]);
  });

  test('allows types by their bytes, and extensions however a file gets its name', async () => {
    const bucket = await workspace.addBucket({
      settings: { allowed_mime_prefixes: [' Image/*'], allowed_extensions: ['.PNG', 'jpg'] },
    });
    const png = await picture();
    expect(await replace(bucket, 'a.Png', png)).toBe('stored');
    expect(await replace(bucket, 'text.png', 'words')).toBe('415 policy');
    for (const key of ['a.gif', 'png', 'a.png/b']) expect(await replace(bucket, key, png)).toBe('415 policy');
    expect(await replace(bucket, 'a.exe', png, { original_filename: 'a.png' })).toBe('415 policy');
    const rename = async (to_key) => (await post(bucket, 'objects/rename', { from_key: 'a.Png', to_key })).status;
    expect([await rename('a.exe'), await rename('a.jpg')]).toEqual([415, 200]);
  });

  test('refuses a page that poses as a picture, unless told not to', async () => {
    const page = '<!doctype html><html><body>Hello</body></html>';
    const strict = await workspace.addBucket();
    const lax = await workspace.addBucket({ settings: { block_mime_mismatch: false } });
    expect(await replace(strict, 'a.png', page, { contentType: 'image/png' })).toBe('415 policy');
    expect(await replace(strict, 'a.png', await picture({ format: 'jpeg' }), { contentType: 'image/png' })).toBe(
      'stored',
    );
    expect(await replace(lax, 'a.png', page, { contentType: 'image/png' })).toBe('stored');
  });

  test('keeps the newest revisions, and those that are labelled or scheduled', async () => {
    const bucket = await workspace.addBucket();
    let assetId;
    for (const content of ['1', '2', '3', '4']) ({ assetId } = await workspace.put(bucket, 'a.txt', content));
    await api.ok('PATCH', `/api/assets/${assetId}/versions/1`, { body: { label: 'Signed' } });
    const publishAt = new Date(server.now() + 3_600_000).toISOString();
    await api.ok('POST', `/api/assets/${assetId}/scheduled-revisions`, { body: { version: 2, publishAt } });
    await api.ok('POST', `/api/assets/${bucket}/settings`, { body: { keep_revisions: 2 } });
    await workspace.put(bucket, 'a.txt', '5');
    expect((await api.ok('GET', `/api/assets/${assetId}/versions`)).map((revision) => revision.versionNumber)).toEqual([
      5, 4, 2, 1,
    ]);
  });
});
