import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { request } from 'node:http';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { PutObjectCommand } from '@aws-sdk/client-s3';
import { getSignedUrl } from '@aws-sdk/s3-request-presigner';
import { beforeAll, describe, expect, test } from 'vitest';
import { KiB, minute, noise, sha256, useServer } from '../support/index.js';
import { connect, contentOf, frameChunks, md5, newBucket, outcomeOf, signedRequest, textOf } from '../support/s3.js';

const server = useServer();
const Bucket = 'objects';
let s3;
let key;
let bucketId;

beforeAll(async () => {
  ({ s3, key } = await connect(server));
  bucketId = await server.workspace.addBucket({ slug: Bucket });
});

const put = (Key, Body, more) => s3.putObject({ Bucket, Key, Body, ...more });
const get = (Key, more) => s3.getObject({ Bucket, Key, ...more });
const head = (Key, more) => s3.headObject({ Bucket, Key, ...more });
const copy = (from, Key, more) =>
  s3.copyObject({ Bucket, Key, CopySource: `${Bucket}/${encodeURIComponent(from)}`, ...more });
const send = (method, target, options) => signedRequest(key, method, `/${Bucket}${target}`, options);
const keysUnder = async (Prefix) => ((await s3.listObjectsV2({ Bucket, Prefix })).Contents ?? []).map(({ Key }) => Key);
const revisionsOf = async (assetId) => server.sql(`select number from revisions where file_id = '${assetId}'`);

