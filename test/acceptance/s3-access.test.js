import { hash } from 'node:crypto';
import { GetObjectCommand, PutObjectCommand } from '@aws-sdk/client-s3';
import { getSignedUrl } from '@aws-sdk/s3-request-presigner';
import { beforeAll, describe, expect, test } from 'vitest';
import { day, KiB, minute, noise, useServer } from '../support/index.js';
import { usePlansFile } from '../support/plans-file.js';
import {
  connect,
  fetchOutcome,
  newBucket,
  outcomeOf,
  s3ClientFor,
  signedRequest,
  signerFor,
  textOf,
  uploadParts,
} from '../support/s3.js';

const HOLDFAST_PLANS_FILE = usePlansFile({
  personal: { storageBytes: 100 * KiB, maxUploadBytes: 70 * KiB, deliveryBytesPerMonth: 100 * KiB },
  pro: { s3ReadsPerMinute: 3, s3WritesPerMinute: 2 },
});
const server = useServer({ env: { HOLDFAST_PLANS_FILE } });

let workspace;
let s3;
let key;
let Bucket;
let bucketId;

beforeAll(async () => {
  ({ workspace } = server);
  ({ s3, key } = await connect(server));
  Bucket = 'main';
  bucketId = await workspace.addBucket({ slug: Bucket });
  await s3.putObject({ Bucket, Key: 'secret', Body: 'hidden' });
});

describe('app keys', () => {
  test('show their secret once, are stored encrypted, and end when revoked', async () => {
    const member = await workspace.addMember('member');
    const first = await connect(server, member, { name: 'First' });
    const second = await connect(server, member, { name: 'Second' });
    expect(first.key).toMatchObject({ endpoint: `${server.baseUrl}/s3`, region: 'auto', forcePathStyle: true });
    expect(first.key).toMatchObject({ readOnly: false, bucketId: null, lastUsedAt: null, revokedAt: null });
    expect(`${first.key.accessKeyId} ${first.key.secretAccessKey}`).toMatch(/^HF\w+ \w{40}$/);
    expect(JSON.stringify(await server.sql('select * from s3_keys'))).not.toContain(first.key.secretAccessKey);

    await first.s3.listBuckets({});
    const listed = async () => (await member.ok('GET', '/api/s3-keys')).items;
    await expect.poll(listed).toMatchObject([
      { name: 'Second', lastUsedAt: null },
      { name: 'First', lastUsedAt: expect.any(String) },
    ]);
    expect((await member.delete(`/api/s3-keys/${key.id}`)).status).toBe(404);
    expect(await member.ok('DELETE', `/api/s3-keys/${first.key.id}`)).toEqual({ revoked: true });
    expect(await member.ok('DELETE', `/api/s3-keys/${first.key.id}`)).toEqual({ revoked: true });
    await workspace.owner.ok('DELETE', `/api/s3-keys/${second.key.id}`);
    expect(await listed()).toEqual([]);
    expect(await outcomeOf(first.s3.listBuckets({}))).toBe('403 InvalidAccessKeyId');
    const audited = await server.sql(
      `select action from audit_entries where metadata like '%${first.key.id}%' order by id`,
    );
    expect(audited.map((entry) => entry.action)).toEqual(['workspace.s3_key_create', 'workspace.s3_key_revoke']);
  });

  test('are for people, twenty each, within their own workspace', async () => {
    const other = await server.addWorkspace();
    const create = (body) => other.owner.post('/api/s3-keys', { body: { name: 'Key', ...body } });
    expect((await other.api.post('/api/s3-keys', { body: { name: 'Key' } })).status).toBe(403);
    expect((await create({ bucketId })).status).toBe(404);
    expect((await other.owner.delete(`/api/s3-keys/${key.id}`)).status).toBe(404);
    const answers = await Promise.all(Array.from({ length: 21 }, () => create()));
    const refused = answers.filter(({ status }) => status !== 200);
    expect(refused).toMatchObject([{ status: 409, body: { message: { code: 's3_key_limit_reached' } } }]);
  });

  test("act with their owner's role as it is now", async () => {
    const viewer = await workspace.addMember('viewer');
    expect((await viewer.post('/api/s3-keys', { body: { name: 'Key' } })).status).toBe(403);
    const reader = await connect(server, viewer, { readOnly: true });
    expect(await textOf(reader.s3.getObject({ Bucket, Key: 'secret' }))).toBe('hidden');
    expect(await outcomeOf(reader.s3.deleteObject({ Bucket, Key: 'secret' }))).toBe('403 AccessDenied');
    const ownersReader = await connect(server, workspace.owner, { readOnly: true });
    expect(await outcomeOf(ownersReader.s3.createBucket({ Bucket: 'refused' }))).toBe('403 AccessDenied');

    const member = await workspace.addMember('member');
    const writer = (await connect(server, member)).s3;
    const write = () => outcomeOf(writer.putObject({ Bucket, Key: 'note', Body: 'a' }));
    expect(await write()).toBe('succeeded');
    await server.sql(`update members set role = 'viewer' where user_id = '${member.userId}'`);
    expect(await write()).toBe('403 AccessDenied');
    await server.sql(`delete from members where user_id = '${member.userId}'`);
    expect(await outcomeOf(writer.getObject({ Bucket, Key: 'note' }))).toBe('403 AccessDenied');
  });

  test("reach neither another workspace nor, when limited, the workspace's other buckets", async () => {
    const outsider = (await connect(server, (await server.addWorkspace()).owner)).s3;
    const ownId = await workspace.addBucket({ slug: 'limited' });
    const limited = (await connect(server, workspace.owner, { bucketId: ownId })).s3;
    for (const [client, own] of [
      [outsider, await newBucket(outsider)],
      [limited, 'limited'],
    ]) {
      const address = { Bucket: own, Key: 'stolen' };
      const { UploadId } = await client.createMultipartUpload(address);
      expect((await client.listBuckets({})).Buckets.map(({ Name }) => Name)).toEqual([own]);
      for (const name of [Bucket, bucketId]) {
        const CopySource = `${name}/secret`;
        const attempts = [
          client.getObject({ Bucket: name, Key: 'secret' }),
          client.listObjectsV2({ Bucket: name }),
          client.copyObject({ ...address, CopySource }),
          client.uploadPartCopy({ ...address, CopySource, UploadId, PartNumber: 1 }),
        ];
        expect(await Promise.all(attempts.map(outcomeOf))).toEqual(Array(4).fill('403 AccessDenied'));
      }
      expect(await outcomeOf(s3.listParts({ Bucket, Key: 'stolen', UploadId }))).toBe('404 NoSuchUpload');
      expect(await outcomeOf(client.createBucket({ Bucket: own }))).toBe('409 BucketAlreadyOwnedByYou');
    }
    expect(await outcomeOf(outsider.createBucket({ Bucket }))).toBe('409 BucketAlreadyExists');
    expect(await outcomeOf(outsider.createBucket({ Bucket: bucketId }))).toBe('409 BucketAlreadyExists');
    expect(await outcomeOf(limited.createBucket({ Bucket: 'another' }))).toBe('403 AccessDenied');
    expect(await outcomeOf(limited.deleteBucket({ Bucket: 'limited' }))).toBe('403 AccessDenied');
  });
});

