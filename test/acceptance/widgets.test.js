import { randomUUID } from 'node:crypto';
import { beforeEach, expect, test } from 'vitest';
import { day, hour, MiB, minute, putBytes, useServer } from '../support/index.js';
import { ahead, intakeWorkspace, statusAt, statusOf, textAt } from '../support/intake.js';

const server = useServer({ env: { HOLDFAST_TRUSTED_PROXIES: '127.0.0.1/32,::1/128' } });
let space;
let api;

beforeEach(async () => {
  space = await intakeWorkspace(server);
  ({ api } = space);
});

const submissions = () => api.ok('GET', '/api/widget-submissions');
const auto = { approvalMode: 'auto', allowAutoPublish: true };
const page = '<!doctype html><h1>Not a picture</h1>';
const png = { filename: 'a.png', contentType: 'image/png' };

test('an upload awaits approval, and then becomes one new file', async () => {
  const widget = await space.addWidget();
  expect(widget).toMatchObject({
    publicKey: expect.stringMatching(/^wdg_/),
    mode: 'create',
    maxBytes: 26_214_400,
    buttonText: 'Choose a file',
    theme: 'light',
    approvalMode: 'review',
    active: true,
  });
  await widget.initialize();
  const upload = await widget.send('hello');
  expect(upload.body).toEqual({ status: 'awaiting_approval', assetId: null, replacementRequestId: null });
  expect(await statusOf(widget.complete(upload.sessionToken))).toBe(409);
  expect(await statusOf(putBytes(upload.uploadUrl, 'other'))).toBe(403);
  expect(await submissions()).toMatchObject([
    { widgetName: 'Photos', origin: space.origin, status: 'awaiting_approval', contentType: 'text/plain', byteSize: 5 },
  ]);
  expect(await space.notices()).toMatchObject([{ kind: 'widget.submitted' }]);
  expect((await space.inbox()).items).toMatchObject([{ kind: 'widget', bucketId: space.bucket, current: null }]);
  const { url, previewUrl } = await api.ok('GET', `${upload.path}/download`);
  expect([await textAt(url), await textAt(previewUrl)]).toEqual(['hello', 'hello']);
  expect(await statusOf(server.workspace.api.post(`${upload.path}/approve`))).toBe(404);
  expect(await statusOf(api.post(`${upload.path}/approve`, { body: { publishAt: ahead(server, hour) } }))).toBe(422);

  const statuses = await Promise.all([1, 2, 3].map(() => statusOf(api.post(`${upload.path}/approve`))));
  expect(statuses.sort()).toEqual([200, 409, 409]);
  const assetId = await space.assetAt('widget-submissions/a.txt');
  expect(await submissions()).toMatchObject([{ status: 'approved', resultAssetId: assetId }]);
  expect(await textAt(space.linkTo(assetId))).toBe('hello');
  expect(await statusOf(api.get(`${upload.path}/download`))).toBe(404);
  expect(await statusOf(api.post(`${upload.path}/reject`))).toBe(409);
});

test('auto mode publishes at the root without overwriting, once for each session', async () => {
  const ours = await space.put(space.bucket, 'a.txt', 'ours');
  const widget = await space.addWidget(auto);
  const { sessionToken, uploadUrl } = (await widget.initialize()).body;
  await putBytes(uploadUrl, 'new');
  const answers = await Promise.all([widget.complete(sessionToken), widget.complete(sessionToken)]);
  const [won, lost] = answers.sort((a, b) => a.status - b.status);
  const assetId = await space.assetAt('a (2).txt');
  expect([won.body, lost.status]).toEqual([{ status: 'published', assetId, replacementRequestId: null }, 409]);
  expect([await textAt(ours.url), await textAt(space.linkTo(assetId))]).toEqual(['ours', 'new']);
  expect((await widget.send(page, png)).status).toBe(422);
  expect((await submissions()).map(({ status }) => status)).toEqual(['failed', 'approved']);
  expect([await space.notices(), await space.reserved()]).toEqual([[], page.length]);
});

test('auto mode leaves an upload to a reviewer, who is told, if storage has filled up meanwhile', async () => {
  const small = await intakeWorkspace(server, { plan: 'hobby' });
  const widget = await small.addWidget(auto);
  const { sessionToken, uploadUrl } = (await widget.initialize()).body;
  await putBytes(uploadUrl, 'new');
  const use = (bytes) => server.sql(`update workspaces set used_bytes = ${bytes} where id = '${small.id}'`);
  await use(2048 * MiB);
  expect((await widget.complete(sessionToken)).body).toMatchObject({ status: 'awaiting_approval', assetId: null });
  expect(await small.notices()).toContainEqual(expect.objectContaining({ kind: 'widget.submitted' }));

  await use(0);
  const [{ id }] = (await small.inbox()).items;
  const { assetId } = await small.owner.ok('POST', `/api/widget-submissions/${id}/approve`);
  expect(await small.revisionsOf(assetId)).toHaveLength(1);
});

