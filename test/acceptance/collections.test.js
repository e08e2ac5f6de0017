import { randomUUID } from 'node:crypto';
import { beforeEach, expect, test } from 'vitest';
import { atOnce, refusal, tally } from '../support/clients.js';
import { collectingWorkspace } from '../support/collections.js';
import { day, hour, password, picture, useServer } from '../support/index.js';
import { ahead, statusAt, statusOf, textAt } from '../support/intake.js';

const server = useServer();
let space;
let api;
beforeEach(async () => {
  space = await collectingWorkspace(server);
  api = space.api;
});

const create = (body, client = api) => client.post('/api/collections', { body: { name: 'Kit', ...body } });
const namesIn = async (kit) => (await kit.read()).items.map(({ name }) => name);

test('a collection begins private, is listed by its last change, and is deleted without its files', async () => {
  const made = await create({ name: ' Été / Press kit ' });
  expect(made).toMatchObject({
    status: 201,
    body: {
      name: 'Été / Press kit',
      description: null,
      slug: expect.stringMatching(/^ete-press-kit-[0-9a-f]{16}$/),
      url: `${server.baseUrl}/c/${made.body.slug}`,
      accessMode: 'private',
      expiresAt: null,
      noindex: true,
      viewCount: 0,
      downloadCount: 0,
      itemCount: 0,
      canCustomizeBranding: true,
      branding: { name: null, logoUrl: null, url: null, primaryColor: null, removeServiceBranding: false },
    },
  });
  const kit = await space.addCollection({ name: '写真' });
  expect(kit.slug).toMatch(/^collection-/);
  await create({ name: 'Newest' });
  const item = await kit.add('a.txt');
  const listed = async () => (await api.ok('GET', '/api/collections')).items.map((row) => [row.name, row.itemCount]);
  expect(await listed()).toEqual([
    ['写真', 1],
    ['Newest', 0],
    ['Été / Press kit', 0],
  ]);

  expect(await statusOf(api.delete(kit.path))).toBe(204);
  expect([await statusOf(api.get(kit.path)), await statusOf(kit.visit())]).toEqual([404, 404]);
  expect(await textAt(space.linkTo(item.assetId))).toBe('a.txt');
});

test('bad input is refused with its field, when a collection is made and when it is changed', async () => {
  const kit = await space.addCollection();
  for (const [body, cause] of [
    [{ name: ' ' }, 'name'],
    [{ name: 'x'.repeat(201) }, 'name'],
    [{ description: 'x'.repeat(2001) }, 'description'],
    [{ accessMode: 'password' }, 'password'],
    [{ accessMode: 'public', password }, 'no password is asked for'],
    [{ password: 'x'.repeat(7) }, 'password'],
    [{ password: 'x'.repeat(129) }, 'password'],
    [{ accessMode: 'expiring' }, 'expiresAt'],
    [{ accessMode: 'expiring', expiresAt: ahead(server, -1000) }, 'future'],
    [{ expiresAt: '2031-02-30T00:00' }, 'expiresAt'],
    [{ brandUrl: 'javascript:alert(1)//https://a.example' }, 'brandUrl'],
    [{ brandUrl: 'https://user:secret@a.example' }, 'brandUrl'],
    [{ brandLogoUrl: 'http://a.example/logo.png' }, 'brandLogoUrl'],
    [{ primaryColor: '#fff' }, 'primaryColor'],
    [{ accentColor: '#000000;background:red' }, 'accentColor'],
  ]) {
    const refused = { status: 422, body: { message: expect.stringContaining(cause) } };
    expect([await create(body), await api.patch(kit.path, { body })], cause).toMatchObject([refused, refused]);
  }
  for (const body of [{ name: undefined }, { accessMode: 'open' }]) expect(await statusOf(create(body))).toBe(400);
  expect((await kit.read()).updatedAt).toBe(kit.updatedAt);
  expect(await statusOf(create({ name: '🙂'.repeat(200), description: 'x'.repeat(2000) }))).toBe(201);
});

