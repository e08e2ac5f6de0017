import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { hour, KiB, noise, second, sha256, useServer } from '../support/index.js';
import { connect } from '../support/s3.js';

const server = useServer({ env: { HOLDFAST_ENCRYPTION_KEY: sha256('key') } });
const place = () => join(server.folder, 'backup');
const files = {};
const buckets = {};

const textAt = (url) => fetch(url).then((response) => (response.ok ? response.text() : response.status));
const call = (method, path, query) => server.workspace.api.ok(method, `/api/assets/${path}`, { query });
const remove = (bucket, key) => call('DELETE', `${bucket}/objects`, { key });
const sign = async ({ url, assetId }) =>
  `${url}?token=${(await call('POST', `${assetId}/signed-url`, { ttl: 86_400 })).token}`;

async function restore(...options) {
  const result = await server.cli(['restore', place(), ...options]);
  // A server learns of another process's changes within a second.
  await server.advance(2 * second);
  return result;
}

beforeAll(async () => {
  const { workspace } = server;
  buckets.site = await workspace.addBucket({ slug: 'site' });
  buckets.archive = await workspace.addBucket({ name: 'Old work', slug: 'archive' });
  for (const key of ['gone', 'living', 'taken', 'trashed', 'damaged']) {
    await workspace.put(buckets.site, `docs/${key}.txt`, `${key} 1`);
    files[key] = await workspace.put(buckets.site, `docs/${key}.txt`, `${key} 2`);
  }
  files.gone.signed = await sign(files.gone);
  await workspace.api.ok('PATCH', `/api/assets/object/${files.gone.assetId}`, { body: { tags: ['legal'] } });
  await call('POST', `${buckets.archive}/folders`, { path: 'empty' });
  const { s3 } = await connect(server);
  await s3.putObject({ Bucket: 'archive', Key: 'nothing.txt', Body: '' });
  const [{ id }] = await server.sql("select id from files where key = 'nothing.txt'");
  files.empty = { url: workspace.linkTo(id) };
  await workspace.owner.ok('POST', `/api/orgs/${workspace.id}/encryption`, { query: { enabled: true } });
  files.sealed = await workspace.put(buckets.archive, 'a/sealed.bin', noise(100 * KiB));
  files.secret = await workspace.put(buckets.archive, 'a/secret.txt', 'secret');
  await call('POST', `${buckets.archive}/objects/visibility`, { key: 'a/secret.txt', visibility: 'private' });
  files.secret.signed = await sign(files.secret);
  await workspace.owner.ok('POST', `/api/orgs/${workspace.id}/encryption`, { query: { enabled: false } });
  expect(await server.cli(['backup', place()])).toMatchObject({ code: 0 });
});

test('a file that is gone comes back private, from the newest snapshot that has it, and reuses no number', async () => {
  const { gone } = files;
  await server.sql(`update files set last_number = 50000 where id = '${gone.assetId}'`);
  const { version: latest } = await server.workspace.put(buckets.site, 'docs/gone.txt', 'not in the backup');
  await remove(buckets.site, 'docs/gone.txt');
  await server.advance(hour);
  await server.cli(['backup', place()]);
  const [older] = (await server.cli(['snapshots', place()])).stdout.split('\n');

  expect(await restore('--file', `${gone.url}?v=1`)).toMatchObject({ code: 0, stdout: expect.stringContaining(older) });
  expect([await textAt(gone.url), await textAt(gone.signed)]).toEqual([403, 403]);
  await call('POST', `${buckets.site}/objects/visibility`, { key: 'docs/gone.txt', visibility: 'public' });
  expect([await textAt(gone.url), await textAt(`${gone.url}?v=1`)]).toEqual(['gone 2', 'gone 1']);
  expect(await server.workspace.api.ok('GET', `/api/assets/object/${gone.assetId}/stat`)).toMatchObject({
    tags: ['legal'],
  });
  expect((await server.workspace.put(buckets.site, 'docs/gone.txt', 'next')).version).toBeGreaterThan(latest);
});

