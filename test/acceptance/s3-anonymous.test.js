import { beforeAll, describe, expect, test } from 'vitest';
import { useServer } from '../support/index.js';
import { rawRequest } from '../support/raw-request.js';
import { allow, bucketFor, connect, fetchOutcome, outcomeIn, outcomeOf, uploadParts } from '../support/s3.js';

const server = useServer();

let s3;
let owner;

beforeAll(async () => {
  ({ s3 } = await connect(server));
  ({ owner } = server.workspace);
});

async function bucketWith(...keys) {
  const bucket = await bucketFor(server, s3);
  for (const key of keys) await bucket.put(key);
  return bucket;
}

const denied = '403 AccessDenied';

describe('a bucket policy', () => {
  test('opens the keys that it names, on the S3 URL alone, until it is deleted', async () => {
    const { Bucket, url, read, put, setPolicy } = await bucketWith('open/a', 'one', 'ones', 'shut');
    expect(await read('open/a')).toBe(denied);
    expect(await outcomeOf(s3.getBucketPolicy({ Bucket }))).toBe('404 NoSuchBucketPolicy');
    const statement = allow('s3:GetObject', `${Bucket}/open/*`, `${Bucket}/one`);
    await setPolicy(statement);
    expect(JSON.parse((await s3.getBucketPolicy({ Bucket })).Policy).Statement).toEqual([statement]);
    expect((await s3.getBucketPolicyStatus({ Bucket })).PolicyStatus).toEqual({ IsPublic: true });

    await put('open/b', { CacheControl: 'max-age=60', ContentType: 'text/css' });
    const answer = await fetch(url('open/b?1700000000'));
    expect(await answer.text()).toBe('open/b');
    expect(Object.fromEntries(answer.headers)).toMatchObject({
      'cache-control': 'max-age=60',
      'content-type': 'text/css',
      'content-security-policy': 'sandbox',
      'surrogate-key': expect.stringContaining('asset-'),
    });
    expect(await read('open/b', { headers: { 'If-None-Match': answer.headers.get('etag') } })).toBe('304');
    expect(await read('one', { headers: { Range: 'bytes=0-0' } })).toBe('206');
    const virtual = await rawRequest(new URL(`${server.s3Url}/one`), { headers: { host: `${Bucket}.localhost` } });
    expect(virtual.text).toBe('one');

    for (const target of ['ones', 'shut', 'open/missing', '', 'one?versionId=null'])
      expect(await read(target)).toBe(denied);
    expect(await read('one?response-content-type=text/html')).toBe('400 InvalidRequest');
    expect(await fetchOutcome(`${server.baseUrl}/s3/${Bucket}/one`)).toBe(denied);
    await s3.deleteBucketPolicy({ Bucket });
    expect(await read('one')).toBe(denied);
  });

  test('lets anyone list the prefixes that it names, but for private files', async () => {
    const { Bucket, url, read, setPolicy, post } = await bucketWith('p/a', 'p/secret/b', 'q/c');
    const Condition = { StringLike: { 's3:prefix': ['p/*'] } };
    await setPolicy({ ...allow('s3:ListBucket', Bucket), Condition }, allow('s3:GetObject', `${Bucket}/*`));
    await post('objects/visibility', { query: { key: 'p/secret/b', visibility: 'private' } });
    const listing = await (await fetch(url('?prefix=p/&delimiter=/'))).text();
    expect(listing).toContain('<Key>p/a</Key>');
    expect(listing).not.toMatch(/secret|Owner/);
    for (const target of ['', '?prefix=q/', '?location', 'p/secret/b', 'q/none'])
      expect(await read(target)).toBe(denied);
    expect(await read('p/none')).toBe('404 NoSuchKey');
    await setPolicy(allow(['s3:GetBucketLocation', 's3:ListBucket'], Bucket));
    for (const target of ['?list-type=2', '?location']) expect(await read(target)).toBe('200');
    expect(await read('p/a')).toBe(denied);
  });

  test('that cannot be enforced in full is refused by name, and not stored', async () => {
    const { Bucket, setPolicy } = await bucketWith();
    const base = allow('s3:GetObject', `${Bucket}/*`);
    for (const [change, code, named] of [
      [{ Effect: 'Deny' }, 'NotImplemented', 'Deny'],
      [{ Action: ['s3:GetObject', 's3:PutObject'] }, 'NotImplemented', 's3:PutObject'],
      [{ Action: 's3:*' }, 'NotImplemented', 's3:*'],
      [{ Principal: { AWS: 'arn:aws:iam::1:root' } }, 'NotImplemented', 'arn:aws:iam::1:root'],
      [{ NotResource: 'x' }, 'NotImplemented', 'NotResource'],
      [{ Condition: { IpAddress: { 'aws:SourceIp': '192.0.2.0/24' } } }, 'NotImplemented', 'IpAddress'],
      [{ Resource: `arn:aws:s3:::${Bucket}/*.png` }, 'NotImplemented', '*.png'],
      [{ Resource: 'arn:aws:s3:::another/*' }, 'MalformedPolicy', 'another'],
      [{ Resource: `arn:aws:s3:::${Bucket}` }, 'MalformedPolicy', 'does not apply'],
      [{ Principal: undefined }, 'MalformedPolicy', 'Principal'],
      [{ Conditions: {} }, 'MalformedPolicy', 'Conditions'],
    ]) {
      await expect(setPolicy(base, { ...base, ...change })).rejects.toMatchObject({
        Code: code,
        message: expect.stringContaining(named),
      });
    }
    for (const Policy of ['{', '[]', '{}'])
      expect(await outcomeOf(s3.putBucketPolicy({ Bucket, Policy }))).toBe('400 MalformedPolicy');
    expect(await outcomeOf(s3.getBucketPolicy({ Bucket }))).toBe('404 NoSuchBucketPolicy');
  });
});

