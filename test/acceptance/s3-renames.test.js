import { beforeAll, describe, expect, test } from 'vitest';
import { minute, useServer } from '../support/index.js';
import { allow, bucketFor, connect, followClock, shownAt } from '../support/s3.js';

const server = useServer();

let s3;
let other;

beforeAll(async () => {
  s3 = followClock(server, (await connect(server)).s3);
  other = (await connect(server)).s3;
});

/** A bucket that follows renames, whose file `a` has two revisions. */
async function start({ settings, versioned } = {}) {
  const bucket = await bucketFor(server, s3, { settings: { follow_renames: true, ...settings }, versioned });
  for (const Body of ['one', 'two']) await bucket.put('a', { Body });
  const rename = async (from, to, options) => {
    await bucket.copy(from, to, options);
    await bucket.remove(from);
  };
  const hide = (name) => bucket.post('objects/visibility', { query: { key: name, visibility: 'private' } });
  return { ...bucket, rename, hide, assetId: await bucket.idOf('a'), link: await bucket.linkOf('a') };
}

const advance = (milliseconds) => server.advance(milliseconds, { settle: false });

const filesIn = async ({ id }) => (await server.sql(`select id from files where bucket_id = '${id}'`)).length;

describe('a copy and a delete', () => {
  test.each([{}, { settings: { trash_on_delete: true } }, { versioned: true }])(
    'move the file with its link and history, while S3 sees what it asked for: %j',
    async (options) => {
      const bucket = await start(options);
      const { Bucket, link } = bucket;
      await server.workspace.owner.ok('PATCH', `/api/assets/object/${bucket.assetId}`, { body: { tags: ['kept'] } });
      await bucket.copy('a', 'dir/b', { ACL: 'public-read' });
      expect(await bucket.keys()).toEqual(['a', 'dir/b']);
      const head = async () => ({ ...(await s3.headObject({ Bucket, Key: 'dir/b' })), $metadata: null });
      const before = await head();
      await bucket.remove('a');

      expect(await head()).toEqual(before);
      expect([await bucket.keys(), await bucket.read('dir/b')]).toEqual([['dir/b'], '200']);
      expect([await bucket.idOf('dir/b'), await filesIn(bucket)]).toEqual([bucket.assetId, 1]);
      expect([await shownAt(link), await shownAt(`${link}?v=1`), await shownAt(`${link}?v=3`)]).toEqual([
        'two',
        'one',
        404,
      ]);
      await bucket.put('dir/b');
      expect((await s3.getObjectTagging({ Bucket, Key: 'dir/b' })).TagSet).toEqual([{ Key: 'kept', Value: '' }]);
    },
  );

  test('keep every version of both keys', async () => {
    const bucket = await start({ versioned: true });
    await bucket.rename('a', 'b', { MetadataDirective: 'REPLACE', Metadata: { n: '1' } });
    const { Versions, DeleteMarkers } = await s3.listObjectVersions({ Bucket: bucket.Bucket });
    const described = Versions.map(async ({ Key, VersionId }) => {
      const { Metadata } = await s3.headObject({ Bucket: bucket.Bucket, Key, VersionId });
      return [Key, await bucket.text(Key, VersionId), Metadata.n];
    });
    expect(await Promise.all(described)).toEqual([
      ['a', 'two', undefined],
      ['a', 'one', undefined],
      ['b', 'two', '1'],
    ]);
    expect(DeleteMarkers).toMatchObject([{ Key: 'a', IsLatest: true }]);
    expect(await bucket.idOf('b')).toBe(bucket.assetId);
  });

  test('keep every version through a save by two renames', async () => {
    const bucket = await start({ versioned: true });
    await bucket.put('tmp');
    await bucket.rename('a', 'a~');
    await bucket.rename('tmp', 'a');
    await bucket.remove('a~');
    const { Versions } = await s3.listObjectVersions({ Bucket: bucket.Bucket });
    const texts = Versions.map(async ({ Key, VersionId }) => `${Key}: ${await bucket.text(Key, VersionId)}`);
    expect(await Promise.all(texts)).toEqual(['a: tmp', 'a: two', 'a: one', 'a~: two', 'tmp: tmp']);
  });

  test('count in parts and in a batch too, and give text the type of its new name', async () => {
    const { Bucket, link, idOf, assetId } = await start();
    const address = { Bucket, Key: 'b.css' };
    const { UploadId } = await s3.createMultipartUpload(address);
    const { CopyPartResult } = await s3.uploadPartCopy({
      ...address,
      UploadId,
      PartNumber: 1,
      CopySource: `${Bucket}/a`,
    });
    const Parts = [{ PartNumber: 1, ETag: CopyPartResult.ETag }];
    await s3.completeMultipartUpload({ ...address, UploadId, MultipartUpload: { Parts } });
    await s3.deleteObjects({ Bucket, Delete: { Objects: [{ Key: 'a' }] } });
    expect(await idOf('b.css')).toBe(assetId);
    expect((await fetch(link, { method: 'HEAD' })).headers.get('content-type')).toContain('text/css');
  });

  test.each([
    ['the bucket does not follow renames', (bucket) => bucket.post('settings', { body: { follow_renames: false } })],
    ['the source has changed', (bucket) => bucket.put('a')],
    ['the copy has changed', (bucket) => bucket.put('b')],
    ['the copy was made private', (bucket) => bucket.hide('b')],
    ['another credential deletes', ({ Bucket }) => other.deleteObject({ Bucket, Key: 'a' })],
    ['the delete comes late', () => advance(10 * minute)],
  ])('are no rename if %s', async (_, meanwhile) => {
    const bucket = await start();
    await bucket.copy('a', 'b');
    const copyId = await bucket.idOf('b');
    await meanwhile(bucket);
    await bucket.remove('a');
    expect([await bucket.idOf('b'), await shownAt(bucket.link)]).toEqual([copyId, 404]);
  });

  test('onto an existing file give that file a revision', async () => {
    const bucket = await start();
    await bucket.put('a.tmp', { Body: 'three' });
    await bucket.rename('a.tmp', 'a');
    expect([await bucket.keys(), await shownAt(bucket.link), await shownAt(`${bucket.link}?v=2`)]).toEqual([
      ['a'],
      'three',
      'two',
    ]);
  });

  test('do not open a private file between the two steps', async () => {
    const bucket = await start();
    await bucket.setPolicy(allow('s3:GetObject', `${bucket.Bucket}/*`));
    await bucket.hide('a');
    await bucket.copy('a', 'b');
    expect([await bucket.read('b'), await shownAt(await bucket.linkOf('b'))]).toEqual(['403 AccessDenied', 403]);
    await bucket.remove('a');
    expect(await bucket.idOf('b')).toBe(bucket.assetId);
  });

  test('leave private bytes private, at a new key or over a public file', async () => {
    const bucket = await start();
    await bucket.hide('a');
    await bucket.rename('a', 'b');
    expect(await shownAt(await bucket.linkOf('b'))).toBe(403);
    await bucket.put('open');
    await bucket.rename('b', 'open');
    expect(await shownAt(await bucket.linkOf('open'))).toBe(403);
  });
});

