import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { v2 as cloudinarySdk } from 'cloudinary';
import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { dump } from '../support/audit/seed-workspace.js';
import { startCloudinary } from '../support/cloudinary.js';
import { importsInto, summary } from '../support/imports.js';
import { bytesOf, hour, MiB, minute, noise, useServer } from '../support/index.js';
import { connect, contentOf, newBucket, uploadParts } from '../support/s3.js';
import { fileNamed } from '../support/site.js';

/** Stands before the server's own S3 API, which is the source here. `alter` may change each answer. */
const proxy = { requests: [], alter: undefined };
const listener = createServer(async (incoming, response) => {
  const { method, url, headers } = incoming;
  proxy.requests.push(`${method} ${url}`);
  const [upstream] = await once(request(server.s3Url + url, { method, headers }).end(), 'response');
  const answer = { url, method, status: upstream.statusCode, headers: upstream.headers, body: await buffer(upstream) };
  proxy.alter?.(answer);
  response.writeHead(answer.status, answer.headers).end(answer.body);
});
await once(listener.listen(0, '127.0.0.1'), 'listening');
afterAll(() => listener.close().closeAllConnections());
const proxyPort = listener.address().port;

const cloud = await startCloudinary({ now: () => server.now() });
const server = useServer({
  env: { HOLDFAST_ALLOW_HOSTS: `127.0.0.1:${proxyPort},${cloud.host}`, HOLDFAST_LOG_LEVEL: 'debug' },
});

const byKey = (files) => Object.fromEntries(files.map((file) => [file.key, file]));
const reasonsOf = (files) => files.map(({ reason }) => reason);
const isStored = async (secret) => JSON.stringify(await dump(server)).includes(secret) || server.log.includes(secret);
const sealedOf = async ({ id }) =>
  (await server.sql(`select sealed_source from imports where id = '${id}'`))[0].sealed_source;

