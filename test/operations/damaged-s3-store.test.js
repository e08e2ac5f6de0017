import { readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { bytesOf, day, describeWith, KiB, MiB, noise, picture, sha256, useServer } from '../support/index.js';
import { startSeaweed } from '../support/seaweed.js';

describeWith(['weed'], 'damage in an S3 store', () => {
  let seaweed;
  const server = useServer(async () => {
    seaweed = await startSeaweed();
    return { env: { ...seaweed.settings('rot'), HOLDFAST_SCRUB_DAYS: '1' } };
  });
  afterAll(() => seaweed?.stop());
  const damagedCount = async () => (await server.workspace.owner.ok('GET', '/api/admin/scrub')).damagedCount;

  test('the scrub looks past the local cache, and a repair writes to the store', async () => {
    server.expectsErrors = true;
    const bytes = noise(MiB + KiB);
    const { assetId, url } = await server.workspace.put(await server.workspace.addBucket(), 'large.bin', bytes);
    const [{ storageKey }] = await server.workspace.api.ok('GET', `/api/assets/${assetId}/versions`);
    const backup = join(server.folder, 'backup');
    expect((await server.cli(['backup', backup])).code).toBe(0);
    await bytesOf(fetch(url));
    await seaweed.s3.putObject({ Bucket: 'store', Key: `rot/blobs/${storageKey}`, Body: Buffer.alloc(bytes.length) });
    await server.advance(day);
    await server.advance(-day);
    expect([await damagedCount(), (await fetch(url)).status]).toEqual([1, 502]);
    expect((await server.cli(['verify', '--repair', backup])).code).toBe(0);
    expect(sha256(await bytesOf(fetch(url)))).toBe(sha256(bytes));
  });

  test('a damaged local copy is dropped, and not blamed on the store', async () => {
    const bytes = await picture();
    const { url } = await server.workspace.put(await server.workspace.addBucket(), 'small.png', bytes);
    const cache = join(server.dataDir, 'cache');
    // Measuring the picture fills the local cache, but not yet the one in memory.
    for (const entry of await readdir(cache, { recursive: true, withFileTypes: true })) {
      if (entry.isFile()) await writeFile(join(entry.parentPath, entry.name), Buffer.alloc(bytes.length));
    }
    expect((await fetch(url)).status).toBe(502);
    expect(sha256(await bytesOf(fetch(url)))).toBe(sha256(bytes));
    await server.settle();
    expect(await damagedCount()).toBe(0);
  });
});
