import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readdir, readlink } from 'node:fs/promises';
import { get } from 'node:http';
import { beforeAll, describe, expect, test } from 'vitest';
import { KiB, MiB, noise, picture, rawRequest, sha256, useServer } from '../support/index.js';

const server = useServer();
let workspace;
let bucket;

beforeAll(async () => {
  ({ workspace } = server);
  bucket = await workspace.addBucket();
});

const stable = 'public, max-age=300, stale-while-revalidate=3600, stale-if-error=3600, no-transform';
const pinned =
  'public, max-age=31536000, immutable, stale-while-revalidate=604800, stale-if-error=604800, no-transform';
const ask = (url, headers, method) => rawRequest(url, { headers, method });
const statusOf = async (url, headers) => (await ask(url, headers)).status;
const headersOf = async (url) => (await ask(url)).headers;
const messageOf = async (url) => {
  const { code, message } = JSON.parse((await ask(url)).text);
  return [code, message];
};

describe('headers', () => {
  test('describe the file, and HEAD gives the same ones', async () => {
    const bytes = await picture();
    const { assetId, url } = await workspace.put(bucket, 'brand/logo.png', bytes);
    const expected = {
      'content-type': 'image/png',
      'content-length': String(bytes.length),
      'content-disposition': 'inline; filename="logo.png"',
      etag: `"${sha256(bytes)}"`,
      'accept-ranges': 'bytes',
      'cache-control': stable,
      'cdn-cache-control': stable,
      'surrogate-key': `asset-${assetId}`,
      'cache-tag': `asset-${assetId}`,
      'content-security-policy': expect.stringMatching(/^default-src 'none'.*sandbox$/),
      'x-content-type-options': 'nosniff',
      'access-control-allow-origin': '*',
    };
    expect(await ask(url)).toMatchObject({ status: 200, headers: expected, bytes });
    expect(await ask(url, { range: 'bytes=0-1' }, 'HEAD')).toMatchObject({ status: 200, headers: expected, text: '' });
    expect(await ask(url, {}, 'POST')).toMatchObject({ status: 405, headers: { allow: 'GET, HEAD, OPTIONS' } });
    expect(await ask(url, {}, 'OPTIONS')).toMatchObject({
      status: 204,
      headers: { 'access-control-allow-headers': '*' },
    });
  });

  test.each([
    ['测试.pdf', `filename="__.pdf"; filename*=UTF-8''%E6%B5%8B%E8%AF%95.pdf`],
    ['it’s.pdf', `filename="it_s.pdf"; filename*=UTF-8''it%E2%80%99s.pdf`],
    ['a"b,c.pdf', `filename="a_b,c.pdf"; filename*=UTF-8''a%22b%2Cc.pdf`],
  ])('name %s for old and new clients', async (name, expected) => {
    const { url } = await workspace.put(bucket, name, '%PDF-1.4');
    expect((await headersOf(url))['content-disposition']).toBe(`inline; ${expected}`);
  });

  test.each([
    ['a.html', '<p>Hello</p>', 'html_download_only'],
    ['a.svg', '<svg xmlns="http://www.w3.org/2000/svg"/>', 'svg_download_only'],
  ])('make %s a download unless the bucket allows it inline', async (name, text, setting) => {
    const own = await workspace.addBucket();
    const { url } = await workspace.put(own, name, text);
    expect((await headersOf(url))['content-disposition']).toMatch(/^attachment/);
    await workspace.api.ok('POST', `/api/assets/${own}/settings`, { body: { [setting]: false } });
    expect(await headersOf(url)).toMatchObject({
      'content-disposition': expect.stringMatching(/^inline/),
      'content-security-policy': expect.stringContaining('sandbox'),
    });
    expect((await headersOf(`${url}?download=1`))['content-disposition']).toMatch(/^attachment/);
  });

  test.each([
    [60, 'public, max-age=60, stale-while-revalidate=60, stale-if-error=60, no-transform'],
    [0, 'public, max-age=0, must-revalidate, no-transform'],
  ])('follow cache_seconds=%i, except on a pinned link', async (cache_seconds, expected) => {
    const { url } = await workspace.put(await workspace.addBucket({ settings: { cache_seconds } }), 'a.txt', 'a');
    expect(await headersOf(url)).toMatchObject({ 'cache-control': expected, 'cdn-cache-control': expected });
    expect((await headersOf(`${url}?v=1`))['cache-control']).toBe(pinned);
  });
});

