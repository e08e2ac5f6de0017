import { expect, test } from 'vitest';
import { bytesOf, KiB, minute, noise, putBytes, sha256, startServer } from '../support/index.js';

test('kill -9 amid uploads and replacements loses nothing acknowledged and shows no part of a file', async () => {
  const server = await startServer();
  const { workspace } = server;
  const bucket = await workspace.addBucket();
  const offered = new Set();
  const replaced = [];
  const completed = [];
  let seed = 0;
  const nextBytes = () => {
    const bytes = noise([3, 200, 1500][seed % 3] * KiB, seed++);
    offered.add(sha256(bytes));
    return bytes;
  };
  const replace = async (key) => {
    const bytes = nextBytes();
    replaced.push({ ...(await workspace.put(bucket, key, bytes)), hash: sha256(bytes) });
  };
  const upload = async () => {
    const bytes = nextBytes();
    const body = { bucketId: bucket, files: [{ filename: `${seed}.bin`, size: bytes.length }] };
    const { id, files } = await workspace.api.ok('POST', '/api/upload-batches', { body });
    await putBytes(files[0].uploadUrl, bytes);
    await workspace.api.ok('POST', `/api/upload-sessions/${files[0].id}/complete`);
    completed.push({ id, hash: sha256(bytes) });
  };
  const untilCutOff = async (work) => {
    for (;;) await work();
  };

  for (const more of [3, 7, 12]) {
    const goal = replaced.length + more;
    const load = Promise.allSettled(
      [() => replace('a'), () => replace('a'), () => replace('b'), upload, upload].map(untilCutOff),
    );
    await expect.poll(() => replaced.length, { interval: 1 }).toBeGreaterThanOrEqual(goal);
    await server.halt('SIGKILL');
    // Every client must have ended on the lost connection, not on a refusal.
    for (const { reason } of await load) expect(reason).toBeInstanceOf(TypeError);
    await server.launch();
  }
  await server.advance(minute);

  for (const { url, version, hash } of replaced) expect(sha256(await bytesOf(fetch(`${url}?v=${version}`)))).toBe(hash);
  expect(completed.length).toBeGreaterThan(0);
  for (const { id, hash } of completed) {
    const [session] = (await workspace.api.ok('GET', `/api/upload-batches/${id}`)).files;
    expect(session).toMatchObject({ status: 'ready', revisionNumber: 1 });
    expect(sha256(await bytesOf(fetch(workspace.linkTo(session.objectAssetId))))).toBe(hash);
  }
  for (const { file_id, number } of await server.sql('select file_id, number from revisions')) {
    expect(offered).toContain(sha256(await bytesOf(fetch(`${workspace.linkTo(file_id)}?v=${number}`))));
  }
});
