import fc from 'fast-check';
import { beforeEach, describe, expect, test } from 'vitest';
import { fillStatements } from '../support/fill-bucket.js';
import { day, minute, useServer } from '../support/index.js';

const server = useServer();
let workspace;
let api;
let bucket;

beforeEach(async () => {
  workspace = await server.addWorkspace();
  ({ api } = workspace);
  bucket = await workspace.addBucket();
});

const call = (method, path, query) => api.request(method, `/api/assets/${bucket}/${path}`, { query });
const list = async (query) => (await call('GET', 'objects', query)).body;
const put = (key, content = key) => workspace.put(bucket, key, content);
const makeFolder = (path) => call('POST', 'folders', { path });
const move = (from_path, to_path) => call('POST', 'folders/rename', { from_path, to_path });
const trashFile = (key) => call('DELETE', 'objects', { key, trash: true });
const trash = async (query) => (await api.ok('GET', '/api/trash', { query })).items;
const restore = (assetId, query) => api.post(`/api/trash/${assetId}/restore`, { query });
const everything = () => api.ok('GET', '/api/assets/objects', { query: { includeFolders: true, bucket_id: bucket } });
const folderPaths = async () => (await everything()).folders.map((folder) => folder.path);
const served = (url) => fetch(url).then((response) => (response.ok ? response.text() : response.status));
const count = async (from) => (await server.sql(`select count(*) as n from ${from}`))[0].n;

async function fillFolder(parent, files) {
  const { assetId } = await put(`${parent}0`);
  await server.sql(fillStatements({ like: assetId, to: files - 1, parent: `'${parent}'`, name: 'cast(n as text)' }));
}

describe('a folder listing', () => {
  test('tells a folder that is not there from an empty one', async () => {
    await makeFolder('before');
    await move('before', 'after');
    expect(await list({ prefix: 'before' })).toMatchObject({ items: [], missing: true });
    expect(await list({ prefix: 'before', rev_only: true })).toMatchObject({ missing: true });
    for (const prefix of ['after', '']) expect(await list({ prefix })).not.toHaveProperty('missing');
  });

  test('shows direct children, and an empty folder only if it was made on purpose', async () => {
    for (const key of ['docs/b.txt', 'docs/a.txt', 'docs/deep/c.txt', 'docs-old/d.txt']) await put(key);
    expect((await makeFolder('\\docs\\empty')).body).toEqual({ created: true });
    expect(await list({ prefix: '/docs' })).toEqual({
      prefix: 'docs/',
      folders: [
        { name: 'deep', path: 'docs/deep/' },
        { name: 'empty', path: 'docs/empty/' },
      ],
      items: ['a.txt', 'b.txt'].map((name) =>
        expect.objectContaining({ name, key: `docs/${name}`, size: 10, contentType: 'text/plain' }),
      ),
      revision: expect.any(String),
    });
    await call('DELETE', 'objects', { key: 'docs/deep/c.txt' });
    expect(await folderPaths()).toEqual(['docs-old/', 'docs/', 'docs/empty/']);
    for (const [path, status] of [
      ['a/../b', 422],
      ['x/'.repeat(600), 422],
      ['/', 400],
    ])
      expect((await makeFolder(path)).status).toBe(status);
  });

  test.each(['', 'in/'])('of "%s" has a new revision after each change in it, and after no other', async (at) => {
    await put(`${at}sub/first`);
    const seen = [];
    const changes = [
      () => {},
      () => put(`${at}a`),
      () => put(`${at}a`, 'again'),
      () => call('POST', 'objects/rename', { from_key: `${at}a`, to_key: `${at}b` }),
      () => call('POST', 'objects/visibility', { key: `${at}b`, visibility: 'private' }),
      () => call('POST', 'objects/rename', { from_key: `${at}b`, to_key: `${at}sub/b` }),
      () => makeFolder(`${at}new`),
      () => move(`${at}new`, `${at}newer`),
      () => call('DELETE', 'folders', { path: `${at}newer` }),
      () => put(`${at}c`),
      () => trashFile(`${at}c`),
      async () => restore((await trash())[0].assetId),
      () => call('DELETE', 'objects', { key: `${at}c` }),
    ];
    for (const change of changes) {
      await change();
      seen.push((await list({ prefix: at })).revision);
    }
    expect(new Set(seen).size).toBe(changes.length);
    await put(`${at}sub/second`);
    expect(await list({ prefix: at, rev_only: true })).toEqual({ prefix: at, revision: seen.at(-1) });
  });

  test('comes in pages of any size, in each order, folders first', async () => {
    for (const path of ['y', 'x']) await makeFolder(path);
    for (const [key, content] of Object.entries({ c: '22', a: '333', d: '1', b: '22' })) {
      await put(key, content);
      await server.advance(1, { settle: false });
    }
    const orders = {
      'name asc': 'xyabcd',
      'name desc': 'yxdcba',
      'size asc': 'xydbca',
      'size desc': 'xyacbd',
      'date asc': 'xycadb',
      'date desc': 'xybdac',
    };
    for (const [ordering, expected] of Object.entries(orders)) {
      const [sort, order] = ordering.split(' ');
      for (const limit of [1, 2, 3, 6]) {
        const pages = [];
        for (let cursor; cursor !== null; ) {
          const page = await list({ sort, order, limit, cursor });
          pages.push([...page.folders, ...page.items].map((entry) => entry.name).join(''));
          cursor = page.nextCursor;
        }
        expect(pages).toEqual(expected.match(new RegExp(`.{${limit}}`, 'g')));
      }
    }
    const { nextCursor } = await list({ limit: 3 });
    for (const query of [{ cursor: 'nonsense' }, { cursor: nextCursor, sort: 'size' }])
      expect((await call('GET', 'objects', query)).status).toBe(422);
  });
});