describe('from S3', () => {
  beforeEach(() => void Object.assign(proxy, { requests: [], alter: undefined }));

  async function setUp() {
    const { key, s3 } = await connect(server, (await server.addWorkspace()).owner);
    const Bucket = await newBucket(s3);
    const space = await server.addWorkspace();
    const credentials = { accessKeyId: key.accessKeyId, secretAccessKey: key.secretAccessKey };
    return {
      s3,
      Bucket,
      space,
      credentials,
      put: (Key, Body, options) => s3.putObject({ Bucket, Key, Body, ...options }),
      imports: await importsInto(space, { slug: `to-${Bucket}` }),
      source: { type: 's3', endpoint: `http://127.0.0.1:${proxyPort}`, region: 'auto', bucket: Bucket, ...credentials },
    };
  }

  test('keys, headers, metadata, tags, dates and folders are kept, and a second run fetches nothing', async () => {
    const { s3, Bucket, space, put, imports, source } = await setUp();
    const keys = [' a+b & <c>%20?#.txt ', "été/日本 (1)'!*.txt", '007', 'empty', 'packed.css'];
    for (const key of keys.slice(0, 3)) await put(key, `Text of ${key}`);
    await put('empty', '');
    await put('vacant/', '');
    const headers = {
      ContentType: 'text/css',
      ContentEncoding: 'gzip',
      CacheControl: 'max-age=5',
      Metadata: { owner: 'Ada' },
    };
    await put('packed.css', gzipSync('a {}'), { ...headers, Tagging: 'team=web&draft=' });
    await server.advance(minute);
    const there = (await connect(server, space.owner)).s3;

    const run = await imports.run({ ...source, publicUrl: 'https://cdn.example.com/' });
    expect(summary(run)).toEqual({ status: 'complete', imported: 5 });
    const listing = async (client, name) =>
      (await client.listObjectsV2({ Bucket: name })).Contents.map(({ Key, ETag, LastModified }) => [
        Key,
        ETag,
        Key.endsWith('/') || LastModified,
      ]);
    expect(await listing(there, `to-${Bucket}`)).toEqual(await listing(s3, Bucket));
    const packed = { Bucket: `to-${Bucket}`, Key: 'packed.css' };
    expect(await there.headObject(packed)).toMatchObject(headers);
    expect(await contentOf(there.getObject(packed))).toEqual(gzipSync('a {}'));
    expect((await there.getObjectTagging(packed)).TagSet).toEqual([
      { Key: 'draft', Value: '' },
      { Key: 'team', Value: 'web' },
    ]);
    const { items } = await imports.map(run);
    expect(items.map(({ originalUrl }) => decodeURIComponent(originalUrl)).sort()).toEqual(
      keys.map((key) => `https://cdn.example.com/${key}`).sort(),
    );

    proxy.requests = [];
    const again = await imports.run(source);
    expect([summary(again), again.bytes.fetched, proxy.requests.length]).toEqual([
      { status: 'complete', unchanged: 5 },
      0,
      1,
    ]);

    await put('007', 'Changed');
    await s3.copyObject({
      Bucket,
      Key: 'packed.css',
      CopySource: `${Bucket}/packed.css`,
      ...headers,
      CacheControl: 'no-cache',
      MetadataDirective: 'REPLACE',
    });
    await s3.deleteObject({ Bucket, Key: 'empty' });
    expect(summary(await imports.run(source))).toEqual({ status: 'complete', updated: 1, unchanged: 3 });
    expect(await (await fetch(byKey(items)['007'].newUrl)).text()).toBe('Changed');
    expect((await there.headObject(packed)).CacheControl).toBe('no-cache');
    expect((await fetch(byKey(items).empty.newUrl)).status).toBe(200);
  });

  test('a prefix narrows it, a listing goes over pages, and a key that is taken here is left alone', async () => {
    const { space, put, imports, source } = await setUp();
    await Promise.all(['in/same', 'in/other', 'in/new', 'in/longer', 'out'].map((key) => put(key, 'theirs')));
    const same = await space.put(imports.bucketId, 'old/in/same', 'theirs');
    await space.put(imports.bucketId, 'old/in/other', 'mine!!');
    await space.put(imports.bucketId, 'old/in/longer', 'mine, and longer');
    // The first answer is cut to one object, with a token that leads to the others.
    let all;
    proxy.alter = (answer) => {
      if (!answer.url.includes('list-type')) return;
      all ??= String(answer.body);
      const isFirst = !answer.url.includes('continuation-token');
      const objects = all.match(/<Contents>.*?<\/Contents>/g).slice(...(isFirst ? [0, 1] : [1]));
      const more = isFirst ? '<IsTruncated>true</IsTruncated><NextContinuationToken>a+b/=</NextContinuationToken>' : '';
      Object.assign(answer, {
        status: 200,
        headers: {},
        body: `<ListBucketResult>${more}${objects.join('')}</ListBucketResult>`,
      });
    };
    const expected = { status: 'complete', imported: 1, unchanged: 1, skipped: 2 };
    expect(summary(await imports.run({ ...source, prefix: 'in/' }, { path: 'old', dryRun: true }))).toEqual(expected);
    expect(proxy.requests).toEqual([
      expect.stringContaining('prefix=in%2F'),
      expect.stringContaining('token=a%2Bb%2F%3D'),
    ]);
    const run = await imports.run({ ...source, prefix: 'in/' }, { path: 'old' });
    expect(summary(run)).toEqual(expected);
    expect(reasonsOf(await imports.files(run, { status: 'skipped' }))).toEqual(
      Array(2).fill('Another file is at its key here'),
    );
    expect((await imports.files(run, { status: 'unchanged' }))[0].newUrl).toBe(same.url);
  });

  test('bytes that differ from the ETag or the checksum are refused, and a retry takes the credentials again', async () => {
    const { s3, Bucket, space, credentials, put, imports, source } = await setUp();
    await put('plain', 'some text');
    await put('sealed', 'some text', { ChecksumAlgorithm: 'SHA256' });
    const parts = { even: [noise(5 * MiB), 'end'], uneven: [noise(5 * MiB), noise(5 * MiB + 1), 'end'] };
    s3.config.requestChecksumCalculation = async () => 'WHEN_REQUIRED';
    for (const [Key, bodies] of Object.entries(parts))
      await s3.completeMultipartUpload(await uploadParts(s3, { Bucket, Key }, bodies));
    proxy.alter = ({ url, method, headers, body }) => {
      if (url.endsWith('sealed')) headers['x-amz-server-side-encryption'] = 'aws:kms';
      if (method === 'GET' && /\/(plain|sealed|even)$/.test(url)) body[0] ^= 1;
    };
    const run = await imports.run(source);
    const refusal = (what) => `The bytes that arrived do not match the source's ${what}`;
    expect(reasonsOf(await imports.files(run))).toEqual([
      refusal('ETag'),
      refusal('ETag'),
      refusal('SHA256 checksum'),
      null,
    ]);

    proxy.alter = undefined;
    const retry = (given) => space.api.post(`/api/imports/${run.id}/retry`, { body: { source: given } });
    expect((await retry({})).body.message).toMatch(/Give accessKeyId and secretAccessKey again/);
    expect((await retry({ ...source, bucket: 'another' })).body.message).toMatch(/another source/);
    const done = await imports.retry(run, credentials);
    expect([summary(done), done.bytes.done]).toEqual([{ status: 'complete', imported: 4 }, 15 * MiB + 25]);
  });

  test('a source that says "slow down" or goes away is waited for, with its credentials sealed until the end', async () => {
    const { put, imports, source } = await setUp();
    await put('a', 'text');
    proxy.alter = (answer) =>
      answer.url.endsWith('/a') && Object.assign(answer, { status: 503, headers: { 'Retry-After': 60 }, body: '' });
    const run = await imports.run(source);
    expect(run).toMatchObject({
      status: 'running',
      isListed: true,
      waiting: { reason: expect.stringContaining('503') },
    });
    expect(await sealedOf(run)).toEqual(expect.any(String));
    expect([await isStored(source.secretAccessKey), JSON.stringify(run).includes(source.accessKeyId)]).toEqual([
      false,
      false,
    ]);

    listener.close().closeAllConnections();
    await server.advance(minute);
    expect((await imports.read(run)).waiting.reason).toMatch(/refuses connections/);
    proxy.alter = undefined;
    await once(listener.listen(proxyPort, '127.0.0.1'), 'listening');
    await server.advance(minute);
    expect([summary(await imports.read(run)), await sealedOf(run)]).toEqual([
      { status: 'complete', imported: 1 },
      null,
    ]);
  });

  test('a source that refuses says why', async () => {
    const { imports, source } = await setUp();
    const errorFor = async (change) => (await imports.run({ ...source, ...change })).error;
    expect(await errorFor({ secretAccessKey: 'wrong' })).toMatch(/Check the secret key/);
    expect(await errorFor({ accessKeyId: 'unknown' })).toMatch(/does not know the access key/);
    expect(await errorFor({ bucket: 'missing' })).toMatch(/no bucket of that name/);
    proxy.alter = (answer) =>
      Object.assign(answer, { status: 200, headers: {}, body: '<!doctype html><title>Console</title>' });
    expect(await errorFor({})).toMatch(/not that of an S3 server/);
    const moved = {
      status: 301,
      headers: { 'x-amz-bucket-region': 'eu-west-2' },
      body: '<Error><Code>PermanentRedirect</Code></Error>',
    };
    proxy.alter = (answer) => Object.assign(answer, moved);
    expect(await errorFor({})).toBe('The bucket is in the region eu-west-2, not in auto');
  });
});

