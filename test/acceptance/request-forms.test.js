import { randomUUID } from 'node:crypto';
import { beforeEach, expect, test } from 'vitest';
import { day, hour, MiB, minute, picture, putBytes, useServer } from '../support/index.js';
import { ahead, intakeWorkspace, statusAt, statusOf, textAt } from '../support/intake.js';

const server = useServer();
let space;
let api;

beforeEach(async () => {
  // Every test comes from one address, so each gets a fresh hour of its limits.
  await server.advance(hour);
  space = await intakeWorkspace(server);
  ({ api } = space);
});

const decide = (file, body) => api.post(`${file.path}/decision`, { body });
const submissions = () => api.ok('GET', '/api/request-forms/submissions');
const sendOne = async (form, bytes, file) => (await form.start()).send(bytes, file);

test('a respondent sends files, the workspace hears of it once, and each file is decided', async () => {
  const form = await space.addForm([{ label: 'Bio' }, { label: 'Notes' }, { label: 'Extra', required: false }]);
  expect(form.publicPath).toBe(`/request/${form.token}`);
  expect(form.fields[0]).not.toHaveProperty('bucketId');
  const answer = await form.start({ name: 'Ana', email: 'ana@example.com' });
  const bio = await answer.send('my life', { filename: 'bio.txt' });
  expect(bio.body).toEqual({ complete: true });
  expect((await answer.confirm(bio.fileId)).body).toEqual({ complete: true });
  expect(await statusOf(putBytes(bio.uploadUrl, 'changed'))).toBe(403);
  expect(await statusOf(answer.announce())).toBe(409);
  await answer.announce({}, 2);
  expect(await answer.finish()).toMatchObject({ status: 422, body: { message: 'Required files are missing: Notes' } });
  expect(await submissions()).toMatchObject([
    { status: 'draft', submittedAt: null, files: [{ status: 'submitted' }, { status: 'uploading' }] },
  ]);

  const notes = await answer.send('hello', {}, 1);
  for (const { body } of [await answer.finish(), await answer.finish()]) expect(body).toEqual({ complete: true });
  expect(await statusOf(answer.announce({}, 2))).toBe(409);
  expect(await space.events('request.submitted')).toEqual([{ formId: form.id, submissionId: answer.id, fileCount: 2 }]);
  expect(await space.notices()).toMatchObject([{ kind: 'request.submitted', body: 'Ana sent 2 files.' }]);
  expect(await api.ok('GET', '/api/request-forms')).toMatchObject([
    { submissionCount: 1, publicPath: form.publicPath },
  ]);
  expect((await space.inbox()).items.map(({ source }) => source)).toEqual(['Press kit: Notes', 'Press kit: Bio']);

  const { assetId } = (await decide(bio, { action: 'approve' })).body;
  expect(await space.assetAt('requests/bio.txt')).toBe(assetId);
  expect(await textAt(space.linkTo(assetId))).toBe('my life');
  const { url } = await api.ok('GET', `${notes.path}/download`);
  expect((await decide(notes, { action: 'reject', note: 'Too short' })).body).toEqual({
    status: 'rejected',
    assetId: null,
  });
  expect([await statusAt(url), await space.reserved()]).toEqual([404, 0]);
  expect(await submissions()).toMatchObject([
    {
      formName: 'Press kit',
      respondentEmail: 'ana@example.com',
      status: 'submitted',
      files: [
        { label: 'Bio', status: 'approved', assetId, mime: 'text/plain' },
        { status: 'rejected', assetId: null, note: 'Too short' },
      ],
    },
  ]);
  for (const file of [bio, notes]) {
    for (const action of ['approve', 'reject', 'assign']) expect(await statusOf(decide(file, { action }))).toBe(409);
    for (const step of ['preview', 'download']) expect(await statusOf(api.get(`${file.path}/${step}`))).toBe(404);
  }
});

test('a taken name is never overwritten, and two approvals at once make one file', async () => {
  const existing = await space.put(space.bucket, 'requests/a.txt', 'ours');
  const file = await sendOne(await space.addForm(), 'theirs');
  const answers = await Promise.all([1, 2, 3].map(() => decide(file, { action: 'approve' })));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 409, 409]);
  expect(await textAt(existing.url)).toBe('ours');
  expect(await textAt(space.linkTo(await space.assetAt('requests/a (2).txt')))).toBe('theirs');
  expect(await space.assetAt('requests/a (3).txt')).toBeUndefined();
});