describe('signatures', () => {
  const presignGet = (options, input) =>
    getSignedUrl(s3, new GetObjectCommand({ Bucket, Key: 'secret', ...input }), options);

  test('work in any region, on the dedicated host, and with the bucket in the host name', async () => {
    const dedicated = s3ClientFor(server, key, { endpoint: server.s3Url, region: 'eu-north-1' });
    expect(await textOf(dedicated.getObject({ Bucket, Key: 'secret' }))).toBe('hidden');
    const headers = { host: `${Bucket}.${new URL(server.s3Url).host}` };
    const virtual = { ...key, endpoint: server.s3Url };
    expect((await signedRequest(virtual, 'GET', '/secret', { headers })).text).toBe('hidden');
    expect((await signedRequest(virtual, 'GET', '/', { headers })).text).toContain('<Key>secret</Key>');
    expect((await signedRequest(key, 'GET', '')).text).toContain(`<Name>${Bucket}</Name>`);
  });

  test('that are missing, wrong or stale are refused', async () => {
    const url = `${key.endpoint}/${Bucket}/secret`;
    const send = async (as, options) => (await signedRequest(as, 'GET', `/${Bucket}/secret`, options)).outcome;
    const withAuthorization = (authorization) => fetchOutcome(url, { headers: { authorization } });
    expect(await fetchOutcome(url)).toBe('403 AccessDenied');
    expect(await withAuthorization(`AWS ${key.accessKeyId}:c2ln`)).toBe('403 AccessDenied');
    expect(await withAuthorization('AWS4-HMAC-SHA256 Credential=x')).toBe('400 AuthorizationHeaderMalformed');
    expect(await withAuthorization('Bearer x')).toBe('400 InvalidArgument');
    expect(await send({ ...key, secretAccessKey: 'wrong' })).toBe('403 SignatureDoesNotMatch');
    expect(await send(key, { at: Date.now() - 16 * minute })).toBe('403 RequestTimeTooSkewed');
    expect(await send(key, { at: Date.now() + 20 * minute })).toBe('403 RequestTimeTooSkewed');
    expect(await send(key, { at: Date.now() - 10 * minute })).toBe('200');
    expect(await send(key, { headers: { 'x-amz-date': 'yesterday' } })).toBe('403 AccessDenied');
    expect(await send(key, { headers: { range: 'bytes=0-1' }, unsigned: { range: 'bytes=0-5' } })).toBe(
      '403 SignatureDoesNotMatch',
    );
  });

  test('in a URL hold for that request alone, and for its time', async () => {
    const url = await presignGet({ expiresIn: 600 });
    expect(await (await fetch(url)).text()).toBe('hidden');
    expect(await fetchOutcome(url.replace('/secret', '/note'))).toBe('403 SignatureDoesNotMatch');
    expect(await fetchOutcome(url, { method: 'DELETE' })).toBe('403 SignatureDoesNotMatch');
    expect(await fetchOutcome(url.replace('Expires=600', 'Expires=601'))).toBe('403 SignatureDoesNotMatch');
    for (const life of ['604801', 'soon']) {
      const outcome = await fetchOutcome(url.replace('Expires=600', `Expires=${life}`));
      expect(outcome).toBe('400 AuthorizationQueryParametersError');
    }
    const signedAt = (ago, expiresIn) => presignGet({ signingDate: new Date(Date.now() - ago), expiresIn });
    expect(await fetchOutcome(await signedAt(6 * day, 604_800))).toBe('200');
    expect(await fetchOutcome(await signedAt(2 * minute, 60))).toBe('403 AccessDenied');
    for (const life of [-7, -1e18]) expect(await fetchOutcome(await signedAt(-minute, life))).toBe('403 AccessDenied');
    expect(await fetchOutcome(await signedAt(-day, 60))).toBe('403 AccessDenied');
  });

  test('a presigned PUT ignores the checksum of no bytes, keeps signed metadata, and cannot become a copy', async () => {
    const address = { Bucket, Key: 'from browser' };
    const url = await getSignedUrl(s3, new PutObjectCommand({ ...address, Metadata: { by: 'Ann Lee' } }));
    expect(url).toContain('x-amz-checksum-crc32=AAAAAA');
    const asCopy = { method: 'PUT', headers: { 'x-amz-copy-source': `${Bucket}/secret` } };
    expect(await fetchOutcome(url, asCopy)).toBe('403 AccessDenied');
    expect(await fetchOutcome(url, { method: 'PUT', body: 'sent' })).toBe('200');
    expect(await s3.headObject(address)).toMatchObject({ ContentLength: 4, Metadata: { by: 'Ann Lee' } });
    const pinned = await getSignedUrl(s3, new PutObjectCommand({ ...address, ChecksumCRC32: 'AAAAAQ==' }));
    expect(await fetchOutcome(pinned, { method: 'PUT', body: 'sent' })).toBe('400 BadDigest');
  });

  /** The JS SDK signs no hash of the body, and writes the other parameters in lower case. */
  function presignPut(Key, parameters) {
    const url = new URL(`${key.endpoint}/${Bucket}/${Key}`);
    const time = new Date(server.now()).toISOString().replace(/[-:]|\.\d+/g, '');
    const { scope, sign } = signerFor(key, time);
    const query = new URLSearchParams({
      'X-Amz-Algorithm': 'AWS4-HMAC-SHA256',
      'X-Amz-Credential': `${key.accessKeyId}/${scope}`,
      'X-Amz-Date': time,
      'X-Amz-Expires': '600',
      'X-Amz-SignedHeaders': 'host',
      ...parameters,
    });
    query.sort();
    const payloadHash = parameters['X-Amz-Content-Sha256'] ?? 'UNSIGNED-PAYLOAD';
    const canonical = ['PUT', url.pathname, query, `host:${url.host}\n`, 'host', payloadHash].join('\n');
    return `${url}?${query}&X-Amz-Signature=${sign('AWS4-HMAC-SHA256', hash('sha256', canonical))}`;
  }

  test('a presigned PUT that names the hash of its body takes no other', async () => {
    const url = presignPut('agreed', { 'X-Amz-Content-Sha256': hash('sha256', 'agreed') });
    const headers = { 'x-amz-content-sha256': 'UNSIGNED-PAYLOAD' };
    expect(await fetchOutcome(url, { method: 'PUT', body: 'other', headers })).toBe('400 XAmzContentSHA256Mismatch');
    expect(await fetchOutcome(url, { method: 'PUT', body: 'agreed' })).toBe('200');
  });

  test('a presigned PUT may capitalise its checksum and metadata', async () => {
    const checksum = hash('sha256', 'agreed', 'base64');
    const url = presignPut('capitals', { 'X-Amz-Checksum-Sha256': checksum, 'X-Amz-Meta-By': 'Ann' });
    expect(await fetchOutcome(url, { method: 'PUT', body: 'other' })).toBe('400 BadDigest');
    expect(await fetchOutcome(url, { method: 'PUT', body: 'agreed' })).toBe('200');
    expect((await s3.headObject({ Bucket, Key: 'capitals' })).Metadata).toEqual({ by: 'Ann' });
  });

  test('overrides change the described headers but never lift the sandbox', async () => {
    const overrides = { ResponseContentType: 'text/html', ResponseContentDisposition: 'inline; filename="é.html"' };
    const { headers } = await fetch(await presignGet({}, overrides));
    expect(Object.fromEntries(headers)).toMatchObject({
      'content-type': 'text/html',
      'content-disposition': Buffer.from('inline; filename="é.html"').toString('latin1'),
      'content-security-policy': 'sandbox',
      'x-content-type-options': 'nosniff',
    });
    expect(await fetchOutcome(await presignGet({}, { ResponseContentType: 'a\r\nb: c' }))).toBe('400 InvalidArgument');
  });
});

