import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import fc from 'fast-check';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { bytesOf, KiB, MiB, noise, sha256, useServer } from '../support/index.js';
import { overwriteStored, readStored } from '../support/stored-blobs.js';

const oldKey = sha256('old');
const newKey = sha256('new');
const server = useServer();

const setEncryption = (enabled, client = server.workspace.owner) =>
  client.post(`/api/orgs/${server.workspace.id}/encryption`, { query: { enabled } });

async function dataFiles() {
  const entries = await readdir(server.dataDir, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
}

/** Whether any file of the data folder holds a stretch from the middle of these bytes. */
async function liesOpen(bytes) {
  const stretch = bytes.subarray(bytes.length >> 1).subarray(0, 48);
  const contents = await Promise.all((await dataFiles()).map((path) => readFile(path).catch(() => Buffer.alloc(0))));
  return contents.some((content) => content.includes(stretch));
}

test('it needs the operator’s key and a signed-in admin', async () => {
  for (const enabled of [true, false]) expect((await setEncryption(enabled)).status).toBe(503);
  await server.sql('update workspaces set encryption_enabled = 1');
  expect((await setEncryption(false)).body.encryptionEnabled).toBe(false);
  await server.restart({ env: { HOLDFAST_ENCRYPTION_KEY: oldKey } });
  expect((await setEncryption(true, server.workspace.api)).status).toBe(403);
  expect((await setEncryption(true)).body).toEqual({ orgId: server.workspace.id, encryptionEnabled: true });
});

test('neither staged bytes, originals nor variants lie open in the data folder', async () => {
  const { workspace } = server;
  const bucket = await workspace.addBucket();
  const photo = await sharp(noise(300 * 200 * 3), { raw: { width: 300, height: 200, channels: 3 } })
    .jpeg()
    .toBuffer();
  const staged = noise(10 * KiB, 'staged');
  await workspace.stage(bucket, staged);
  const url = workspace.linkTo((await workspace.upload(bucket, 'photo.jpg', photo)).objectAssetId);
  const variant = await bytesOf(fetch(`${url}?w=150&fm=webp`));
  expect(await sharp(variant).metadata()).toMatchObject({ width: 150, height: 100 });
  expect(await bytesOf(fetch(url))).toEqual(photo);
  await server.settle();
  for (const bytes of [staged, photo, variant]) expect(await liesOpen(bytes)).toBe(false);

  await setEncryption(false);
  const plain = noise(KiB, 'plain');
  const late = noise(KiB, 'late');
  await workspace.put(bucket, 'plain', plain);
  const upload_temp_key = await workspace.stage(bucket, late);
  const laterVariant = await bytesOf(fetch(`${url}?w=140`));
  await setEncryption(true);
  const { objectAssetId } = await workspace.api.ok('POST', `/api/assets/${bucket}/objects/replace`, {
    query: { key: 'late', upload_temp_key },
  });
  expect(await bytesOf(fetch(workspace.linkTo(objectAssetId)))).toEqual(late);
  await expect.poll(() => liesOpen(late)).toBe(false);
  expect([await liesOpen(plain), await liesOpen(laterVariant)]).toEqual([true, false]);
});

test('any range of an encrypted file is exact', async () => {
  const bucket = await server.workspace.addBucket();
  for (const size of [1, 64 * KiB, MiB + 64 * KiB, 5 * MiB + 1]) {
    const bytes = noise(size, size);
    const { url } = await server.workspace.put(bucket, `${size}`, bytes);
    expect(sha256(await bytesOf(fetch(url)))).toBe(sha256(bytes));
    const nearEdge = fc
      .tuple(fc.nat(size >> 16), fc.integer({ min: -2, max: 2 }))
      .map(([chunk, shift]) => Math.min(size - 1, Math.max(0, chunk * 64 * KiB + shift)));
    const position = fc.oneof(nearEdge, fc.nat(size - 1));
    const exact = fc.asyncProperty(position, position, async (a, b) => {
      const start = Math.min(a, b);
      const end = Math.max(a, b);
      const part = await bytesOf(fetch(url, { headers: { Range: `bytes=${start}-${end}` } }));
      expect(part.equals(bytes.subarray(start, end + 1))).toBe(true);
    });
    await fc.assert(exact, { seed: 1, numRuns: 12 });
  }
});

test('altered bytes are an error, never a wrong file', async () => {
  const bucket = await server.workspace.addBucket();
  async function tampered(size, position) {
    const bytes = noise(size, 'tampered');
    const { url } = await server.workspace.put(bucket, `${size}`, bytes);
    const [{ id }] = await server.sql(`select id from blobs where sha256 = '${sha256(bytes)}'`);
    const stored = await readStored(server.dataDir, id);
    stored[position] ^= 1;
    await overwriteStored(server.dataDir, id, stored);
    return url;
  }
  expect((await fetch(await tampered(KiB, 10))).status).toBe(502);
  await expect(bytesOf(fetch(await tampered(3 * MiB, 2 * MiB)))).rejects.toThrow();
});

test('a key that files need cannot be dropped until they are rotated off it', async () => {
  const bytes = noise(100 * KiB, 'rotated');
  const { url } = await server.workspace.put(await server.workspace.addBucket(), 'rotated', bytes);
  await expect(server.restart({ env: { HOLDFAST_ENCRYPTION_KEY: newKey } })).rejects.toThrow(
    /HOLDFAST_ENCRYPTION_KEY lacks/,
  );
  expect(await server.cli(['rotate-key'], { HOLDFAST_ENCRYPTION_KEY: `${newKey},${oldKey}` })).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Moved [1-9]/),
  });
  await server.launch();
  expect(sha256(await bytesOf(fetch(url)))).toBe(sha256(bytes));
});
