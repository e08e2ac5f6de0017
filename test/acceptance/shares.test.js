import { beforeEach, describe, expect, test } from 'vitest';
import { behindProxy, newClient } from '../support/clients.js';
import { fillStatements } from '../support/fill-bucket.js';
import { day, hour, password, picture, useServer } from '../support/index.js';
import { ahead } from '../support/intake.js';
import { addShare, zipAt } from '../support/shares.js';

const server = useServer({ env: { ...behindProxy, HOLDFAST_COUNTRY_HEADER: 'CF-IPCountry' } });
let space;
let bucketId;

beforeEach(async () => {
  space = await server.addWorkspace({ name: 'Studio' });
  bucketId = await space.addBucket({ isPrivate: true });
});

const put = async (key, bytes = key) => (await space.put(bucketId, key, bytes)).assetId;
const shareFile = async (key, options) => addShare(space, { assetId: await put(key), ...options });
const shareFolder = (path, options) => addShare(space, { bucketId, path, ...options });
const moveFolder = (from_path, to_path, to_bucket_id) =>
  space.api.ok('POST', `/api/assets/${bucketId}/folders/move`, { query: { from_path, to_path, to_bucket_id } });
const statusAt = async (url, init) => (await fetch(url, init)).status;
const closure = async (share) => (await share.visit()).body.message?.code ?? 'open';
const names = async (share, query) => {
  const { folders, items } = (await share.visit(query)).body;
  return [...folders.map(({ path }) => path), ...items.map(({ name }) => name)];
};