describe('limits', () => {
  async function onPlan(plan) {
    const limited = await server.addWorkspace({ plan });
    const connection = await connect(server, limited.owner);
    return { ...connection, Bucket: await newBucket(connection.s3) };
  }

  test('uploads and parts count against storage, and reads against delivery', async () => {
    const { s3, Bucket } = await onPlan('personal');
    const put = (Key, size) => outcomeOf(s3.putObject({ Bucket, Key, Body: noise(size * KiB) }));
    expect(await put('huge', 71)).toBe('400 EntityTooLarge');
    const upload = await uploadParts(s3, { Bucket, Key: 'parts' }, [noise(60 * KiB)]);
    expect(await put('more', 50)).toBe('403 QuotaExceeded');
    await s3.uploadPart({ ...upload, PartNumber: 1, Body: noise(60 * KiB) });
    await s3.completeMultipartUpload(upload);
    expect(await outcomeOf(s3.copyObject({ Bucket, Key: 'copy', CopySource: `${Bucket}/parts` }))).toBe(
      '403 QuotaExceeded',
    );
    await s3.abortMultipartUpload(await uploadParts(s3, { Bucket, Key: 'dropped' }, [noise(40 * KiB)]));
    expect(await put('fits', 40)).toBe('succeeded');

    const read = () => outcomeOf(textOf(s3.getObject({ Bucket, Key: 'parts' })));
    expect([await read(), await read()]).toEqual(['succeeded', 'succeeded']);
    await expect.poll(read).toBe('403 QuotaExceeded');
    expect(await outcomeOf(s3.headObject({ Bucket, Key: 'parts' }))).toBe('succeeded');
  });

  test("a bucket's policy blocks an upload for good", async () => {
    await workspace.addBucket({ slug: 'pictures', settings: { allowed_extensions: ['png'] } });
    for (const upload of [{ Key: 'a.exe' }, { Key: 'a.png', ContentType: 'image/png' }]) {
      const error = await s3
        .putObject({ Bucket: 'pictures', Body: '<html><script></script>', ...upload })
        .catch((e) => e);
      expect(error).toMatchObject({ Code: 'AccessDenied', message: expect.stringMatching(/^Upload blocked/) });
    }
    expect((await s3.listObjectsV2({ Bucket: 'pictures' })).KeyCount).toBe(0);
  });

  test('an empty file contradicts no declared type, and can be copied', async () => {
    await s3.putObject({ Bucket, Key: 'empty.png', Body: '', ContentType: 'image/png' });
    await s3.copyObject({ Bucket, Key: 'copy.png', CopySource: `${Bucket}/empty.png` });
    expect(await s3.headObject({ Bucket, Key: 'copy.png' })).toMatchObject({
      ContentLength: 0,
      ContentType: 'image/png',
    });
  });

  test('a key is slowed beyond its rate, and an address beyond its failures', async () => {
    const { s3: limited, Bucket } = await onPlan('pro');
    const times = async (count, call) =>
      (await Promise.all(Array.from({ length: count }, () => outcomeOf(call())))).sort();
    expect(await times(4, () => limited.listBuckets({}))).toEqual([
      '503 SlowDown',
      'succeeded',
      'succeeded',
      'succeeded',
    ]);
    expect(await times(2, () => limited.deleteObject({ Bucket, Key: 'a' }))).toEqual(['503 SlowDown', 'succeeded']);
    await server.advance(minute);
    expect(await outcomeOf(limited.listBuckets({}))).toBe('succeeded');

    const guesser = s3ClientFor(server, { ...key, secretAccessKey: 'wrong' });
    const outcomes = await times(31, () => guesser.listBuckets({}));
    expect(outcomes).toEqual([...Array(30).fill('403 SignatureDoesNotMatch'), '503 SlowDown']);
    expect(await outcomeOf(s3.listBuckets({}))).toBe('succeeded');
  });
});
