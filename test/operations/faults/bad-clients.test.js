import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readdir, readlink } from 'node:fs/promises';
import { request } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, expect, test } from 'vitest';
import { bytesOf, KiB, MiB, noise, sha256, useServer } from '../../support/index.js';

const server = useServer();
const crowd = (count, make) => Promise.all(Array.from({ length: count }, make));
let bucket;
beforeAll(async () => {
  bucket = await server.workspace.addBucket();
});

const isBlobFile = (path) => path.startsWith(server.dataDir) && /\/blobs\/\w\w\/./.test(path);

async function openBlobs() {
  const folder = `/proc/${server.pid}/fd`;
  const targets = await Promise.all((await readdir(folder)).map((fd) => readlink(join(folder, fd)).catch(() => '')));
  return targets.filter((target) => isBlobFile(target)).length;
}

async function storedFiles() {
  const entries = await readdir(join(server.dataDir, 'blobs'), { recursive: true, withFileTypes: true });
  return entries.filter((entry) => isBlobFile(join(entry.parentPath, entry.name))).length;
}

async function beginUpload(size) {
  const path = `/api/assets/${bucket}/objects/upload-temp`;
  const { uploadUrl, tempKey } = await server.workspace.api.ok('POST', path, { query: { size } });
  const headers = { 'Content-Type': 'application/octet-stream', 'Content-Length': size, Expect: '100-continue' };
  const upload = request(uploadUrl, { method: 'PUT', headers, agent: false }).on('error', () => {});
  await once(upload, 'continue');
  return {
    upload,
    commit: (key) =>
      server.workspace.api.post(`/api/assets/${bucket}/objects/replace`, { query: { key, upload_temp_key: tempKey } }),
  };
}

async function expectService(text) {
  const { url } = await server.workspace.put(bucket, 'ordinary.txt', text);
  expect(await (await fetch(url)).text()).toBe(text);
}

test.skipIf(!existsSync('/proc'))('uploads that stall hold up nobody, and leave nothing when they vanish', async () => {
  const before = await storedFiles();
  const stalled = await crowd(30, () => beginUpload(8 * MiB));
  for (const { upload } of stalled) upload.write(noise(300 * KiB));
  await expect.poll(openBlobs).toBe(30);
  await expectService('beside stalled uploads');

  stalled.forEach(({ upload }, index) => void (index % 2 ? upload.destroy() : upload.socket.resetAndDestroy()));
  await expect.poll(openBlobs).toBe(0);
  // The ordinary upload was small, and so made no file.
  await expect.poll(storedFiles).toBe(before);
  expect((await stalled[0].commit('half.bin')).status).toBe(400);
});

test.skipIf(!existsSync('/proc'))('readers that stall hold up nobody, and may go on or vanish', async () => {
  const bytes = noise(32 * MiB);
  const { url } = await server.workspace.put(bucket, 'large.bin', bytes);
  const [patient, ...others] = await crowd(
    30,
    async () => (await once(request(url, { agent: false }).end(), 'response'))[0],
  );
  expect(await openBlobs()).toBeGreaterThan(0);
  await expectService('beside stalled readers');
  for (const reader of others) reader.destroy();
  expect(sha256(await buffer(patient))).toBe(sha256(bytes));
  await expect.poll(openBlobs).toBe(0);
});

test('an upload that trickles in arrives whole, among connections that never finish their headers', async () => {
  const silent = await crowd(200, async () => {
    const socket = connect(server.env.HOLDFAST_DELIVERY_PORT, '127.0.0.1');
    await once(socket, 'connect');
    socket.write('GET /a/ HTTP/1.1\r\nHost: local');
    return socket;
  });
  const bytes = noise(100);
  const { upload, commit } = await beginUpload(bytes.length);
  const answered = once(upload, 'response');
  for (const byte of bytes) await sleep(3, upload.write(Buffer.of(byte)));
  upload.end();
  expect((await answered)[0].resume().statusCode).toBe(200);
  const { objectAssetId } = (await commit('trickled.bin')).body;
  expect(await bytesOf(fetch(server.workspace.linkTo(objectAssetId)))).toEqual(bytes);
  for (const socket of silent) socket.destroy();
  expect(server.log).not.toContain('"level":"error"');
});