describe('the ACL public-read', () => {
  const ACL = 'public-read';
  const everyone = { Type: 'Group', URI: 'http://acs.amazonaws.com/groups/global/AllUsers' };

  test('comes with any kind of write, or later, and ends with the next write', async () => {
    const { Bucket, put, read } = await bucketWith('later');
    await put('put', { ACL });
    await put('granted', { GrantRead: `uri="${everyone.URI}"` });
    await put('folder/', { ACL, Body: '' });
    await s3.copyObject({ Bucket, Key: 'copied', CopySource: `${Bucket}/later`, ACL });
    await s3.completeMultipartUpload(await uploadParts(s3, { Bucket, Key: 'parts' }, ['x'], { ACL }));
    const { Owner, Grants } = await s3.getObjectAcl({ Bucket, Key: 'put' });
    expect(Grants).toMatchObject([{ Permission: 'FULL_CONTROL' }, { Grantee: everyone, Permission: 'READ' }]);
    await s3.putObjectAcl({ Bucket, Key: 'later', AccessControlPolicy: { Owner, Grants } });
    const keys = ['put', 'granted', 'folder/', 'copied', 'parts', 'later'];
    for (const key of keys) expect(await read(key), key).toBe('200');

    await s3.copyObject({ Bucket, Key: 'plain copy', CopySource: `${Bucket}/put` });
    await put('put');
    await put('folder/', { Body: '' });
    await s3.putObjectAcl({ Bucket, Key: 'granted', ACL: 'private' });
    await s3.copyObject({ Bucket, Key: 'copied', CopySource: `${Bucket}/copied`, MetadataDirective: 'REPLACE' });
    await s3.deleteObject({ Bucket, Key: 'parts' });
    await put('parts');
    for (const key of [...keys.slice(0, 5), 'plain copy']) expect(await read(key), key).toBe(denied);
    expect(await outcomeOf(put('other', { GrantWriteACP: `uri="${everyone.URI}"` }))).toBe('501 NotImplemented');
  });

  test("is apart from the file's link, and survives no replacement, rollback or rename", async () => {
    const { id, put, read, post, idOf } = await bucketWith('closed');
    await post('privacy', { query: { is_private: false } });
    expect(await read('closed')).toBe(denied);
    await post('privacy', { query: { is_private: true } });
    for (const key of ['replaced', 'renamed', 'hidden']) await put(key, { ACL });
    const assetId = await idOf('replaced');
    expect((await fetch(server.workspace.linkTo(assetId))).status).toBe(403);

    await server.workspace.put(id, 'replaced', 'new');
    expect(await read('replaced')).toBe(denied);
    await owner.ok('POST', `/api/assets/${assetId}/versions/1/promote`);
    await post('objects/rename', { query: { from_key: 'renamed', to_key: 'moved' } });
    expect(await read('moved')).toBe(denied);
    await post('objects/rename', { query: { from_key: 'moved', to_key: 'renamed' } });
    await post('objects/visibility', { query: { key: 'hidden', visibility: 'private' } });
    for (const key of ['replaced', 'renamed', 'hidden']) expect(await read(key), key).toBe(denied);
  });

  test('on a bucket lets anyone list it, and read nothing', async () => {
    const { Bucket, read } = await bucketWith('a');
    await s3.putBucketAcl({ Bucket, ACL });
    expect((await s3.getBucketAcl({ Bucket })).Grants[1]).toEqual({ Grantee: everyone, Permission: 'READ' });
    expect([await read(''), await read('a')]).toEqual(['200', denied]);
    await s3.putBucketAcl({ Bucket, ACL: 'private' });
    expect(await read('')).toBe(denied);
  });

  test('does nothing in a bucket without s3_public_acls, nor later for what was written before', async () => {
    const id = await server.workspace.addBucket({ slug: 'older' });
    const put = (Key) => s3.putObject({ Bucket: 'older', Key, Body: 'x', ACL });
    const read = (key) => fetchOutcome(`${server.s3Url}/older/${key}`);
    await put('before');
    await s3.putBucketAcl({ Bucket: 'older', ACL });
    expect(await read('before')).toBe(denied);
    await owner.ok('POST', `/api/assets/${id}/settings`, { body: { s3_public_acls: true } });
    await put('after');
    expect([await read(''), await read('before'), await read('after')]).toEqual([denied, denied, '200']);
  });
});