test('sessions without bytes hold up only their own sender, and room is taken as bytes arrive', async () => {
  const small = await intakeWorkspace(server, { plan: 'hobby' });
  const widget = await small.addWidget();
  await server.sql(`update workspaces set used_bytes = ${2048 * MiB - 7} where id = '${small.id}'`);
  const from = (address) =>
    server.anonymous.post(`${widget.link}/initialize`, {
      body: { filename: 'a.txt', size: 3 },
      headers: { Origin: small.origin, 'X-Forwarded-For': address },
    });
  const first = await from('192.0.2.1');
  const second = await from('192.0.2.1');
  const third = await from('192.0.2.1');
  expect([third.status, third.body.message.code]).toEqual([413, 'temporary_intake_storage_limit']);
  expect(await small.reserved()).toBe(0);

  const other = await from('192.0.2.2');
  const put = ({ body }, bytes = 'abc') => putBytes(body.uploadUrl, bytes);
  const statuses = await Promise.all([other, other, first].map((session) => statusOf(put(session))));
  expect([statuses, await small.reserved()]).toEqual([[200, 200, 200], 6]);
  const refusal = await put(second, 'xyz');
  expect([refusal.status, await refusal.text()]).toEqual([413, expect.stringContaining('intake_storage_limit')]);
  expect([await statusOf(widget.complete(second.body.sessionToken)), await small.reserved()]).toEqual([400, 6]);
  expect(await statusOf(widget.complete(other.body.sessionToken))).toBe(200);
});

test('replace mode makes revisions of the file that an upload was sent for, now or later', async () => {
  const file = await space.put(space.bucket, 'a.txt', 'old');
  const other = await space.put(space.bucket, 'b.txt', 'b');
  const replacing = ({ assetId }) => ({ mode: 'replace', assetId });
  const widget = await space.addWidget(replacing(file));
  const now = await widget.send('now');
  const later = await widget.send('later');
  await api.ok('PATCH', widget.path, { body: space.widgetBody({ ...replacing(other), ...auto }) });
  expect(await api.ok('POST', `${now.path}/approve`)).toEqual({ status: 'approved', assetId: file.assetId });
  await api.ok('POST', `${later.path}/approve`, { body: { publishAt: ahead(server, hour) } });
  expect([await textAt(file.url), await statusAt(`${file.url}?v=3`)]).toEqual(['now', 404]);
  await server.advance(hour);
  await widget.send('direct');
  expect([await textAt(file.url), await textAt(other.url)]).toEqual(['later', 'direct']);
});

test('a rejected upload loses its bytes at once, and one that fails or waits after seven days', async () => {
  const doomed = await space.addBucket();
  const widget = await space.addWidget();
  const homeless = await (await space.addWidget({ destinationBucketId: doomed })).send('abc');
  const rejected = await widget.send('abc');
  const invalid = await widget.send(page, png);
  const forgotten = await widget.send('abc');
  const { url } = await api.ok('GET', `${rejected.path}/download`);
  expect(await api.ok('POST', `${rejected.path}/reject`)).toEqual({ status: 'rejected' });
  expect(await statusAt(url)).toBe(404);
  await api.ok('DELETE', `/api/assets/${doomed}`);
  const approve = ({ path }) => statusOf(api.post(`${path}/approve`));
  expect([await approve(homeless), await approve(rejected), await approve(invalid)]).toEqual([409, 409, 422]);

  await server.advance(7 * day - hour);
  expect(await space.reserved()).toBe(6 + page.length);
  await server.advance(hour);
  expect(await statusOf(api.post(`${invalid.path}/reopen`))).toBe(410);
  expect(await approve(forgotten)).toBe(410);
  expect(await statusOf(api.get(`${forgotten.path}/download`))).toBe(404);
  expect((await submissions()).map(({ status }) => status)).toEqual(['expired', 'failed', 'rejected', 'failed']);
  expect([await space.reserved(), (await space.inbox()).total]).toEqual([0, 0]);
});

test('deleting a widget deletes what awaits approval and keeps what was decided', async () => {
  const widget = await space.addWidget();
  await api.ok('POST', `${(await widget.send('yes')).path}/approve`);
  await api.post(`${(await widget.send(page, png)).path}/approve`);
  await widget.send('waiting');
  await widget.initialize();
  expect(await statusOf(api.delete(widget.path))).toBe(204);
  expect([await statusOf(api.delete(widget.path)), await statusOf(widget.initialize())]).toEqual([404, 404]);
  expect(await submissions()).toMatchObject([
    { status: 'failed', canReopen: false },
    { status: 'approved', widgetName: 'Photos' },
  ]);
  expect(await space.reserved()).toBe(0);
});