describe.each([
  ['from memory', 20 * KiB],
  ['from disk', 3 * MiB + 7],
])('ranges %s', (name, size) => {
  const bytes = noise(size);

  test('are exact', async () => {
    const { url } = await workspace.put(bucket, name, bytes);
    const last = size - 1;
    for (const [range, start, end] of [
      ['0-1', 0, 1],
      ['5-', 5, last],
      ['-5', size - 5, last],
      [`${last}-${size * 2}`, last, last],
      [`-${size * 2}`, 0, last],
    ]) {
      const answer = await ask(url, { range: `bytes=${range}` });
      expect([answer.status, answer.headers['content-range']]).toEqual([206, `bytes ${start}-${end}/${size}`]);
      expect(sha256(answer.bytes)).toBe(sha256(bytes.subarray(start, end + 1)));
    }
    expect(await ask(url, { range: `bytes=${size}-` })).toMatchObject({
      status: 416,
      headers: { 'content-range': `bytes */${size}` },
    });
    for (const range of ['bytes=0-1,4-5', 'bytes=5-1', 'lines=1-2']) expect(await statusOf(url, { range })).toBe(200);
  });
});

describe('conditions', () => {
  test('a download resumed after a replacement starts again', async () => {
    const { url } = await workspace.put(bucket, 'resumed.txt', 'old bytes');
    const { etag, 'last-modified': date } = await headersOf(url);
    const resume = (condition) => ask(url, { range: 'bytes=4-', 'if-range': condition });
    for (const condition of [etag, date]) expect(await resume(condition)).toMatchObject({ status: 206, text: 'bytes' });
    await workspace.put(bucket, 'resumed.txt', 'new content');
    for (const condition of [etag, date])
      expect(await resume(condition)).toMatchObject({ status: 200, text: 'new content' });
    expect(await statusOf(url, { 'if-modified-since': date })).toBe(200);
  });

  test('hold in the order of RFC 9110', async () => {
    const { url } = await workspace.put(bucket, 'conditions.txt', 'text');
    const { etag, 'last-modified': date } = await headersOf(url);
    const past = new Date(0).toUTCString();
    for (const [headers, status] of [
      [{ 'if-none-match': `"other", W/${etag}` }, 304],
      [{ 'if-none-match': '*' }, 304],
      [{ 'if-none-match': etag, range: 'bytes=0-1' }, 304],
      [{ 'if-none-match': '"other"', 'if-modified-since': date }, 200],
      [{ 'if-modified-since': date }, 304],
      [{ 'if-modified-since': past }, 200],
      [{ 'if-modified-since': 'soon' }, 200],
      [{ 'if-match': etag, 'if-unmodified-since': past }, 200],
      [{ 'if-match': `W/${etag}` }, 412],
      [{ 'if-unmodified-since': past }, 412],
      [{ 'if-range': `W/${etag}`, range: 'bytes=0-1' }, 200],
    ]) {
      for (const method of ['GET', 'HEAD'])
        expect((await ask(url, headers, method)).status, JSON.stringify(headers)).toBe(status);
    }
    expect(await ask(url, { 'if-none-match': etag })).toMatchObject({
      text: '',
      headers: { etag, 'cache-control': stable },
    });
  });
});

describe('links', () => {
  test('v pins a revision', async () => {
    const { url } = await workspace.put(bucket, 'pinned.txt', 'one');
    await workspace.put(bucket, 'pinned.txt', 'two');
    expect(await ask(`${url}?v=1`)).toMatchObject({ text: 'one', headers: { 'cache-control': pinned } });
    expect(await ask(url)).toMatchObject({ text: 'two', headers: { 'cache-control': stable } });
    for (const missing of [
      `${url}?v=3`,
      `${url}?v=0`,
      `${url}?v=99999999999`,
      workspace.linkTo(randomUUID()),
      workspace.linkTo(bucket),
      workspace.linkTo('x'),
    ]) {
      expect(await ask(missing)).toMatchObject({ status: 404, headers: { 'cache-control': 'no-store' } });
    }
  });

  test('may carry a name, attribution and click ids', async () => {
    const { url } = await workspace.put(bucket, 'shared.txt', 'shared');
    for (const suffix of [
      '/Annual%20report.txt',
      '/x?v=1',
      '?',
      '?ref=mail&utm_source=a&utm_id=1',
      '?fbclid=a&fbclid=b&v=1&gclid=c?d',
    ]) {
      expect(await ask(url + suffix)).toMatchObject({ status: 200, text: 'shared' });
    }
    expect(await messageOf(`${url}?fbclid=a&lang=2`)).toEqual([400, 'Unknown params: lang']);
  });

  test('by path work where the bucket allows them, under the same rules', async () => {
    const own = await workspace.addBucket({ slug: 'site' });
    const key = 'docs/é 100%+?.txt';
    await workspace.put(own, key, 'by path');
    const url = `${server.deliveryUrl}/b/site/${key.split('/').map(encodeURIComponent).join('/')}`;
    expect(await statusOf(url)).toBe(404);
    await workspace.api.ok('POST', `/api/assets/${own}/settings`, { body: { path_delivery: true } });
    expect(await ask(`${url}?v=1`)).toMatchObject({ text: 'by path', headers: { 'cache-control': pinned } });
    for (const path of ['site/docs/', 'site/%E0%A4', 'site/%00', 'other/a'])
      expect(await statusOf(`${server.deliveryUrl}/b/${path}`)).toBe(404);
    await workspace.api.ok('POST', `/api/assets/${own}/objects/visibility`, { query: { key, visibility: 'private' } });
    expect(await statusOf(url)).toBe(403);
  });

  test('showcase gives a page for an image only', async () => {
    const { assetId, url } = await workspace.put(bucket, '"><b>.png', await picture());
    const page = await ask(`${url}?showcase&v=1&token=ignored`);
    expect(page.headers['content-type']).toBe('text/html; charset=utf-8');
    expect(page.text).toContain(`<img src="/a/${assetId}?v=1" alt="&#34;&#62;&#60;b&#62;.png">`);
    expect(await statusOf(`${(await workspace.put(bucket, 'plain.txt', 'a')).url}?showcase=1`)).toBe(415);
  });
});