test('a change keeps what it omits, a saved password and expiry included', async () => {
  const expiresAt = '2099-01-01T09:00:00+09:00';
  const kit = await space.addCollection({
    description: 'Logos',
    noindex: false,
    accessMode: 'private',
    password,
    expiresAt,
    brandName: 'Acme',
  });
  expect(await kit.change({ name: 'Renamed', accessMode: 'password' })).toMatchObject({
    slug: kit.slug,
    description: 'Logos',
    noindex: false,
    itemCount: null,
    hasPassword: true,
    expiresAt: '2099-01-01T00:00:00.000000',
    branding: { name: 'Acme' },
  });
  expect(await statusOf(api.patch(kit.path, { body: { password: null } }))).toBe(422);
  expect((await kit.change({ accessMode: 'expiring' })).accessMode).toBe('expiring');
  expect(await kit.change({ expiresAt: null, description: null })).toMatchObject({
    expiresAt: null,
    description: null,
  });
  const [stored] = await server.sql(`select password_hash from collections where id = '${kit.id}'`);
  expect(stored.password_hash).toMatch(/^\$argon2id\$/);
});

test('the plan bounds the number of collections and their branding', async () => {
  const small = await collectingWorkspace(server, { plan: 'pro', name: 'Corner Café' });
  const brand = { brandName: 'Acme', brandUrl: 'https://acme.example', primaryColor: '#102030' };
  const kit = await small.addCollection({ ...brand, removeServiceBranding: true });
  const shown = async () => (await kit.visit()).body.branding;
  expect(await shown()).toMatchObject({ name: 'Acme', primaryColor: '#102030', showServiceBranding: false });

  await server.workspace.owner.ok('PATCH', `/api/admin/workspaces/${small.id}`, { body: { plan: 'hobby' } });
  expect(await shown()).toMatchObject({
    name: 'Corner Café',
    url: null,
    primaryColor: '#1d2126',
    showServiceBranding: true,
  });
  for (const body of [brand, { removeServiceBranding: true }]) {
    expect(tally([await create(body, small.owner), await small.owner.patch(kit.path, { body })])).toEqual({ 403: 2 });
  }
  expect((await kit.change({ brandUrl: null, removeServiceBranding: false })).canCustomizeBranding).toBe(false);
  expect(tally(await atOnce(6, () => create({}, small.owner)))).toEqual({ 201: 2, feature_limit_reached: 4 });
});

test('viewers and reading keys change nothing, and another workspace finds nothing', async () => {
  const kit = await space.addCollection();
  const item = await kit.add('a.txt');
  const other = await collectingWorkspace(server);
  const reads = (client) => Promise.all([client.get(kit.path), client.get(`${kit.path}/analytics`)]);
  const writes = (client) =>
    Promise.all([
      client.patch(kit.path, { body: { name: 'Mine' } }),
      client.post(`${kit.path}/items`, { body: { assetId: item.assetId } }),
      client.put(`${kit.path}/items/order`, { body: { itemIds: [item.id] } }),
      client.patch(item.path, { body: { version: 1 } }),
      client.delete(item.path),
      client.delete(kit.path),
    ]);
  for (const reader of [await space.addMember('viewer'), await space.addKey(['assets:read'])]) {
    expect(tally(await reads(reader))).toEqual({ 200: 2 });
    expect([...(await writes(reader)), await create({}, reader)].map(({ status }) => status)).toEqual(
      Array(7).fill(403),
    );
  }
  expect(tally([...(await reads(other.api)), ...(await writes(other.api))])).toEqual({ 404: 8 });
  const theirs = await other.addCollection();
  expect(await statusOf(other.api.post(`${theirs.path}/items`, { body: { assetId: item.assetId } }))).toBe(422);
  expect(await statusOf(other.api.delete(`${theirs.path}/items/${item.id}`))).toBe(404);
  expect(await statusAt(item.download.replace(kit.slug, theirs.slug))).toBe(404);
});