describe('moving a folder', () => {
  test('keeps links and empty folders, and puts a displaced file in the trash', async () => {
    const winner = await put('é😀/same');
    const displaced = await put('to/same');
    for (const key of ['é😀/deep/x', 'é😀.txt', 'é😀0/y', 'to/other']) await put(key);
    await makeFolder('é😀/empty');
    expect((await call('POST', 'folders/move', { from_path: 'é😀', to_path: '/to/' })).body).toEqual({
      renamed: true,
      moved: 2,
    });
    expect((await everything()).items.map((item) => item.key).sort()).toEqual([
      'to/deep/x',
      'to/other',
      'to/same',
      'é😀.txt',
      'é😀0/y',
    ]);
    expect(await folderPaths()).toEqual(['to/', 'to/deep/', 'to/empty/', 'é😀0/']);
    expect([await served(winner.url), await served(displaced.url)]).toEqual(['é😀/same', 404]);
    expect(await trash()).toMatchObject([{ assetId: displaced.assetId, key: 'to/same' }]);
  });

  test('is refused whole if it cannot be done whole', async () => {
    await put('a/short');
    await put(`a/${'long/'.repeat(200)}file`);
    for (const to of ['a', 'a/inside']) expect((await move('a', to)).status).toBe(400);
    expect((await move('/', 'b')).status).toBe(400);
    expect((await move('a', 'b'.repeat(30))).status).toBe(422);
    expect((await list()).folders).toEqual([{ name: 'a', path: 'a/' }]);
    expect((await move('missing', 'b')).body.moved).toBe(0);
  });

  test('anywhere, even up onto folders of its own name, moves each file exactly once', async () => {
    const folder = (minLength, maxLength) =>
      fc.array(fc.constantFrom('a/', 'a/', 'b/'), { minLength, maxLength }).map((parts) => parts.join(''));
    const cases = fc
      .tuple(fc.uniqueArray(folder(0, 4), { minLength: 3, maxLength: 6 }), folder(1, 2), folder(0, 2))
      .filter(([, from, to]) => !to.startsWith(from));
    async function movesOnce([folders, from, to]) {
      bucket = await workspace.addBucket();
      const files = await Promise.all(folders.map(async (path) => ({ key: `${path}f`, ...(await put(`${path}f`)) })));
      const [moving, staying] = [true, false].map((moves) => files.filter(({ key }) => key.startsWith(from) === moves));
      const expected = Object.fromEntries([
        ...staying.map((file) => [file.key, file.assetId]),
        ...moving.map((file) => [to + file.key.slice(from.length), file.assetId]),
      ]);
      expect((await move(from, to || '/')).body.moved).toBe(moving.length);
      expect(Object.fromEntries((await everything()).items.map((item) => [item.key, item.objectAssetId]))).toEqual(
        expected,
      );
      expect(await trash({ bucket_id: bucket })).toHaveLength(files.length - Object.keys(expected).length);
      const ancestors = Object.keys(expected).flatMap((key) =>
        [...key.matchAll(/\//g)].map(({ index }) => key.slice(0, index + 1)),
      );
      expect(await folderPaths()).toEqual([...new Set(ancestors)].sort());
    }
    await fc.assert(fc.asyncProperty(cases, movesOnce), {
      seed: 5,
      numRuns: 12,
      examples: [[[['', 'a/', 'a/a/', 'a/a/a/', 'a/b/'], 'a/', '']]],
    });
  });

  test('of many files is finished after a crash, and holds off overlapping changes until then', async () => {
    await fillFolder('big/', 350);
    const inFolder = (parent) =>
      count(`files where bucket_id = '${bucket}' and parent = '${parent}' and trashed_at is null`);
    // A key that the database refuses makes the move stop partway, at a point that does not depend on timing.
    await server.sql(`create unique index obstacle on files (bucket_id) where key in ('huge/98', 'huge/99')`);
    expect((await move('big', 'huge')).status).toBe(500);
    expect([await inFolder('big/'), await inFolder('huge/')]).toEqual([50, 300]);
    expect((await move('huge', 'other')).body.message.code).toBe('folder_busy');
    await server.restart({ signal: 'SIGKILL' });
    await server.sql('drop index obstacle');
    await server.advance(10 * minute);
    expect([await inFolder('huge/'), await folderPaths()]).toEqual([350, ['huge/']]);

    expect((await move('huge', 'big')).body.moved).toBe(350);
    await put('huge/later');
    await server.advance(minute);
    expect((await call('DELETE', 'folders', { path: 'big' })).body).toEqual({ deleted: true, objectsDeleted: 350 });
    expect((await everything()).items).toMatchObject([{ key: 'huge/later' }]);
    expect(await api.ok('DELETE', '/api/trash')).toEqual({ deleted: true, objectsDeleted: 350, objectsKept: 0 });
  });
});

describe('the trash', () => {
  const usedBytes = async () =>
    (await server.sql(`select used_bytes from workspaces where id = '${workspace.id}'`))[0].used_bytes;

  test("takes a deleted folder's files, still counted, and gives them back with link and history", async () => {
    await put('old/in/a.txt', 'first');
    const file = await put('old/in/a.txt', 'second');
    await makeFolder('old/empty');
    expect((await call('DELETE', 'folders', { path: 'old' })).body).toEqual({ deleted: true, objectsDeleted: 1 });
    expect([await served(file.url), await folderPaths(), await usedBytes()]).toEqual([404, [], 11]);
    expect(await trash()).toMatchObject([{ assetId: file.assetId, bucketId: bucket, key: 'old/in/a.txt', size: 6 }]);

    expect((await restore(file.assetId)).body).toMatchObject({ restored: true, key: 'old/in/a.txt' });
    expect([await served(file.url), await served(`${file.url}?v=1`), await folderPaths()]).toEqual([
      'second',
      'first',
      ['old/', 'old/in/'],
    ]);
    expect((await restore(file.assetId)).status).toBe(404);
    expect((await api.delete(`/api/trash/${file.assetId}`)).status).toBe(404);
  });

  test('restores to another key when the old one is taken, and only for its own workspace', async () => {
    const old = await put('a.txt', 'old');
    await trashFile('a.txt');
    expect((await put('a.txt', 'new')).assetId).not.toBe(old.assetId);
    expect((await restore(old.assetId)).status).toBe(409);
    const stranger = server.workspace.api;
    expect((await stranger.post(`/api/trash/${old.assetId}/restore`)).status).toBe(403);
    expect((await stranger.delete(`/api/trash/${old.assetId}`)).status).toBe(403);
    expect((await stranger.ok('DELETE', '/api/trash')).objectsDeleted).toBe(0);
    await restore(old.assetId, { to_key: 'b.txt' });
    expect((await list()).items).toMatchObject([{ key: 'a.txt' }, { key: 'b.txt', objectAssetId: old.assetId }]);
  });

  test('takes every delete with trash_on_delete, where an upload revives the file', async () => {
    bucket = await workspace.addBucket({ settings: { trash_on_delete: true } });
    const file = await put('d/a.txt', 'first');
    await call('DELETE', 'objects', { key: 'd/a.txt' });
    expect(await served(file.url)).toBe(404);
    expect(await put('d/a.txt', 'second')).toEqual({ ...file, version: 2 });
    expect([await served(`${file.url}?v=1`), await trash(), await folderPaths()]).toEqual(['first', [], ['d/']]);
  });

  test('is paged, and frees storage on request or after 30 days', async () => {
    for (const key of ['a', 'b', 'c']) {
      await put(key);
      await trashFile(key);
      await server.advance(day);
    }
    const first = await api.ok('GET', '/api/trash', { query: { limit: 2 } });
    expect([...first.items, ...(await trash({ cursor: first.nextCursor }))].map((item) => item.key)).toEqual([
      'c',
      'b',
      'a',
    ]);
    await api.ok('DELETE', `/api/trash/${first.items[0].assetId}`);
    expect(await usedBytes()).toBe(2);
    await server.advance(27.5 * day);
    expect([await trash(), await usedBytes()]).toMatchObject([[{ key: 'b' }], 1]);
  });
});
