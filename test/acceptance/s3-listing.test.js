import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { useServer } from '../support/index.js';
import { connect, md5, newBucket, outcomeOf, signedRequest } from '../support/s3.js';

const server = useServer({ env: { HOLDFAST_S3_EXTENSIONS: 'on' } });
let s3;
let key;

beforeAll(async () => {
  ({ s3, key } = await connect(server));
});

const byBytes = (a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b));

async function bucketWith(keys) {
  const Bucket = await newBucket(s3);
  await Promise.all(keys.map((Key) => s3.putObject({ Bucket, Key, Body: '' })));
  return Bucket;
}

/** Every page of a listing, each as its keys and its common prefixes. */
async function pagesOf(Bucket, { version = 2, after, ...options }) {
  const pages = [];
  for (let position = version === 2 ? { StartAfter: after } : { Marker: after }; position; ) {
    const input = { Bucket, EncodingType: 'url', ...options, ...position };
    const page = await (version === 2 ? s3.listObjectsV2(input) : s3.listObjects(input));
    const keys = (page.Contents ?? []).map(({ Key }) => decodeURIComponent(Key));
    pages.push({ keys, prefixes: (page.CommonPrefixes ?? []).map(({ Prefix }) => decodeURIComponent(Prefix)) });
    const Marker = page.NextMarker ? decodeURIComponent(page.NextMarker) : keys.at(-1);
    const next = version === 2 ? { ...position, ContinuationToken: page.NextContinuationToken } : { Marker };
    position = page.IsTruncated && next;
  }
  return pages;
}

function modelPages(keys, { Prefix, Delimiter, MaxKeys, after }) {
  const entries = new Map();
  for (const key of keys.filter((each) => each.startsWith(Prefix))) {
    const [first, ...rest] = Delimiter ? key.slice(Prefix.length).split(Delimiter) : [];
    entries.set(rest.length > 0 ? Prefix + first + Delimiter : key, rest.length > 0);
  }
  const names = [...entries.keys()].filter((name) => byBytes(name, after) > 0).sort(byBytes);
  return Array.from({ length: Math.max(1, Math.ceil(names.length / MaxKeys)) }, (_, index) => {
    const page = names.slice(index * MaxKeys, (index + 1) * MaxKeys);
    return { keys: page.filter((name) => !entries.get(name)), prefixes: page.filter((name) => entries.get(name)) };
  });
}

describe('objects', () => {
  test('are listed as a naive model lists them', async () => {
    const letter = fc.constantFrom('a', 'a', 'b', '-', '0', ' ', '%', '_', '+', 'é', '\uff5e', '😀', '\u{10ffff}');
    const segment = fc.string({ unit: letter, minLength: 1, maxLength: 2 });
    const path = fc.array(fc.oneof(fc.constantFrom('a', 'b'), segment), { minLength: 1, maxLength: 3 });
    const anyKey = fc.tuple(path, fc.constantFrom('', '', '', '/')).map(([parts, end]) => parts.join('/') + end);
    const keys = [...new Set(fc.sample(anyKey, { seed: 6, numRuns: 220 }))];
    const Bucket = await bucketWith(keys);

    const startOfKey = fc.tuple(fc.constantFrom(...keys), fc.nat(5)).map(([key, n]) => [...key].slice(0, n).join(''));
    const listing = fc.record({
      version: fc.constantFrom(1, 2),
      Prefix: fc.oneof(fc.constantFrom('', 'a/', '\0'), startOfKey),
      Delimiter: fc.oneof(fc.constantFrom('', '/', '/', 'a/', 'aa', '/a', '\0'), letter),
      after: fc.oneof(fc.constantFrom('', '', 'a/\0z'), startOfKey),
      MaxKeys: fc.constantFrom(1, 3, 17, 70, 1000),
    });
    const agrees = async (options) => {
      const expected = modelPages(keys, options);
      fc.pre(expected.length <= 15);
      expect(await pagesOf(Bucket, options)).toEqual(expected);
    };
    await fc.assert(fc.asyncProperty(listing, agrees), { seed: 6, numRuns: 150 });
  });

  test('that arrive in a rush are all kept, and leave no spare blob rows', async () => {
    const keys = Array.from({ length: 400 }, (_, n) => String(n).padStart(3, '0'));
    const Bucket = await newBucket(s3);
    await Promise.all(keys.map((name) => signedRequest(key, 'PUT', `/${Bucket}/${name}`, { body: name })));
    const { Contents } = await s3.listObjectsV2({ Bucket });
    expect(Contents.map(({ ETag }) => ETag)).toEqual(keys.map((name) => `"${md5(name)}"`));
    await expect.poll(() => server.sql(`select id from blobs where state = 'writing'`)).toEqual([]);
  });

  test('with like-looking keys stay distinct, in the order of their bytes', async () => {
    const keys = ['a', 'a b', 'a%20b', 'a+b', 'a/b', 'dir-2/f', 'dir.txt', 'dir/f', 'e\u0301', 'é'];
    const Bucket = await bucketWith(keys);
    for (const version of [1, 2]) {
      expect((await pagesOf(Bucket, { version, MaxKeys: 1 })).flatMap((page) => page.keys)).toEqual(keys);
    }
  });

  test('come with the parameters that were asked for', async () => {
    const Bucket = await bucketWith(['a&b', 'c/d']);
    const v1 = await s3.listObjects({ Bucket, Delimiter: '/', MaxKeys: 1 });
    expect(v1).toMatchObject({ Name: Bucket, Prefix: '', Marker: '', NextMarker: 'a&b', Delimiter: '/', MaxKeys: 1 });
    expect(v1.Contents).toMatchObject([{ Key: 'a&b', Size: 0, Owner: { ID: server.workspace.id } }]);
    const echoed = async (Prefix) => (await s3.listObjects({ Bucket, Prefix, EncodingType: 'url' })).Prefix;
    expect([await echoed('é &\n/'), await echoed('%+\x01')]).toEqual(['é &\n/', '%25%2B%01']);
    const v2 = await s3.listObjectsV2({ Bucket, Delimiter: '', ContinuationToken: '', StartAfter: 'b' });
    expect(v2).toMatchObject({ KeyCount: 1, MaxKeys: 1000, ContinuationToken: '', StartAfter: 'b' });
    expect([v2.Delimiter, v2.Contents[0].Owner]).toEqual([undefined, undefined]);
    expect(await s3.listObjectsV2({ Bucket, MaxKeys: 0 })).toMatchObject({ KeyCount: 0, IsTruncated: false });
    for (const query of ['max-keys=x', 'max-keys=-1', 'encoding-type=hex', 'list-type=2&continuation-token=made-up']) {
      expect((await signedRequest(key, 'GET', `/${Bucket}?${query}`)).outcome).toBe('400 InvalidArgument');
    }
  });

  test('are each listed as the one version null, by which a tool can empty the bucket', async () => {
    const keys = ['a b', 'dir/', 'dir/f', 'e/f', 'é'];
    const Bucket = await bucketWith(keys);
    await s3.putObject({ Bucket, Key: 'a b', Body: 'second' });
    const first = await s3.listObjectVersions({ Bucket, Delimiter: '/', MaxKeys: 2, EncodingType: 'url' });
    expect(first).toMatchObject({
      Versions: [{ Key: 'a%20b', VersionId: 'null', IsLatest: true, Size: 6, ETag: `"${md5('second')}"` }],
      CommonPrefixes: [{ Prefix: 'dir/' }],
      IsTruncated: true,
      NextKeyMarker: 'dir/',
    });
    for (const markers of [{ VersionIdMarker: 'null' }, { KeyMarker: 'a b', VersionIdMarker: '1' }]) {
      expect(await outcomeOf(s3.listObjectVersions({ Bucket, ...markers }))).toBe('400 InvalidArgument');
    }

    const deleted = [];
    for (let position = {}; position; ) {
      const page = await s3.listObjectVersions({ Bucket, MaxKeys: 2, ...position });
      const Objects = page.Versions.map(({ Key, VersionId }) => ({ Key, VersionId }));
      deleted.push(
        ...(await s3.deleteObjects({ Bucket, Delete: { Objects }, BypassGovernanceRetention: true })).Deleted,
      );
      position = page.IsTruncated && { KeyMarker: page.NextKeyMarker, VersionIdMarker: page.NextVersionIdMarker };
    }
    expect(deleted).toEqual(keys.map((Key) => ({ Key, VersionId: 'null' })));
    expect(await outcomeOf(s3.deleteBucket({ Bucket }))).toBe('succeeded');
  });
});

