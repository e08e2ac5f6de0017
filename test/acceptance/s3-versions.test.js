import { beforeAll, describe, expect, test } from 'vitest';
import { refusal } from '../support/clients.js';
import { day, useServer } from '../support/index.js';
import { bucketFor, connect, followClock, outcomeOf, shownAt, uploadParts } from '../support/s3.js';

const server = useServer();

let s3;

beforeAll(async () => {
  s3 = followClock(server, (await connect(server)).s3);
});

const versioned = (settings) => bucketFor(server, s3, { settings, versioned: true });
const api = (...request) => server.workspace.owner.ok(...request);

async function advance(days) {
  await server.advance(days * day);
  await server.workspace.signInAgain();
}

/** Each version as its content, and each delete marker as `-`. */
async function contentsOf({ Bucket, text }, Prefix) {
  const { Versions = [], DeleteMarkers = [] } = await s3.listObjectVersions({ Bucket, Prefix });
  return [
    ...DeleteMarkers.map(() => '-'),
    ...(await Promise.all(Versions.map(({ Key, VersionId }) => text(Key, VersionId)))),
  ];
}

describe('versioning', () => {
  test('starts from the objects that exist, and a suspended bucket overwrites only its version null', async () => {
    const bucket = await bucketFor(server, s3);
    const { Bucket, put, remove } = bucket;
    expect((await put('a', { Body: 'before' })).VersionId).toBeUndefined();
    expect((await s3.getBucketVersioning({ Bucket })).Status).toBeUndefined();
    await bucket.setVersioning('Enabled');
    await put('a', { Body: 'kept' });
    expect([await contentsOf(bucket), await bucket.text('a', 'null')]).toEqual([['kept', 'before'], 'before']);

    await bucket.setVersioning('Suspended');
    expect((await s3.getBucketVersioning({ Bucket })).Status).toBe('Suspended');
    for (const Body of ['first', 'second']) expect((await put('a', { Body })).VersionId).toBeUndefined();
    expect(await contentsOf(bucket)).toEqual(['second', 'kept']);
    for (let count = 0; count < 2; count++)
      expect(await remove('a')).toMatchObject({ DeleteMarker: true, VersionId: 'null' });
    expect(await contentsOf(bucket)).toEqual(['-', 'kept']);
    await remove('a', 'null');
    expect(await bucket.text('a')).toBe('kept');
  });

  test('names the version on every operation', async () => {
    const bucket = await versioned();
    const { Bucket, put, copy, remove, read } = bucket;
    const address = { Bucket, Key: 'a' };
    const { VersionId } = await put('a', { Body: 'old', Tagging: 'n=1', ACL: 'public-read' });
    const joined = await s3.completeMultipartUpload(await uploadParts(s3, address, ['new']));
    expect((await s3.headObject(address)).VersionId).toBe(joined.VersionId);
    const old = { ...address, VersionId };
    expect(await s3.getObjectAttributes({ ...old, ObjectAttributes: ['ETag'] })).toMatchObject({ VersionId });
    expect(await s3.getObjectTagging(old)).toMatchObject({ VersionId, TagSet: [{ Key: 'n', Value: '1' }] });
    expect((await s3.getObjectTagging(address)).TagSet).toEqual([]);
    expect((await s3.getObjectAcl(old)).Grants).toHaveLength(2);
    expect([await read('a'), await read(`a?versionId=${VersionId}`)]).toEqual(['403 AccessDenied', '403 AccessDenied']);

    const restored = await copy(`a?versionId=${VersionId}`, 'a');
    expect(restored.CopySourceVersionId).toBe(VersionId);
    const marker = await remove('a');
    const refusal = await s3.getObject(address).catch((error) => error);
    expect([refusal.Code, refusal.$response.headers['x-amz-delete-marker']]).toEqual(['NoSuchKey', 'true']);
    expect(await outcomeOf(bucket.text('a', marker.VersionId))).toBe('405 MethodNotAllowed');
    expect(await outcomeOf(copy(`a?versionId=${marker.VersionId}`, 'b'))).toBe('400 InvalidRequest');
    expect(await outcomeOf(bucket.text('b', VersionId))).toBe('404 NoSuchVersion');
    expect(await outcomeOf(bucket.text('a', 'nonsense'))).toBe('400 InvalidArgument');
    expect(await outcomeOf(s3.deleteBucket({ Bucket }))).toBe('409 BucketNotEmpty');

    const Objects = [marker, restored, joined].map((each) => ({ Key: 'a', VersionId: each.VersionId }));
    const { Deleted } = await s3.deleteObjects({ Bucket, Delete: { Objects } });
    expect(Deleted).toEqual([
      { ...Objects[0], DeleteMarker: true, DeleteMarkerVersionId: marker.VersionId },
      ...Objects.slice(1),
    ]);
    expect([await read('a'), (await s3.getObjectTagging(address)).TagSet]).toEqual(['200', [{ Key: 'n', Value: '1' }]]);
    await remove('a', VersionId);
    expect(await server.sql(`select id from files where bucket_id = '${bucket.id}'`)).toEqual([]);
    await s3.deleteBucket({ Bucket });
  });

  test('lists in pages of any size, and goes on after a version that was deleted', async () => {
    const bucket = await versioned();
    const { Bucket } = bucket;
    for (const name of ['a', 'a', 'a', 'b/1', 'b/2', 'c', 'c']) await bucket.put(name);
    await bucket.put('d/', { Body: '' });
    await bucket.remove('a');
    async function listAll(options, onEntry) {
      const all = [];
      for (let page = { IsTruncated: true }; page.IsTruncated; ) {
        const position = { KeyMarker: page.NextKeyMarker, VersionIdMarker: page.NextVersionIdMarker };
        page = await s3.listObjectVersions({ Bucket, ...options, ...position });
        const entries = [...(page.DeleteMarkers ?? []), ...(page.Versions ?? [])];
        for (const entry of entries) await onEntry?.(entry);
        all.push(
          ...entries.map(({ Key, IsLatest }) => Key + (IsLatest ? '*' : '')),
          ...(page.CommonPrefixes ?? []).map(({ Prefix }) => Prefix),
        );
      }
      return all.sort().join(' ');
    }
    for (const MaxKeys of [1, 3, 1000]) {
      expect(await listAll({ MaxKeys })).toBe('a a a a* b/1* b/2* c c* d/*');
      expect(await listAll({ MaxKeys, Delimiter: '/' })).toBe('a a a a* b/ c c* d/');
    }
    const pruned = await listAll(
      { MaxKeys: 2 },
      ({ Key, VersionId, IsLatest }) => IsLatest || bucket.remove(Key, VersionId),
    );
    expect([pruned, await listAll()]).toEqual(['a a a a* b/1* b/2* c c* d/*', 'a* b/1* b/2* c* d/*']);
  });

  test('keeps versions from keep_revisions, from the time in the trash, and from a purge that does not name them', async () => {
    const bucket = await versioned({ keep_revisions: 1 });
    for (const Body of ['1', '2', '3']) await bucket.put('a', { Body });
    await bucket.put('dir/b');
    const assetId = await bucket.idOf('a');
    await bucket.remove('a');
    await api('DELETE', `/api/assets/${bucket.id}/folders`, { query: { path: 'dir/' } });
    await advance(31);
    const query = { bucket_id: bucket.id };
    expect(await api('DELETE', '/api/trash', { query })).toMatchObject({ objectsDeleted: 0, objectsKept: 2 });
    expect((await api('GET', '/api/trash', { query })).items).toMatchObject([
      { holdsVersions: true },
      { holdsVersions: true },
    ]);
    const refusal = await server.workspace.owner.delete(`/api/trash/${assetId}`);
    expect([refusal.status, refusal.body.message.code]).toEqual([409, 'holds_versions']);
    expect(await contentsOf(bucket)).toEqual(['-', '-', '3', '2', '1', 'dir/b']);

    await api('DELETE', `/api/trash/${assetId}`, { query: { versions: true } });
    expect(await contentsOf(bucket, 'a')).toEqual(['-']);
    expect(await api('DELETE', '/api/trash', { query: { ...query, versions: true } })).toMatchObject({
      objectsDeleted: 1,
    });
  });

  test('follows a folder that moves, a file that leaves the bucket, and a revision that is deleted', async () => {
    const bucket = await versioned();
    for (const Body of ['1', '2', '3']) await bucket.put('dir/a', { Body });
    const assetId = await bucket.idOf('dir/a');
    await api('DELETE', `/api/assets/${assetId}/versions/3`, { query: { force: true } });
    await bucket.post('folders/rename', { query: { from_path: 'dir/', to_path: 'new/' } });
    expect([await contentsOf(bucket, 'dir/'), await contentsOf(bucket, 'new/')]).toEqual([['-', '2', '1'], ['2']]);

    const plain = await bucketFor(server, s3, { settings: { keep_revisions: 1 } });
    await api('PATCH', `/api/assets/object/${assetId}`, { body: { bucketId: plain.id } });
    await plain.put('new/a');
    await plain.remove('new/a');
    expect(await outcomeOf(s3.deleteBucket({ Bucket: plain.Bucket }))).toBe('409 BucketNotEmpty');
    expect(await contentsOf(bucket)).toEqual(['-', '-', '2', '1', '2']);
  });

  test('in a protected bucket no key erases a version, or sets a rule that would', async () => {
    const bucket = await versioned({ protected: true });
    const { VersionId } = await bucket.put('a');
    const marker = await bucket.remove('a');
    expect(await outcomeOf(bucket.remove('a', VersionId))).toBe('403 AccessDenied');
    const Rules = [{ Status: 'Enabled', Filter: {}, NoncurrentVersionExpiration: { NoncurrentDays: 1 } }];
    const setting = s3.putBucketLifecycleConfiguration({ Bucket: bucket.Bucket, LifecycleConfiguration: { Rules } });
    expect(await outcomeOf(setting)).toBe('403 AccessDenied');
    await bucket.remove('a', marker.VersionId);
    expect(await bucket.text('a')).toBe('a');
  });

  test.each(['revision', 'file', 'folder', 'trash', 'bucket'])(
    'only an admin erases the version of a protected bucket with a %s in the bucket that its file has moved to',
    async (kind) => {
      const { workspace } = server;
      const bucket = await versioned({ protected: true });
      const plain = await bucketFor(server, s3);
      await bucket.put('dir/a');
      const assetId = await bucket.idOf('dir/a');
      await api('PATCH', `/api/assets/object/${assetId}`, { body: { bucketId: plain.id } });
      for (const Body of ['2', '3']) await plain.put('dir/a', { Body });
      // This revision is no version of the protected bucket.
      await workspace.api.ok('DELETE', `/api/assets/${assetId}/versions/2`);
      if (!['revision', 'bucket'].includes(kind)) await api('DELETE', `/api/assets/${plain.id}/folders?path=dir`);
      const [folder] = await server.sql(`select id from trashed_folders where bucket_id = '${plain.id}'`);
      const path = {
        revision: `/api/assets/${assetId}/versions/1`,
        file: `/api/trash/${assetId}?versions=true`,
        folder: `/api/trash/folders/${folder?.id}?versions=true`,
        trash: `/api/trash?bucket_id=${plain.id}&versions=true`,
        bucket: `/api/assets/${plain.id}`,
      }[kind];

      expect(await workspace.api.delete(path)).toMatchObject(refusal(403, 'bucket_protected'));
      expect(await contentsOf(bucket)).toEqual(['-', 'dir/a']);
      await api('DELETE', path);
      expect(await contentsOf(bucket)).toEqual(['-']);
    },
  );
});

