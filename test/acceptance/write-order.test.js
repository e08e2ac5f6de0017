import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { importsInto, summary } from '../support/imports.js';
import { hour, minute, useServer } from '../support/index.js';
import { connect, followClock, outcomeOf, uploadParts } from '../support/s3.js';
import { completeSession } from '../support/sessions.js';
import { startSite } from '../support/site.js';
import { startSlowScanner } from '../support/slow-scanner.js';

const site = await startSite();
let scanner;
let s3;
afterAll(() => scanner?.stop());
const server = useServer(async () => {
  scanner = await startSlowScanner();
  return { env: { HOLDFAST_CLAMD: scanner.address, HOLDFAST_SCAN_MODE: 'sync', HOLDFAST_ALLOW_HOSTS: site.host } };
});
beforeAll(async () => {
  s3 = followClock(server, (await connect(server)).s3);
});

const api = (method, path, options) => server.workspace.api.ok(method, path, options);
const textAt = async (url) => {
  const response = await fetch(url);
  return response.ok ? response.text() : response.status;
};
const revisionsOf = async (assetId) =>
  (await api('GET', `/api/assets/${assetId}/versions`)).map((it) => `${it.versionNumber}${it.isCurrent ? '*' : ''}`);
const publishedOf = async (assetId) =>
  (await server.sql(`select data from events where type = 'asset.revision.published' and data like '%${assetId}%'`))
    .map(({ data }) => JSON.parse(data).metadata.version)
    .sort();

async function addBucket(settings) {
  const slug = `b-${randomUUID().slice(0, 13)}`;
  const id = await server.workspace.addBucket({ slug, settings });
  return {
    id,
    slug,
    put: (key, bytes) => server.workspace.put(id, key, bytes),
    text: (key) =>
      s3.getObject({ Bucket: slug, Key: key }).then(
        ({ Body }) => Body.transformToString(),
        (error) => error.name,
      ),
  };
}

/** A session that has been accepted, and commits only when `land` is called. */
async function holdSession(bucket, key, { bytes = `older ${randomUUID()}`, ...more } = {}) {
  const gate = scanner.hold(bytes);
  const session = await completeSession(server.workspace.api, bucket.id, key, bytes, more);
  await gate.reached;
  return {
    bytes,
    release: gate.release,
    land() {
      gate.release();
      return session.ended();
    },
  };
}

const waysIn = {
  'a session': async (bucket, Key, Body) => (await completeSession(server.workspace.api, bucket.id, Key, Body)).ended(),
  'a replacement': (bucket, Key, Body) => bucket.put(Key, Body),
  'an S3 PUT': (bucket, Key, Body) => s3.putObject({ Bucket: bucket.slug, Key, Body }),
  'a multipart upload': async (bucket, Key, Body) =>
    s3.completeMultipartUpload(await uploadParts(s3, { Bucket: bucket.slug, Key }, [Body])),
};

describe.each(Object.keys(waysIn))('%s', (way) => {
  test('overtakes a session that was accepted before it', async () => {
    const bucket = await addBucket();
    const older = await holdSession(bucket, 'a.txt');
    await waysIn[way](bucket, 'a.txt', 'newer');
    const session = await older.land();
    expect(session).toMatchObject({ status: 'ready', revisionNumber: 1 });
    const link = server.workspace.linkTo(session.objectAssetId);
    expect([await textAt(link), await textAt(`${link}?v=1`)]).toEqual(['newer', older.bytes]);
    expect(await revisionsOf(session.objectAssetId)).toEqual(['2*', '1']);
    expect(await publishedOf(session.objectAssetId)).toEqual([2]);
  });

  test('is overtaken while its bytes are checked', async () => {
    const bucket = await addBucket();
    const { assetId, url } = await bucket.put('a.txt', 'first');
    const bytes = `older ${randomUUID()}`;
    const gate = scanner.hold(bytes);
    const older = waysIn[way](bucket, 'a.txt', bytes);
    await gate.reached;
    await bucket.put('a.txt', 'newer');
    gate.release();
    await older;
    expect([await textAt(url), await textAt(`${url}?v=2`)]).toEqual(['newer', bytes]);
    expect(await revisionsOf(assetId)).toEqual(['3*', '2', '1']);
  });
});

test('in a versioned bucket, overtaken writes become older versions in the order of their acceptance', async () => {
  const bucket = await addBucket();
  const address = { Bucket: bucket.slug, Key: 'a.txt' };
  await s3.putBucketVersioning({ Bucket: bucket.slug, VersioningConfiguration: { Status: 'Enabled' } });
  const put = async (Body) => (await s3.putObject({ ...address, Body })).VersionId;
  const held = [];
  for (let count = 0; count < 3; count++) {
    const bytes = randomUUID();
    const gate = scanner.hold(bytes);
    held.push({ gate, versionId: put(bytes) });
    await gate.reached;
  }
  const latest = await put('newer');
  for (const index of [1, 2, 0]) {
    held[index].gate.release();
    await held[index].versionId;
  }
  const older = await Promise.all(held.toReversed().map(({ versionId }) => versionId));
  const { Versions } = await s3.listObjectVersions({ Bucket: bucket.slug });
  expect([await bucket.text('a.txt'), Versions.map(({ VersionId }) => VersionId)]).toEqual([
    'newer',
    [latest, ...older],
  ]);
});