describe("an editor's save", () => {
  test.each([{}, { settings: { trash_on_delete: true } }, { versioned: true }])(
    'leaves the link at the key, with the new bytes, time after time: %j',
    async (options) => {
      const bucket = await start(options);
      await bucket.rename('a', 'a~');
      await bucket.put('a', { Body: '' });
      await bucket.put('a', { Body: 'three' });
      await bucket.remove('a~');
      expect([await bucket.keys(), await bucket.idOf('a'), await shownAt(bucket.link)]).toEqual([
        ['a'],
        bucket.assetId,
        'three',
      ]);

      await bucket.put('a.tmp', { Body: 'four' });
      await bucket.rename('a', 'a~');
      await bucket.rename('a.tmp', 'a');
      await bucket.remove('a~');
      expect([await bucket.keys(), await bucket.text('a'), await shownAt(bucket.link)]).toEqual([
        ['a'],
        'four',
        'four',
      ]);
      expect(await shownAt(`${bucket.link}?v=2`)).toBe('two');
    },
  );

  test.each([
    ['a write', {}, (bucket) => bucket.put('a', { Body: 'three' })],
    ['a write, with versions', { versioned: true }, (bucket) => bucket.put('a', { Body: 'three' })],
    ['a copy', {}, (bucket) => bucket.copy('a.tmp', 'a')],
    ['a rename', {}, (bucket) => bucket.rename('a.tmp', 'a')],
  ])('keeps a private file closed before its backup is deleted: %s', async (_, options, write) => {
    const bucket = await start(options);
    await bucket.setPolicy(allow('s3:GetObject', `${bucket.Bucket}/*`));
    await bucket.hide('a');
    await bucket.put('a.tmp', { Body: 'three' });
    await bucket.rename('a', 'a~');
    await write(bucket);
    expect([await bucket.read('a'), await shownAt(await bucket.linkOf('a'))]).toEqual(['403 AccessDenied', 403]);
    await bucket.remove('a~');
    expect([await bucket.idOf('a'), await bucket.text('a'), await shownAt(bucket.link)]).toEqual([
      bucket.assetId,
      'three',
      403,
    ]);
  });

  const secret = { Key: 'a', Body: 'secret' };

  test.each([
    ['another credential writes', ({ Bucket }) => other.putObject({ Bucket, ...secret })],
    ['a member uploads', ({ id }) => server.workspace.put(id, 'a', 'secret')],
    [
      'another credential wrote first',
      async ({ Bucket }) => {
        await other.putObject({ Bucket, ...secret });
        await s3.putObject({ Bucket, ...secret });
      },
    ],
    [
      'it takes too long',
      async ({ Bucket }) => {
        await advance(2 * minute);
        await s3.putObject({ Bucket, ...secret });
      },
    ],
  ])('does not give the old link new bytes if %s', async (_, write) => {
    const bucket = await start();
    await bucket.rename('a', 'a~');
    await write(bucket);
    await bucket.remove('a~');
    expect([await bucket.text('a'), await shownAt(bucket.link)]).toEqual(['secret', 404]);
  });
});
