import { execFile } from 'node:child_process';
import { link, open, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { KiB, minute, noise, startServer } from '../../support/index.js';

test('while pieces are being joined, requests are told "not yet" and do not keep each other waiting', async () => {
  const server = await startServer();
  server.expectsErrors = true;
  const half = noise(100 * KiB);
  const body = { bucketId: await server.workspace.addBucket(), files: [{ filename: 'a.bin', size: 2 * half.length }] };
  const [{ tusUrl }] = (await server.workspace.api.ok('POST', '/api/upload-batches', { body })).files;
  const headers = { 'Tus-Resumable': '1.0.0', 'Content-Type': 'application/offset+octet-stream' };
  const patch = (offset) =>
    fetch(tusUrl, { method: 'PATCH', body: half, headers: { ...headers, 'Upload-Offset': offset } });
  const head = () => fetch(tusUrl, { method: 'HEAD', headers });
  await patch(0);

  // Opening a pipe blocks until it has a writer, so the join stays at its first piece.
  const [{ blob_id }] = await server.sql('select blob_id from tus_pieces');
  const piece = join(server.dataDir, 'blobs', blob_id.slice(-2), blob_id);
  const pipe = join(server.folder, 'pipe');
  await rename(piece, join(server.folder, 'piece'));
  await promisify(execFile)('mkfifo', [piece]);
  await link(piece, pipe);
  const last = patch(half.length);
  await expect.poll(async () => (await server.sql('select 1 from tus_pieces')).length).toBe(2);
  let answers;
  Promise.all([last, head(), head()]).then((all) => {
    answers = all.map(({ status, headers }) => `${status} ${headers.get('x-error-code')}`);
  });
  await expect
    .poll(() => server.advance(minute, { settle: false }).then(() => answers), { interval: 300 })
    .toBeDefined();
  expect(answers).toEqual(Array(3).fill('503 upload_joining'));

  await rename(join(server.folder, 'piece'), piece);
  await (await open(pipe, 'w')).close();
  await expect.poll(async () => (await head()).headers.get('upload-offset')).toBe(String(2 * half.length));
});