test('keep_revisions drops the overtaken bytes, not the newer ones', async () => {
  const bucket = await addBucket({ keep_revisions: 1 });
  const older = await holdSession(bucket, 'a.txt');
  const { assetId, url } = await bucket.put('a.txt', 'newer');
  expect(await older.land()).toMatchObject({ status: 'ready', objectAssetId: assetId });
  expect([await textAt(url), await revisionsOf(assetId)]).toEqual(['newer', ['2*']]);
});

test('a session keeps its place when the server is killed', async () => {
  const bucket = await addBucket();
  const older = await holdSession(bucket, 'a.txt');
  await server.restart({ signal: 'SIGKILL' });
  await waysIn['an S3 PUT'](bucket, 'a.txt', 'newer');
  older.release();
  await server.advance(minute);
  expect((await older.land()).status).toBe('ready');
  expect(await bucket.text('a.txt')).toBe('newer');
});

test('a write that is refused overtakes nothing', async () => {
  const bucket = await addBucket();
  const older = await holdSession(bucket, 'a.txt');
  expect((await waysIn['a session'](bucket, 'a.txt', 'malware')).status).toBe('blocked');
  await expect(waysIn['an S3 PUT'](bucket, 'a.txt', 'malware')).rejects.toThrow();
  expect(await older.land()).toMatchObject({ status: 'ready', revisionNumber: 1 });
  expect(await bucket.text('a.txt')).toBe(older.bytes);
  expect(await server.sql(`select id from pending_writes where bucket_id = '${bucket.id}'`)).toEqual([]);
});

test.each([1, 2])('a rollback to revision %i of 2 overtakes a session', async (number) => {
  const bucket = await addBucket();
  await bucket.put('a.txt', 'v1');
  const { assetId, url } = await bucket.put('a.txt', 'v2');
  const older = await holdSession(bucket, 'a.txt');
  await api('POST', `/api/assets/${assetId}/versions/${number}/promote`);
  expect(await older.land()).toMatchObject({ status: 'ready', revisionNumber: 3 });
  expect(await textAt(url)).toBe(`v${number}`);
  expect((await bucket.put('a.txt', 'v4')).version).toBe(4);
});

test.each(['before', 'after'])(
  'an overtaken session inherits when it lands %s the newer revision is deleted',
  async (when) => {
    const bucket = await addBucket();
    await bucket.put('a.txt', 'first');
    const older = await holdSession(bucket, 'a.txt');
    const { assetId, url, version } = await bucket.put('a.txt', 'newer');
    if (when === 'before') await older.land();
    await api('DELETE', `/api/assets/${assetId}/versions/${version}`, { query: { force: true } });
    await older.land();
    expect(await textAt(url)).toBe(older.bytes);
  },
);

const deletes = {
  'by key': (bucket) => api('DELETE', `/api/assets/${bucket.id}/objects`, { query: { key: 'docs/a.txt' } }),
  'through S3': (bucket) => s3.deleteObject({ Bucket: bucket.slug, Key: 'docs/a.txt' }),
  'of its folder': (bucket) => api('DELETE', `/api/assets/${bucket.id}/folders`, { query: { path: 'docs/' } }),
};

test.each(Object.keys(deletes))('a session does not undo a later delete %s', async (how) => {
  const bucket = await addBucket({ trash_on_delete: true });
  const { url } = await bucket.put('docs/a.txt', 'first');
  const older = await holdSession(bucket, 'docs/a.txt');
  await deletes[how](bucket);
  expect((await older.land()).status).toBe('cancelled');
  expect([await textAt(url), await bucket.text('docs/a.txt')]).toEqual([404, 'NoSuchKey']);
});

test('a delete through S3 cancels a first upload that has not landed', async () => {
  const bucket = await addBucket();
  const older = await holdSession(bucket, 'docs/a.txt');
  await deletes['through S3'](bucket);
  expect([(await older.land()).status, await bucket.text('docs/a.txt')]).toEqual(['cancelled', 'NoSuchKey']);
});

