import { randomUUID } from 'node:crypto';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { day, hour, MiB, picture, putBytes, second, sha256, useServer } from '../support/index.js';
import { ahead, intakeWorkspace, statusAt, statusOf, textAt } from '../support/intake.js';
import { startMailbox } from '../support/mailbox.js';

let mailbox;
afterAll(() => mailbox?.stop());
const server = useServer(async () => {
  mailbox = await startMailbox();
  return { env: { HOLDFAST_SMTP_URL: mailbox.url, HOLDFAST_MAIL_FROM: 'files@example.com' } };
});
let space;
let api;
let outsider;

beforeEach(async () => {
  space = await intakeWorkspace(server, { name: 'Corner Café' });
  ({ api } = space);
  outsider = server.anonymous;
});

const stateOf = async ({ assetId }) => (await api.ok('GET', `/api/assets/${assetId}/replacement-requests`))[0];
const startUpload = ({ link }, size) => outsider.post(`${link}/upload`, { body: { size } });
const submit = ({ link }, tempKey, filename = 'new.txt') =>
  outsider.post(`${link}/submit`, { body: { tempKey, filename } });

test('an outsider proposes a file, which stays out of reach until it is approved', async () => {
  const request = await space.addRequest({ recipientName: 'Ana', note: 'Spring menu' });
  expect(request).toMatchObject({ status: 'pending', filename: null, sharePath: `/replace/${request.token}` });
  expect(Date.parse(`${request.expiresAt}Z`) - Date.parse(`${request.createdAt}Z`)).toBe(7 * day);
  expect(await outsider.ok('GET', request.link)).toMatchObject({
    note: 'Spring menu',
    workspaceName: 'Corner Café',
    canUpload: true,
  });

  const { tempKey } = await request.send('fresh', 'C:\\Users\\ana\\menu.txt');
  expect((await submit(request, tempKey)).body).toEqual({ submitted: true, filename: 'menu.txt', byteSize: 5 });
  expect(await stateOf(request)).toMatchObject({ status: 'submitted', byteSize: 5, mime: 'text/plain' });
  expect(await space.notices()).toMatchObject([{ kind: 'replacement.submitted', body: 'Ana sent menu.txt.' }]);
  expect(await space.inbox()).toMatchObject({
    total: 1,
    items: [{ kind: 'replacement_request', id: request.id, sender: 'Ana', current: { version: 1, byteSize: 3 } }],
  });
  expect([await textAt(request.file.url), await statusAt(`${request.file.url}?v=2`)]).toEqual(['old', 404]);
  const preview = await api.ok('GET', `${request.path}/preview`);
  expect(preview).toMatchObject({ hash: sha256('fresh'), previewable: true, expiresIn: 300 });
  expect(await textAt(preview.url)).toBe('fresh');

  expect(await api.ok('POST', `${request.path}/approve`)).toEqual({ approved: true, version: 2, scheduledJobId: null });
  expect(await textAt(request.file.url)).toBe('fresh');
  expect(await outsider.ok('GET', request.link)).toMatchObject({ status: 'approved', canUpload: false });
  expect([await space.reserved(), (await space.inbox()).total]).toEqual([0, 0]);
  for (const step of ['approve', 'reject', 'rotate-link']) {
    expect(await statusOf(api.post(`${request.path}/${step}`)), step).toBe(409);
  }
  expect(await statusOf(startUpload(request, 3))).toBe(409);
  expect(await statusOf(api.get(`${request.path}/preview`))).toBe(404);
});

test('the mail about a submission is plain text, whatever the names hold', async () => {
  const markup = '<a href="javascript:alert(1)">Ana</a>';
  await (await space.addRequest({ recipientName: markup })).send('new', '<b>.txt');
  const form = await space.addForm([{ required: false }], { name: `${markup}\r\nBcc: other@example.com` });
  await (await form.start()).finish();
  await server.settle();
  const mails = mailbox.to(space.ownerEmail);
  expect(mails.map(({ html }) => html)).toEqual([undefined, undefined]);
  expect(mails.map(({ text }) => text).join()).toContain(`${markup} sent <b>.txt.`);
  expect(mails.map(({ subject }) => subject).join()).toContain(markup);
  expect(mailbox.to('other@example.com')).toEqual([]);
});

test('submitted bytes cannot be overwritten: another upload is another candidate', async () => {
  const request = await space.addRequest();
  const first = await request.send('one');
  expect(await statusOf(putBytes(first.uploadUrl, 'bad'))).toBe(403);
  const seen = await api.ok('GET', `${request.path}/preview`);

  await startUpload(request, 50);
  expect(await textAt(seen.url)).toBe('one');
  await request.send('second');
  expect([await space.reserved(), await statusAt(seen.url)]).toEqual([6, 404]);
  const stale = await api.post(`${request.path}/approve`, { body: { hash: seen.hash } });
  expect([stale.status, stale.body.message.code]).toEqual([409, 'candidate_changed']);
  await api.ok('POST', `${request.path}/approve`, { body: { hash: sha256('second') } });
  expect(await textAt(request.file.url)).toBe('second');
});