test('a reviewer chooses the bucket, the file to replace and the time', async () => {
  const elsewhere = await space.addBucket();
  const target = await space.put(elsewhere, 'terms.txt', 'old');
  const file = await sendOne(await space.addForm(), 'new');
  const approve = { action: 'approve', replacementAssetId: target.assetId };
  const publishAt = ahead(server, hour);
  expect(await statusOf(decide(file, approve))).toBe(422);
  expect(await statusOf(decide(file, { action: 'approve', publishAt }))).toBe(422);
  expect(await statusOf(decide(file, { action: 'assign', bucketId: await server.workspace.addBucket() }))).toBe(422);
  expect(await statusOf(server.workspace.api.post(`${file.path}/decision`, { body: approve }))).toBe(404);

  expect((await decide(file, { action: 'assign', bucketId: elsewhere })).body).toEqual({ assigned: true });
  expect((await decide(file, { ...approve, publishAt })).body).toEqual({ status: 'approved', assetId: target.assetId });
  expect([await textAt(target.url), await statusAt(`${target.url}?v=2`)]).toEqual(['old', 404]);
  await server.advance(hour);
  expect(await textAt(target.url)).toBe('new');
});

test('a requested file replaces its target, or becomes a new file if that is gone', async () => {
  const target = await space.put(space.bucket, 'terms.txt', 'old');
  const form = await space.addForm([{ replacementAssetId: target.assetId }]);
  const first = await sendOne(form, 'new');
  const late = await sendOne(form, 'late');
  await decide(first, { action: 'approve' });
  expect(await textAt(target.url)).toBe('new');
  await api.ok('DELETE', `/api/assets/${space.bucket}/objects`, { query: { key: 'terms.txt' } });
  expect((await decide(late, { action: 'approve' })).body.assetId).toBe(await space.assetAt('requests/a.txt'));
});

test('types and sizes are checked when announced, and again on the bytes', async () => {
  const form = await space.addForm([
    { acceptedTypes: ['image/*', '.pdf'], maxBytes: 5000 },
    { acceptedTypes: ['text/csv'] },
  ]);
  const answer = await form.start();
  const png = { filename: 'me.png', mime: 'image/png' };
  expect(await statusOf(answer.announce({ ...png, size: 5001 }))).toBe(413);
  expect(await statusOf(answer.announce({ mime: 'text/plain' }))).toBe(415);
  expect(await statusOf(answer.announce({ ...png, fieldId: randomUUID() }))).toBe(404);
  const abandoned = (await answer.announce(png)).body;
  expect(await statusOf(answer.confirm(abandoned.fileId))).toBe(422);

  const page = '<!doctype html><h1>Not a picture</h1>';
  expect((await answer.send(page, png)).status).toBe(415);
  expect((await answer.send(page, { filename: 'cv.pdf' })).status).toBe(415);
  expect(await statusOf(answer.confirm(abandoned.fileId))).toBe(404);
  expect(await statusOf(putBytes(abandoned.uploadUrl, 'abc'))).toBe(403);
  expect((await answer.send(await picture(), png)).status).toBe(200);
  expect((await answer.send('a,b\n1,2\n', { filename: 'a.csv', mime: 'application/vnd.ms-excel' }, 1)).status).toBe(
    200,
  );
  expect((await submissions())[0].files.map(({ mime }) => mime)).toEqual(['image/png', 'text/csv']);
});

test('previews show only harmless types, and last five minutes', async () => {
  const form = await space.addForm();
  let preview;
  for (const [bytes, filename, previewable] of [
    [await picture(), 'a.png', true],
    ['{}', 'a.json', true],
    ['<svg xmlns="http://www.w3.org/2000/svg"/>', 'a.svg', false],
    ['<!doctype html><p>Hi', 'a.html', false],
  ]) {
    preview = await api.ok('GET', `${(await sendOne(form, bytes, { filename })).path}/preview`);
    expect(preview).toMatchObject({ filename, previewable, expiresIn: 300 });
    const { headers } = await fetch(preview.url, { method: 'HEAD' });
    expect(headers.get('content-disposition')).toMatch(previewable ? /^inline/ : /^attachment/);
  }
  await server.advance(5 * minute);
  expect(await statusAt(preview.url)).toBe(403);
});

