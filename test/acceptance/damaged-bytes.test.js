import { readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { beforeAll, expect, test, vi } from 'vitest';
import { bytesOf, day, hour, KiB, MiB, noise, picture, sha256, useServer } from '../support/index.js';
import { connect } from '../support/s3.js';
import { overwriteStored, readStored, removeStored } from '../support/stored-blobs.js';

const server = useServer({ env: { HOLDFAST_SCRUB_DAYS: '10' } });
const backup = () => join(server.folder, 'backup');
const files = {};
let bucket;

const pathOf = (blobId, root = server.dataDir) => join(root, 'blobs', blobId.slice(-2), blobId);
const scrubStatus = () => server.workspace.owner.ok('GET', '/api/admin/scrub');
const statusOf = async (url, headers) => (await fetch(url, { headers })).status;
const notices = async (session = server.workspace.owner) =>
  (await session.ok('GET', '/api/notifications')).items.filter(({ kind }) => kind === 'storage.damaged');

async function flipBit(blobId) {
  const bytes = await readStored(server.dataDir, blobId);
  bytes[bytes.length - 20] ^= 1;
  await overwriteStored(server.dataDir, blobId, bytes);
}

const damagedKeys = async () => (await scrubStatus()).damaged.map(({ files }) => files[0].key).sort();
const expectDamaged = (keys) => vi.waitFor(async () => expect(await damagedKeys()).toEqual(keys), 10_000);

beforeAll(async () => {
  server.expectsErrors = true;
  bucket = await server.workspace.addBucket({ slug: 'rotting' });
  const contents = {
    'small.bin': noise(200 * KiB),
    'photo.png': await picture(),
    // Bytes after a PNG's end change nothing in the picture, so only the hash can tell.
    'poster.png': Buffer.concat([await picture(), noise(MiB)]),
    'lost.bin': noise(KiB),
    'large.bin': noise(3 * MiB),
  };
  for (const [key, bytes] of Object.entries(contents)) {
    const file = await server.workspace.put(bucket, key, bytes);
    const [{ storageKey }] = await server.workspace.api.ok('GET', `/api/assets/${file.assetId}/versions`);
    files[key] = { ...file, blobId: storageKey, hash: sha256(bytes) };
  }
  expect((await server.cli(['backup', backup()])).code).toBe(0);
});

test('a small file with a flipped bit is refused on every way out, and the operator alone is told', async () => {
  const admin = await server.workspace.addMember('admin');
  const { url, blobId } = files['small.bin'];
  await flipBit(blobId);
  const answer = await fetch(`${url}?v=1`);
  expect(answer.status).toBe(502);
  expect(answer.headers.get('cache-control')).toBe('no-store');
  expect(answer.headers.get('etag')).toBeNull();
  expect(await statusOf(url, { Range: 'bytes=0-9' })).toBe(502);
  const { s3 } = await connect(server);
  const refusal = await s3.getObject({ Bucket: 'rotting', Key: 'small.bin' }).catch((error) => error);
  expect(refusal.$metadata.httpStatusCode).toBeGreaterThanOrEqual(500);

  await expectDamaged(['small.bin']);
  const { id, name } = await server.workspace.owner.ok('GET', '/api/workspaces/current');
  expect((await scrubStatus()).damaged[0].files).toMatchObject([{ workspaceId: id, workspaceName: name }]);
  expect(await notices()).toHaveLength(1);
  expect(await notices(admin)).toEqual([]);
});

test('a large picture is checked when it is rendered, and its link is refused from then on', async () => {
  const { url, blobId } = files['poster.png'];
  await flipBit(blobId);
  expect(await statusOf(`${url}?w=10`)).toBe(502);
  await expectDamaged(['poster.png', 'small.bin']);
  expect(await statusOf(url)).toBe(502);
  expect(await notices()).toHaveLength(1);
});

test('a damaged variant is made again', async () => {
  const url = `${files['photo.png'].url}?w=10`;
  const hash = sha256(await bytesOf(fetch(url)));
  const [{ id }] = await server.sql(`select id from blobs where sha256 = '${hash}'`);
  await flipBit(id);
  await server.restart();
  expect(await statusOf(url)).toBe(502);
  await vi.waitFor(async () => expect(sha256(await bytesOf(fetch(url)))).toBe(hash), 10_000);
  expect(await damagedKeys()).toEqual(['poster.png', 'small.bin']);
});

test('the scrub keeps an even pace, waits out a missing volume, and finds what nobody asked for', async () => {
  await flipBit(files['large.bin'].blobId);
  await removeStored(server.dataDir, files['lost.bin'].blobId);
  await server.advance(hour);
  expect(await scrubStatus()).toMatchObject({ checkedBytes: 0, lastCompletedAt: null, overdue: false });

  const store = join(server.dataDir, 'blobs');
  await rename(store, `${store}-away`);
  await server.advance(5 * day);
  await rename(`${store}-away`, store);
  expect(await scrubStatus()).toMatchObject({ checkedBytes: 0, damagedCount: 2 });

  await server.advance(hour);
  expect((await scrubStatus()).progress).toBeCloseTo(0.3, 0);
  expect(await damagedKeys()).toEqual(['lost.bin', 'poster.png', 'small.bin']);
  await server.advance(5 * day);
  expect(await scrubStatus()).toMatchObject({ damagedCount: 4, lastCompletedAt: expect.any(String), progress: 0 });
  expect(await statusOf(files['large.bin'].url, { Range: 'bytes=0-9' })).toBe(502);
  expect(await notices()).toHaveLength(3);
});

test('doctor and the metrics show the damage', async () => {
  const { code, stdout } = await server.cli(['doctor', '--json']);
  expect(code).toBe(1);
  expect(JSON.parse(stdout).findings).toContainEqual({
    name: 'Stored files',
    status: 'problem',
    detail: expect.stringContaining('4 missing or damaged'),
  });
  const token = await server.order('signIn', server.workspace.ownerId);
  const metrics = await fetch(`${server.baseUrl}/metrics`, { headers: { Authorization: `Bearer ${token}` } });
  expect(await metrics.text()).toMatch(/^holdfast_damaged_blobs 4$/m);
});

test('verify --repair puts good copies back while the server runs, and never a bad one', async () => {
  expect((await server.cli(['verify', '--repair', server.folder])).stderr).toMatch(/holds no finished Holdfast backup/);
  const { blobId } = files['poster.png'];
  const before = sha256(await readFile(pathOf(blobId)));
  await writeFile(pathOf(blobId, backup()), noise(2 * MiB));
  const { code, stdout } = await server.cli(['verify', '--repair', backup()]);
  expect(code).toBe(1);
  expect(stdout.match(/^repaired: /gm)).toHaveLength(3);
  expect(stdout).toMatch(/^damaged: .*poster.png/m);
  expect(sha256(await readFile(pathOf(blobId)))).toBe(before);
  expect(await damagedKeys()).toEqual(['poster.png']);
  for (const key of ['small.bin', 'lost.bin', 'large.bin']) {
    expect(sha256(await bytesOf(fetch(files[key].url)))).toBe(files[key].hash);
  }
});

test('a blob that is put back by hand is served again within a day', async () => {
  const { url, blobId, hash } = files['poster.png'];
  await flipBit(blobId);
  await server.advance(day);
  expect(await damagedKeys()).toEqual([]);
  expect(sha256(await bytesOf(fetch(url)))).toBe(hash);
});