describe('from Cloudinary', () => {
  beforeEach(() => void cloud.reset());
  const png = (name) => fileNamed(`${name}.png`);

  test("the mock answers Cloudinary's own SDK", async () => {
    const assets = ['a', 'b', 'c'].map((name) => cloud.add(name, png(name), { type: 'private', tags: [name] }));
    // The SDK chooses between HTTP and HTTPS as it loads, so it runs where the mock's address is set from the start.
    const { stdout } = await cloud.withSdk(`
      const first = await api.resources({ type: 'private', max_results: 2, tags: true });
      const second = await api.resources({ type: 'private', next_cursor: first.next_cursor });
      console.log(JSON.stringify([first, second]));`);
    expect(JSON.parse(stdout)).toMatchObject([
      { resources: [{ tags: ['c'] }, { tags: ['b'] }], rate_limit_remaining: 499 },
      { resources: [{ public_id: 'a' }], rate_limit_reset_at: expect.stringMatching(/:00:00/) },
    ]);
    const options = { ...cloud.account, upload_prefix: cloud.url, timestamp: Math.floor(server.now() / 1000) };
    expect(await bytesOf(fetch(cloudinarySdk.utils.private_download_url('a', 'png', options)))).toEqual(
      assets[0].content,
    );
  });

  test('folders, tags, alt text and privacy are kept, and each file is the original', async () => {
    const { workspace } = server;
    const imports = await importsInto(workspace);
    cloud.reset({ pageSize: 2 });
    const context = { alt: 'A red boat', caption: 'At dawn', photographer: 'Ada' };
    const boat = cloud.add('trips/2024/boat', png('boat'), {
      tags: ['sea', 'red'],
      context,
      metadata: { colours: ['red', 'blue'] },
    });
    const wanted = {
      'trips/2024/boat.png': boat,
      'Shop/Summer/Blue hat.png': cloud.add('x7k2', png('hat'), {
        asset_folder: 'Shop/Summer',
        display_name: 'Blue hat',
      }),
      'optimised.png': cloud.add('optimised', png('large'), { delivered: png('s') }),
      'blocked.pdf': cloud.add('blocked', '%PDF-1.4 blocked', { format: 'pdf', delivered: false }),
      'clip.mp3': cloud.add('clip', Buffer.concat([Buffer.from([0xff, 0xfb, 0x90, 0]), Buffer.alloc(500)]), {
        resource_type: 'video',
        format: 'mp3',
      }),
      'docs/terms é.txt': cloud.add('docs/terms é.txt', 'Terms', {
        resource_type: 'raw',
        tags: Array.from({ length: 51 }, (_, n) => `t${n}`),
      }),
    };
    const closed = {
      'a&b.png': cloud.add('a&b', png('private'), { type: 'private' }),
      'signed.txt': cloud.add('signed.txt', 'Signed', { resource_type: 'raw', type: 'authenticated' }),
      'mode.png': cloud.add('mode', png('mode'), { access_mode: 'authenticated' }),
      'token.png': cloud.add('token', png('token'), { access_control: [{ access_type: 'token' }] }),
    };
    cloud.add('deleted', '', { placeholder: true });

    const run = await imports.run(cloud.source);
    expect(summary(run)).toEqual({ status: 'complete', imported: 10 });
    const files = byKey(await imports.files(run));
    for (const [key, { content }] of Object.entries(wanted))
      expect([key, await bytesOf(fetch(files[key].newUrl))]).toEqual([key, content]);
    for (const [key, { content }] of Object.entries(closed)) {
      expect([key, (await fetch(files[key].newUrl)).ok, files[key].size]).toEqual([key, false, content.length]);
      expect(files[key].originalUrl).not.toContain('s--');
    }
    expect(files['docs/terms é.txt'].reason).toBe('Only 50 of its 51 tags were kept');
    const { assetId } = files['trips/2024/boat.png'];
    const fields = { photographer: 'Ada', colours: 'red, blue' };
    expect(await imports.stat(assetId)).toMatchObject({
      alt: 'A red boat',
      description: 'At dawn',
      tags: ['sea', 'red'],
      fields,
      lastModified: expect.stringMatching(/^2020-09-13T12:26:40/),
    });

    await workspace.api.ok('PATCH', `/api/assets/object/${assetId}`, {
      body: { alt: 'Mine', tags: ['sea', 'red', 'ours'] },
    });
    Object.assign(boat, {
      tags: ['sea', 'new'],
      context: { ...context, alt: 'Theirs', caption: 'At dusk' },
      access_mode: 'authenticated',
    });
    closed['mode.png'].access_mode = 'public';
    cloud.requests = [];
    expect(summary(await imports.run(cloud.source))).toEqual({ status: 'complete', unchanged: 10 });
    expect(cloud.requests.filter((path) => !path.includes('/resources/'))).toEqual([]);
    expect(await imports.stat(assetId)).toMatchObject({
      alt: 'Mine',
      description: 'At dusk',
      tags: ['sea', 'ours', 'new'],
      visibility: 'private',
    });
    expect((await fetch(files['mode.png'].newUrl)).ok).toBe(false);

    Object.assign(wanted['optimised.png'], { content: png('newer'), delivered: undefined, version: 1_700_000_000 });
    expect(summary(await imports.run(cloud.source))).toEqual({ status: 'complete', updated: 1, unchanged: 9 });
    expect(await bytesOf(fetch(files['optimised.png'].newUrl))).toEqual(png('newer'));
  });

  test('two assets with one name and the same bytes get a link each, since either may change', async () => {
    const imports = await importsInto(server.workspace);
    const [hat] = ['hat', 'cap'].map((id) => cloud.add(id, png('soon'), { display_name: 'Placeholder' }));
    const files = await imports.files(await imports.run(cloud.source));
    Object.assign(hat, { content: png('hat'), version: 1_700_000_000 });
    await imports.run(cloud.source);
    const shown = (id) => bytesOf(fetch(files.find(({ originalUrl }) => originalUrl.endsWith(`/${id}.png`)).newUrl));
    expect([await shown('hat'), await shown('cap')]).toEqual([png('hat'), png('soon')]);
  });

  test('the hourly limit is waited out, and what is listed is fetched meanwhile', async () => {
    const imports = await importsInto(server.workspace);
    await server.advance(hour - (server.now() % hour) + minute);
    cloud.reset({ hourlyLimit: 6, pageSize: 1 });
    for (let number = 0; number < 8; number++) cloud.add(`p${number}`, png(number));
    const run = await imports.run(cloud.source);
    expect(run).toMatchObject({
      isListed: false,
      counts: { imported: 6 },
      waiting: { reason: expect.stringMatching(/hourly limit/), until: expect.stringMatching(/:00:05/) },
    });
    expect(await isStored(cloud.source.apiSecret)).toBe(false);
    cloud.requests = [];
    await server.advance(58 * minute);
    expect(cloud.requests).toEqual([]);
    await server.advance(2 * minute);
    await server.advance(hour);
    expect([summary(await imports.read(run)), await sealedOf(run)]).toEqual([
      { status: 'complete', imported: 8 },
      null,
    ]);
  });

  test('wrong credentials fail the import without being repeated, and a retry goes on with the right ones', async () => {
    const imports = await importsInto(server.workspace);
    cloud.add('a', png('a'));
    const run = await imports.run({ ...cloud.source, apiKey: '111222333444555' });
    expect(run).toMatchObject({
      status: 'failed',
      error: expect.stringMatching(/^Cloudinary answered 401.*Check the cloud name/),
    });
    expect(await isStored('111222333444555')).toBe(false);
    expect(summary(await imports.retry(run, cloud.source))).toEqual({ status: 'complete', imported: 1 });
  });
});
