import { beforeAll, expect, test } from 'vitest';
import { minute, oneNodeTest, picture, rawRequest, useServer } from '../support/index.js';
import { followLinks } from '../support/link-feed.js';
import { connect, outcomeOf, textOf } from '../support/s3.js';

const server = useServer();
let workspace;
let bucket;
beforeAll(async () => {
  ({ workspace } = server);
  bucket = await workspace.addBucket({ slug: 'cached', settings: { path_delivery: true } });
});

const statusOf = async (url) => (await rawRequest(url)).status;
const nameAt = async (url) => /filename="(.*)"/.exec((await rawRequest(url)).headers['content-disposition'])[1];

/** Changes rows and withdraws the notices, so that only an answer that is worked out anew can show it. */
async function changeUnnoticed(statement) {
  const [{ last }] = await server.sql('select max(sequence) as last from link_changes');
  await server.sql([statement, `delete from link_changes where sequence > ${last}`]);
}

oneNodeTest('a link is kept through other files’ changes, until its own notice or five minutes', async () => {
  const { assetId, url } = await workspace.put(bucket, 'kept.txt', 'kept');
  const rename = (name) => changeUnnoticed(`update files set name = '${name}' where id = '${assetId}'`);
  await server.settle();
  expect(await nameAt(url)).toBe('kept.txt');
  await rename('second.txt');
  await workspace.put(bucket, 'other.txt', 'other');
  expect(await nameAt(url)).toBe('kept.txt');

  await workspace.api.ok('POST', `/api/assets/${bucket}/settings`, { body: { cache_seconds: 5 } });
  expect(await nameAt(url)).toBe('second.txt');
  await rename('third.txt');
  await server.advance(4 * minute);
  expect(await nameAt(url)).toBe('second.txt');
  await server.advance(minute);
  expect(await nameAt(url)).toBe('third.txt');
});

test('“not found” is forgotten when a file, a rename or a slug makes it wrong', async () => {
  const [first, second] = ['first.txt', 'second.txt'].map((key) => `${server.deliveryUrl}/b/cached/new/${key}`);
  const elsewhere = `${server.deliveryUrl}/b/later/a.txt`;
  const statuses = () => Promise.all([first, second, elsewhere].map(statusOf));
  expect(await statuses()).toEqual([404, 404, 404]);
  await workspace.put(bucket, 'new/first.txt', 'text');
  expect(await statuses()).toEqual([200, 404, 404]);
  const query = { from_key: 'new/first.txt', to_key: 'new/second.txt' };
  await workspace.api.ok('POST', `/api/assets/${bucket}/objects/rename`, { query });
  expect(await statuses()).toEqual([404, 200, 404]);

  const later = await workspace.addBucket({ slug: 'later' });
  await workspace.put(later, 'a.txt', 'text');
  expect(await statuses()).toEqual([404, 200, 404]);
  await workspace.api.ok('POST', `/api/assets/${later}/settings`, { body: { path_delivery: true } });
  expect(await statuses()).toEqual([404, 200, 200]);
});

test('a failure to make a variant is not remembered', async () => {
  const { assetId, url } = await workspace.put(bucket, 'picture.png', await picture());
  const ofFile = `id in (select blob_id from revisions where file_id = '${assetId}')`;
  server.expectsErrors = true;
  await changeUnnoticed(`update blobs set wrapped_key = 'unknown.key' where ${ofFile}`);
  expect(await statusOf(`${url}?w=10`)).toBe(502);
  await changeUnnoticed(`update blobs set wrapped_key = null where ${ofFile}`);
  expect(await statusOf(`${url}?w=10`)).toBe(200);
  server.expectsErrors = false;
});

test('a token that another process revokes fails from the next request', async () => {
  const { assetId, url } = await workspace.put(await workspace.addBucket({ isPrivate: true }), 'a.txt', 'secret');
  const { db } = await followLinks(server);
  for (let round = 0; round < 5; round++) {
    const { id, token } = await workspace.api.ok('POST', `/api/assets/${assetId}/signed-url`);
    expect(await statusOf(`${url}?token=${token}`)).toBe(200);
    await db.write((tx) => tx.updateTable('signed_links').set({ revoked_at: 1 }).where('id', '=', id).execute());
    expect(await statusOf(`${url}?token=${token}`)).toBe(403);
  }
  await db.close();
});

oneNodeTest('an S3 read is kept through other files’ changes, until its own notice', async () => {
  const { s3 } = await connect(server);
  const object = { Bucket: 'cached', Key: 'object.txt' };
  const typeOf = async () => (await s3.headObject(object)).ContentType;
  const { assetId } = await workspace.put(bucket, object.Key, 'text');
  await server.settle();
  expect(await typeOf()).toBe('text/plain');
  await changeUnnoticed(`update revisions set mime = 'text/csv' where file_id = '${assetId}'`);
  await s3.putObject({ ...object, Key: 'another.txt', Body: 'text' });
  expect(await typeOf()).toBe('text/plain');
  await s3.putObjectTagging({ ...object, Tagging: { TagSet: [{ Key: 'a', Value: 'b' }] } });
  expect(await typeOf()).toBe('text/csv');
});

test('what another process changes holds for the next S3 read: the object, its bucket and the key', async () => {
  const { db } = await followLinks(server);
  const { key, s3 } = await connect(server);
  const own = await workspace.addBucket({ slug: 'before' });
  const { assetId } = await workspace.put(own, 'a.txt', 'text');
  const read = (Bucket, Key) => outcomeOf(textOf(s3.getObject({ Bucket, Key })));
  const change = (table, id, values) =>
    db.write((tx) => tx.updateTable(table).set(values).where('id', '=', id).execute());
  expect([await read('before', 'b.txt'), await read('before', 'a.txt')]).toEqual(['404 NoSuchKey', 'succeeded']);
  await change('files', assetId, { key: 'b.txt', name: 'b.txt' });
  expect([await read('before', 'b.txt'), await read('before', 'a.txt')]).toEqual(['succeeded', '404 NoSuchKey']);
  await change('buckets', own, { slug: 'after' });
  expect([await read('before', 'b.txt'), await read('after', 'b.txt')]).toEqual(['404 NoSuchBucket', 'succeeded']);
  await change('s3_keys', key.id, { revoked_at: 1 });
  expect(await read('after', 'b.txt')).toBe('403 InvalidAccessKeyId');
  await db.close();
});
