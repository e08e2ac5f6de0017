import { createReadStream } from 'node:fs';
import { appendFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { beforeAll, expect, test } from 'vitest';
import { ApiError, createClient, createLinks } from '../../dist/sdk/index.js';
import { bytesOf, MiB, minute, noise, picture, sha256, useServer } from '../support/index.js';

const server = useServer();
const clientWith = (options) => createClient({ baseUrl: server.baseUrl, apiKey: server.workspace.apiKey, ...options });
const textAt = async (url) => (await fetch(url)).text();
const reserved = async () => (await server.sql('select id from upload_slots')).length;
const small = (count) =>
  Array.from({ length: count }, (_, n) => ({ source: Buffer.from(`file ${n}`), name: `${n}.txt` }));

let client;
let bucketId;
beforeAll(async () => {
  client = clientWith();
  bucketId = await server.workspace.addBucket();
});

async function localFile(name, bytes) {
  await writeFile(join(server.folder, name), bytes);
  return join(server.folder, name);
}

test('a path, a File, bytes and both kinds of stream are uploaded', async () => {
  const path = await localFile('café.txt', 'from a path');
  const uploads = await Promise.all([
    client.upload(bucketId, path, { path: 'one\\two' }),
    client.upload(bucketId, createReadStream(path)),
    client.upload(bucketId, new File(['a file'], 'file.txt')),
    client.upload(bucketId, Buffer.from('some bytes').subarray(5), { name: 'bytes.txt' }),
    client.upload(bucketId, Readable.from(['node ', 'stream']), { name: 'node.txt' }),
    client.upload(bucketId, new Blob(['web stream']).stream(), { name: 'web.txt' }),
  ]);
  expect(await Promise.all(uploads.map(async ({ key, url }) => [key, await textAt(url)]))).toEqual([
    ['one/two/café.txt', 'from a path'],
    ['café.txt', 'from a path'],
    ['file.txt', 'a file'],
    ['bytes.txt', 'bytes'],
    ['node.txt', 'node stream'],
    ['web.txt', 'web stream'],
  ]);
  await expect(client.upload(bucketId, createReadStream(`${path}.missing`))).rejects.toMatchObject({
    code: 'unreadable',
  });
});

test('replace keeps the link, and honours ifMatch', async () => {
  const { assetId, url } = await client.upload(bucketId, Buffer.from('one'), { name: 'note.txt' });
  expect(await client.replace(assetId, Buffer.from('two'), { ifMatch: sha256('one') })).toMatchObject({
    url,
    version: 2,
  });
  await expect(client.replace(assetId, Buffer.from('late'), { ifMatch: sha256('one') })).rejects.toMatchObject({
    status: 412,
  });
  expect(await client.replace({ bucketId, key: 'note.txt' }, Buffer.from('three'))).toMatchObject({ url, version: 3 });
  expect(await textAt(url)).toBe('three');
  expect(await reserved()).toBe(0);
});

test('a large file goes in chunks, reports progress, and outlasts a crash of the server', async () => {
  const bytes = noise(34 * MiB);
  const offsets = [];
  const seen = [];
  const crashing = clientWith({
    async fetch(url, init) {
      if (init.method === 'PATCH' && offsets.push(init.headers['Upload-Offset'] / MiB) === 2) {
        await server.halt('SIGKILL');
        return fetch(url, init).finally(() => server.launch());
      }
      return fetch(url, init);
    },
  });
  const { url } = await crashing.upload(bucketId, await localFile('big.bin', bytes), {
    onProgress: (each) => seen.push(each),
  });
  expect(offsets).toEqual([0, 16, 16, 32]);
  expect(seen.length).toBeGreaterThan(100);
  expect(seen.at(-1)).toEqual({ sentBytes: bytes.length, totalBytes: bytes.length });
  expect(sha256(await bytesOf(fetch(url)))).toBe(sha256(bytes));
});

test('a file that changes on the way is not stored', async () => {
  const path = await localFile('growing.bin', noise(17 * MiB));
  const meddling = clientWith({
    fetch: async (url, init) =>
      init.method === 'PATCH' ? fetch(url, init).finally(() => appendFile(path, 'x')) : fetch(url, init),
  });
  await expect(meddling.upload(bucketId, path)).rejects.toMatchObject({ code: 'file_changed' });
  expect(await reserved()).toBe(0);
});

test('an expired presigned URL is passed over for tus', async () => {
  const statuses = [];
  const slow = clientWith({
    async fetch(url, init) {
      if (init.method === 'PUT') await server.advance(16 * minute);
      const response = await fetch(url, init);
      if (url.startsWith(server.deliveryUrl)) statuses.push(`${init.method} ${response.status}`);
      return response;
    },
  });
  expect(await textAt((await slow.upload(bucketId, Buffer.from('late'), { name: 'late.txt' })).url)).toBe('late');
  expect(statuses).toEqual(['PUT 403', 'PATCH 204']);
});

test('an abort stores nothing and frees what was reserved', async () => {
  const controller = new AbortController();
  const own = await server.workspace.addBucket();
  const options = { signal: controller.signal, onProgress: () => controller.abort() };
  await expect(client.uploadMany(own, small(20), options)).rejects.toMatchObject({ name: 'AbortError' });
  expect(await reserved()).toBe(0);
  expect((await client.files.list(own)).items).toEqual([]);
});

test('one file can be given up before, while or after it is sent, and the others go on', async () => {
  const own = await server.workspace.addBucket();
  const controllers = Array.from({ length: 5 }, () => new AbortController());
  const files = small(5).map((file, index) => ({ ...file, signal: controllers[index].signal }));
  files[2].source = noise(MiB);
  controllers[0].abort();
  const onFileProgress = (index) => index === 2 && [1, 2, 3].map((other) => controllers[other].abort());
  const outcomes = await client.uploadMany(own, files, { concurrency: 1, onFileProgress });
  expect(outcomes.map(({ status, error }) => error?.code ?? status)).toEqual([...Array(4).fill('cancelled'), 'ready']);
  await server.settle();
  expect((await client.files.list(own)).items).toMatchObject([{ key: '4.txt' }]);
  expect(await reserved()).toBe(0);
});

test('files that cannot be stored are named, and the rest arrive', async () => {
  const workspace = await server.addWorkspace({ plan: 'hobby' });
  const own = await workspace.addBucket({ settings: { allowed_extensions: ['txt'] } });
  const text = Buffer.from('text');
  const outcomes = await clientWith({ apiKey: workspace.apiKey }).uploadMany(own, [
    { source: Buffer.alloc(0), name: 'empty.txt' },
    { source: text, name: 'a\\b.txt' },
    { source: text, name: 'up.txt', path: '../' },
    { source: join(server.folder, 'missing.txt') },
    { source: Buffer.alloc(101 * MiB), name: 'huge.txt' },
    { source: text, name: 'program.exe' },
    { source: text, name: 'good.txt' },
  ]);
  expect(outcomes.map(({ status, error }) => `${status} ${error?.code}`)).toEqual([
    'skipped empty_file',
    'failed invalid_name',
    'failed invalid_name',
    'failed unreadable',
    'failed upload_size_limit',
    'failed policy',
    'ready undefined',
  ]);
});

test('500 files meet no rate limit with a key on the smallest plan, and page back', async () => {
  const workspace = await server.addWorkspace({ plan: 'hobby' });
  const own = await workspace.addBucket();
  const strict = clientWith({ apiKey: workspace.apiKey, retry: { retries: 0 } });
  const outcomes = await strict.uploadMany(own, small(500));
  expect(outcomes.filter(({ status }) => status !== 'ready')).toEqual([]);
  await server.advance(minute);
  const keys = [];
  for await (const { key } of strict.files.iterate(own, { limit: 200 })) keys.push(key);
  expect(keys.sort()).toEqual(outcomes.map(({ key }) => key).sort());
});

test("timestamps are marked as UTC, and users' text that looks like one is not", async () => {
  const name = '2026-01-01T00:00:00';
  const bucket = await client.buckets.get((await client.buckets.create({ name })).id);
  expect(bucket).toMatchObject({ name, createdAt: expect.stringMatching(/\dZ$/) });
});

test('errors carry status, code, details and cause', async () => {
  const { key } = await server.workspace.owner.ok('POST', '/api/workspaces/current/api-keys', {
    body: { name: 'Reader', scopes: ['assets:read'] },
  });
  const error = await clientWith({ apiKey: key })
    .buckets.create({ name: 'A' })
    .catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ApiError);
  expect(error).toMatchObject({
    status: 403,
    code: 'insufficient_scope',
    details: { required: 'assets:write' },
    requestId: expect.any(String),
  });
  await expect(client.buckets.create({})).rejects.toThrow('body.name');
});

test('a session token works, and delivery accepts the links that are built', async () => {
  const token = server.workspace.owner.headers.Authorization.slice('Bearer '.length);
  const person = clientWith({ apiKey: undefined, token: () => token, workspaceId: server.workspace.id });
  const { assetId } = await person.upload(bucketId, await picture(), { name: 'a.png' });
  const links = createLinks(server.deliveryUrl);
  for (const url of [
    links.nextImageLoader({ src: assetId, width: 64, quality: 100 }),
    links.srcset(assetId, [60], { width: 2, height: 1, fit: 'cover', focalPoint: { x: 0, y: 1 } }).split(' ')[0],
  ]) {
    expect((await fetch(url)).headers.get('content-type')).toBe('image/webp');
  }
});
