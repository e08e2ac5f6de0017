import { beforeAll, describe, expect, test } from 'vitest';
import { collectingWorkspace } from '../support/collections.js';
import { fillStatements } from '../support/fill-bucket.js';
import { day, hour, useServer } from '../support/index.js';
import { ahead } from '../support/intake.js';

const server = useServer();
let space;
beforeAll(async () => {
  space = await collectingWorkspace(server);
});

const served = (url) => fetch(url).then((response) => (response.ok ? response.text() : response.status));

async function addBucket(settings) {
  const id = await space.addBucket({ settings });
  const call = (method, path, query) => space.api.ok(method, `/api/assets/${id}/${path}`, { query });
  const list = async (path, query) => (await space.api.ok('GET', path, { query: { bucket_id: id, ...query } })).items;
  return {
    id,
    call,
    put: (key, bytes = key) => space.put(id, key, bytes),
    trash: (query) => list('/api/trash', query),
    trashedFolders: () => list('/api/trash/folders'),
    async tree() {
      const query = { includeFolders: true, bucket_id: id };
      const { items, folders } = await space.api.ok('GET', '/api/assets/objects', { query });
      return [...folders.map(({ path }) => path), ...items.map(({ key }) => key)].sort();
    },
  };
}

describe('where every delete goes to the trash, an upload to the same key', () => {
  const onPurpose = {
    'with trash=true': (bucket) => bucket.call('DELETE', 'objects', { key: 'a/report.pdf', trash: true }),
    'with its folder': (bucket) => bucket.call('DELETE', 'folders', { path: 'a/' }),
    'by id': (_, file) => space.api.ok('DELETE', `/api/assets/object/${file.assetId}`),
    'with its last revision': (_, file) => space.api.ok('DELETE', `/api/assets/${file.assetId}/versions/1?force=true`),
    async 'by a move onto it'(bucket) {
      await bucket.put('b/report.pdf');
      await bucket.call('POST', 'folders/rename', { from_path: 'b/', to_path: 'a/' });
      await bucket.call('POST', 'objects/rename', { from_key: 'a/report.pdf', to_key: 'elsewhere.pdf' });
    },
  };

  test.each(Object.keys(onPurpose))('is a new file after the old one was trashed %s', async (how) => {
    const bucket = await addBucket({ trash_on_delete: true });
    const old = await bucket.put('a/report.pdf', 'public');
    await onPurpose[how](bucket, old);
    const secret = await bucket.put('a/report.pdf', 'secret');
    expect([await served(old.url), secret.version]).toEqual([404, 1]);
    expect((await bucket.trash()).map(({ assetId }) => assetId)).toEqual([old.assetId]);
  });

  test('revives a file after a plain delete, unless another has since been trashed there on purpose', async () => {
    const bucket = await addBucket({ trash_on_delete: true });
    const old = await bucket.put('a.txt', 'one');
    await bucket.call('DELETE', 'objects', { key: 'a.txt' });
    await bucket.put('a.txt', 'two');
    expect(await served(old.url)).toBe('two');

    await bucket.call('DELETE', 'objects', { key: 'a.txt' });
    await bucket.put('b.txt');
    await bucket.call('POST', 'objects/rename', { from_key: 'b.txt', to_key: 'a.txt' });
    await bucket.call('DELETE', 'objects', { key: 'a.txt', trash: true });
    expect((await bucket.put('a.txt', 'secret')).version).toBe(1);
    expect(await served(old.url)).toBe(404);
  });
});

