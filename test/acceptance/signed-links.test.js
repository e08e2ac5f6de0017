import { beforeAll, describe, expect, test } from 'vitest';
import { bytesOf, day, minute, picture, rawRequest, useServer } from '../support/index.js';
import { inspect, near, red } from '../support/pictures.js';

const server = useServer();
let workspace;
let api;
let bucket;

beforeAll(async () => {
  ({ workspace } = server);
  ({ api } = workspace);
  bucket = await workspace.addBucket({ isPrivate: true });
});

const sign = (assetId, query) => api.ok('POST', `/api/assets/${assetId}/signed-url`, { query });
const preview = (assetId, query) => api.get(`/api/assets/object/${assetId}/preview`, { query });
const statusOf = async (url, options) => (await rawRequest(url, options)).status;
const textAt = async (url) => (await rawRequest(url)).text;

async function expectRanges(url) {
  for (const [range, text] of [
    ['0-1', '01'],
    ['5-', '56789'],
    ['-3', '789'],
  ]) {
    expect(await rawRequest(url, { headers: { range: `bytes=${range}` } })).toMatchObject({ status: 206, text });
  }
  expect(await statusOf(url, { headers: { range: 'bytes=10-' } })).toBe(416);
}

describe('signed links', () => {
  test('are listed with whether their revision is gone', async () => {
    const { assetId } = await workspace.put(bucket, 'pinned.txt', 'one');
    await workspace.put(bucket, 'pinned.txt', 'two');
    for (const revision of [1, 2, undefined])
      await api.ok('POST', `/api/assets/${assetId}/signed-url`, { query: { revision } });
    await api.ok('DELETE', `/api/assets/${assetId}/versions/1`);
    const { items } = await api.ok('GET', `/api/assets/${assetId}/signed-urls`);
    expect(items.filter((grant) => grant.revisionDeleted)).toMatchObject([{ revisionNumber: 1 }]);
  });

  test('open one private file, uncached, until the request after a revocation', async () => {
    const { assetId, url } = await workspace.put(bucket, 'a.txt', '0123456789');
    const other = await workspace.put(bucket, 'b.txt', 'other');
    const { status, body: grant } = await api.post(`/api/assets/${assetId}/signed-url`, {
      query: { name: ' For Ada ' },
    });
    expect([status, grant.name, grant.revisionNumber]).toEqual([201, 'For Ada', null]);
    const link = `${url}?fbclid=1&token=${grant.token}`;
    const noStore = 'private, no-store, max-age=0';
    expect(await rawRequest(link)).toMatchObject({
      text: '0123456789',
      headers: { 'cache-control': noStore, 'cdn-cache-control': noStore },
    });
    await expectRanges(link);
    for (const refused of [
      url,
      `${url}?token=`,
      `${url}?token=wrong`,
      `${url}?v=9`,
      `${other.url}?token=${grant.token}`,
    ]) {
      expect(await statusOf(refused, { headers: { 'if-none-match': '*' } })).toBe(403);
    }

    expect((await api.delete(`/api/assets/${other.assetId}/signed-urls/${grant.id}`)).body.message).toBe(
      'Signed access grant not found',
    );
    expect(await statusOf(link)).toBe(200);
    for (const _ of ['first', 'again']) {
      expect(await api.ok('DELETE', `/api/assets/${assetId}/signed-urls/${grant.id}`)).toEqual({ revoked: true });
      expect(await statusOf(link)).toBe(403);
    }
    const { token, ...listed } = grant;
    expect((await api.ok('GET', `/api/assets/${assetId}/signed-urls`)).items).toEqual([
      { ...listed, revisionDeleted: false, revokedAt: expect.any(String), createdAt: expect.any(String) },
    ]);
  });

  test('follow the current revision, unless made for one', async () => {
    const { assetId, url } = await workspace.put(bucket, 'c.txt', 'one');
    const following = await sign(assetId);
    const pinned = await sign(assetId, { revision: 1 });
    expect(await statusOf(`${url}?token=${pinned.token}`)).toBe(403);
    await workspace.put(bucket, 'c.txt', 'two');
    expect(await textAt(`${url}?token=${following.token}`)).toBe('two');
    expect(await rawRequest(`${url}?v=1&token=${pinned.token}`)).toMatchObject({
      text: 'one',
      headers: { 'cache-control': 'private, no-store, max-age=0' },
    });
    expect(await statusOf(`${url}?v=2&token=${pinned.token}`)).toBe(403);
    expect((await api.post(`/api/assets/${assetId}/signed-url?revision=3`)).body).toMatchObject({
      code: 404,
      message: 'Revision not found',
    });
  });

  test('made on a bucket, open the files of that bucket alone', async () => {
    const inside = await workspace.put(bucket, 'deep/d.txt', 'inside');
    const outside = await workspace.put(await workspace.addBucket({ isPrivate: true }), 'd.txt', 'outside');
    const { id, token } = await sign(bucket);
    expect(await textAt(`${inside.url}?token=${token}`)).toBe('inside');
    expect(await statusOf(`${outside.url}?token=${token}`)).toBe(403);
    await api.ok('DELETE', `/api/assets/${bucket}/signed-urls/${id}`);
    expect(await statusOf(`${inside.url}?token=${token}`)).toBe(403);
  });

  test('take image parameters, and without a token nothing is rendered', async () => {
    const { assetId, url } = await workspace.put(bucket, 'e.png', await picture());
    expect(await statusOf(`${url}?w=30`)).toBe(403);
    expect(await server.sql(`select key from renditions where file_id = '${assetId}'`)).toEqual([]);
    const { token } = await sign(assetId);
    expect((await inspect(await bytesOf(fetch(`${url}?token=${token}&w=30`)))).size).toEqual([30, 20]);
    expect(await textAt(`${url}?showcase&token=${token}`)).toContain(`src="/a/${assetId}?token=${token}"`);
    expect([await statusOf(`${url}?w=30`), await statusOf(`${url}?showcase`)]).toEqual([403, 403]);
  });

  test('last from a minute to 30 days, and are listed newest first', async () => {
    const { assetId, url } = await workspace.put(bucket, 'f.txt', 'f');
    const grants = [
      await sign(assetId, { ttl: 1 }),
      await sign(assetId),
      await sign(assetId, { ttl: 1e9, name: '🙂'.repeat(300) }),
    ];
    const { items } = await api.ok('GET', `/api/assets/${assetId}/signed-urls`);
    expect(items.map((item) => Date.parse(`${item.expiresAt}Z`) - Date.parse(`${item.createdAt}Z`))).toEqual([
      30 * day,
      5 * minute,
      minute,
    ]);
    expect(items[0].name).toBe('🙂'.repeat(200));
    await server.advance(minute);
    expect(await Promise.all(grants.map(({ token }) => statusOf(`${url}?token=${token}`)))).toEqual([403, 200, 200]);
  });

  test('are ignored on a public file, and belong to their workspace', async () => {
    const { assetId, url } = await workspace.put(await workspace.addBucket(), 'g.txt', 'g');
    expect(await textAt(`${url}?token=wrong`)).toBe('g');
    const { api: stranger } = await server.addWorkspace();
    const { id } = await sign(assetId);
    const answers = [
      await stranger.post(`/api/assets/${assetId}/signed-url`),
      await stranger.post(`/api/assets/${bucket}/signed-url`),
      await stranger.get(`/api/assets/${assetId}/signed-urls`),
      await stranger.delete(`/api/assets/${assetId}/signed-urls/${id}`),
      await stranger.get(`/api/assets/object/${assetId}/preview`),
    ];
    expect(answers.map(({ status }) => status)).toEqual([403, 403, 403, 403, 403]);
  });
});

