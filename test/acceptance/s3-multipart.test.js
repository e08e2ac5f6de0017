import { createHash, randomBytes } from 'node:crypto';
import { beforeAll, expect, test } from 'vitest';
import { day, MiB, noise, useServer } from '../support/index.js';
import { connect, contentOf, md5, newBucket, outcomeOf, textOf, uploadParts } from '../support/s3.js';

const server = useServer({
  env: { HOLDFAST_ENCRYPTION_KEY: randomBytes(32).toString('hex'), HOLDFAST_S3_EXTENSIONS: 'on' },
});
const five = noise(5 * MiB, 1);
const six = noise(6 * MiB, 2);
const one = Buffer.from('!');
let s3;
let Bucket;

beforeAll(async () => {
  ({ s3 } = await connect(server));
  Bucket = await newBucket(s3);
});

const reserved = async () =>
  (await server.sql(`select reserved_bytes from workspaces where id = '${server.workspace.id}'`))[0].reserved_bytes;

test('unequal parts make one revision, however often the upload is completed', async () => {
  const address = { Bucket, Key: 'joined' };
  const upload = await uploadParts(s3, address, [five, six, one], { ContentType: 'text/bla', Metadata: { a: '1' } });
  expect(await reserved()).toBe(11 * MiB + 1);
  const ETag = `"${md5(Buffer.concat([five, six, one]))}"`;
  const racing = await Promise.all([s3.completeMultipartUpload(upload), s3.completeMultipartUpload(upload)]);
  expect([...racing, await s3.completeMultipartUpload(upload)]).toMatchObject([{ ETag }, { ETag }, { ETag }]);
  expect(await server.sql(`select last_number from files where key = 'joined'`)).toEqual([{ last_number: 1 }]);
  expect(await reserved()).toBe(0);

  const object = await s3.getObject(address);
  expect(object).toMatchObject({ ETag, ContentType: 'text/bla', Metadata: { a: '1' } });
  expect(`"${md5(await contentOf(object))}"`).toBe(ETag);
  const asked = { ObjectAttributes: ['ObjectSize', 'ObjectParts'], MaxParts: 1, PartNumberMarker: '1' };
  expect(await s3.getObjectAttributes({ ...address, ...asked })).toMatchObject({
    ObjectSize: 11 * MiB + 1,
    ObjectParts: { TotalPartsCount: 3, IsTruncated: true, Parts: [{ PartNumber: 2, Size: 6 * MiB }] },
  });
  const other = { ...upload, MultipartUpload: { Parts: upload.MultipartUpload.Parts.slice(1) } };
  for (const call of [() => s3.completeMultipartUpload(other), () => s3.listParts(upload)]) {
    expect(await outcomeOf(call())).toBe('404 NoSuchUpload');
  }
});

test('an object is read by its parts, each with its own checksum', async () => {
  const address = { Bucket, Key: 'by-parts' };
  const upload = await uploadParts(s3, address, [five, 'left out', one], { ChecksumAlgorithm: 'SHA256' });
  const Parts = upload.MultipartUpload.Parts.toSpliced(1, 1);
  const { ETag } = await s3.completeMultipartUpload({ ...upload, MultipartUpload: { Parts } });
  const read = (PartNumber, more) => s3.getObject({ ...address, PartNumber, ...more });
  const last = await read(2);
  expect(last).toMatchObject({
    $metadata: { httpStatusCode: 206 },
    ETag,
    PartsCount: 2,
    ContentRange: `bytes ${five.length}-${five.length}/${five.length + 1}`,
    ChecksumSHA256: Parts[1].ChecksumSHA256,
    ChecksumType: 'COMPOSITE',
  });
  expect(await contentOf(last)).toEqual(one);
  expect(await s3.headObject({ ...address, PartNumber: 1 })).toMatchObject({
    ContentLength: five.length,
    PartsCount: 2,
  });
  expect(await outcomeOf(read(3))).toBe('400 InvalidPart');
  expect(await outcomeOf(read(0))).toBe('400 InvalidArgument');
  expect(await outcomeOf(read(1, { Range: 'bytes=0-0' }))).toBe('400 InvalidRequest');

  for (const Body of ['whole', '']) {
    const { ChecksumCRC32 } = await s3.putObject({ ...address, Body });
    const only = await read(1);
    expect([await textOf(only), only.ChecksumCRC32, only.PartsCount]).toEqual([Body, ChecksumCRC32, undefined]);
    expect(await outcomeOf(read(2))).toBe('400 InvalidPart');
  }
});