describe('reading and writing', () => {
  test('a PUT is a new revision behind the same link, and a delete removes them all', async () => {
    const { assetId, url } = await server.workspace.put(bucketId, 'docs/a.txt', 'first');
    expect(await head('docs/a.txt')).toMatchObject({ ETag: `"${md5('first')}"`, ContentType: 'text/plain' });
    expect((await put('docs/a.txt', 'second')).ETag).toBe(`"${md5('second')}"`);
    expect(await (await fetch(url)).text()).toBe('second');
    expect(await (await fetch(`${url}?v=1`)).text()).toBe('first');
    const events = await server.sql(`select id from events where data like '%${assetId}%'`);
    expect(events).toHaveLength(2);
    for (const _ of ['once', 'again']) await s3.deleteObject({ Bucket, Key: 'docs/a.txt' });
    expect(await revisionsOf(assetId)).toEqual([]);
    const { text, headers } = await send('GET', '/docs/a.txt');
    expect(text).toContain('<Code>NoSuchKey</Code>');
    expect(text).toContain(`<Resource>/s3/objects/docs/a.txt</Resource><RequestId>${headers['x-amz-request-id']}<`);
  });

  test('headers and metadata come back as they were stored', async () => {
    const stored = {
      ContentType: 'text/bla',
      CacheControl: 'public,  max-age=60',
      ContentDisposition: 'attachment; filename=a.txt',
      ContentLanguage: 'de',
      ContentEncoding: 'deflate, gzip',
      Metadata: { colour: 'red', empty: '' },
    };
    await put('described', 'x', { ...stored, Expires: new Date(0) });
    expect(await head('described')).toMatchObject({ ...stored, ExpiresString: new Date(0).toUTCString() });
    await put('described', 'x');
    expect((await head('described')).Metadata).toEqual({});
    const utf8 = Buffer.from('à 测试').toString('latin1');
    await send('PUT', '/described', { body: 'x', headers: { 'x-amz-meta-name': utf8 } });
    expect((await send('GET', '/described')).headers['x-amz-meta-name']).toBe(utf8);
    expect(await outcomeOf(put('described', 'x', { Metadata: { a: 'x'.repeat(2047) } }))).toBe('succeeded');
    expect(await outcomeOf(put('described', 'x', { Metadata: { a: 'x'.repeat(2048) } }))).toBe('400 MetadataTooLarge');
  });

  test('ranges and conditions follow HTTP', async () => {
    const { ETag } = await put('digits', '0123456789');
    const ranges = { 'bytes=2-4': '234', 'bytes=7-': '789', 'bytes=-2': '89', 'bytes=8-99': '89', 'x=1': '0123456789' };
    for (const [Range, text] of Object.entries(ranges)) expect(await textOf(get('digits', { Range }))).toBe(text);
    expect(await head('digits', { Range: 'bytes=2-4' })).toMatchObject({
      ContentLength: 3,
      ContentRange: 'bytes 2-4/10',
    });
    const past = new Date(0);
    const future = new Date(Date.now() + 10 * minute);
    const cases = [
      [{ Range: 'bytes=10-' }, '416 InvalidRange'],
      [{ IfMatch: '"other"' }, '412 PreconditionFailed'],
      [{ IfUnmodifiedSince: past }, '412 PreconditionFailed'],
      [{ IfMatch: ETag, IfUnmodifiedSince: past }, 'succeeded'],
      [{ IfNoneMatch: ETag, IfModifiedSince: past }, '304'],
      [{ IfModifiedSince: future }, '304'],
      [{ IfModifiedSince: past }, 'succeeded'],
    ];
    for (const [condition, outcome] of cases) expect(await outcomeOf(textOf(get('digits', condition)))).toBe(outcome);
  });

  test('of conditional writes that race, one wins', async () => {
    const race = async (condition, round) => {
      const writes = ['a', 'b', 'c', 'd'].map((body) => outcomeOf(put('lock', body + round, condition)));
      expect((await Promise.all(writes)).sort()).toEqual([...Array(3).fill('412 PreconditionFailed'), 'succeeded']);
    };
    expect(await outcomeOf(put('lock', 'a', { IfMatch: '*' }))).toBe('404 NoSuchKey');
    await race({ IfNoneMatch: '*' }, 1);
    await race({ IfMatch: (await head('lock')).ETag }, 2);
    const remove = (IfMatch) => outcomeOf(s3.deleteObject({ Bucket, Key: 'lock', IfMatch }));
    expect(await remove('"other"')).toBe('412 PreconditionFailed');
    expect(await remove((await head('lock')).ETag)).toBe('succeeded');
    expect(await keysUnder('lock')).toEqual([]);
  });

  test('an empty file is a file, and an empty key with a slash marks a folder', async () => {
    await put('marks/empty.txt', '');
    await put('marks/plain/', '');
    const headers = { 'x-amz-content-sha256': 'STREAMING-AWS4-HMAC-SHA256-PAYLOAD', 'x-amz-decoded-content-length': 0 };
    await send('PUT', '/marks/signed/', { headers, body: (signer) => frameChunks([], { signer }) });
    await put('marks/plain/inside', 'x');
    expect(await keysUnder('marks')).toEqual([
      'marks/empty.txt',
      'marks/plain/',
      'marks/plain/inside',
      'marks/signed/',
    ]);
    for (const Key of ['marks/empty.txt', 'marks/signed/']) {
      expect(await head(Key)).toMatchObject({ ContentLength: 0, ETag: `"${md5('')}"` });
      expect(await textOf(get(Key))).toBe('');
      expect(await outcomeOf(get(Key, { Range: 'bytes=0-0' }))).toBe('416 InvalidRange');
    }
    expect(await outcomeOf(head('marks/'))).toBe('404');
    for (const Key of ['marks/plain/', 'marks/signed/']) await s3.deleteObject({ Bucket, Key });
    expect(await keysUnder('marks')).toEqual(['marks/empty.txt', 'marks/plain/inside']);
  });

  test('a folder marker keeps its metadata through a copy and a move, until it is deleted', async () => {
    const described = { ContentType: 'httpd/unix-directory', Metadata: { mode: '755' } };
    await put('modes/', '', described);
    await put('modes/inside', 'x');
    expect(await head('modes/')).toMatchObject(described);
    await copy('modes/', 'modes/', { MetadataDirective: 'REPLACE', Metadata: { mode: '700' } });
    const { api } = server.workspace;
    await api.ok('POST', `/api/assets/${bucketId}/folders/move?from_path=modes&to_path=moved`);
    expect((await head('moved/')).Metadata).toEqual({ mode: '700' });
    await s3.deleteObject({ Bucket, Key: 'moved/' });
    await api.ok('POST', `/api/assets/${bucketId}/folders?path=moved`);
    expect((await head('moved/')).Metadata).toEqual({});
  });

  test('a key with a slash keeps content too, as a file that only its own key shows', async () => {
    const listed = async () =>
      (await s3.listObjectsV2({ Bucket, Prefix: 'full/' })).Contents?.map(({ Key, Size, ETag }) => [Key, Size, ETag]);
    const entry = (Key, text) => [Key, text.length, `"${md5(text)}"`];
    await put('full/', 'bytes', { Metadata: { mode: '755' } });
    await put('full/!', 'x');
    await copy('full/', 'full/copy/');
    expect(await listed()).toEqual([entry('full/', 'bytes'), entry('full/!', 'x'), entry('full/copy/', 'bytes')]);
    expect([await textOf(get('full/copy/')), (await head('full/copy/')).Metadata]).toEqual(['bytes', { mode: '755' }]);
    const { items } = await server.workspace.api.ok('GET', `/api/assets/${bucketId}/objects?prefix=full/copy`);
    expect(items).toMatchObject([{ name: '.folder-content', size: 5 }]);

    await put('full/', '');
    for (const Key of ['full/!', 'full/copy/']) await s3.deleteObject({ Bucket, Key });
    expect(await listed()).toEqual([entry('full/', '')]);
    await s3.deleteObject({ Bucket, Key: 'full/' });
    expect(await listed()).toBeUndefined();
    await put('full/.folder-content', 'unmarked');
    expect(await listed()).toEqual([entry('full/.folder-content', 'unmarked')]);
  });

  test('compressed bytes may declare the type of what is inside, if they are compressed as they say', async () => {
    const pdf = { ContentType: 'application/pdf', ContentEncoding: 'gzip' };
    const packed = gzipSync('%PDF-1.7');
    await put('packed.pdf', packed, pdf);
    expect(await head('packed.pdf')).toMatchObject(pdf);
    expect(await outcomeOf(put('packed.pdf', packed, { ContentType: pdf.ContentType }))).toBe('403 AccessDenied');
    expect(await outcomeOf(put('packed.pdf', '<html><script></script>', pdf))).toBe('403 AccessDenied');
  });

  test('keys that no file can have are refused on writes and absent on reads', async () => {
    for (const target of ['//a', '/a//b', '/a%00b', '/a%0Ab', '/a%2F..%2Fb']) {
      expect((await send('PUT', target, { body: 'x' })).outcome).toBe('400 InvalidArgument');
      expect((await send('GET', target)).outcome).toBe('404 NoSuchKey');
    }
    expect((await send('GET', '/a%FF')).outcome).toBe('400 InvalidURI');
    const longest = `${'é'.repeat(512)}/${'n'.repeat(512)}`;
    expect(await outcomeOf(put(longest, 'x'))).toBe('succeeded');
    for (const Key of [`é${longest}`, `${longest}n`])
      expect(await outcomeOf(put(Key, 'x'))).toBe('400 KeyTooLongError');
  });

  test('what is not supported says so, and changes nothing', async () => {
    await put('kept', 'original');
    const targets = ['?replication', '?website', '/kept?partNumber=1', '/kept?novel'];
    for (const target of targets) {
      for (const method of ['GET', 'PUT', 'DELETE'])
        expect((await send(method, target)).outcome).toBe('501 NotImplemented');
    }
    const promises = [
      { WriteOffsetBytes: 8 },
      { ObjectLockLegalHoldStatus: 'ON' },
      { ServerSideEncryption: 'AES256' },
      { SSECustomerAlgorithm: 'AES256' },
    ];
    for (const promise of promises) expect(await outcomeOf(put('kept', 'x', promise))).toBe('501 NotImplemented');
    expect(await outcomeOf(s3.putBucketAcl({ Bucket, ACL: 'everyone' }))).toBe('400 InvalidArgument');
    expect((await s3.getObjectAcl({ Bucket, Key: 'kept' })).Grants).toMatchObject([{ Permission: 'FULL_CONTROL' }]);
    expect((await s3.getObjectTagging({ Bucket, Key: 'kept' })).TagSet).toEqual([]);
    expect(await textOf(get('kept'))).toBe('original');
  });

  test('DeleteObjects takes keys literally and reports on each', async () => {
    const Keys = ['gone/ a ', 'gone/007', 'gone/<&>"\''];
    for (const Key of [...Keys, 'gone/ a', 'gone/7']) await put(Key, 'x');
    const Objects = [...Keys, 'gone/never'].map((Key) => ({ Key }));
    const { Deleted, Errors } = await s3.deleteObjects({
      Bucket,
      Delete: { Objects: [...Objects, { Key: 'gone/7', ETag: 'other' }, { Key: 'gone/ a', VersionId: '3' }] },
    });
    expect(Deleted).toEqual(Objects);
    expect(Errors.map(({ Code }) => Code)).toEqual(['PreconditionFailed', 'InvalidArgument']);
    expect(await keysUnder('gone/')).toEqual(['gone/ a', 'gone/7']);
    expect((await s3.deleteObjects({ Bucket, Delete: { Objects, Quiet: true } })).Deleted).toBeUndefined();
    const tooMany = { Objects: Array(1001).fill({ Key: 'gone/7' }) };
    expect(await outcomeOf(s3.deleteObjects({ Bucket, Delete: tooMany }))).toBe('400 MalformedXML');
    expect((await send('POST', '?delete', { body: noise(4097 * KiB) })).outcome).toBe('400 MaxMessageLengthExceeded');
  });
});