test('a session follows its file through a rename and a folder move, and keeps its key from others', async () => {
  const bucket = await addBucket();
  const { assetId, url } = await bucket.put('a.txt', 'first');
  const replacing = await holdSession(bucket, 'a.txt');
  const first = await holdSession(bucket, 'docs/new.txt');
  const rename = (to_key) =>
    server.workspace.api.request('POST', `/api/assets/${bucket.id}/objects/rename`, {
      query: { from_key: 'a.txt', to_key },
    });
  expect((await rename('docs/new.txt')).status).toBe(409);
  expect((await rename('docs/b.txt')).status).toBe(200);
  await api('POST', `/api/assets/${bucket.id}/folders/rename`, { query: { from_path: 'docs/', to_path: 'old/' } });
  expect((await replacing.land()).objectAssetId).toBe(assetId);
  await first.land();
  expect([await textAt(url), await bucket.text('old/b.txt'), await bucket.text('old/new.txt')]).toEqual([
    replacing.bytes,
    replacing.bytes,
    first.bytes,
  ]);
  expect([await bucket.text('a.txt'), await bucket.text('docs/new.txt')]).toEqual(['NoSuchKey', 'NoSuchKey']);
});

test('a session that asked for a public file does not reopen one that was made private since', async () => {
  const bucket = await addBucket();
  const { url } = await bucket.put('a.txt', 'first');
  const older = await holdSession(bucket, 'a.txt', { visibility: 'public' });
  await api('POST', `/api/assets/${bucket.id}/objects/visibility`, { query: { key: 'a.txt', visibility: 'private' } });
  await older.land();
  expect(await textAt(url)).toBe(403);
});

describe('deleting the latest S3 version', () => {
  async function start() {
    const bucket = await addBucket();
    const address = { Bucket: bucket.slug, Key: 'a.txt' };
    await s3.putBucketVersioning({ Bucket: bucket.slug, VersioningConfiguration: { Status: 'Enabled' } });
    return {
      bucket,
      put: async (Body) => (await s3.putObject({ ...address, Body })).VersionId,
      remove: (VersionId) => outcomeOf(s3.deleteObject({ ...address, VersionId })),
    };
  }

  test('lets the PUT that it overtook become current', async () => {
    const { bucket, put, remove } = await start();
    await put('first');
    const bytes = randomUUID();
    const gate = scanner.hold(bytes);
    const older = put(bytes);
    await gate.reached;
    expect(await remove(await put('newer'))).toBe('succeeded');
    gate.release();
    await older;
    expect(await bucket.text('a.txt')).toBe(bytes);
  });

  test('does not lose a session that it overtook', async () => {
    const { bucket, put, remove } = await start();
    const older = await holdSession(bucket, 'a.txt');
    const newer = await put('newer');
    const outcome = await remove(newer);
    expect([(await older.land()).status, outcome]).toEqual(['ready', '409 OperationAborted']);
    expect([await remove(newer), await bucket.text('a.txt')]).toEqual(['succeeded', older.bytes]);
  });

  test("does not give a trashed file's link to an unrelated session", async () => {
    const { bucket, remove } = await start();
    const { assetId, url } = await bucket.put('a.txt', 'first');
    await api('DELETE', `/api/assets/object/${assetId}`);
    const { DeleteMarkers } = await s3.listObjectVersions({ Bucket: bucket.slug });
    const secret = await holdSession(bucket, 'a.txt');
    await remove(DeleteMarkers[0].VersionId);
    await secret.land();
    expect([await textAt(url), await bucket.text('a.txt')]).toEqual([404, secret.bytes]);
  });
});

test('an import leaves a file alone whose replacement has been accepted', async () => {
  const imports = await importsInto(server.workspace);
  const source = { type: 'urls', urls: [`${site.url}/a.txt`] };
  site.serve({ '/a.txt': 'first' });
  await imports.run(source);
  const mine = await holdSession({ id: imports.bucketId }, 'a.txt');
  site.serve({ '/a.txt': 'second' });
  const run = await imports.start(source);
  await expect.poll(async () => (await imports.read(run)).status, { timeout: 10_000 }).toBe('complete');
  const { objectAssetId } = await mine.land();
  expect(await textAt(server.workspace.linkTo(objectAssetId))).toBe(mine.bytes);
  expect(summary(await imports.read(run))).toEqual({ status: 'complete', skipped: 1 });
});

test('a lifecycle rule spares a file whose replacement has been accepted', async () => {
  const bucket = await addBucket();
  const { url } = await bucket.put('a.txt', 'old');
  await bucket.put('b.txt', 'old');
  const newer = await holdSession(bucket, 'a.txt', { bytes: `newer ${randomUUID()}` });
  const Rules = [{ Status: 'Enabled', Filter: { ObjectSizeLessThan: 9 }, Expiration: { Date: new Date(0) } }];
  await s3.putBucketLifecycleConfiguration({ Bucket: bucket.slug, LifecycleConfiguration: { Rules } });
  await server.advance(hour, { settle: false });
  await expect.poll(() => bucket.text('b.txt'), { timeout: 10_000 }).toBe('NoSuchKey');
  expect([(await newer.land()).status, await textAt(url)]).toEqual(['ready', newer.bytes]);
});
