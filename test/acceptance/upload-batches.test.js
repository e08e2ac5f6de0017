import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { day, putBytes, second, useServer } from '../support/index.js';

const server = useServer();
const pollOptions = { timeout: 30 * second };
let workspace;
let api;
let bucketId;

beforeEach(async () => {
  workspace = await server.addWorkspace();
  ({ api } = workspace);
  bucketId = await workspace.addBucket({ settings: { allowed_extensions: ['txt'] } });
});

const bodyFor = (...names) => ({ bucketId, files: names.map((filename) => ({ filename, size: 1, path: 'site/a' })) });
const statuses = (batch) => batch.files.map((session) => session.status);

async function complete(batch, ...sent) {
  for (const index of sent) await putBytes(batch.files[index].uploadUrl, 'x');
  const answer = await api.post(`/api/upload-batches/${batch.id}/complete`);
  await server.settle();
  return answer;
}

test('a file has the visibility that its batch names, and otherwise keeps its own', async () => {
  const statusAfter = async (visibility) => {
    const files = [{ filename: 'a.txt', size: 1, visibility }];
    const batch = await api.ok('POST', '/api/upload-batches', { body: { bucketId, files } });
    await complete(batch, 0);
    const [session] = (await api.ok('GET', `/api/upload-batches/${batch.id}`)).files;
    return (await fetch(workspace.linkTo(session.objectAssetId))).status;
  };
  expect([await statusAfter('private'), await statusAfter(), await statusAfter('inherit')]).toEqual([403, 403, 200]);
});

/** Collects a stream's messages until it ends. */
async function listen(headers) {
  const abort = new AbortController();
  onTestFinished(() => abort.abort());
  const response = await fetch(`${server.baseUrl}/api/events/stream`, { headers, signal: abort.signal });
  expect(response.headers.get('content-type')).toMatch(/^text\/event-stream/);
  let text = '';
  const ended = (async () => {
    for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) text += chunk;
    return 'ended';
  })().catch(() => 'broken');
  const updates = () =>
    [...text.matchAll(/^event: upload\.updated\ndata: (.*)\n\n/gm)].map(([, data]) => JSON.parse(data));
  return { ended, updates, text: () => text };
}

test('one call completes the sessions whose bytes have arrived, and can be repeated', async () => {
  const batch = await api.ok('POST', '/api/upload-batches', { body: bodyFor('a.txt', 'b.txt', 'c.txt') });
  await api.ok('PUT', `/api/upload-sessions/${batch.files[2].id}/content`, { bytes: 'x' });
  expect((await server.workspace.api.post(`/api/upload-batches/${batch.id}/complete`)).status).toBe(404);
  const first = await complete(batch, 0);
  expect([first.status, ...statuses(first.body)]).toEqual([202, 'committing', 'created', 'committing']);
  expect(statuses((await complete(batch, 1)).body)).toEqual(['ready', 'committing', 'ready']);
  const { body } = await complete(batch);
  expect(body).toMatchObject({ status: 'complete', completedFiles: 3, files: Array(3).fill({ revisionNumber: 1 }) });
});

test('a bulk migration ends with its last file, and says so once', async () => {
  const migrate = (...names) => api.ok('POST', '/api/platform/migrations', { body: bodyFor(...names) });
  const listed = async () => (await api.ok('GET', '/api/platform/migrations')).items;
  const events = async () =>
    (
      await server.sql(
        `select data from events where workspace_id = '${workspace.id}' and type = 'migration.completed' order by id`,
      )
    ).map((row) => JSON.parse(row.data));
  const whole = await migrate('a.txt', 'b.txt');
  const mixed = await migrate('c.txt', 'd.exe');
  expect(whole).toMatchObject({ status: 'uploading', uploadBatch: { status: 'active', totalFiles: 2 } });
  await complete(whole.uploadBatch, 0);
  expect([(await listed()).map((migration) => migration.status), await events()]).toEqual([['created', 'created'], []]);

  await complete(whole.uploadBatch, 1);
  await complete(mixed.uploadBatch, 0, 1);
  expect(await listed()).toMatchObject([
    { id: mixed.id, status: 'partial' },
    { id: whole.id, status: 'complete', bucketId, uploadBatchId: whole.uploadBatch.id, totalFiles: 2 },
  ]);
  expect(await events()).toEqual([
    {
      migrationId: whole.id,
      uploadBatchId: whole.uploadBatch.id,
      status: 'complete',
      completedFiles: 2,
      failedFiles: 0,
    },
    {
      migrationId: mixed.id,
      uploadBatchId: mixed.uploadBatch.id,
      status: 'partial',
      completedFiles: 1,
      failedFiles: 1,
    },
  ]);
  expect((await api.ok('GET', '/api/assets/objects')).items.map((item) => item.key)).toEqual([
    'site/a/a.txt',
    'site/a/b.txt',
    'site/a/c.txt',
  ]);
  const writer = await workspace.addKey(['assets:read', 'assets:write']);
  expect((await writer.post('/api/platform/migrations', { body: bodyFor('e.txt') })).status).toBe(403);
});

test("the event stream shows its own workspace's changes once each, whichever node made them", async () => {
  const old = await workspace.upload(bucketId, 'old.txt', 'x');
  await server.advance(10 * second);
  const stream = await listen(api.headers);
  await server.workspace.upload(await server.workspace.addBucket(), 'foreign.txt', 'x');
  const session = await workspace.upload(bucketId, 'new.txt', 'x');
  await expect.poll(() => stream.updates().at(-1), pollOptions).toEqual({ type: 'upload.updated', upload: session });
  expect(new Set(stream.updates().map(({ upload }) => upload.id))).toEqual(new Set([session.id]));

  await server.sql(`update upload_sessions set updated_at = ${server.now() + second} where id = '${old.id}'`);
  await expect.poll(() => stream.updates().at(-1).upload.id, pollOptions).toBe(old.id);
  await server.advance(15 * second);
  await expect.poll(stream.text, pollOptions).toContain(': keepalive\n\n');
  expect(stream.updates().filter(({ upload }) => upload.status === 'ready')).toHaveLength(2);
});

test('an event stream ends when its key is revoked, or the server stops', async () => {
  const { id, key } = await workspace.owner.ok('POST', '/api/workspaces/current/api-keys', {
    body: { name: 'Reader' },
  });
  const byKey = await listen({ 'X-API-Key': key });
  const bySession = await listen(workspace.owner.headers);
  await workspace.owner.ok('DELETE', `/api/workspaces/current/api-keys/${id}`);
  expect(await byKey.ended).toBe('ended');
  expect(await Promise.race([bySession.ended, 'open'])).toBe('open');
  await server.restart();
  expect(await bySession.ended).toBe('ended');
});

test('a finished batch is forgotten after 30 days, and its file stays', async () => {
  const { batchId, objectAssetId } = await workspace.upload(bucketId, 'a.txt', 'x');
  const read = async () => (await api.get(`/api/upload-batches/${batchId}`)).status;
  await server.advance(29 * day);
  expect(await read()).toBe(200);
  await server.advance(2 * day);
  expect([await read(), (await fetch(workspace.linkTo(objectAssetId))).status]).toEqual([404, 200]);
});