test('of several decisions at once, one takes effect', async () => {
  for (const steps of [Array(4).fill('approve'), ['approve', 'reject', 'approve', 'reject']]) {
    const request = await space.addRequest();
    await request.send('new');
    const statuses = await Promise.all(steps.map((step) => statusOf(api.post(`${request.path}/${step}`))));
    expect(statuses.toSorted()).toEqual([200, 409, 409, 409]);
    expect(await space.revisionsOf(request.assetId)).toHaveLength(steps[statuses.indexOf(200)] === 'approve' ? 2 : 1);
  }
});

test('a file approved for later does not exist to the public until then', async () => {
  const request = await space.addRequest();
  await request.send('sale');
  const approve = (body) => api.post(`${request.path}/approve`, { body });
  const publishAt = ahead(server, hour);
  for (const body of [
    { publishAt: ahead(server, 2 * second) },
    { publishAt: ahead(server, 400 * day) },
    { publishAt, rollbackAt: publishAt },
  ]) {
    expect(await statusOf(approve(body))).toBe(422);
  }
  const { scheduledJobId } = (await approve({ publishAt, rollbackAt: ahead(server, 2 * hour) })).body;
  expect(await api.ok('GET', `/api/assets/${request.assetId}/scheduled-revisions`)).toMatchObject([
    { id: scheduledJobId, version: 2 },
  ]);
  expect((await stateOf(request)).status).toBe('scheduled');
  const { token } = await api.ok('POST', `/api/assets/${request.assetId}/signed-url`);
  const signed = (version) => statusAt(`${request.file.url}?v=${version}&token=${token}`);
  expect([await signed(1), await signed(2)]).toEqual([200, 404]);
  expect([await textAt(request.file.url), await statusAt(`${request.file.url}?v=2`)]).toEqual(['old', 404]);
  await server.advance(hour);
  expect(await textAt(request.file.url)).toBe('sale');
  await server.advance(hour);
  expect(await textAt(request.file.url)).toBe('old');
});

test('revoking withdraws a publication that is still to come, and no other schedule', async () => {
  const early = await space.addRequest();
  const late = await space.addRequest();
  const body = { publishAt: ahead(server, hour), rollbackAt: ahead(server, 2 * hour) };
  for (const request of [early, late]) {
    await request.send('sale');
    await api.ok('POST', `${request.path}/approve`, { body });
  }
  const schedules = `/api/assets/${early.assetId}/scheduled-revisions`;
  const { id } = await api.ok('POST', schedules, { body: { version: 1, publishAt: ahead(server, day) } });
  await api.ok('DELETE', early.path);
  expect(await api.ok('GET', schedules)).toMatchObject([{ id }]);

  await server.advance(hour);
  await api.ok('DELETE', late.path);
  expect([await textAt(early.file.url), await statusAt(`${early.file.url}?v=2`)]).toEqual(['old', 404]);
  expect(await textAt(late.file.url)).toBe('sale');
  await server.advance(hour);
  expect(await textAt(late.file.url)).toBe('old');
});

test('a rollback time alone publishes now and takes it back then', async () => {
  const request = await space.addRequest();
  await request.send('today only');
  await api.ok('POST', `${request.path}/approve`, { body: { rollbackAt: ahead(server, hour) } });
  expect(await textAt(request.file.url)).toBe('today only');
  await server.advance(hour);
  expect(await textAt(request.file.url)).toBe('old');
});

test('an approval can leave a later edit in place of its rollback', async () => {
  const request = await space.addRequest();
  await request.send('today only');
  const body = { rollbackAt: ahead(server, hour), rollbackIfUnchanged: true };
  await api.ok('POST', `${request.path}/approve`, { body });
  const { bucketId, key } = await api.ok('GET', `/api/assets/object/${request.assetId}/stat`);
  await space.put(bucketId, key, 'edited');
  await server.advance(hour);
  expect(await textAt(request.file.url)).toBe('edited');
});

test.each([
  ['rejected', 'POST', '/reject'],
  ['revoked', 'DELETE', ''],
])('a %s request loses its bytes and its link', async (status, method, step) => {
  const request = await space.addRequest();
  expect(await statusOf(api.post(`${request.path}/reject`))).toBe(409);
  expect(await statusOf(api.post(`${request.path}/approve`))).toBe(409);
  const bytes = randomUUID();
  await request.send(bytes);
  const { url } = await api.ok('GET', `${request.path}/preview`);
  await startUpload(request, 9);

  expect(await api.ok(method, request.path + step)).toEqual({ [status]: true });
  expect(await stateOf(request)).toMatchObject({ status, decidedAt: expect.any(String) });
  expect([await space.reserved(), await statusAt(url)]).toEqual([0, 404]);
  expect([await statusOf(outsider.get(request.link)), await statusOf(startUpload(request, 1))]).toEqual([410, 410]);
  await server.advance(hour);
  await server.advance(hour);
  expect(await server.sql(`select id from blobs where sha256 = '${sha256(bytes)}'`)).toEqual([]);
});