describe('a share of a file', () => {
  test('shows the current revision, or the pinned one, and neither its id nor its history', async () => {
    await space.api.ok('POST', `/api/assets/${bucketId}/settings`, { body: { keep_revisions: 1 } });
    const assetId = await put('offer.txt', 'first');
    const following = await addShare(space, { assetId });
    const pinned = await addShare(space, { assetId, revision: 1, name: 'The offer' });
    expect(following).toMatchObject({ url: `${server.baseUrl}/s/${following.token}`, expiresAt: null, warnings: [] });
    const early = (await following.take()).body.url;
    await put('offer.txt', 'second');
    await server.advance(hour / 2);
    expect([await following.text(), await pinned.text()]).toEqual(['second', 'first']);
    expect(await (await fetch(`${early}?v=2`)).text()).toBe('first');
    const { body } = await pinned.visit();
    expect(body).toMatchObject({ name: 'The offer', kind: 'file', items: [{ name: 'offer.txt', size: 5 }] });
    expect(JSON.stringify([body, early])).not.toContain(assetId);
    expect(await following.text(await put('other.txt'))).toBe(404);
    expect(await statusAt(early.replace(following.id, pinned.id))).toBe(403);
    await server.advance(hour / 2);
    expect(await statusAt(early)).toBe(403);
  });

  test('gives three of twelve racing downloads, and ranges under the last grant are free', async () => {
    const share = await shareFile('big.txt', { maxDownloads: 3 });
    for (const url of [share.url, server.baseUrl + share.link]) expect(await statusAt(url)).toBe(200);
    const answers = await Promise.all(Array.from({ length: 12 }, () => share.take()));
    expect(answers.map(({ status }) => status).sort()).toEqual([...Array(3).fill(200), ...Array(9).fill(410)]);
    for (const { body } of answers.filter(({ status }) => status === 200)) {
      const response = await fetch(body.url, { headers: { Range: 'bytes=4-' } });
      expect([response.status, await response.text()]).toEqual([206, 'txt']);
    }
    expect([await closure(share), await share.read()]).toMatchObject([
      'share_spent',
      { downloads: 3, status: 'spent' },
    ]);
    const { items } = await space.owner.ok('GET', '/api/notifications');
    expect(items).toMatchObject([{ kind: 'share.downloaded', resource: { shareId: share.id } }]);
    await share.change({ maxDownloads: 4 });
    expect([await share.text(), await share.text()]).toEqual(['big.txt', 410]);
  });

  test('repeats a request with the same key for nothing, for the same revision and for an hour', async () => {
    const share = await shareFile('a.txt', { maxDownloads: 1 });
    const take = (key) => share.take(undefined, undefined, { 'Idempotency-Key': key });
    expect(await Promise.all([take('one'), take('one')])).toMatchObject([{ status: 200 }, { status: 200 }]);
    await put('a.txt', 'newer');
    await server.advance(hour / 2);
    expect([await (await fetch((await take('one')).body.url)).text(), (await take('two')).status]).toEqual([
      'a.txt',
      410,
    ]);
    await server.advance(hour / 2);
    expect([(await take('one')).status, (await share.read()).downloads]).toEqual([410, 1]);
  });

  test('with a password names nothing until it is unlocked, and records who came', async () => {
    const share = await shareFile('secret-plan.txt', { password, name: 'Secret title' });
    const other = await shareFile('b.txt', { password });
    expect((await share.visit()).body).toEqual({ locked: true, sender: 'Studio' });
    expect(await (await fetch(share.url)).text()).not.toMatch(/secret/i);
    expect([await share.text(), (await share.preview()).status, (await share.unlock('wrong')).status]).toEqual([
      401, 401, 401,
    ]);

    const { accessToken: access } = (await share.unlock(password)).body;
    expect([await names(share, { access }), await names(share, { access })]).toEqual(
      Array(2).fill(['secret-plan.txt']),
    );
    expect(await other.text(undefined, access)).toBe(401);
    const { url } = (await share.take(undefined, access, { 'CF-IPCountry': 'DE' })).body;
    expect((await share.read()).visits).toMatchObject([
      { kind: 'download', file: 'secret-plan.txt', revision: 1, country: 'DE' },
      { kind: 'view' },
      { kind: 'wrong_password' },
    ]);
    await share.change({ password: 'another password' });
    expect([await share.text(undefined, access), await statusAt(url)]).toEqual([401, 403]);
  });

  test('limits the guesses of one visitor', async () => {
    const share = await shareFile('a.txt', { password });
    const guesser = newClient();
    await Promise.all(Array.from({ length: 20 }, () => share.unlock('wrong', guesser)));
    expect([
      (await share.unlock(password, guesser)).status,
      (await share.unlock(password, newClient())).status,
    ]).toEqual([429, 200]);
  });

  test('says whether it is expired, revoked or in the trash, and its grants end with it', async () => {
    const expiring = await shareFile('a.txt', { expiresAt: ahead(server, hour / 2) });
    const revoked = await shareFile('b.txt');
    const trashed = await shareFile('c.txt');
    const lasting = await shareFile('d.txt');
    const closing = [expiring, revoked, trashed];
    const grants = await Promise.all(closing.map(async (share) => (await share.take()).body.url));
    await server.advance(hour / 2);
    await revoked.revoke();
    await space.api.ok('DELETE', `/api/assets/object/${trashed.assetId}`);
    expect(await Promise.all(closing.map(closure))).toEqual(['share_expired', 'share_revoked', 'share_gone']);
    for (const url of [...grants, ...closing.map((share) => share.url)]) expect(await statusAt(url)).toBe(410);
    const listed = async (query) => (await space.api.ok('GET', '/api/shares', { query })).items.map(({ path }) => path);
    expect([await listed(), await listed({ closed: true, limit: 2, cursor: lasting.id })]).toEqual([
      ['d.txt'],
      ['c.txt', 'b.txt'],
    ]);

    expect([(await expiring.change({ expiresAt: null })).status, (await revoked.change({ name: 'x' })).status]).toEqual(
      [200, 409],
    );
    await space.api.ok('POST', `/api/trash/${trashed.assetId}/restore`);
    await server.advance(400 * day);
    expect(await Promise.all(closing.map(closure))).toEqual(['open', 'share_revoked', 'open']);
  });

  test('with a limit previews only thumbnails, and warns of a public file', async () => {
    const assetId = await put('photo.png', await picture());
    const free = await addShare(space, { assetId });
    const full = await free.preview();
    await space.api.ok('PATCH', `/api/assets/object/${assetId}`, { body: { visibility: 'public' } });
    expect([full.headers.get('content-type'), (await free.read()).warnings]).toEqual(['image/png', []]);
    expect((await free.change({ maxDownloads: 1 })).body.warnings).toMatchObject([{ code: 'public_link' }]);
    expect([(await free.preview()).status, await statusAt(full.url)]).toEqual([403, 403]);
    expect((await free.preview({ thumbnail: true })).headers.get('content-type')).toBe('image/webp');
    expect((await free.read()).downloads).toBe(0);
  });

  test('spends nothing on a download that is refused', async () => {
    const share = await shareFile('in/a.txt', { maxDownloads: 1 });
    const folder = await shareFolder('in', { maxDownloads: 1 });
    await put('in/broken.pdf', '%PDF-1.7\nbroken');
    await space.api.ok('POST', `/api/assets/${bucketId}/settings`, { body: { pdf_sanitize_enabled: true } });
    expect((await folder.take()).body.message).toMatchObject({ code: 'pdf_sanitize_failed' });
    await space.api.ok('DELETE', `/api/assets/${bucketId}/objects`, { query: { key: 'in/broken.pdf' } });

    const scan = (status) =>
      server.sql(`update revisions set scan_status = '${status}' where file_id = '${share.assetId}'`);
    await scan('pending');
    expect([await names(share), await names(folder), await share.text(), await folder.text()]).toEqual([
      [],
      [],
      409,
      409,
    ]);
    await scan('clean');
    await space.api.ok('PUT', '/api/platform/delivery-policy', { body: { mode: 'allow', countries: ['DE'] } });
    const from = (country) => ({ 'CF-IPCountry': country });
    expect((await share.take(undefined, undefined, from('FR'))).status).toBe(451);
    const { url } = (await share.take(undefined, undefined, from('DE'))).body;
    expect([await statusAt(url, { headers: from('FR') }), await statusAt(url, { headers: from('DE') })]).toEqual([
      451, 200,
    ]);
    expect((await folder.read()).downloads).toBe(0);
    await server.settle();
    const counted = await server.sql(
      `select * from usage_counters where workspace_id = '${space.id}' and resource like 'deliver%'`,
    );
    expect(counted.flatMap(Object.values)).toContain('in/a.txt'.length);
  });
});