test('a wrong list of parts is refused and leaves the upload open', async () => {
  await s3.putObject({ Bucket, Key: 'listed', Body: 'before' });
  const upload = await uploadParts(s3, { Bucket, Key: 'listed' }, ['a', 'b']);
  const [first, second] = upload.MultipartUpload.Parts;
  const complete = (Parts, more) =>
    outcomeOf(s3.completeMultipartUpload({ ...upload, MultipartUpload: { Parts }, ...more }));
  expect(await complete([])).toBe('400 MalformedXML');
  expect(await complete([second, first])).toBe('400 InvalidPartOrder');
  expect(await complete([first, second])).toBe('400 EntityTooSmall');
  expect(await complete([{ ...first, PartNumber: 9 }])).toBe('400 InvalidPart');
  expect(await complete([{ ...first, ETag: second.ETag }])).toBe('400 InvalidPart');
  expect(await complete([{ ...first, ChecksumCRC32: second.ChecksumCRC32 }])).toBe('400 InvalidPart');
  expect(await complete([first], { MpuObjectSize: 2 })).toBe('400 InvalidRequest');
  expect(await complete([first], { IfNoneMatch: '*' })).toBe('412 PreconditionFailed');
  expect(await complete([first], { Key: 'elsewhere' })).toBe('404 NoSuchUpload');
  for (const PartNumber of [0, 10_001]) {
    expect(await outcomeOf(s3.uploadPart({ ...upload, PartNumber, Body: 'x' }))).toBe('400 InvalidArgument');
  }
  expect(await s3.listParts({ ...upload, MaxParts: 1 })).toMatchObject({ IsTruncated: true, Parts: [first] });
  expect(await s3.listParts({ ...upload, PartNumberMarker: '1' })).toMatchObject({
    IsTruncated: false,
    Parts: [second],
  });
  expect(await complete([second], { IfMatch: md5('before') })).toBe('succeeded');
  expect([await textOf(s3.getObject(upload)), await reserved()]).toEqual(['b', 0]);
});

test.each(['CRC32', 'CRC32C', 'CRC64NVME'])('a full-object %s equals that of one PUT', async (ChecksumAlgorithm) => {
  const field = `Checksum${ChecksumAlgorithm}`;
  const address = { Bucket, Key: 'full' };
  const { [field]: expected } = await s3.putObject({ ...address, Body: Buffer.concat([five, one]), ChecksumAlgorithm });
  const upload = await uploadParts(s3, address, [five, one], { ChecksumAlgorithm, ChecksumType: 'FULL_OBJECT' });
  const wrong = { ...upload, [field]: upload.MultipartUpload.Parts[0][field] };
  expect(await outcomeOf(s3.completeMultipartUpload(wrong))).toBe('400 BadDigest');
  const result = { [field]: expected, ChecksumType: 'FULL_OBJECT' };
  expect(await s3.completeMultipartUpload({ ...upload, ...result })).toMatchObject(result);
  expect(await s3.headObject({ ...address, ChecksumMode: 'ENABLED' })).toMatchObject(result);
});

test.each(['SHA1', 'SHA256'])("a composite %s is that of the parts' checksums", async (ChecksumAlgorithm) => {
  const field = `Checksum${ChecksumAlgorithm}`;
  const address = { Bucket, Key: 'composite' };
  const digest = (bytes) => createHash(ChecksumAlgorithm).update(bytes).digest();
  const expected = `${digest(Buffer.concat([digest(five), digest(one)])).toString('base64')}-2`;
  const asFull = s3.createMultipartUpload({ ...address, ChecksumAlgorithm, ChecksumType: 'FULL_OBJECT' });
  expect(await outcomeOf(asFull)).toBe('400 InvalidRequest');
  const upload = await uploadParts(s3, address, [five, one], { ChecksumAlgorithm });
  const otherAlgorithm = { ...upload, PartNumber: 3, Body: 'x', ChecksumAlgorithm: 'CRC32' };
  expect(await outcomeOf(s3.uploadPart(otherAlgorithm))).toBe('400 InvalidRequest');
  const bare = { Parts: upload.MultipartUpload.Parts.map(({ ETag, PartNumber }) => ({ ETag, PartNumber })) };
  expect(await outcomeOf(s3.completeMultipartUpload({ ...upload, MultipartUpload: bare }))).toBe('400 InvalidRequest');
  expect(await outcomeOf(s3.completeMultipartUpload({ ...upload, [field]: 'bad' }))).toBe('400 BadDigest');
  await s3.completeMultipartUpload({ ...upload, [field]: expected });
  const { Checksum } = await s3.getObjectAttributes({ ...address, ObjectAttributes: ['Checksum'] });
  expect(Checksum).toEqual({ [field]: expected, ChecksumType: 'COMPOSITE' });
});