describe('buckets', () => {
  test("are named by Amazon's rules", async () => {
    for (const name of ['ab', 'a'.repeat(64), 'Upper', 'a_b', '-ab', 'ab-', 'a..b', 'a.-b', 'a-.b', '192.168.5.123']) {
      expect((await signedRequest(key, 'PUT', `/${name}`)).outcome).toBe('400 InvalidBucketName');
    }
    for (const Bucket of ['0ab', 'a'.repeat(63), 'a.b-c']) {
      await s3.createBucket({ Bucket, CreateBucketConfiguration: { LocationConstraint: 'eu-west-1' } });
      expect((await s3.getBucketLocation({ Bucket })).LocationConstraint).toBeUndefined();
    }
  });

  test('are listed in pages, by slug or else by id', async () => {
    const workspace = await server.addWorkspace();
    const client = (await connect(server, workspace.owner)).s3;
    const id = await workspace.addBucket({ slug: 'Not For S3' });
    for (const Bucket of ['page-b', 'page-a']) await client.createBucket({ Bucket });
    const first = await client.listBuckets({ MaxBuckets: 2 });
    const second = await client.listBuckets({ MaxBuckets: 2, ContinuationToken: first.ContinuationToken });
    expect([...first.Buckets, ...second.Buckets].map(({ Name }) => Name)).toEqual([id, 'page-a', 'page-b']);
    expect(second.ContinuationToken).toBeUndefined();
    expect((await client.listBuckets({ Prefix: 'page-b' })).Buckets).toHaveLength(1);
    expect(await outcomeOf(client.headBucket({ Bucket: id }))).toBe('succeeded');
  });

  test('are deleted only when empty, markers and a kept trash included', async () => {
    const Bucket = await bucketWith(['folder/']);
    expect(await outcomeOf(s3.deleteBucket({ Bucket }))).toBe('409 BucketNotEmpty');
    await s3.deleteObject({ Bucket, Key: 'folder/' });
    await s3.deleteBucket({ Bucket });
    expect(await outcomeOf(s3.deleteBucket({ Bucket }))).toBe('404 NoSuchBucket');
    expect(await outcomeOf(s3.createBucket({ Bucket }))).toBe('succeeded');

    await server.workspace.addBucket({ slug: 'careful', settings: { trash_on_delete: true } });
    await s3.putObject({ Bucket: 'careful', Key: 'a', Body: 'x' });
    await s3.deleteObject({ Bucket: 'careful', Key: 'a' });
    expect((await s3.listObjectsV2({ Bucket: 'careful' })).KeyCount).toBe(0);
    expect(await outcomeOf(s3.deleteBucket({ Bucket: 'careful' }))).toBe('409 BucketNotEmpty');
  });
});
