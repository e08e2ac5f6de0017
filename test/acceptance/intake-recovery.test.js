// What an outsider has sent is neither lost nor doubled, and what is said of it stays true.
import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js';
import { beforeEach, expect, test } from 'vitest';
import { day, hour, KiB, MiB, noise, picture, putBytes, sha256, useServer } from '../support/index.js';
import { ahead, intakeWorkspace, statusOf, textAt } from '../support/intake.js';

const server = useServer();
let space;
let api;
let outsider;

beforeEach(async () => {
  space = await intakeWorkspace(server);
  ({ api } = space);
  outsider = server.anonymous;
});

const restrict = (settings) => api.ok('POST', `/api/assets/${space.bucket}/settings`, { body: settings });
const uploads = () => api.ok('GET', '/api/widget-submissions');
const obstacles = async () => (await space.inbox()).items.map(({ obstacle }) => obstacle);
const statuses = (...answers) => Promise.all(answers.map(statusOf));

test("every sender is refused by the bucket's rules, as announced and on the bytes", async () => {
  const request = await space.addRequest();
  const widget = await space.addWidget();
  const replacing = await space.addWidget({ mode: 'replace', assetId: request.assetId });
  const form = await space.addForm([{ maxBytes: 5 * MiB }]);
  const answer = await form.start();
  await restrict({ max_upload_mb: 1, allowed_extensions: ['png', 'bin'], allowed_mime_prefixes: ['image/'] });

  const large = { filename: 'a.png', size: MiB + 1 };
  for (const announce of [widget.initialize, replacing.initialize, answer.announce]) {
    const refused = [announce(large), announce({ filename: 'a.jpg' })];
    const zip = { filename: 'a.png', mime: 'application/zip', contentType: 'application/zip' };
    expect(await statuses(...refused, announce(zip))).toEqual([413, 415, 415]);
  }
  const unnamed = { filename: 'a.bin' };
  expect([(await widget.send('text', unnamed)).status, (await answer.send('text', unnamed)).status]).toEqual([
    422, 415,
  ]);
  expect(await statusOf(outsider.post(`${request.link}/upload`, { body: large }))).toBe(413);
  await expect(request.send('text', 'a.png')).rejects.toThrow('Only image files are accepted');
  expect((await space.inbox()).total).toBe(0);

  const limits = [
    await outsider.ok('GET', widget.link, { headers: { Origin: space.origin } }),
    await outsider.ok('GET', request.link),
    (await outsider.ok('GET', form.link)).files[0],
  ];
  expect(limits.map(({ maxBytes }) => maxBytes)).toEqual([MiB, MiB, MiB]);
  expect((await widget.send(await picture(), unnamed)).status).toBe(200);
  await api.ok('DELETE', `/api/assets/${space.bucket}`);
  expect(await statuses(widget.initialize(), replacing.initialize())).toEqual([409, 409]);
});

test('a failed upload keeps its bytes, returns to review, and goes to another bucket', async () => {
  const upload = await (await space.addWidget()).send('precious');
  const [{ id, expiresAt }] = (await space.inbox()).items;
  const spare = await space.addBucket();
  const foreign = await server.workspace.addBucket();
  const post = (step, body) => api.post(`${upload.path}/${step}`, { body });
  const obstacleIn = (bucketId) => api.get(`/api/inbox/${id}/obstacle`, { query: { bucketId } });
  expect([await obstacles(), await statusOf(post('reopen'))]).toEqual([[null], 409]);
  await restrict({ allowed_extensions: ['pdf'] });
  expect(await obstacles()).toEqual([expect.stringContaining('Only .pdf files')]);
  expect((await obstacleIn(spare)).body).toEqual({ obstacle: null });
  expect(await statuses(obstacleIn(foreign), post('approve', { bucketId: foreign }))).toEqual([422, 422]);
  expect(await uploads()).toMatchObject([{ status: 'awaiting_approval', canReopen: false }]);

  expect(await statusOf(post('approve'))).toBe(422);
  await server.advance(6 * day);
  expect(await uploads()).toMatchObject([{ status: 'failed', canReopen: true }]);
  expect(await space.inbox()).toEqual({ items: [], total: 0 });
  expect(await statusOf(post('approve', { bucketId: spare }))).toBe(409);
  expect((await statuses(post('reopen'), post('reopen'))).sort()).toEqual([200, 409]);
  await api.ok('DELETE', `/api/assets/${space.bucket}`);
  expect((await space.inbox()).items).toMatchObject([{ id, expiresAt, obstacle: 'Its bucket has been deleted.' }]);
  const { assetId } = (await post('approve', { bucketId: spare })).body;
  expect(await space.assetAt('widget-submissions/a.txt', spare)).toBe(assetId);
  expect([await textAt(space.linkTo(assetId)), await space.reserved()]).toEqual(['precious', 0]);
});