test('the API shows what is open, and closes it', async () => {
  const { Bucket, id, put, read, post, setPolicy } = await bucketWith('p/a');
  const isListed = async () => (await owner.ok('GET', '/api/s3-public-buckets')).bucketIds.includes(id);
  expect(await isListed()).toBe(false);
  await put('b', { ACL: 'public-read' });
  expect(await isListed()).toBe(true);
  await setPolicy(allow('s3:GetObject', `${Bucket}/p/*`));
  expect(await owner.ok('GET', `/api/assets/${id}/s3`)).toMatchObject({
    url: `${server.s3Url}/${Bucket}/`,
    publicAccess: { read: [{ text: 'p/', isPrefix: true }], list: [], keysWithAcl: ['b'] },
  });
  await post('s3/close');
  expect([await read('p/a'), await read('b'), await isListed()]).toEqual([denied, denied, false]);
});

test('in a bucket that is as open as it can be, every other operation is refused and changes nothing', async () => {
  const { Bucket, id, url, put, setPolicy } = await bucketWith();
  await put('a', { ACL: 'public-read-write' });
  await s3.putBucketAcl({ Bucket, ACL: 'public-read-write' });
  await setPolicy(allow(['s3:GetObject', 's3:ListBucket', 's3:GetBucketLocation'], Bucket, `${Bucket}/*`));
  const { UploadId } = await s3.createMultipartUpload({ Bucket, Key: 'a' });
  const selectors =
    `acl attributes cors delete lifecycle location policy policyStatus tagging uploads versioning versions
    website object-lock partNumber=1 versionId=null uploadId=${UploadId} partNumber=1&uploadId=${UploadId}`.split(
      /\s+/,
    );
  const state = () =>
    server.sql(`select count(*) as entries from audit_entries where workspace_id = '${server.workspace.id}'`);
  const before = await state();
  const answered = [];
  for (const origin of [url(''), `${server.baseUrl}/s3/${id}/`]) {
    for (const target of ['', 'a'].flatMap((key) => [key, ...selectors.map((selector) => `${key}?${selector}`)])) {
      for (const method of ['GET', 'HEAD', 'PUT', 'POST', 'DELETE']) {
        const body = method === 'POST' ? new FormData() : undefined;
        body?.append('key', 'a');
        body?.append('file', new Blob(['x']));
        const answer = await fetch(origin + target, { method, body });
        await answer.arrayBuffer();
        if (answer.status !== 403) answered.push(`${method} ${origin + target} ${answer.status}`);
      }
    }
  }
  const open = [
    ['GET', ''],
    ['HEAD', ''],
    ['GET', '?location'],
    ['GET', 'a'],
    ['HEAD', 'a'],
  ];
  expect(answered).toEqual(open.map(([method, target]) => `${method} ${url(target)} 200`));
  expect(await fetchOutcome(`${server.s3Url}/`)).toBe(denied);
  expect(await fetchOutcome(url('b'), { method: 'PUT', headers: { 'x-amz-copy-source': `${Bucket}/a` } })).toBe(denied);
  expect(await state()).toEqual(before);
});