test('a folder keeps what is newer, opens nothing, and names each file that cannot come back', async () => {
  const { living, taken, trashed, damaged } = files;
  await server.workspace.put(buckets.site, 'docs/living.txt', 'living 3');
  await call('DELETE', `${living.assetId}/versions/1`);
  await remove(buckets.site, 'docs/taken.txt');
  const usurper = await server.workspace.put(buckets.site, 'docs/taken.txt', 'another file');
  await call('DELETE', `${buckets.site}/objects`, { key: 'docs/trashed.txt', trash: true });
  const [{ blob_id }] = await server.sql(
    `select blob_id from revisions where file_id = '${damaged.assetId}' and number = 1`,
  );
  await writeFile(join(place(), 'blobs', blob_id.slice(-2), blob_id), 'DAMAGED 1');
  await remove(buckets.site, 'docs/damaged.txt');

  const { code, stdout } = await restore('--bucket', 'site/docs');
  expect(code).toBe(1);
  expect(stdout).toContain(`(${taken.assetId}): another file has its key`);
  expect(stdout).toContain(`(${trashed.assetId}): it is in the trash`);
  expect(stdout).toContain(`(${damaged.assetId}): the backup has no good copy of revision 1`);
  const links = [living.url, `${living.url}?v=1`, taken.url, usurper.url, trashed.url, await sign(damaged)];
  expect(await Promise.all(links.map(textAt))).toEqual(['living 3', 404, 404, 'another file', 404, 'damaged 2']);
  await call('POST', `${living.assetId}/versions/1/promote`);
  expect(await textAt(living.url)).toBe('living 1');
});

test('a bucket that was deleted a moment ago comes back, private unless it is reopened', async () => {
  const { empty, sealed, secret } = files;
  await call('DELETE', buckets.archive);
  expect(await restore('--bucket', 'Old work')).toMatchObject({ code: 0 });
  await server.advance(hour);
  expect(await call('GET', buckets.archive)).toMatchObject({ slug: 'archive', isPrivate: true });
  expect(await Promise.all([sealed.url, secret.signed].map(textAt))).toEqual([403, 403]);

  await call('DELETE', buckets.archive);
  await server.workspace.addBucket({ slug: 'archive' });
  expect((await restore('--bucket', buckets.archive, '--reopen')).stdout).toContain('another bucket has taken archive');
  expect(await Promise.all([empty.url, secret.url, secret.signed].map(textAt))).toEqual(['', 403, 'secret']);
  expect(sha256(Buffer.from(await (await fetch(sealed.url)).arrayBuffer()))).toBe(sha256(noise(100 * KiB)));
  const stored = await server.sql(`select wrapped_key from blobs join revisions on blob_id = blobs.id
    where file_id = '${sealed.assetId}'`);
  expect(stored).toEqual([{ wrapped_key: expect.any(String) }]);
  const folders = await server.sql(`select path from folders where bucket_id = '${buckets.archive}' order by path`);
  expect(folders).toEqual([{ path: 'a/' }, { path: 'empty/' }]);
});

test('what no snapshot holds is refused', async () => {
  expect(await restore('--file', 'site/docs')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/No snapshot in .* holds the file site\/docs/),
  });
});

test('a file that only its bucket kept private is not reopened by a bucket that has become public', async () => {
  const bucket = await server.workspace.addBucket({ isPrivate: true });
  const file = await server.workspace.put(bucket, 'salaries.txt', 'secret');
  const signed = await sign(file);
  await server.cli(['backup', place()]);
  await remove(bucket, 'salaries.txt');
  await server.workspace.owner.ok('POST', `/api/assets/${bucket}/privacy`, { query: { is_private: false } });
  expect(await restore('--file', file.assetId, '--reopen')).toMatchObject({ code: 0 });
  expect([await textAt(file.url), await textAt(signed)]).toEqual([403, 'secret']);
});