describe('a share of a folder', () => {
  test('shows its live contents, ends at the folder, and gives all for one use', async () => {
    const inside = await put('client/a.txt');
    const outside = [await put('client-two/b.txt'), await put('client')];
    const elsewhere = await space.put(await space.addBucket(), 'client/a.txt', 'other bucket');
    const share = await shareFolder('client', { maxDownloads: 5 });
    await put('client/raw/nul.txt', 'deep');
    expect([await names(share), await names(share, { path: 'raw' })]).toEqual([['raw/', 'a.txt'], ['nul.txt']]);
    expect((await share.visit()).body).toMatchObject({ name: 'client', fileCount: 2, size: 16 });
    expect((await share.visit({ path: '../client-two' })).status).toBe(404);
    for (const assetId of [...outside, elsewhere.assetId]) {
      expect([await share.text(assetId), (await share.preview({ assetId, thumbnail: true })).status]).toEqual([
        404, 404,
      ]);
    }
    expect(await zipAt((await share.take()).body.url)).toEqual({ 'a.txt': 'client/a.txt', 'raw/_nul.txt': 'deep' });

    const { url } = await server.anonymous.ok('POST', `${share.link}/downloads`, { query: { assetId: inside } });
    const onFile = () => space.api.ok('GET', '/api/shares', { query: { asset_id: inside } });
    expect([await (await fetch(url)).text(), await onFile()]).toMatchObject([
      'client/a.txt',
      { items: [{ id: share.id }] },
    ]);
    await space.api.ok('PATCH', `/api/assets/object/${inside}`, { body: { key: 'client-two/a.txt' } });
    expect([await statusAt(url), await share.text(inside), (await onFile()).items]).toEqual([404, 404, []]);
    expect((await share.read()).downloads).toBe(2);
  });

  test('follows renames and moves to another bucket, and outlasts being empty', async () => {
    const assetId = await put('work/client/a.txt');
    const shares = [await shareFolder('work/client/'), await shareFolder('work')];
    await moveFolder('work', 'archive/2026');
    await put('work/client/new.txt');
    const other = await space.addBucket();
    await moveFolder('archive', 'old', other);
    expect(await Promise.all(shares.map((share) => names(share)))).toEqual([['a.txt'], ['client/']]);
    expect(await shares[0].read()).toMatchObject({ bucketId: other, path: 'old/2026/client/' });
    await space.api.ok('DELETE', `/api/assets/object/${assetId}`);
    await space.put(other, 'old/2026/client/b.txt', 'b');
    expect(await names(shares[0])).toEqual(['b.txt']);
  });

  test.each([
    ['is deleted', () => space.api.ok('DELETE', `/api/assets/${bucketId}/folders`, { query: { path: 'top/client' } })],
    [
      'goes with its parent',
      () => space.api.ok('DELETE', `/api/assets/${bucketId}/folders`, { query: { path: 'top' } }),
    ],
    ['is merged into another', () => moveFolder('top/client', 'other/client')],
    ['is merged by the move of its parent', () => moveFolder('top', 'other')],
    ['is merged into the root', () => moveFolder('top/client', '/')],
  ])('ends for good when it %s', async (_how, change) => {
    await put('top/client/a.txt');
    await put('other/client/private.txt');
    const share = await shareFolder('top/client');
    const { url } = (await share.take()).body;
    await change();
    await put('top/client/later.txt');
    expect([await closure(share), await statusAt(url), (await share.change({ name: 'x' })).status]).toEqual([
      'share_gone',
      410,
      409,
    ]);
  });

  test('lists a large folder in pages', async () => {
    const like = await put('many/first.txt');
    await put('many/sub/a.txt');
    await server.sql(fillStatements({ like, to: 130, parent: "'many/'", name: "'n' || n" }));
    const share = await shareFolder('many');
    const { nextCursor: cursor } = (await share.visit()).body;
    const all = [...(await names(share)), ...(await names(share, { cursor }))];
    expect([all.length, new Set(all).size, (await share.visit({ cursor })).body.nextCursor]).toEqual([132, 132, null]);
  });
});