test('a rejection with a hash spares any other file', async () => {
  const request = await space.addRequest();
  await request.send('v2');
  await request.send('v6');
  const reject = (content) => api.post(`${request.path}/reject`, { body: { hash: sha256(content) } });
  expect(await reject('v2')).toMatchObject({ status: 409, body: { message: { code: 'candidate_changed' } } });
  expect((await space.inbox()).items).toMatchObject([{ hash: sha256('v6') }]);
  expect((await reject('v6')).body).toEqual({ rejected: true });
});

test('a respondent can ask what would be refused and what has arrived', async () => {
  const form = await space.addForm([{}, { acceptedTypes: ['.pdf'], required: false }]);
  const files = form.fields.map(({ id }) => ({ fieldId: id, filename: 'a.txt', size: 3 }));
  expect(await outsider.ok('POST', `${form.link}/check`, { body: { files } })).toEqual({
    refusals: [{ fieldId: form.fields[1].id, message: expect.stringContaining('not accepted') }],
  });
  const answer = await form.start({ name: 'Ana' });
  const read = ({ link }) => outsider.get(`${link}/submissions/${answer.id}`);
  await answer.send('abc');
  await answer.announce({ filename: 'b.pdf' }, 1);
  const arrived = [{ fieldId: form.fields[0].id, filename: 'a.txt' }];
  expect((await read(form)).body).toEqual({ name: 'Ana', email: null, isFinished: false, files: arrived });
  expect(await statusOf(read(await space.addForm()))).toBe(404);
  expect((await space.inbox()).items).toMatchObject([{ isUnfinished: true }]);
  await answer.finish();
  expect((await read(form)).body.isFinished).toBe(true);
  expect((await space.inbox()).items).toMatchObject([{ isUnfinished: false }]);
});

test('the check of a file’s first bytes refuses what its upload would, and nothing that it would take', async () => {
  const word = 'application/vnd.openxmlformats-officedocument.wordprocessingml.document';
  const zip = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false, dataDescriptor: false });
  await zip.add('[Content_Types].xml', new Uint8ArrayReader(Buffer.from(`<Override ContentType="${word}.main+xml"/>`)));
  await zip.add('word/media/a.bin', new Uint8ArrayReader(noise(100 * KiB)));
  const document = Buffer.from(await zip.close());
  // A tag of 32 KiB puts the first frame beyond what is checked.
  const tag = Buffer.concat([Buffer.from('49443303000000020000', 'hex'), Buffer.alloc(32 * KiB)]);
  const song = Buffer.concat([tag, Buffer.from('fffb9064', 'hex'), Buffer.alloc(32 * KiB)]);

  async function outcomes(rule, filename, bytes) {
    const form = await space.addForm([{ acceptedTypes: [rule], maxBytes: MiB }]);
    const head = bytes.subarray(0, 16 * KiB).toString('base64');
    const files = [{ fieldId: form.fields[0].id, filename, size: bytes.length, head }];
    const { refusals } = await outsider.ok('POST', `${form.link}/check`, { body: { files } });
    return [refusals.length, (await (await form.start()).send(bytes, { filename })).status];
  }
  expect(await outcomes('.pdf', 'a.pdf', await picture())).toEqual([1, 415]);
  expect(await outcomes('.pdf', 'a.pdf', document)).toEqual([1, 415]);
  expect(await outcomes(word, 'a.docx', document)).toEqual([0, 200]);
  expect(await outcomes('audio/*', 'a.mp3', song)).toEqual([0, 200]);
  await restrict({ allowed_mime_prefixes: ['image/'] });
  expect(await outcomes('*', 'a.png', Buffer.from('<html>'))).toEqual([1, 415]);
});

test("a widget's sender can ask what became of a session, but not what a reviewer decided", async () => {
  const stateOf = (widget, { sessionToken }) =>
    outsider.get(`${widget.link}/session`, {
      headers: { Origin: space.origin, Authorization: `Bearer ${sessionToken}` },
    });
  const widget = await space.addWidget();
  const auto = await space.addWidget({ approvalMode: 'auto', allowAutoPublish: true });
  const session = (await widget.initialize()).body;
  await putBytes(session.uploadUrl, 'abc');
  expect((await stateOf(widget, session)).body).toEqual({ status: 'uploading', assetId: null });
  expect(await statusOf(stateOf(auto, session))).toBe(401);
  const reviewed = await widget.send('abc');
  await api.ok('POST', `${reviewed.path}/approve`);
  expect((await stateOf(widget, reviewed)).body).toEqual({ status: 'awaiting_approval', assetId: null });
  const published = await auto.send('abc');
  expect((await stateOf(auto, published)).body).toEqual({ status: 'published', assetId: published.body.assetId });
});