describe('lifecycle rules', () => {
  const setRules = ({ Bucket }, ...rules) =>
    s3.putBucketLifecycleConfiguration({
      Bucket,
      LifecycleConfiguration: { Rules: rules.map((rule) => ({ Status: 'Enabled', Filter: { Prefix: '' }, ...rule })) },
    });

  test('read back as they were set, and those that cannot run are refused', async () => {
    const bucket = await bucketFor(server, s3);
    const { Bucket } = bucket;
    const Filter = { And: { Prefix: 'p/', Tags: [{ Key: 'a', Value: 'b' }], ObjectSizeLessThan: 9 } };
    const Rules = [
      { ID: 'new', Status: 'Enabled', Filter, Expiration: { Date: new Date('2099-01-01') } },
      { ID: 'old', Status: 'Disabled', Prefix: 'q/', NoncurrentVersionExpiration: { NoncurrentDays: 2 } },
    ];
    await s3.putBucketLifecycleConfiguration({ Bucket, LifecycleConfiguration: { Rules } });
    const Expiration = { Days: 1 };
    for (const [rules, outcome] of [
      [[{ Transitions: [{ Days: 1, StorageClass: 'GLACIER' }] }], '501 NotImplemented'],
      [[{ Expiration: { Days: 0 } }], '400 InvalidArgument'],
      [[{ Expiration: { Date: new Date('2099-01-01T01:00Z') } }], '400 InvalidArgument'],
      [[{ Expiration, Status: 'enabled' }], '400 MalformedXML'],
      [[{ Expiration, Filter: { Prefix: 'p', Tag: { Key: 'a', Value: 'b' } } }], '400 MalformedXML'],
      [
        [
          { Expiration, ID: 'a' },
          { Expiration, ID: 'a' },
        ],
        '400 InvalidArgument',
      ],
      [[{}], '400 InvalidRequest'],
    ]) {
      expect(await outcomeOf(setRules(bucket, ...rules)), JSON.stringify(rules)).toBe(outcome);
    }
    expect((await s3.getBucketLifecycleConfiguration({ Bucket })).Rules).toEqual(Rules);
    expect((await api('GET', `/api/assets/${bucket.id}/s3`)).lifecycle).toMatchObject([
      { prefix: 'p/' },
      { enabled: false },
    ]);
    await s3.deleteBucketLifecycle({ Bucket });
    expect(await outcomeOf(s3.getBucketLifecycleConfiguration({ Bucket }))).toBe('404 NoSuchLifecycleConfiguration');
  });

  test('delete what they cover when it is due, as any delete does, and drop abandoned uploads', async () => {
    const bucket = await bucketFor(server, s3, { settings: { trash_on_delete: true } });
    const { Bucket, put } = bucket;
    const Expiration = { Days: 2 };
    await setRules(
      bucket,
      {
        ID: 'by prefix',
        Filter: { Prefix: 'tmp/' },
        Expiration,
        AbortIncompleteMultipartUpload: { DaysAfterInitiation: 2 },
      },
      { Filter: { Tag: { Key: 'life', Value: 'short' } }, Expiration },
      { Filter: { ObjectSizeGreaterThan: 50 }, Expiration },
      { Status: 'Disabled', Expiration },
    );
    expect((await put('tmp/a')).Expiration).toMatch(/^expiry-date=".* 00:00:00 GMT", rule-id="by%20prefix"$/);
    for (const name of ['tagged', 'retagged']) await put(name, { Tagging: 'life=short' });
    await put('retagged');
    await put('large', { Body: 'x'.repeat(51) });
    for (const Key of ['tmp/open', 'open']) await s3.createMultipartUpload({ Bucket, Key });
    const link = await bucket.linkOf('tmp/a');

    await advance(1.9);
    expect(await bucket.keys()).toHaveLength(4);
    await put('tmp/young');
    await advance(1.2);
    expect([await bucket.keys(), await shownAt(link)]).toEqual([['retagged', 'tmp/young'], 404]);
    expect((await api('GET', '/api/trash', { query: { bucket_id: bucket.id } })).items).toHaveLength(3);
    expect((await s3.listMultipartUploads({ Bucket })).Uploads).toMatchObject([{ Key: 'open' }]);
  });

  test('end a link on purpose, so that a later upload to the key is a new file', async () => {
    const bucket = await versioned();
    await bucket.put('report');
    const link = await bucket.linkOf('report');
    await setRules(bucket, { Expiration: { Days: 1 } });
    await advance(2.1);
    await bucket.put('report', { Body: 'secret' });
    expect([await shownAt(link), await contentsOf(bucket)]).toEqual([404, ['-', 'secret', 'report']]);
  });

  test('erase noncurrent versions by their time as such, and then markers that stand alone', async () => {
    const bucket = await versioned();
    for (const Body of ['1', '2', '3', '4']) await bucket.put('keep', { Body });
    await bucket.put('gone');
    await advance(5);
    await bucket.remove('gone');
    await setRules(
      bucket,
      { Filter: { Prefix: 'keep' }, NoncurrentVersionExpiration: { NoncurrentDays: 2, NewerNoncurrentVersions: 1 } },
      {
        Filter: { Prefix: 'gone' },
        NoncurrentVersionExpiration: { NoncurrentDays: 2 },
        Expiration: { ExpiredObjectDeleteMarker: true },
      },
    );
    await advance(1);
    expect(await contentsOf(bucket)).toEqual(['-', 'gone', '4', '3']);
    expect(await shownAt(`${await bucket.linkOf('keep')}?v=2`)).toBe(404);
    await advance(2.1);
    await advance(0.1);
    expect(await contentsOf(bucket)).toEqual(['4', '3']);
  });
});