describe('scans', () => {
  const mark = (assetId, status) =>
    server.sql(`update revisions set scan_status = '${status}' where file_id = '${assetId}' and number = 2`);
  const refusals = { pending: [423, 'Scanning'], error: [423, 'Scanning'], infected: [403, 'Blocked: infected'] };

  async function replaced(settings) {
    const own = await workspace.addBucket({ settings });
    await workspace.put(own, 'a.txt', 'one');
    return workspace.put(own, 'a.txt', 'two');
  }

  test('a revision that is not clean is refused', async () => {
    const { assetId, url } = await replaced();
    for (const [status, refusal] of Object.entries(refusals)) {
      await mark(assetId, status);
      expect([await messageOf(url), await messageOf(`${url}?w=10`), await statusOf(`${url}?v=1`)]).toEqual([
        refusal,
        refusal,
        200,
      ]);
    }
  });

  test('serve_last_clean serves the one before, which no cache keeps afterwards', async () => {
    const { assetId, url } = await replaced({ serve_last_clean: true });
    for (const [status, refusal] of Object.entries(refusals)) {
      await mark(assetId, status);
      expect([(await ask(url)).text, await messageOf(`${url}?v=2`)]).toEqual(['one', refusal]);
    }
    const { 'last-modified': date } = await headersOf(url);
    await mark(assetId, 'clean');
    expect(await ask(url, { 'if-modified-since': date })).toMatchObject({ status: 200, text: 'two' });
  });
});

test.runIf(process.platform === 'linux')(
  'a visitor who stalls and then leaves costs only the bytes that were sent',
  async () => {
    const own = await server.addWorkspace();
    const size = 48 * MiB;
    const { assetId, url } = await own.put(await own.addBucket(), 'large.bin', noise(size));
    const [{ blob_id: blob }] = await server.sql(`select blob_id from revisions where file_id = '${assetId}'`);
    const descriptors = async () => {
      const targetsIn = async (folder) =>
        Promise.all((await readdir(folder)).map((name) => readlink(`${folder}/${name}`).catch(() => '')));
      const targets = await Promise.all(server.nodes.map(({ pid }) => targetsIn(`/proc/${pid}/fd`)));
      return targets.flat().filter((target) => target.includes(blob)).length;
    };
    const delivered = async () => {
      await server.settle();
      const rows = await server.sql(
        `select * from usage_counters where workspace_id = '${own.id}' and resource = 'delivery_bytes'`,
      );
      return Number(rows[0]?.amount ?? 0);
    };

    await ask(url, {}, 'HEAD');
    await ask(url, { range: 'bytes=0-9' });
    await ask((await own.api.ok('GET', `/api/assets/object/${assetId}/preview`)).url, { range: 'bytes=0-9' });
    await expect.poll(delivered).toBe(10);

    const [response] = await once(get(url, { family: 4 }), 'response');
    await expect.poll(delivered).toBeGreaterThan(10);
    expect(await descriptors()).toBe(1);
    response.destroy();
    await expect.poll(descriptors).toBe(0);
    expect(await delivered()).toBeLessThan(size / 2);
  },
);