test('a link can be rotated until it expires, and a submitted file outlives it', async () => {
  const request = await space.addRequest({ expiresInDays: 1 });
  await request.send('new');
  await startUpload(request, 100);
  const { token, status } = await api.ok('POST', `${request.path}/rotate-link`);
  expect(status).toBe('submitted');
  const rotated = `/api/replacement-requests/${token}`;
  expect([await statusOf(outsider.get(request.link)), await statusOf(outsider.get(rotated))]).toEqual([404, 200]);

  await server.advance(day);
  expect(await statusOf(outsider.get(rotated))).toBe(410);
  expect(await statusOf(api.post(`${request.path}/rotate-link`))).toBe(410);
  expect(await space.reserved()).toBe(3);
  await api.ok('POST', `${request.path}/approve`);
  expect(await textAt(request.file.url)).toBe('new');
});

test("a submit needs this request's own, whole upload and a usable name", async () => {
  const request = await space.addRequest();
  const other = await space.addRequest();
  const foreign = await other.send('abc');
  const { tempKey, uploadUrl } = (await startUpload(request, 3)).body;
  expect(await statusOf(submit(request, foreign.tempKey))).toBe(400);
  expect(await statusOf(submit(request, tempKey))).toBe(400);
  expect(await statusOf(putBytes(uploadUrl, 'too long'))).toBe(400);
  expect(await statusOf(submit(request, tempKey))).toBe(400);
  await putBytes(uploadUrl, 'abc');
  expect(await statusOf(submit(request, tempKey, '..'))).toBe(422);
  expect((await submit(request, tempKey, 'a\u202etxt.exe\n')).body.filename).toBe('atxt.exe');
  expect(await statusOf(startUpload(request, 2048 * MiB + 1))).toBe(413);
});

test('bytes that contradict their declared type are not approved, and stay for the reviewer', async () => {
  const request = await space.addRequest({}, await picture());
  await request.send('<!doctype html><script>alert(1)</script>', 'logo.png', 'image/png');
  expect((await api.ok('GET', `${request.path}/preview`)).previewable).toBe(false);
  expect(await statusOf(api.post(`${request.path}/approve`))).toBe(415);
  expect((await stateOf(request)).status).toBe('submitted');
});

test('waiting bytes of every kind count against the remaining storage', async () => {
  const small = await intakeWorkspace(server, { plan: 'hobby' });
  const request = await small.addRequest();
  expect((await startUpload(request, 101 * MiB)).body.message.code).toBe('upload_size_limit');
  await server.sql(`update workspaces set used_bytes = ${2048 * MiB - 10} where id = '${small.id}'`);
  await request.send('12345678');
  const form = await small.addForm();
  const widget = await small.addWidget();
  for (const refusal of [
    await startUpload(request, 3),
    await (await form.start()).announce(),
    await widget.initialize(),
  ]) {
    expect([refusal.status, refusal.body.message.code]).toEqual([413, 'temporary_intake_storage_limit']);
  }
  await small.owner.ok('POST', `${request.path}/approve`);
});

test('a request waits while its file is in the trash, and goes with it', async () => {
  const request = await space.addRequest();
  await request.send('new');
  const { assetName: key } = await outsider.ok('GET', request.link);
  await api.ok('DELETE', `/api/assets/${space.bucket}/objects`, { query: { key, trash: true } });
  expect(await statusOf(outsider.get(request.link))).toBe(410);
  expect(await statusOf(api.post(`${request.path}/approve`))).toBe(409);
  expect(await statusOf(api.post(`/api/assets/${request.assetId}/replacement-requests`))).toBe(409);
  expect((await space.inbox()).items).toMatchObject([{ current: null }]);
  await api.ok('DELETE', `/api/trash/${request.assetId}`);
  await server.settle();
  expect([await space.reserved(), await statusOf(outsider.get(request.link))]).toEqual([0, 404]);
});

test('requests are made for files of the workspace, by those who may write, and listed without tokens', async () => {
  const request = await space.addRequest();
  const create = (assetId, body, client = api) =>
    statusOf(client.post(`/api/assets/${assetId}/replacement-requests`, { body }));
  expect([await create(space.bucket), await create(randomUUID())]).toEqual([409, 404]);
  for (const body of [{ expiresInDays: 0 }, { expiresInDays: 31 }, { note: 'n'.repeat(2001) }]) {
    expect(await create(request.assetId, body)).toBe(400);
  }
  expect(await create(request.assetId, {}, await space.addMember('viewer'))).toBe(403);
  expect(await create(request.assetId, {}, server.workspace.api)).toBe(403);
  expect(await statusOf(server.workspace.api.delete(request.path))).toBe(403);

  await Promise.all(Array.from({ length: 200 }, () => create(request.assetId)));
  await create(request.assetId, { note: 'newest' });
  const ofFile = await api.ok('GET', `/api/assets/${request.assetId}/replacement-requests`);
  const all = await api.ok('GET', '/api/assets/replacement-requests');
  expect([ofFile.length, all.length, ofFile[0].note]).toEqual([50, 200, 'newest']);
  expect(ofFile[0]).not.toHaveProperty('token');
  expect(all[0]).toEqual({ ...ofFile[0], assetName: expect.stringMatching(/\.txt$/) });
});