describe('previews', () => {
  test('open a private revision for five minutes', async () => {
    const { assetId } = await workspace.put(bucket, 'h.txt', '0123456789');
    await workspace.put(bucket, 'h.txt', 'newer');
    const { url } = (await preview(assetId, { v: 1 })).body;
    await expectRanges(url);
    expect(await rawRequest((await preview(assetId, { download: true })).body.url)).toMatchObject({
      text: 'newer',
      headers: {
        'content-disposition': 'attachment; filename="h.txt"',
        'cache-control': 'private, no-store, max-age=0',
      },
    });
    expect(await statusOf(url.replace('/t/e', '/t/f'))).toBe(403);
    await server.advance(5 * minute);
    expect(await statusOf(url)).toBe(403);
  });

  test('give a WebP thumbnail 480 pixels wide', async () => {
    const { assetId } = await workspace.put(
      bucket,
      'i.png',
      await picture({ width: 960, height: 640, colour: '#ff0000' }),
    );
    const thumbnail = await inspect(await bytesOf(fetch((await preview(assetId, { thumbnail: true })).body.url)));
    expect([thumbnail.format, thumbnail.size, thumbnail.at(0.5, 0.5)]).toEqual(['webp', [480, 320], near(red)]);
    await server.sql(`update revisions set byte_size = ${64 * 2 ** 20 + 1} where file_id = '${assetId}'`);
    expect((await preview(assetId, { thumbnail: true })).status).toBe(413);
  });

  test('are refused for what is missing, no image, or not clean', async () => {
    const { assetId } = await workspace.put(bucket, 'j.txt', 'j');
    const { url } = (await preview(assetId)).body;
    expect([(await preview(assetId, { v: 2 })).status, (await preview(assetId, { thumbnail: true })).status]).toEqual([
      404, 415,
    ]);
    await server.sql(`update revisions set scan_status = 'infected' where file_id = '${assetId}'`);
    expect((await preview(assetId)).body).toMatchObject({ code: 409, message: 'Revision is not ready for preview' });
    expect(await statusOf(url)).toBe(403);
    await api.ok('DELETE', `/api/assets/${bucket}/objects?key=j.txt`);
    expect(await statusOf(url)).toBe(404);
  });
});