test('items go to the end, once each, and are ordered all together', async () => {
  const kit = await space.addCollection();
  const png = await picture();
  const a = await kit.add('a.png', png);
  const b = await kit.add('b.txt');
  const c = await kit.add('c.txt', 'c', { version: 1 });
  expect([a, c]).toMatchObject([
    { position: 0, pinnedVersion: null },
    { position: 2, pinnedVersion: 1 },
  ]);
  expect((await kit.read()).items[0]).toMatchObject({
    id: a.id,
    assetId: a.assetId,
    version: 1,
    pinned: false,
    mime: 'image/png',
    byteSize: png.length,
    width: 120,
    height: 80,
    previewUrl: new URL(a.preview).pathname,
  });

  const order = (itemIds) => api.put(`${kit.path}/items/order`, { body: { itemIds } });
  for (const wrong of [[], [a.id, b.id], [a.id, b.id, b.id], [a.id, b.id, randomUUID()], [a.id, b.id, c.id, c.id]]) {
    expect(await statusOf(order(wrong))).toBe(422);
  }
  expect((await order([c.id, a.id, b.id])).body).toEqual({ updated: true });
  expect(await kit.shown()).toEqual(['c.txt', 'a.png', 'b.txt']);

  expect([await statusOf(api.delete(a.path)), await statusOf(api.delete(a.path))]).toEqual([204, 404]);
  const add = (body) => api.post(`${kit.path}/items`, { body: { assetId: a.assetId, ...body } });
  for (const body of [{ assetId: randomUUID() }, { version: 2 }, { version: 0 }, { version: 2 ** 40 }]) {
    expect(await statusOf(add(body))).toBe(422);
  }
  expect(tally(await atOnce(4, () => add()))).toEqual({ 201: 1, 409: 3 });
  const places = (await kit.read()).items.map(({ name, position }) => `${position} ${name}`);
  expect(places).toEqual(['0 c.txt', '1 b.txt', '2 a.png']);
});

test('a pin holds its revision against replacement, deletion and retention', async () => {
  const bucket = await space.addBucket({ settings: { keep_revisions: 1 } });
  const kit = await space.addCollection();
  const item = await kit.add('a.txt', 'one', { bucket });
  const pin = (version) => api.patch(item.path, { body: { version } });
  expect([await statusOf(pin(9)), (await pin(1)).body]).toEqual([422, { updated: true, pinnedVersion: 1 }]);
  expect(await statusOf(api.patch(`${kit.path}/items/${randomUUID()}`, { body: { version: 1 } }))).toBe(404);
  for (const text of ['two', 'three']) await space.put(bucket, 'a.txt', text);
  expect([await textAt(item.download), (await kit.read()).items]).toMatchObject([
    'one',
    [{ version: 1, pinned: true }],
  ]);
  const remove = () => api.delete(`/api/assets/${item.assetId}/versions/1`);
  expect(await remove()).toMatchObject(
    refusal(409, 'revision_in_use', { message: expect.stringContaining('Press kit') }),
  );

  expect((await pin(null)).body).toEqual({ updated: true, pinnedVersion: null });
  expect([await textAt(item.download), await statusOf(remove())]).toEqual(['three', 200]);
});

test('files that are trashed, deleted or in a deleted bucket are not offered', async () => {
  const kit = await space.addCollection();
  const bucket = await space.addBucket();
  const gone = [
    await kit.add('trashed'),
    await kit.add('deleted', 'x', { version: 1 }),
    await kit.add('b', 'x', { bucket }),
  ];
  await kit.add('kept');
  const objects = `/api/assets/${space.bucket}/objects`;
  await api.ok('DELETE', objects, { query: { key: 'trashed', trash: true } });
  await api.ok('DELETE', objects, { query: { key: 'deleted' } });
  await api.ok('DELETE', `/api/assets/${bucket}`);
  expect(await statusOf(api.post(`${kit.path}/items`, { body: { assetId: gone[0].assetId } }))).toBe(422);
  expect([await namesIn(kit), await kit.shown()]).toEqual([['kept'], ['kept']]);
  for (const { download } of gone) expect(await statusAt(download)).toBe(404);
});