test('any origin gets a preflight, and only listed ones get answers', async () => {
  const widget = await space.addWidget({ allowedOrigins: [space.origin, 'https://second.example'] });
  const allowed = ({ headers }) => headers.get('access-control-allow-origin');
  const preflight = await fetch(`${server.baseUrl}${widget.link}/complete`, {
    method: 'OPTIONS',
    headers: { Origin: 'https://other.example', 'Access-Control-Request-Method': 'POST' },
  });
  expect([preflight.status, allowed(preflight)]).toEqual([204, 'https://other.example']);
  for (const origin of [
    'https://other.example',
    'http://shop.example',
    'https://shop.example.other.example',
    'null',
    '',
  ]) {
    const refusal = await widget.initialize({}, origin);
    expect([refusal.status, allowed(refusal)], origin).toEqual([403, null]);
  }
  const session = await widget.initialize();
  expect([session.status, allowed(session)]).toEqual([200, space.origin]);
  await putBytes(session.body.uploadUrl, 'abc');
  expect(await statusOf(widget.complete(session.body.sessionToken, 'https://second.example'))).toBe(403);
  await api.ok('PATCH', widget.path, { body: space.widgetBody({ active: false }) });
  expect(await statusOf(widget.initialize())).toBe(403);
  expect(await statusOf(widget.complete(session.body.sessionToken))).toBe(403);
});

test('a session takes one file of the right size and type within ten minutes', async () => {
  const widget = await space.addWidget({ acceptedTypes: ['image/*'], maxBytes: 100 });
  expect(await statusOf(widget.initialize({ ...png, size: 101 }))).toBe(413);
  const wrongType = await widget.initialize();
  expect([wrongType.status, wrongType.headers.get('access-control-allow-origin')]).toEqual([415, space.origin]);
  expect((await widget.send(page, png)).status).toBe(422);

  const { sessionToken, uploadUrl } = (await widget.initialize(png)).body;
  expect(await statusOf(widget.complete(sessionToken))).toBe(400);
  expect(await statusOf(widget.complete('made-up'))).toBe(401);
  expect(await statusOf((await space.addWidget()).complete(sessionToken))).toBe(401);
  await server.advance(10 * minute + 1000);
  expect([await statusOf(putBytes(uploadUrl, 'abc')), await statusOf(widget.complete(sessionToken))]).toEqual([
    403, 409,
  ]);
  expect([await submissions(), await space.reserved()]).toEqual([[], 0]);

  await Promise.all(Array.from({ length: 120 }, () => widget.initialize()));
  expect(await statusOf(widget.initialize(png))).toBe(429);
  await server.advance(minute);
});

test('origins are tidied, and a configuration that cannot work is refused', async () => {
  const typed = ['HTTPS://Shop.Example:443/, http://localhost:3000  https://bücher.example', 'https://shop.example'];
  expect((await space.addWidget({ allowedOrigins: typed })).allowedOrigins).toEqual([
    'https://shop.example',
    'http://localhost:3000',
    'https://xn--bcher-kva.example',
  ]);
  const origins = ['https://a.example/path', 'https://a.example?q', 'https://me:pw@a.example', 'a.example', '*', ''];
  for (const body of [
    ...[...origins, 'javascript:alert(1)'].map((origin) => ({ allowedOrigins: [origin] })),
    { allowedOrigins: Array.from({ length: 31 }, (_, index) => `https://${index}.example`) },
    { name: 'n'.repeat(201) },
    { buttonText: 'b'.repeat(81) },
    { acceptedTypes: Array(31).fill('.a') },
    { maxBytes: 0 },
    { approvalMode: 'auto' },
    { destinationBucketId: null },
    { destinationBucketId: await server.workspace.addBucket() },
    { mode: 'replace' },
    { mode: 'replace', assetId: randomUUID() },
    { collectionId: randomUUID() },
  ]) {
    expect(await statusOf(api.post('/api/widgets', { body: space.widgetBody(body) })), JSON.stringify(body)).toBe(422);
  }
  expect(await statusOf(api.post('/api/widgets', { body: space.widgetBody({ maxBytes: 2048 * MiB + 1 }) }))).toBe(413);
});

test('an update resets omitted fields, and the plan counts active widgets', async () => {
  const small = await intakeWorkspace(server, { plan: 'hobby' });
  const save = (method, path, body) => small.owner.request(method, path, { body: small.widgetBody(body) });
  expect(await statusOf(save('POST', '/api/widgets', { maxBytes: 101 * MiB }))).toBe(413);
  const first = await small.addWidget({ theme: 'dark' });
  const spare = await small.addWidget({ active: false });
  for (const refusal of [await save('POST', '/api/widgets'), await save('PATCH', spare.path)]) {
    expect([refusal.status, refusal.body.message.code]).toEqual([409, 'feature_limit_reached']);
  }
  expect((await save('PATCH', first.path)).body).toMatchObject({ theme: 'light', publicKey: first.publicKey });
  expect(await small.owner.ok('GET', '/api/widgets')).toMatchObject([{ id: spare.id }, { id: first.id }]);
});
