import { beforeEach, expect, test } from 'vitest';
import { collectingWorkspace } from '../support/collections.js';
import { fillStatements } from '../support/fill-bucket.js';
import { hour, picture, putBytes, useServer } from '../support/index.js';
import { ahead } from '../support/intake.js';

const server = useServer();
let space;
let closed;
let open;

beforeEach(async () => {
  space = await collectingWorkspace(server);
  closed = await space.addBucket({ isPrivate: true });
  open = await space.addBucket();
});

const patch = ({ assetId }, body) => space.api.patch(`/api/assets/object/${assetId}`, { body });
const copy = ({ assetId }, body) => space.api.post(`/api/assets/object/${assetId}/copy`, { body });
const stat = ({ assetId }) => space.api.ok('GET', `/api/assets/object/${assetId}/stat`);
const folder = (verb, from_path, to_path, to_bucket_id) =>
  space.api.post(`/api/assets/${closed}/folders/${verb}`, { query: { from_path, to_path, to_bucket_id } });
const answerAt = async (url) => {
  const response = await fetch(url);
  return response.ok ? response.text() : response.status;
};

async function tree(bucket_id) {
  const { items, folders } = await space.api.ok('GET', '/api/assets/objects', {
    query: { bucket_id, includeFolders: true },
  });
  return [...folders.map(({ path }) => path), ...items.map(({ key }) => key)].sort();
}

test('details are set at upload or later, kept through replacements, found by search and shown on portals', async () => {
  const details = { alt: 'A red kettle', description: 'Enamel', tags: ['kitchen'], fields: { sku: 'K-204', stock: 3 } };
  const files = [{ filename: 'k.txt', size: 1, ...details }];
  const batch = await space.api.ok('POST', '/api/upload-batches', { body: { bucketId: open, files } });
  await putBytes(batch.files[0].uploadUrl, 'k');
  await space.api.ok('POST', `/api/upload-batches/${batch.id}/complete`);
  await server.settle();
  const file = { assetId: (await space.upload(open, 'k.txt', 'again')).objectAssetId };
  expect(await stat(file)).toMatchObject(details);

  const found = async (q) => (await space.api.ok('GET', '/api/assets/_search', { query: { q } })).items.length;
  expect(await Promise.all(['RED KET', 'enamel', 'kitchen', 'k-204', 'kettle enamel'].map(found))).toEqual([
    1, 1, 1, 1, 0,
  ]);
  expect((await patch(file, { description: null, fields: {} })).body).toMatchObject({
    ...details,
    description: null,
    fields: {},
  });
  expect([await found('enamel'), (await patch(file, { alt: 'x'.repeat(1001) })).status]).toEqual([0, 400]);
  const kit = await space.addCollection();
  await space.api.ok('POST', `${kit.path}/items`, { body: file });
  expect((await kit.visit()).body.items).toMatchObject([{ alt: 'A red kettle' }]);
});

test('a move to another bucket keeps link, history, schedule and collection, and opens nothing', async () => {
  const kit = await space.addCollection();
  const file = await kit.add('in/a.txt', 'one', { bucket: closed });
  await space.put(closed, 'in/a.txt', 'two');
  await space.put(closed, 'in/stays.txt', 'x');
  const schedule = { version: 1, publishAt: ahead(server, hour) };
  await space.api.ok('POST', `/api/assets/${file.assetId}/scheduled-revisions`, { body: schedule });
  const stamp = () => space.api.ok('GET', `/api/assets/${closed}/objects?prefix=in&rev_only=true`);
  const before = await stamp();

  expect((await patch(file, { bucketId: open })).body).toMatchObject({
    bucketId: open,
    key: 'in/a.txt',
    visibility: 'private',
  });
  const url = space.linkTo(file.assetId);
  expect([await answerAt(url), await tree(open), await kit.shown()]).toEqual([
    expect.any(Number),
    ['in/', 'in/a.txt'],
    ['a.txt'],
  ]);
  expect(await stamp()).not.toEqual(before);
  const search = { q: 'a.txt', scope: 'bucket', bucket_id: open };
  expect((await space.api.ok('GET', '/api/assets/_search', { query: search })).items).toHaveLength(1);

  await patch(file, { visibility: 'inherit' });
  expect([await answerAt(url), await answerAt(`${url}?v=1`)]).toEqual(['two', 'one']);
  await server.advance(hour);
  await server.settle();
  await space.api.ok('DELETE', `/api/assets/${closed}`);
  expect(await answerAt(url)).toBe('one');
  await patch(file, { bucketId: await space.addBucket({ isPrivate: true }), key: 'b.txt' });
  expect([await answerAt(url), await tree(open)]).toEqual([expect.any(Number), []]);
});

