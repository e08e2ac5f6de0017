import { randomUUID } from 'node:crypto';
import { beforeAll, expect, test } from 'vitest';
import { minute, rawRequest, useServer } from '../support/index.js';

const server = useServer();
const browser = 'text/html,application/xhtml+xml,application/xml;q=0.9,image/avif,image/webp,*/*;q=0.8';
const links = {};

const ask = (url, accept, method) => rawRequest(url, { method, headers: { accept } });
const withoutId = ({ text, headers }) => text.replace(headers['x-request-id'], '');

beforeAll(async () => {
  const { workspace } = server;
  const open = await workspace.addBucket();
  const secret = await workspace.put(await workspace.addBucket({ isPrivate: true }), 'merger.txt', 'secret');
  const { token } = await workspace.api.ok('POST', `/api/assets/${secret.assetId}/signed-url`, { query: { ttl: 60 } });
  links.preview = (await workspace.api.ok('GET', `/api/assets/object/${secret.assetId}/preview`)).url;
  links.private = secret.url;
  links.expired = `${secret.url}?token=${token}`;
  links.trashed = (await workspace.put(open, 'merger.txt', 'gone')).url;
  await workspace.api.ok('DELETE', `/api/assets/${open}/objects`, { query: { key: 'merger.txt', trash: true } });
  for (const status of ['pending', 'infected']) {
    const { assetId, url } = await workspace.put(open, `merger-${status}.txt`, status);
    await server.sql(`update revisions set scan_status = '${status}' where file_id = '${assetId}'`);
    links[status] = url;
  }
  links.malformed = `${links.pending}?${encodeURIComponent('<img src=x>')}=1`;
  links.stray = `${server.deliveryUrl}/nothing`;
  await server.advance(6 * minute);
});

test.each([
  ['private', 403, 'This file is private'],
  ['expired', 403, 'This link does not work any more'],
  ['preview', 403, 'This link does not work any more'],
  ['trashed', 404, 'There is no file here'],
  ['stray', 404, 'There is no file here'],
  ['pending', 423, 'This file is being scanned'],
  ['infected', 403, 'This file is blocked'],
  ['malformed', 400, 'This link cannot be opened'],
])('the %s link gives a browser a page, and programs and pictures JSON', async (name, status, title) => {
  const page = await ask(links[name], browser);
  expect(page).toMatchObject({
    status,
    headers: { 'content-type': 'text/html; charset=utf-8', 'cache-control': 'no-store' },
  });
  expect(page.text).toContain(`<h1>${title}</h1>`);
  expect(page.text).not.toMatch(/merger|<img/);
  expect(page.headers.refresh).toBe(status === 423 ? '15' : undefined);
  const java = 'text/html, image/gif, image/jpeg, *; q=.2, */*; q=.2';
  for (const accept of ['*/*', 'image/avif,image/webp,*/*', 'application/json, text/html', 'text/html;q=0', java]) {
    const answer = await ask(links[name], accept);
    expect([answer.status, JSON.parse(answer.text).code]).toEqual([status, status]);
  }
});

test('a page tells apart nothing that the JSON does not', async () => {
  for (const [link, lookalike] of [
    [links.trashed, server.workspace.linkTo(randomUUID())],
    [links.expired, `${links.private}?token=invented`],
  ]) {
    expect(withoutId(await ask(link, 'text/html'))).toBe(withoutId(await ask(lookalike, 'text/html')));
  }
});

test('the API answers JSON to anyone', async () => {
  expect(JSON.parse((await ask(`${server.baseUrl}/api/assets/`, browser)).text).code).toBe(401);
});