describe('a deleted folder', () => {
  async function deleteFolder() {
    const bucket = await addBucket();
    const loose = await bucket.put('docs/gone-before.txt');
    await bucket.call('DELETE', 'objects', { key: 'docs/gone-before.txt', trash: true });
    const file = await bucket.put('docs/2024/a.txt');
    await bucket.put('docs/b.txt');
    await bucket.call('POST', 'folders', { path: 'docs/empty/inner' });
    const tree = await bucket.tree();
    await bucket.call('DELETE', 'folders', { path: 'docs' });
    const [folder] = await bucket.trashedFolders();
    return { bucket, file, loose, tree, folder, path: `/api/trash/folders/${folder.id}` };
  }

  test('is listed as one, and comes back as it was', async () => {
    const { bucket, file, loose, tree, folder, path } = await deleteFolder();
    expect(folder).toMatchObject({ path: 'docs/', name: 'docs', files: 2, size: 25 });
    expect(await bucket.trash()).toHaveLength(3);
    expect(await bucket.trash({ folder_id: folder.id })).toMatchObject([{ folderId: folder.id }, {}]);
    expect(await bucket.trash({ loose: true })).toMatchObject([{ assetId: loose.assetId, folderId: null }]);

    expect(await space.api.ok('POST', `${path}/restore`)).toMatchObject({ path: 'docs/', objectsRestored: 2 });
    expect([await bucket.tree(), await served(file.url), await served(loose.url)]).toEqual([
      tree,
      'docs/2024/a.txt',
      404,
    ]);
    expect(await bucket.trashedFolders()).toEqual([]);
    expect((await space.api.post(`${path}/restore`)).status).toBe(404);
  });

  test('is refused whole where a key is taken, and can come back under another name', async () => {
    const { bucket, tree, path } = await deleteFolder();
    await bucket.put('docs/b.txt', 'new');
    const refusal = await space.api.post(`${path}/restore`);
    expect([refusal.status, refusal.body.message]).toEqual([409, expect.stringContaining('docs/b.txt')]);
    expect(await bucket.tree()).toEqual(['docs/', 'docs/b.txt']);
    await space.api.ok('POST', `${path}/restore`, { query: { to_path: 'old' } });
    expect(await bucket.tree()).toEqual(['docs/', 'docs/b.txt', ...tree.map((key) => key.replace('docs/', 'old/'))]);
  });

  test('is deleted for good in one action, by nobody but its workspace', async () => {
    const { bucket, loose, path } = await deleteFolder();
    const stranger = await server.addWorkspace();
    expect((await stranger.api.delete(path)).status).toBeGreaterThanOrEqual(403);
    expect(await space.api.ok('DELETE', path)).toEqual({ deleted: true, objectsDeleted: 2 });
    expect([await bucket.trashedFolders(), await bucket.trash()]).toMatchObject([[], [{ assetId: loose.assetId }]]);
  });

  test('goes when the trash is emptied', async () => {
    const { bucket } = await deleteFolder();
    await space.api.ok('DELETE', '/api/trash', { query: { bucket_id: bucket.id } });
    expect(await bucket.trashedFolders()).toEqual([]);
  });

  test('comes back whole when it took several steps', async () => {
    const bucket = await addBucket();
    const { assetId } = await bucket.put('big/first.txt');
    await server.sql(fillStatements({ like: assetId, to: 230, parent: "'big/'", name: 'cast(n as text)' }));
    await bucket.call('DELETE', 'folders', { path: 'big' });
    const [folder] = await bucket.trashedFolders();
    const { objectsRestored } = await space.api.ok('POST', `/api/trash/folders/${folder.id}/restore`);
    expect([folder.files, objectsRestored, await bucket.trash()]).toEqual([231, 231, []]);
  });
});

test('a restored file has its place in collections, and the schedules that still lie ahead', async () => {
  const collection = await space.addCollection();
  await collection.add('first.txt');
  const { assetId } = await collection.add('menu.txt', '1', { version: 1 });
  await collection.add('last.txt');
  await space.put(space.bucket, 'menu.txt', '2');
  const { url } = await space.put(space.bucket, 'menu.txt', '3');
  const schedules = `/api/assets/${assetId}/scheduled-revisions`;
  await space.api.ok('POST', schedules, { body: { version: 1, publishAt: ahead(server, hour) } });
  await space.api.ok('POST', schedules, { body: { version: 2, publishAt: ahead(server, 3 * hour) } });

  await space.api.ok('DELETE', `/api/assets/${space.bucket}/objects`, { query: { key: 'menu.txt', trash: true } });
  expect(await collection.shown()).toEqual(['first.txt', 'last.txt']);
  await server.advance(2 * hour);
  await space.api.ok('POST', `/api/trash/${assetId}/restore`);
  expect(await collection.shown()).toEqual(['first.txt', 'menu.txt', 'last.txt']);
  expect((await collection.read()).items[1]).toMatchObject({ pinned: true, version: 1 });
  expect([await served(url), await space.api.ok('GET', schedules)]).toMatchObject(['3', [{ version: 2 }]]);
  await server.advance(hour);
  expect(await served(url)).toBe('2');
});

test('a folder leaves the trash after 30 days', async () => {
  const bucket = await addBucket();
  await bucket.call('POST', 'folders', { path: 'empty' });
  await bucket.call('DELETE', 'folders', { path: 'empty' });
  expect(await bucket.trashedFolders()).toMatchObject([{ path: 'empty/', files: 0 }]);
  await server.advance(31 * day);
  expect(await bucket.trashedFolders()).toEqual([]);
});