test("a share that cannot be what was asked for is refused, and another workspace's files cannot be shared", async () => {
  const assetId = await put('f/a.txt');
  const refused = [
    [{}, 422],
    [{ bucketId }, 422],
    [{ bucketId, path: '/' }, 422],
    [{ assetId, bucketId, path: 'f' }, 422],
    [{ bucketId, path: 'missing' }, 404],
    [{ bucketId, path: 'f', revision: 1 }, 422],
    [{ assetId, revision: 2 }, 404],
    [{ assetId, password: '' }, 422],
    [{ assetId, expiresAt: 'soon' }, 422],
    [{ assetId, expiresAt: '2001-01-01' }, 422],
    [{ assetId, maxDownloads: 0 }, 400],
    [{ assetId, max_downloads: 1 }, 400],
  ];
  for (const [body, status] of refused) {
    expect((await space.api.post('/api/shares', { body })).status, JSON.stringify(body)).toBe(status);
  }
  const { api } = await server.addWorkspace();
  for (const body of [{ assetId }, { bucketId, path: 'f' }])
    expect((await api.post('/api/shares', { body })).status).toBe(403);
  expect((await space.api.ok('GET', '/api/shares?closed=true')).items).toEqual([]);
  expect([await statusAt(`${server.baseUrl}/s/unknown`), await statusAt(`${server.deliveryUrl}/g/a.b.c`)]).toEqual([
    404, 403,
  ]);
});