test('a widget appends what is approved, and outlives its collection', async () => {
  const kit = await space.addCollection();
  const first = await kit.add('first.txt');
  const foreign = await (await collectingWorkspace(server)).addCollection();
  expect(await statusOf(api.post('/api/widgets', { body: space.widgetBody({ collectionId: foreign.id }) }))).toBe(422);
  const widget = await space.addWidget({ collectionId: kit.id });
  const upload = await widget.send('new');
  expect(await kit.shown()).toEqual(['first.txt']);
  await api.ok('POST', `${upload.path}/approve`);
  const replacer = await space.addWidget({ collectionId: kit.id, mode: 'replace', assetId: first.assetId });
  await api.ok('POST', `${(await replacer.send('again')).path}/approve`);
  expect(await kit.shown()).toEqual(['first.txt', 'a.txt']);

  const late = await widget.send('late');
  await api.ok('DELETE', kit.path);
  expect(await statusOf(api.post(`${late.path}/approve`))).toBe(200);
  expect((await api.ok('GET', '/api/widgets')).map(({ collectionId }) => collectionId)).toEqual([null, null]);
});

test('a pinned revision that is approved for later stays out of the portal until then', async () => {
  const kit = await space.addCollection();
  const request = await space.addRequest();
  await request.send('embargoed');
  await api.ok('POST', `${request.path}/approve`, { body: { publishAt: ahead(server, hour) } });
  const { id } = await api.ok('POST', `${kit.path}/items`, { body: { assetId: request.file.assetId, version: 2 } });
  const url = (verb) => `${server.baseUrl}${kit.link}/items/${id}/${verb}`;
  expect([await kit.shown(), (await kit.read()).items[0].hiddenReason]).toEqual([[], 'unpublished']);
  expect([await statusAt(url('preview')), await statusAt(url('download'))]).toEqual([404, 404]);
  expect(await textAt(kit.archive)).not.toContain('embargoed');
  await server.advance(hour);
  expect(await textAt(url('download'))).toBe('embargoed');
  expect(await textAt(kit.archive)).toContain('embargoed');
});

test('analytics count views and downloads by day, and report the last 90 active days', async () => {
  await server.advance(day - (server.now() % day) + hour);
  const today = () => new Date(server.now()).toISOString().slice(0, 10);
  const kit = await space.addCollection();
  const first = today();
  const [item] = [await kit.add('a.txt'), await kit.add('b.txt')];
  await atOnce(5, () => kit.visit());
  await Promise.all([kit.visit({ count: false }), textAt(kit.url), textAt(item.preview), textAt(item.download)]);
  await Promise.all([statusAt(item.download), statusAt(kit.archive)]);
  expect((await fetch(item.download, { headers: { Range: 'bytes=2-' } })).status).toBe(206);
  await server.advance(2 * day);
  await textAt(kit.archive);
  const days = [
    { day: first, views: 5, downloads: 1 },
    { day: today(), views: 0, downloads: 2 },
  ];
  expect(await kit.analytics()).toEqual({ viewCount: 5, downloadCount: 3, days });

  const old = Array.from({ length: 100 }, (_, index) => `('${kit.id}', '${1900 + index}-01-01', 1, 0)`);
  await server.sql(`insert into collection_days values ${old.join()} returning day`);
  const reported = (await kit.analytics()).days;
  expect([reported.length, reported[0].day, reported.slice(-2)]).toEqual([90, '1912-01-01', days]);
});