test('tags on buckets and objects are stored, checked, copied and removed', async () => {
  const { Bucket, put, copy, idOf } = await bucketFor(server, s3);
  const tagsOn = async (Key) =>
    (await s3.getObjectTagging({ Bucket, Key })).TagSet.map((tag) => `${tag.Key}:${tag.Value}`);
  const setTags = (TagSet) => s3.putObjectTagging({ Bucket, Key: 'a', Tagging: { TagSet } });
  await put('a', { Tagging: 'b=x%20y&a' });
  expect([await tagsOn('a'), (await s3.headObject({ Bucket, Key: 'a' })).TagCount]).toEqual([['a:', 'b:x y'], 2]);
  await copy('a', 'same');
  await copy('a', 'other', { TaggingDirective: 'REPLACE', Tagging: 'c=1' });
  expect([await tagsOn('same'), await tagsOn('other')]).toEqual([['a:', 'b:x y'], ['c:1']]);

  await api('PATCH', `/api/assets/object/${await idOf('a')}`, { body: { tags: ['a', 'b=x y', 'logo'] } });
  await put('a');
  expect(await tagsOn('a')).toEqual(['logo:']);
  const tag = { Key: 'k', Value: 'v' };
  const tooMany = Array.from({ length: 11 }, (_, index) => ({ ...tag, Key: `k${index}` }));
  for (const tags of [tooMany, [tag, tag], [{ ...tag, Key: 'k'.repeat(129) }], [{ ...tag, Value: '<' }]]) {
    expect(await outcomeOf(setTags(tags))).toBe('400 InvalidTag');
  }
  await setTags([tag]);
  expect(await tagsOn('a')).toEqual(['k:v']);
  await s3.deleteObjectTagging({ Bucket, Key: 'a' });
  expect(await tagsOn('a')).toEqual([]);

  await s3.putBucketTagging({ Bucket, Tagging: { TagSet: tooMany } });
  expect((await s3.getBucketTagging({ Bucket })).TagSet).toEqual(tooMany);
  await s3.deleteBucketTagging({ Bucket });
  expect(await outcomeOf(s3.getBucketTagging({ Bucket }))).toBe('404 NoSuchTagSet');
});