test("a refused or abandoned attempt does not lock a form's files, and a received file does", async () => {
  const form = await space.addForm([{ acceptedTypes: ['.pdf'] }]);
  const isLocked = async () => (await api.ok('GET', '/api/request-forms'))[0].filesLocked;
  await form.start();
  expect(await isLocked()).toBe(true);
  await server.advance(6 * hour);
  expect(await isLocked()).toBe(false);
  expect(await statusOf((await form.start()).announce())).toBe(415);
  const answer = await form.start();
  expect((await answer.send('<!doctype html><p>Hi', { filename: 'a.pdf' })).status).toBe(415);
  await api.ok('PUT', form.path, { body: space.formBody([{ id: form.fields[0].id }]) });
  expect(await space.reserved()).toBe(0);
  await answer.send('abc');
  await server.advance(6 * hour);
  expect(await isLocked()).toBe(true);
});

test('an expired form opens again under its link, if the plan has room', async () => {
  const small = await intakeWorkspace(server, { plan: 'hobby' });
  const forms = [await small.addForm(), await small.addForm()];
  await server.advance(day);
  await small.addForm();
  const extend = ({ path }) => statusOf(small.owner.put(path, { body: small.formBody() }));
  expect([await extend(forms[0]), await extend(forms[1])]).toEqual([200, 409]);
  expect(await statuses(...forms.map(({ link }) => outsider.get(link)))).toEqual([200, 410]);
});

test("a form's limits for an address are those of its plan", async () => {
  const starts = async ({ link }) =>
    new Set(await statuses(...Array.from({ length: 21 }, () => outsider.post(`${link}/submissions`))));
  const small = await intakeWorkspace(server, { plan: 'hobby' });
  expect(await starts(await small.addForm())).toEqual(new Set([201, 429]));
  const form = await space.addForm();
  expect(await starts(form)).toEqual(new Set([201]));
  const answer = await form.start();
  expect(new Set(await statuses(...Array.from({ length: 61 }, () => answer.announce())))).toEqual(new Set([200]));
  await server.advance(hour);
});

test('an approval for later follows its schedule, whichever way the file came', async () => {
  const request = await space.addRequest();
  const cancelled = await space.addRequest();
  const ofForm = await space.put(space.bucket, 'form.txt', 'old');
  const ofWidget = await space.put(space.bucket, 'widget.txt', 'old');
  const formFile = await (await (await space.addForm([{ replacementAssetId: ofForm.assetId }])).start()).send('new');
  const upload = await (await space.addWidget({ mode: 'replace', assetId: ofWidget.assetId })).send('new');
  const body = { action: 'approve', publishAt: ahead(server, hour), rollbackAt: ahead(server, 2 * hour) };
  for (const { send } of [request, cancelled]) await send('new');
  for (const path of [`${request.path}/approve`, `${formFile.path}/decision`, `${upload.path}/approve`]) {
    await api.ok('POST', path, { body });
  }
  const seenBy = async ({ link }) => {
    const { status, publication } = await outsider.ok('GET', link);
    return `${status} ${publication.state}`;
  };
  const states = async () => [
    await seenBy(request),
    (await api.ok('GET', '/api/request-forms/submissions'))[0].files[0].publication.state,
    (await uploads())[0].publication.state,
  ];

  const schedules = `/api/assets/${cancelled.assetId}/scheduled-revisions`;
  const { scheduledJobId } = await api.ok('POST', `${cancelled.path}/approve`, { body });
  await api.ok('DELETE', `${schedules}/${scheduledJobId}`);
  expect(await seenBy(cancelled)).toBe('approved cancelled');
  await api.ok('POST', schedules, { body: { version: 2, publishAt: ahead(server, day) } });
  expect(await seenBy(cancelled)).toBe('scheduled waiting');

  expect(await states()).toEqual(['scheduled waiting', 'waiting', 'waiting']);
  await server.advance(hour);
  expect(await states()).toEqual(['approved published', 'published', 'published']);
  await server.advance(hour);
  expect(await states()).toEqual(['approved rolled_back', 'rolled_back', 'rolled_back']);
});
