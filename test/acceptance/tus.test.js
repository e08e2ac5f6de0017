import { once } from 'node:events';
import { request } from 'node:http';
import { Upload } from 'tus-js-client';
import { beforeAll, expect, test } from 'vitest';
import { bytesOf, day, MiB, minute, noise, oneNodeTest, putBytes, sha256, useServer } from '../support/index.js';

const server = useServer({ env: { HOLDFAST_ENCRYPTION_KEY: 'a'.repeat(64) } });
let api;
let bucketId;
beforeAll(async () => {
  api = server.workspace.api;
  bucketId = await server.workspace.addBucket();
});

async function openSession(size, filename = 'big.bin') {
  return (await api.ok('POST', '/api/upload-batches', { body: { bucketId, files: [{ filename, size }] } })).files[0];
}

const tus = (url, method, headers, body) =>
  fetch(url, { method, body, duplex: 'half', headers: { 'Tus-Resumable': '1.0.0', ...headers } });
const chunkHeaders = (offset) => ({ 'Upload-Offset': offset, 'Content-Type': 'application/offset+octet-stream' });
const patch = (url, offset, body) => tus(url, 'PATCH', chunkHeaders(offset), body);
const offsetOf = async (url) => Number((await tus(url, 'HEAD')).headers.get('upload-offset'));
const statusOf = async ({ batchId }) => (await api.ok('GET', `/api/upload-batches/${batchId}`)).files[0];
const piecesLeft = async () => (await server.sql('select blob_id from tus_pieces')).length;

async function completeAndDownload(session) {
  await api.ok('POST', `/api/upload-sessions/${session.id}/complete`);
  await server.settle();
  return bytesOf(fetch(server.workspace.linkTo((await statusOf(session)).objectAssetId)));
}

/** Sends the start of a request that promises all of `bytes`, and leaves it open. */
async function beginPatch(url, bytes, sent) {
  const headers = { 'Tus-Resumable': '1.0.0', ...chunkHeaders(0), 'Content-Length': bytes.length };
  const open = request(url, { method: 'PATCH', headers }).on('error', () => {});
  await new Promise((resolve) => open.write(bytes.subarray(0, sent), resolve));
  return open;
}

test('tus-js-client, cut off halfway and with the server killed, resumes and ends with the right hash', async () => {
  const bytes = noise(12 * MiB);
  const session = await openSession(bytes.length);
  const settings = { uploadUrl: session.tusUrl, chunkSize: 2 * MiB, retryDelays: null };
  await new Promise((resolve, onError) => {
    const upload = new Upload(bytes, {
      ...settings,
      onError,
      onChunkComplete: (_size, accepted) => accepted >= 6 * MiB && resolve(upload.abort()),
    });
    upload.start();
  });
  await server.restart({ signal: 'SIGKILL' });
  expect(await offsetOf(session.tusUrl)).toBe(6 * MiB);

  const accepted = [];
  await new Promise((onSuccess, onError) => {
    const onChunkComplete = (_size, total) => accepted.push(total / MiB);
    new Upload(bytes, { ...settings, onSuccess, onError, onChunkComplete }).start();
  });
  expect(accepted).toEqual([8, 10, 12]);
  expect((await statusOf(session)).status).toBe('uploaded');
  expect(await piecesLeft()).toBe(0);
  expect(sha256(await completeAndDownload(session))).toBe(sha256(bytes));
  expect(await offsetOf(session.tusUrl)).toBe(bytes.length);
  expect((await tus(session.tusUrl, 'DELETE')).status).toBe(409);
});

test('what arrived before a connection was cut is kept', async () => {
  const bytes = noise(MiB, 1);
  const session = await openSession(bytes.length);
  const open = await beginPatch(session.tusUrl, bytes, 300_000);
  await expect.poll(() => server.sql("select id from blobs where state = 'writing'")).toHaveLength(1);
  open.socket.end();
  await once(open.socket.resume(), 'close');
  const offset = await offsetOf(session.tusUrl);
  expect(offset).toBeGreaterThan(0);
  expect(offset).toBeLessThanOrEqual(300_000);
  expect((await patch(session.tusUrl, offset, bytes.subarray(offset))).status).toBe(204);
  expect(sha256(await completeAndDownload(session))).toBe(sha256(bytes));
});

