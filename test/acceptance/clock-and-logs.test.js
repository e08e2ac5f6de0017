import { expect, test } from 'vitest';
import { runJob } from '../support/conversions/jobs.js';
import { day, describeWith, hour, useServer } from '../support/index.js';

const server = useServer({ env: { HOLDFAST_LOG_LEVEL: 'info', HOLDFAST_ACCESS_LOG: 'on', HOLDFAST_AUDIT_DAYS: '2' } });

const logged = (message) =>
  server.log
    .split('\n')
    .filter((line) => line.endsWith(`"msg":"${message}"}`))
    .map((line) => JSON.parse(line));

test('logs name the client, the actor and the cause of a refusal, and no token', async () => {
  const { workspace } = server;
  const { url, assetId } = await workspace.put(await workspace.addBucket({ isPrivate: true }), 'a.txt', 'text');
  const { token } = await workspace.api.ok('POST', `/api/assets/${assetId}/signed-url`);
  await (await fetch(`${url}?token=${token}`)).text();
  await server.anonymous.post('/api/auth/login', { body: { email: workspace.ownerEmail, password: 'a wrong one' } });

  const client = '127.0.0.1';
  const line = (fields) => expect.objectContaining({ client, ...fields });
  await expect.poll(() => logged('request')).toContainEqual(line({ status: 401, cause: 'Invalid email or password' }));
  expect(logged('request')).toContainEqual(line({ route: '/api/assets/', userId: workspace.ownerId }));
  await expect.poll(() => logged('access')).toContainEqual(line({ url: `/a/${assetId}?token=***`, status: 200 }));
  expect(logged('access').filter(({ method }) => method === 'PUT')).toMatchObject([
    { url: expect.stringContaining('***') },
  ]);
  expect(server.log).not.toContain(token);
});

describeWith(['bwrap', 'pdftoppm', 'pdfinfo', 'pdftotext'], "an engine's failure", () => {
  const damaged = '%PDF-1.4 and nothing more';
  const saidByEngine = [expect.objectContaining({ engine: expect.stringContaining('xref') })];

  test('in a conversion is logged in its own words', async () => {
    await runJob(server.workspace.api, 'a.pdf', damaged, 'txt');
    await expect.poll(() => logged('conversion failed')).toEqual(saidByEngine);
  });

  test('in drawing a page is logged in its own words', async () => {
    const { url } = await server.workspace.put(await server.workspace.addBucket(), 'a.pdf', damaged);
    expect((await fetch(`${url}?page=1`)).status).toBe(422);
    await expect.poll(() => logged('cannot draw a page or frame')).toEqual(saidByEngine);
  });
});

test('after the clock steps back, deleting a folder takes every file', async () => {
  const { workspace } = server;
  const bucket = await workspace.addBucket();
  await Promise.all(Array.from({ length: 105 }, (_, index) => workspace.put(bucket, `folder/${index}`, 'x')));
  await server.advance(-hour);
  await workspace.api.ok('DELETE', `/api/assets/${bucket}/folders`, { query: { path: 'folder' } });
  expect(await server.sql(`select name from files where bucket_id = '${bucket}' and trashed_at is null`)).toEqual([]);
});

test('after the clock steps back, emptying the trash takes every file', async () => {
  const { workspace } = server;
  const bucket = await workspace.addBucket();
  await workspace.put(bucket, 'a.txt', 'x');
  await workspace.api.ok('DELETE', `/api/assets/${bucket}/objects`, { query: { key: 'a.txt', trash: true } });
  await server.advance(-hour);
  await workspace.owner.ok('DELETE', '/api/trash');
  expect(await server.sql(`select name from files where bucket_id = '${bucket}'`)).toEqual([]);
});

test('after the clock steps back, an upload revives the last file that left its key', async () => {
  const { workspace } = server;
  const bucket = await workspace.addBucket({ settings: { trash_on_delete: true } });
  const remove = () => workspace.api.ok('DELETE', `/api/assets/${bucket}/objects`, { query: { key: 'a.txt' } });
  await workspace.put(bucket, 'a.txt', 'earlier');
  await remove();
  await server.advance(-hour);
  const { assetId } = await workspace.put(bucket, 'b.txt', 'later');
  const query = { from_key: 'b.txt', to_key: 'a.txt' };
  await workspace.api.ok('POST', `/api/assets/${bucket}/objects/rename`, { query });
  await remove();
  expect(await workspace.put(bucket, 'a.txt', 'revived')).toMatchObject({ assetId });
});

test('a delete that is under way spares what arrives in its folder, whatever the clock says', async () => {
  const { workspace } = server;
  const bucket = await workspace.addBucket();
  for (const key of ['folder/old', 'folder/replaced', 'outside']) await workspace.put(bucket, key, 'x');
  const now = server.now();
  await server.sql(`insert into folder_tasks (id, workspace_id, bucket_id, from_path, after_key, created_at)
    values ('begun', '${workspace.id}', '${bucket}', 'folder/', 'folder/a', ${now})`);
  await server.advance(-hour);
  for (const key of ['folder/new', 'folder/replaced']) await workspace.put(bucket, key, 'y');
  const query = { from_key: 'outside', to_key: 'folder/moved' };
  await workspace.api.ok('POST', `/api/assets/${bucket}/objects/rename`, { query });
  await server.sql(`insert into jobs (id, type, payload, status, priority, attempts, run_at, created_at)
    values ('finish', 'folders.finish', '{"taskId":"begun"}', 'queued', 0, 0, 0, 0)`);
  await server.settle();
  const left = await server.sql(`select name from files where bucket_id = '${bucket}' and trashed_at is null`);
  expect(left.map(({ name }) => name).sort()).toEqual(['moved', 'new', 'replaced']);
});

test('after the clock steps back, Last-Modified does not fall', async () => {
  const { workspace } = server;
  const bucket = await workspace.addBucket();
  const modifiedAt = async (text) =>
    Date.parse((await fetch((await workspace.put(bucket, 'a.txt', text)).url)).headers.get('last-modified'));
  const before = await modifiedAt('first');
  await server.advance(-hour);
  expect(await modifiedAt('second')).toBeGreaterThan(before);
});

test('audit entries and their search rows go after HOLDFAST_AUDIT_DAYS', async () => {
  await server.advance(day);
  await server.workspace.put(await server.workspace.addBucket(), 'recent.txt', 'x');
  await server.advance(day + 6 * hour);
  const kept = await server.sql('select id, asset_name from audit_entries');
  expect(kept.map(({ asset_name }) => asset_name)).toEqual(['Bucket', 'Bucket', 'recent.txt']);
  expect((await server.sql('select entry_id from search_events')).length).toBe(kept.length);
});