describe('bodies', () => {
  const Body = noise(200 * KiB);

  test.each(['CRC32', 'CRC32C', 'CRC64NVME', 'SHA1', 'SHA256'])('%s is verified, stored and returned', async (name) => {
    const field = `Checksum${name}`;
    const inHeader = await put('summed', Body, { ChecksumAlgorithm: name });
    const inTrailer = await put('summed', Readable.from([Body]), {
      ChecksumAlgorithm: name,
      ContentLength: Body.length,
    });
    expect(inTrailer[field]).toBe(inHeader[field]);
    expect(await outcomeOf(put('summed', 'other', { [field]: inHeader[field] }))).toBe('400 BadDigest');

    const whole = await get('summed', { ChecksumMode: 'ENABLED' });
    expect(whole).toMatchObject({ [field]: expect.stringMatching(/=$/), ChecksumType: 'FULL_OBJECT' });
    expect(sha256(await contentOf(whole))).toBe(sha256(Body));
    const part = await get('summed', { ChecksumMode: 'ENABLED', Range: 'bytes=0-9' });
    expect([part[field], (await contentOf(part)).length]).toEqual([undefined, 10]);
    expect((await head('summed'))[field]).toBeUndefined();
  });

  test('a body that contradicts its headers is not kept', async () => {
    const cases = [
      [{ 'content-md5': md5('other', 'base64') }, '400 BadDigest'],
      [{ 'content-md5': 'YWJj' }, '400 InvalidDigest'],
      [{ 'content-md5': '' }, '400 InvalidDigest'],
      [{ 'x-amz-content-sha256': sha256('other') }, '400 XAmzContentSHA256Mismatch'],
      [{ 'x-amz-content-sha256': 'nonsense' }, '400 InvalidArgument'],
      [{ 'x-amz-checksum-crc32': 'AAAAAA==' }, '400 BadDigest'],
      [{ 'x-amz-checksum-crc32': 'AAAAAA==', 'x-amz-checksum-crc32c': 'AAAAAA==' }, '400 InvalidRequest'],
      [{ 'x-amz-trailer': 'x-amz-checksum-crc32' }, '400 MalformedTrailerError'],
      [{ 'x-amz-acl': 'public-ready' }, '400 InvalidArgument'],
      [{ 'x-amz-storage-class': 'FAST' }, '400 InvalidStorageClass'],
    ];
    for (const [headers, outcome] of cases)
      expect((await send('PUT', '/bad', { body: 'x', headers })).outcome).toBe(outcome);
    expect(await keysUnder('bad')).toEqual([]);
    const right = { 'content-md5': md5('x', 'base64'), 'x-amz-content-sha256': sha256('x'), expect: '200' };
    expect((await send('PUT', '/good', { body: 'x', headers: right })).outcome).toBe('200');
    const unsized = await send('PUT', '/good', { body: 'xyz', headers: { 'transfer-encoding': 'chunked' } });
    expect(unsized.headers.etag).toBe(`"${md5('xyz')}"`);
  });

  test.each([
    ['AWS4-HMAC-SHA256-PAYLOAD', true, false],
    ['AWS4-HMAC-SHA256-PAYLOAD-TRAILER', true, true],
    ['UNSIGNED-PAYLOAD-TRAILER', false, true],
  ])('STREAMING-%s is unframed, and commits only when whole', async (form, isSigned, hasTrailer) => {
    const zipped = gzipSync(Body);
    const trailer = hasTrailer && `x-amz-checksum-sha1:${createHash('sha1').update(zipped).digest('base64')}`;
    const headers = {
      'x-amz-content-sha256': `STREAMING-${form}`,
      'x-amz-decoded-content-length': zipped.length,
      'content-encoding': 'gzip, aws-chunked',
      ...(trailer && { 'x-amz-trailer': 'x-amz-checksum-sha1' }),
    };
    const chunks = [zipped.subarray(0, 64 * KiB), zipped.subarray(64 * KiB)];
    const upload = async (spoil) => {
      const body = (signer) =>
        spoil(frameChunks(chunks, { signer: isSigned ? signer : undefined, trailer: trailer || undefined }));
      return (await send('PUT', `/${form}`, { headers, body })).outcome;
    };
    expect(await upload((bytes) => bytes.subarray(0, 100 * KiB))).toBe('400 IncompleteBody');
    expect(await upload((bytes) => bytes.fill(7, 500, 510))).toBe(
      isSigned ? '403 SignatureDoesNotMatch' : '400 BadDigest',
    );
    expect(await keysUnder(form)).not.toContain(form);
    expect(await upload((bytes) => bytes)).toBe('200');
    expect(await head(form)).toMatchObject({ ContentEncoding: 'gzip', ETag: `"${md5(zipped)}"` });
  });

  test('a client that expects 100 is told to go on only if its bytes are wanted, and may still leave', async () => {
    const begin = async (Bucket) => {
      const url = await getSignedUrl(s3, new PutObjectCommand({ Bucket, Key: 'left' }));
      return request(url, { method: 'PUT', headers: { expect: '100-continue', 'content-length': 100 } }).on(
        'error',
        () => {},
      );
    };
    const refused = (await begin('no-such-bucket')).on('continue', () => expect.unreachable());
    expect((await once(refused, 'response'))[0].statusCode).toBe(404);
    refused.destroy();

    const discarded = async () => (await server.sql(`select id from blobs where state = 'deleting'`)).length;
    await server.advance(minute);
    const before = await discarded();
    const accepted = await begin(Bucket);
    await once(accepted, 'continue');
    accepted.write('half', () => accepted.destroy());
    await expect.poll(discarded).toBe(before + 1);
    expect(await keysUnder('left')).toEqual([]);
  });
});

