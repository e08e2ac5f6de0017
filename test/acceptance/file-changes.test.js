import { beforeEach, describe, expect, test } from 'vitest';
import { day, useServer } from '../support/index.js';
import { connect } from '../support/s3.js';

const server = useServer();
let space;
let bucket;
let file;
let path;

beforeEach(async () => {
  space = await server.addWorkspace();
  bucket = await space.addBucket();
  file = await space.put(bucket, 'docs/a.txt', 'bytes');
  path = `/api/assets/object/${file.assetId}`;
});

const statusAt = async (url) => (await fetch(url)).status;
const call = (method, what, query) => space.api.ok(method, `/api/assets/${bucket}/${what}`, { query });

describe('by its id alone, a file', () => {
  test('is renamed and made private, and keeps what is left out', async () => {
    expect(await space.api.ok('PATCH', path, { body: { visibility: 'private' } })).toMatchObject({
      key: 'docs/a.txt',
      visibility: 'private',
    });
    expect(await statusAt(file.url)).toBe(403);
    expect(await space.api.ok('PATCH', path, { body: { key: 'b.txt' } })).toMatchObject({
      objectAssetId: file.assetId,
      key: 'b.txt',
      visibility: 'private',
    });
  });

  test.each([
    [409, { key: 'taken.txt', visibility: 'private' }],
    [422, { key: 'a//b', visibility: 'private' }],
    [400, { name: 'b.txt', visibility: 'private' }],
  ])('is left as it is when a change is refused with %i', async (status, body) => {
    await space.put(bucket, 'taken.txt', 'other');
    expect((await space.api.patch(path, { body })).status).toBe(status);
    expect(await space.api.ok('GET', `${path}/stat`)).toMatchObject({ key: 'docs/a.txt', visibility: 'inherit' });
  });

  test('goes to the trash', async () => {
    await space.api.ok('DELETE', path);
    expect([await statusAt(file.url), (await space.api.delete(path)).status]).toEqual([404, 404]);
    await space.api.ok('POST', `/api/trash/${file.assetId}/restore`);
    expect(await statusAt(file.url)).toBe(200);
  });
});

describe('events', () => {
  const events = async () =>
    (await server.sql(`select type, data from events where workspace_id = '${space.id}' order by created_at, id`))
      .filter(({ type }) => type !== 'asset.revision.published')
      .map(({ type, data }) => ({ type, ...JSON.parse(data) }));
  const about = (type, key, more) => ({ type, assetId: file.assetId, bucketId: bucket, key, ...more });
  const moved = (previousKey, key) => about('asset.moved', key, { previousKey, previousBucketId: bucket });

  test('tell of each move, change of visibility, deletion and restore', async () => {
    await call('POST', 'objects/rename', { from_key: 'docs/a.txt', to_key: 'docs/b.txt' });
    await call('POST', 'folders/rename', { from_path: 'docs', to_path: 'old' });
    await call('POST', 'objects/visibility', { key: 'old/b.txt', visibility: 'private' });
    await space.api.ok('PATCH', path, { body: { visibility: 'private', key: 'old/b.txt' } });
    await call('DELETE', 'folders', { path: 'old' });
    await space.api.ok('POST', `/api/trash/${file.assetId}/restore`, { query: { to_key: 'c.txt' } });
    await space.api.ok('DELETE', path);
    await space.api.ok('DELETE', `/api/trash/${file.assetId}`);
    expect(await events()).toEqual([
      moved('docs/a.txt', 'docs/b.txt'),
      moved('docs/b.txt', 'old/b.txt'),
      about('asset.visibility.changed', 'old/b.txt', { visibility: 'private', previousVisibility: 'inherit' }),
      about('asset.deleted', 'old/b.txt', { trashed: true }),
      about('asset.restored', 'c.txt'),
      about('asset.deleted', 'c.txt', { trashed: true }),
      about('asset.deleted', 'c.txt', { trashed: false }),
    ]);
  });

  test('come from S3 too', async () => {
    const { s3 } = await connect(server, space.owner);
    const [{ Name: Bucket }] = (await s3.listBuckets()).Buckets;
    await space.api.ok('POST', `/api/assets/${bucket}/settings`, { body: { trash_on_delete: true } });
    await s3.deleteObject({ Bucket, Key: 'docs/a.txt' });
    await s3.putObject({ Bucket, Key: 'docs/a.txt', Body: 'again' });
    expect(await events()).toEqual([
      about('asset.deleted', 'docs/a.txt', { trashed: true }),
      about('asset.restored', 'docs/a.txt'),
    ]);
  });

  const forGood = {
    'a plain delete': () => call('DELETE', 'objects', { key: 'docs/a.txt' }),
    "its bucket's deletion": () => space.owner.ok('DELETE', `/api/assets/${bucket}`),
    'emptying the trash': () => space.api.ok('DELETE', path).then(() => space.api.ok('DELETE', '/api/trash')),
    '30 days in the trash': () => space.api.ok('DELETE', path).then(() => server.advance(31 * day)),
  };

  test.each(Object.keys(forGood))('say that a file is gone for good after %s', async (how) => {
    await forGood[how]();
    expect((await events()).at(-1)).toEqual(about('asset.deleted', 'docs/a.txt', { trashed: false }));
  });
});