describe('CORS rules', () => {
  test('replace the answer to any origin, for as long as they stand', async () => {
    const { Bucket, url, put } = await bucketWith();
    await put('a', { ACL: 'public-read' });
    const ask = async (method, origin, headers) => {
      const answer = await fetch(url('a'), { method, headers: { origin, ...headers } });
      return { outcome: outcomeIn(answer.status, await answer.text()), ...Object.fromEntries(answer.headers) };
    };
    const preflight = (origin, method, headers = 'X-Amz-Meta-A') =>
      ask('OPTIONS', origin, { 'Access-Control-Request-Method': method, 'Access-Control-Request-Headers': headers });
    const allowed = 'access-control-allow-origin';
    expect(await outcomeOf(s3.getBucketCors({ Bucket }))).toBe('404 NoSuchCORSConfiguration');

    const rule = {
      AllowedOrigins: ['https://*.example.com'],
      AllowedMethods: ['GET', 'PUT'],
      AllowedHeaders: ['x-amz-*'],
    };
    const CORSRules = [{ ...rule, ExposeHeaders: ['ETag'], MaxAgeSeconds: 30 }];
    await s3.putBucketCors({ Bucket, CORSConfiguration: { CORSRules } });
    expect((await s3.getBucketCors({ Bucket })).CORSRules).toEqual(CORSRules);
    const app = 'https://app.example.com';
    expect(await preflight(app, 'PUT')).toMatchObject({
      outcome: '200',
      [allowed]: app,
      'access-control-allow-headers': 'x-amz-meta-a',
      'access-control-max-age': '30',
    });
    for (const refused of [
      [app, 'DELETE'],
      ['https://example.org', 'PUT'],
      [app, 'PUT', 'other'],
    ]) {
      expect((await preflight(...refused)).outcome).toBe('403 AccessForbidden');
    }
    expect(await ask('GET', app)).toMatchObject({ [allowed]: app, 'access-control-expose-headers': 'ETag' });
    expect(await ask('PUT', app)).toMatchObject({ outcome: denied, [allowed]: app });
    expect(await ask('GET', 'https://example.org')).not.toHaveProperty(allowed);
    const plain = await fetch(url('a'), { method: 'HEAD' });
    expect([plain.headers.get(allowed), plain.headers.get('vary')]).toEqual([null, expect.stringContaining('Origin')]);

    const wrong = { CORSRules: [{ ...rule, AllowedMethods: ['PATCH'] }] };
    expect(await outcomeOf(s3.putBucketCors({ Bucket, CORSConfiguration: wrong }))).toBe('400 InvalidRequest');
    await s3.deleteBucketCors({ Bucket });
    expect(await preflight('https://example.org', 'DELETE')).toMatchObject({ outcome: '200', [allowed]: '*' });
  });
});