describe('copying', () => {
  test('keeps or replaces the description, and outlives its source', async () => {
    const source = 'copy/a b+é?versionId=1';
    const { ChecksumCRC32 } = await put(source, 'words', { ContentType: 'text/bla', Metadata: { a: '1' } });
    const other = await newBucket(s3);
    expect((await copy(source, 'kept', { Bucket: other })).CopyObjectResult).toMatchObject({ ChecksumCRC32 });
    const replacing = { MetadataDirective: 'REPLACE', Metadata: { b: '2' }, ChecksumAlgorithm: 'SHA256' };
    const { CopyObjectResult } = await copy(source, 'copy/replaced', replacing);
    expect(CopyObjectResult.ChecksumSHA256).toBe(Buffer.from(sha256('words'), 'hex').toString('base64'));
    expect((await head('copy/replaced')).Metadata).toEqual({ b: '2' });
    await s3.deleteObjects({ Bucket, Delete: { Objects: [{ Key: source }, { Key: 'copy/replaced' }] } });
    for (const wait of [minute, 11 * minute]) await server.advance(wait);
    ({ s3 } = await connect(server));
    const kept = await get('kept', { Bucket: other });
    expect(kept).toMatchObject({ ContentType: 'text/bla', Metadata: { a: '1' } });
    expect(await textOf(kept)).toBe('words');
  });

  test('onto itself changes the metadata and adds no revision', async () => {
    const { assetId } = await server.workspace.put(bucketId, 'touched', 'same');
    expect(await outcomeOf(copy('touched', 'touched'))).toBe('400 InvalidRequest');
    await copy('touched', 'touched', { MetadataDirective: 'REPLACE', Metadata: { mtime: '1700000000' } });
    expect((await head('touched')).Metadata).toEqual({ mtime: '1700000000' });
    expect(await revisionsOf(assetId)).toHaveLength(1);
  });

  test('takes a website redirect from the request, never from the source', async () => {
    await put('redirects', 'x', { WebsiteRedirectLocation: '/a', Metadata: { a: '1' } });
    await copy('redirects', 'stays');
    expect((await head('stays')).WebsiteRedirectLocation).toBeUndefined();
    await copy('redirects', 'redirects', { WebsiteRedirectLocation: '/b' });
    expect(await head('redirects')).toMatchObject({ WebsiteRedirectLocation: '/b', Metadata: { a: '1' } });
  });

  test('checks the source and the destination', async () => {
    const { ETag } = await put('origin', 'x');
    const cases = [
      [{ CopySourceIfMatch: '"other"' }, '412 PreconditionFailed'],
      [{ CopySourceIfNoneMatch: ETag }, '412 PreconditionFailed'],
      [{ CopySourceIfUnmodifiedSince: new Date(0) }, '412 PreconditionFailed'],
      [{ CopySource: `${Bucket}/absent` }, '404 NoSuchKey'],
      [{ CopySource: 'absent/origin' }, '404 NoSuchBucket'],
      [{ CopySource: Bucket }, '400 InvalidArgument'],
      [{ CopySource: `${Bucket}/origin?versionId=2` }, '400 InvalidArgument'],
      [{ MetadataDirective: 'MERGE' }, '400 InvalidArgument'],
      [{ CopySourceIfMatch: ETag, IfNoneMatch: '*' }, 'succeeded'],
      [{ IfNoneMatch: '*' }, '412 PreconditionFailed'],
    ];
    for (const [options, outcome] of cases) expect(await outcomeOf(copy('origin', 'target', options))).toBe(outcome);
  });
});