test('requested files can be edited until a submission starts', async () => {
  const form = await space.addForm([{}, {}]);
  const body = space.formBody([{ label: 'Added' }, { id: form.fields[1].id, label: 'Kept' }]);
  const { files } = await api.ok('PUT', form.path, { body });
  expect(files).toMatchObject([
    { label: 'Added', required: true },
    { id: form.fields[1].id, label: 'Kept' },
  ]);

  await form.start();
  expect(await statusOf(api.put(form.path, { body: { ...body, files: files.slice(1) } }))).toBe(409);
  const renamed = await api.ok('PUT', form.path, { body: { ...body, files, name: 'Renamed' } });
  expect(renamed).toMatchObject({ name: 'Renamed', filesLocked: true, submissionCount: 0, files });
});

test.each(['revoked', 'expired'])(
  'a form that is %s takes nothing more, and its files stay reviewable',
  async (end) => {
    const form = await space.addForm([{}, {}]);
    const answer = await form.start();
    const file = await answer.send('kept');
    await answer.announce({ size: 900 }, 1);
    if (end === 'revoked') expect(await api.ok('DELETE', form.path)).toEqual({ revoked: true });
    else await server.advance(day);

    const closed = [
      server.anonymous.get(form.link),
      answer.announce({}, 1),
      answer.confirm(file.fileId),
      answer.finish(),
    ];
    expect(await Promise.all(closed.map(statusOf))).toEqual([410, 410, 410, 410]);
    expect(await statusOf(api.put(form.path, { body: space.formBody() }))).toBe(409);
    expect(await statusOf(api.post(`${form.path}/rotate`))).toBe(409);
    expect(await space.reserved()).toBe(4);
    expect(await statusOf(decide(file, { action: 'approve' }))).toBe(200);
  },
);

test('rotating ends the old link and keeps submissions, which no other form reaches', async () => {
  const form = await space.addForm();
  const other = await space.addForm();
  const { id } = await form.start();
  const { publicPath } = await api.ok('POST', `${form.path}/rotate`);
  const finishAt = (link) => statusOf(server.anonymous.post(`${link}/submissions/${id}/complete`));
  expect([await finishAt(form.link), await finishAt(other.link)]).toEqual([404, 404]);
  expect(await finishAt(publicPath.replace('/request', '/api/public/request-forms'))).toBe(422);
  expect(await api.ok('GET', '/api/request-forms')).toMatchObject([{ id: other.id }, { publicPath }]);
});

test('forms are checked, and the plan counts the active ones', async () => {
  const small = await intakeWorkspace(server, { plan: 'hobby' });
  const create = (files, details) => small.owner.post('/api/request-forms', { body: small.formBody(files, details) });
  const foreign = await space.put(space.bucket, 'a.txt', 'a');
  for (const [files, details, status] of [
    [[], {}, 400],
    [Array(26).fill({}), {}, 400],
    [[{ acceptedTypes: Array(21).fill('.a') }], {}, 400],
    [[{ acceptedTypes: ['pdf or png'] }], {}, 422],
    [[{ maxBytes: 101 * MiB }], {}, 413],
    [[{ bucketId: space.bucket }], {}, 422],
    [[{ replacementAssetId: foreign.assetId }], {}, 422],
    [[{}], { expiresAt: ahead(server, -minute) }, 422],
    [[{}], { expiresAt: ahead(server, 367 * day) }, 422],
  ]) {
    expect(await statusOf(create(files, details)), JSON.stringify([files[0], details])).toBe(status);
  }
  const [first] = [await small.addForm(), await small.addForm([{}], { expiresAt: ahead(server, hour) })];
  expect((await create()).body).toMatchObject({ code: 409, message: { code: 'feature_limit_reached', limit: 2 } });
  await small.owner.ok('DELETE', first.path);
  await server.advance(hour);
  expect([await statusOf(create()), await statusOf(create()), await statusOf(create())]).toEqual([201, 201, 409]);
});

test('each public step has its own limit for an address', async () => {
  const link = '/api/public/request-forms/unknown';
  const id = randomUUID();
  const submission = `${link}/submissions/${randomUUID()}`;
  for (const [limit, method, path, body] of [
    [120, 'GET', link],
    [20, 'POST', `${link}/submissions`],
    [60, 'POST', `${submission}/uploads`, { fieldId: id, filename: 'a', size: 1 }],
    [60, 'POST', `${submission}/uploads/complete`, { fileId: id }],
    [30, 'POST', `${submission}/complete`],
  ]) {
    const call = () => server.anonymous.request(method, path, { body });
    const statuses = await Promise.all(Array.from({ length: limit }, () => statusOf(call())));
    expect(new Set(statuses), path).toEqual(new Set([404]));
    const refusal = await call();
    expect([refusal.status, Number(refusal.headers.get('retry-after')) > 60], path).toEqual([429, method === 'POST']);
  }
});