test('parts and copies are encrypted once the workspace asks for it', async () => {
  const workspace = await server.addWorkspace();
  const client = (await connect(server, workspace.owner)).s3;
  const own = await newBucket(client);
  await client.putObject({ Bucket: own, Key: 'plain', Body: six });
  await workspace.owner.ok('POST', `/api/orgs/${workspace.id}/encryption`, { query: { enabled: true } });
  const address = { Bucket: own, Key: 'pieced' };
  const CopySource = `${own}/plain`;
  const created = await client.createMultipartUpload({ ...address, ServerSideEncryption: 'AES256' });
  const { UploadId } = created;
  const copyPart = (PartNumber, CopySourceRange) =>
    client.uploadPartCopy({ ...address, UploadId, CopySource, PartNumber, CopySourceRange });
  for (const range of ['0-2', 'bytes=0-', 'bytes=3-2', 'bytes=0-2,3-5']) {
    expect(await outcomeOf(copyPart(1, range))).toBe('400 InvalidArgument');
  }
  expect(await outcomeOf(copyPart(1, `bytes=0-${6 * MiB}`))).toBe('416 InvalidRange');
  const copied = [await copyPart(1), await copyPart(2, 'bytes=10-19')];
  const Parts = copied.map(({ CopyPartResult: { ETag } }, index) => ({ ETag, PartNumber: index + 1 }));
  const completed = await client.completeMultipartUpload({ ...address, UploadId, MultipartUpload: { Parts } });
  const copy = await client.copyObject({ Bucket: own, Key: 'copied', CopySource });
  const again = await client.copyObject({
    Bucket: own,
    Key: 'copied',
    CopySource: `${own}/copied`,
    ServerSideEncryption: 'AES256',
  });
  for (const answer of [created, ...copied, completed, copy, again]) expect(answer.ServerSideEncryption).toBe('AES256');

  const end = await client.getObject({ ...address, Range: 'bytes=-12' });
  expect(await contentOf(end)).toEqual(Buffer.concat([six.subarray(-2), six.subarray(10, 20)]));
  const heads = await Promise.all(['plain', 'pieced', 'copied'].map((Key) => client.headObject({ Bucket: own, Key })));
  expect(heads.map((head) => head.ServerSideEncryption)).toEqual([undefined, 'AES256', 'AES256']);
});

test('open uploads are listed by key and age, at any page size', async () => {
  const Bucket = await newBucket(s3);
  const opened = [];
  for (const Key of ['a', 'a', 'a', 'b/1', 'b/2', 'c', 'c']) {
    opened.push(`${Key} ${(await s3.createMultipartUpload({ Bucket, Key })).UploadId}`);
  }
  async function listAll(options) {
    const page = await s3.listMultipartUploads({ Bucket, ...options });
    const uploads = (page.Uploads ?? []).map(({ Key, UploadId }) => `${Key} ${UploadId}`);
    const entries = [...uploads, ...(page.CommonPrefixes ?? []).map(({ Prefix }) => Prefix)].sort();
    const next = { ...options, KeyMarker: page.NextKeyMarker, UploadIdMarker: page.NextUploadIdMarker };
    return page.IsTruncated ? [...entries, ...(await listAll(next))] : entries;
  }
  for (const MaxUploads of [1, 2, 4, 1000]) {
    expect(await listAll({ MaxUploads })).toEqual(opened);
    expect(await listAll({ MaxUploads, Delimiter: '/' })).toEqual([...opened.slice(0, 3), 'b/', ...opened.slice(5)]);
  }
  expect(await listAll({ Prefix: 'b/' })).toEqual(opened.slice(3, 5));
  expect(await listAll({ KeyMarker: 'a' })).toEqual(opened.slice(3));
});

test('an upload survives a crash, and frees its storage when abandoned for seven days', async () => {
  const upload = await uploadParts(s3, { Bucket, Key: 'abandoned' }, ['abc']);
  await server.restart({ signal: 'SIGKILL' });
  await server.advance(6 * day);
  expect((await (await connect(server)).s3.listParts(upload)).Parts).toMatchObject([{ Size: 3 }]);
  expect(await reserved()).toBe(3);
  await server.advance(day);
  expect(await outcomeOf((await connect(server)).s3.listParts(upload))).toBe('404 NoSuchUpload');
  expect(await reserved()).toBe(0);
});
