import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { bytesOf, MiB, minute, noise, sha256, startServer } from '../../support/index.js';
import { MixedLoad } from '../../support/mixed-load.js';

const run = promisify(execFile);
const diskSize = 128 * MiB;

async function mountSmallDisk(context) {
  const folder = await mkdtemp(join(tmpdir(), 'holdfast-disk-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  await run('mount', ['-t', 'tmpfs', '-o', `size=${diskSize}`, 'tmpfs', folder]).catch(() => {
    const notice = 'the full-disk test needs the right to mount a tmpfs';
    console.warn(`Skipped: ${notice}`);
    context.skip(notice);
  });
  onTestFinished(() => run('umount', [folder]));
  return folder;
}

test('a full disk refuses writes with 507, goes on serving, and loses nothing', async (context) => {
  const disk = await mountSmallDisk(context);
  const server = await startServer({ env: { HOLDFAST_DATA_DIR: join(disk, 'data') } });
  server.expectsErrors = true;
  const { workspace } = server;
  const load = await MixedLoad.open(server, 'disk');
  const bucket = await workspace.addBucket();
  const kept = noise(2 * MiB);
  const { url } = await workspace.put(bucket, 'kept.bin', kept);
  const announce = (size) => workspace.api.post(`/api/assets/${bucket}/objects/upload-temp`, { query: { size } });
  expect((await announce(diskSize)).body).toMatchObject({ code: 507, message: { code: 'insufficient_storage' } });

  // Something else fills the disk to its last byte, while one upload is under way and others come and go.
  const headers = { 'Content-Type': 'application/octet-stream', 'Content-Length': 8 * MiB, Expect: '100-continue' };
  const underWay = request((await announce(8 * MiB)).body.uploadUrl, { method: 'PUT', headers });
  await once(underWay, 'continue');
  const clients = Array.from({ length: 3 }, () => load.untilFailure());
  await expect.poll(() => load.acknowledged, { interval: 5 }).toBeGreaterThan(5);
  const fill = (name) => expect(writeFile(join(disk, name), Buffer.alloc(diskSize))).rejects.toThrow('ENOSPC');
  await fill('filler');
  const [answer] = await once(underWay.end(noise(8 * MiB)), 'response');
  expect(answer.resume().statusCode).toBe(507);
  for (const failure of await Promise.all(clients)) {
    expect(String(failure.$metadata?.httpStatusCode ?? failure.message)).toMatch(/(^|gave )507/);
  }
  await fill('more');

  // The database's log has room of its own for a while.
  const addFolder = (path) => workspace.api.post(`/api/assets/${bucket}/folders`, { query: { path } });
  let folders = 0;
  let status = 200;
  while (status < 300) ({ status } = await addFolder(`folder-${folders++}`));
  expect(status).toBe(507);
  expect(sha256(await bytesOf(fetch(url)))).toBe(sha256(kept));
  expect((await workspace.api.get(`/api/assets/${bucket}/objects`)).status).toBe(200);

  for (const name of ['filler', 'more']) await rm(join(disk, name));
  for (let step = 0; step < 10; step++) await load.step();
  await server.advance(10 * minute);
  expect(await load.losses()).toEqual([]);
  expect((await server.cli(['verify'])).code).toBe(0);
  expect(await server.sql('pragma integrity_check')).toEqual([{ integrity_check: 'ok' }]);
});