oneNodeTest('a client that resumes takes the upload from its own stalled request', async () => {
  const bytes = noise(MiB, 2);
  const session = await openSession(bytes.length);
  const open = await beginPatch(session.tusUrl, bytes, 1000);
  await expect.poll(() => server.sql("select id from blobs where state = 'writing'")).toHaveLength(1);
  expect(await offsetOf(session.tusUrl)).toBe(1000);
  open.destroy();
  await patch(session.tusUrl, 1000, bytes.subarray(1000));
  expect(sha256(await completeAndDownload(session))).toBe(sha256(bytes));
});

test('a crash in the middle of one long request loses only its last piece', async () => {
  const bytes = noise(20 * MiB, 3);
  const session = await openSession(bytes.length);
  await beginPatch(session.tusUrl, bytes, 18 * MiB);
  await expect.poll(piecesLeft).toBe(1);
  await server.restart({ signal: 'SIGKILL' });
  const offset = await offsetOf(session.tusUrl);
  expect(offset).toBeGreaterThanOrEqual(16 * MiB);
  await patch(session.tusUrl, offset, bytes.subarray(offset));
  expect(sha256(await completeAndDownload(session))).toBe(sha256(bytes));
});

test('wrong offsets, surplus bytes, other methods and altered URLs are refused, and nothing is lost', async () => {
  const session = await openSession(10);
  const { tusUrl } = session;
  await patch(tusUrl, 0, 'abcd');
  expect((await patch(tusUrl, 0, 'abcd')).status).toBe(409);
  expect((await patch(tusUrl, 4, 'efghijk')).status).toBe(413);
  expect((await patch(tusUrl, 4, new Blob(['efghijk']).stream())).status).toBe(413);
  expect((await patch(`${tusUrl}x`, 4, 'efghij')).status).toBe(404);
  expect((await patch(tusUrl.replace('session.', 'temp.'), 4, 'efghij')).status).toBe(404);
  expect((await fetch(tusUrl, { method: 'HEAD' })).status).toBe(412);
  expect((await tus(tusUrl, 'GET')).status).toBe(405);
  expect(await offsetOf(tusUrl)).toBe(4);
  expect((await tus(tusUrl, 'POST', { ...chunkHeaders(4), 'X-HTTP-Method-Override': 'PATCH' }, 'efghij')).status).toBe(
    204,
  );
  expect(String(await completeAndDownload(session))).toBe('abcdefghij');
});

test('DELETE cancels the session and frees its pieces', async () => {
  const session = await openSession(10);
  await patch(session.tusUrl, 0, 'abcd');
  expect((await tus(session.tusUrl, 'DELETE')).status).toBe(204);
  expect((await statusOf(session)).status).toBe('cancelled');
  expect(await piecesLeft()).toBe(0);
  expect((await patch(session.tusUrl, 4, 'efghij')).status).toBe(410);
});

test('a replacement can be sent by tus', async () => {
  const { assetId, url } = await server.workspace.put(bucketId, 'note.txt', 'old');
  const { tusUrl, tempKey } = await api.ok('POST', `/api/assets/${bucketId}/objects/upload-temp`, {
    query: { size: 5 },
  });
  await patch(tusUrl, 0, 'ne');
  await patch(tusUrl, 2, 'wer');
  await api.ok('POST', `/api/assets/${assetId}/commit`, { query: { upload_temp_key: tempKey } });
  expect(await (await fetch(url)).text()).toBe('newer');
});

test('pieces are encrypted where the workspace asks for it', async () => {
  const { owner, id } = server.workspace;
  await owner.ok('POST', `/api/orgs/${id}/encryption`, { query: { enabled: true } });
  const bytes = noise(300_000, 4);
  const session = await openSession(bytes.length);
  await patch(session.tusUrl, 0, bytes.subarray(0, 100_001));
  const pieces = await server.sql('select wrapped_key from tus_pieces join blobs on blobs.id = blob_id');
  expect(pieces).toEqual([{ wrapped_key: expect.any(String) }]);
  await patch(session.tusUrl, 100_001, bytes.subarray(100_001));
  expect(sha256(await completeAndDownload(session))).toBe(sha256(bytes));
});

test('the URL outlives the presigned one and ends with the session', async () => {
  const session = await openSession(10);
  await server.advance(16 * minute);
  expect((await putBytes(session.uploadUrl, '0123456789')).status).toBe(403);
  expect((await patch(session.tusUrl, 0, 'abcd')).status).toBe(204);
  await server.advance(day);
  expect((await patch(session.tusUrl, 4, 'efghij')).status).toBe(410);
  expect(await piecesLeft()).toBe(0);
});