test("a move or a copy obeys the destination's policy, and a refusal changes nothing", async () => {
  const file = await space.put(closed, 'f/a.txt', 'x'.repeat(2 ** 20 + 1));
  await space.put(open, 'f/a.txt', 'taken');
  const destinations = [
    [await space.addBucket({ settings: { allowed_mime_prefixes: ['image/'] } }), 415],
    [await space.addBucket({ settings: { allowed_extensions: ['png'] } }), 415],
    [await space.addBucket({ settings: { max_upload_mb: 1 } }), 413],
    [open, 409],
    [await server.workspace.addBucket(), 403],
  ];
  for (const [bucketId, status] of destinations) {
    const answers = [
      await patch(file, { bucketId, tags: ['moved'] }),
      await copy(file, { bucketId }),
      await folder('move', 'f', 'f', bucketId),
      await folder('copy', 'f', 'f', bucketId),
    ];
    expect(answers.map((answer) => answer.status)).toEqual(Array(4).fill(status));
    if (status !== 403) expect(JSON.stringify(answers[2].body)).toContain('f/a.txt: ');
  }
  expect(await stat(file)).toMatchObject({ bucketId: closed, visibility: 'inherit', tags: [] });
});

test('a copy is a new file on the same blob, no more public than its source', async () => {
  await space.put(closed, 'a.png', 'draft');
  const bytes = await picture();
  const file = await space.put(closed, 'a.png', bytes);
  await patch(file, { alt: 'Kettle', tags: ['red'] });
  await space.api.ok('POST', `/api/assets/${open}/settings`, { body: { default_public: true } });
  const { status, body } = await copy(file, { bucketId: open });
  expect([status, body]).toMatchObject([201, { key: 'a.png', alt: 'Kettle', tags: ['red'], visibility: 'private' }]);
  expect((await copy(file, { ifTaken: 'rename' })).body).toMatchObject({ key: 'a (2).png', visibility: 'inherit' });
  const blobs = await server.sql(
    `select distinct blob_id from revisions where workspace_id = '${space.id}' and mime = 'image/png'`,
  );
  expect(blobs).toHaveLength(1);

  await space.api.ok('DELETE', `/api/assets/${closed}`);
  await server.advance(hour);
  await server.settle();
  await patch({ assetId: body.objectAssetId }, { visibility: 'public' });
  const url = space.linkTo(body.objectAssetId);
  expect([Buffer.from(await (await fetch(url)).arrayBuffer()), await answerAt(`${url}?v=2`)]).toEqual([bytes, 404]);
});

test('a folder of several steps is copied, and moved to another bucket, with its empty folders', async () => {
  const first = await space.put(closed, 'f/sub/first', 'x');
  await server.sql(fillStatements({ like: first.assetId, to: 29, parent: "'f/sub/'", name: "'n' || n" }));
  await space.api.ok('POST', `/api/assets/${closed}/folders`, { query: { path: 'f/empty' } });
  const before = await tree(closed);
  const under = (path) => before.map((key) => path + key.slice(1));

  for (const [from, to, status] of [
    ['f', 'f/in', 400],
    ['none', 'g', 404],
    ['/', 'g', 400],
  ]) {
    expect((await folder('copy', from, to)).status).toBe(status);
  }
  expect((await folder('copy', 'f', 'g')).body).toEqual({ copied: 30, skipped: 0 });
  expect((await folder('move', 'f', 'h', open)).body).toEqual({ renamed: true, moved: 30, skipped: 0 });
  expect([await tree(closed), await tree(open)]).toEqual([under('g'), under('h')]);
  expect(await stat(first)).toMatchObject({ bucketId: open, key: 'h/sub/first', effectiveVisibility: 'private' });
});
