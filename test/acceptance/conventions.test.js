import { expect, test } from 'vitest';
import { rawRequest, useServer } from '../support/index.js';

const server = useServer();
const uuid = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

test('every listener answers with a request id, and errors repeat it', async () => {
  for (const url of [
    `${server.baseUrl}/api/nothing`,
    `${server.baseUrl}/api/assets/`,
    `${server.deliveryUrl}/a/nothing`,
  ]) {
    const response = await fetch(url);
    const requestId = response.headers.get('x-request-id');
    expect(requestId).toMatch(uuid);
    expect(await response.json()).toEqual({ code: response.status, message: expect.any(String), requestId });
  }
  for (const url of [server.s3Url, `${server.baseUrl}/docs`])
    expect((await fetch(url)).headers.get('x-request-id')).toMatch(uuid);
});

test('a caller’s request id is kept only if it is short ASCII', async () => {
  const echoed = async (id) =>
    (await server.workspace.api.get('/api/assets/', { headers: { 'X-Request-Id': id } })).headers.get('x-request-id');
  expect(await echoed('x'.repeat(128))).toBe('x'.repeat(128));
  expect(await echoed('x'.repeat(129))).toMatch(uuid);
  expect(await echoed('é')).toMatch(uuid);
});

test.each([
  ['cut short', '{"name":', /not valid JSON/],
  ['not an object', '[]', /^body: /],
  ['null', 'null', /^body: /],
  ['empty', '', /^body\.name: /],
  ['of the wrong type', '{"name": 5}', /^body\.name: .*string/],
  ['not UTF-8', Buffer.from('{"name":"\xe9"}', 'latin1'), /UTF-8/],
  ['half a character', '{"name":"\\ud800"}', /broken character/],
  ['nested without end', '['.repeat(200_000) + ']'.repeat(200_000), /^body: /],
])('a body that is %s gets 400, with the cause in a header', async (_case, bytes, detail) => {
  const { body, headers } = await server.workspace.api.post('/api/assets/', {
    bytes,
    headers: { 'Content-Type': 'application/json' },
  });
  expect(body).toMatchObject({ code: 400, message: 'Validation error' });
  expect(headers.get('x-validation-detail')).toMatch(detail);
});

test('JSON is read with a byte order mark, and under the type that `curl -d` gives it', async () => {
  const headers = { 'Content-Type': 'application/x-www-form-urlencoded' };
  expect(
    (await server.workspace.api.post('/api/assets/', { bytes: '\ufeff{"name":"Saved by Notepad"}\r\n', headers }))
      .status,
  ).toBe(200);
});

test('a body with more values than its route can use is refused before it is parsed', async () => {
  const detailFor = async (client, path, bytes) => {
    const { status, headers } = await client.post(path, { bytes });
    return [status, headers.get('x-validation-detail')];
  };
  // Never closed, so that parsing it would give another refusal.
  const entries = `{"items":[${'0,'.repeat(300_000)}`;
  expect(await detailFor(server.anonymous, '/api/conversions/archive', entries)).toEqual([
    400,
    expect.stringMatching(/^body: has 300003 values, and this route takes at most 1\d{3}$/),
  ]);
  const { api } = server.workspace;
  const inText = JSON.stringify({ name: 'Commas', ignored: '\\",[{'.repeat(5000) });
  expect(await detailFor(api, '/api/assets/', inText)).toEqual([200, null]);
});

test('an oversized body, a broken URL and odd ids are refused plainly', async () => {
  const { api, apiKey } = server.workspace;
  expect((await api.post('/api/assets/', { body: { name: 'x'.repeat(2 ** 21) } })).status).toBe(413);
  expect((await rawRequest(`${server.baseUrl}/api/assets/%zz`, { headers: { 'X-API-Key': apiKey } })).status).toBe(400);
  expect((await api.get('/api/assets/%00')).status).toBe(400);
  expect((await api.get('/api/assets/not-an-id')).status).toBe(404);
  expect((await api.get('/api/assets/', { query: { limit: 'many' } })).headers.get('x-validation-detail')).toMatch(
    /^query\.limit/,
  );
});

test('timestamps are UTC without an offset', async () => {
  const { createdAt } = await server.workspace.api.ok('GET', `/api/assets/${await server.workspace.addBucket()}`);
  expect(createdAt).toMatch(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}$/);
  expect(Math.abs(Date.parse(`${createdAt}Z`) - server.now())).toBeLessThan(600_000);
});

test('a healthy server says so', async () => {
  for (const path of ['/healthz', '/readyz']) expect((await fetch(server.baseUrl + path)).status).toBe(200);
});

test('routes answer HEAD, ignore a trailing slash, and refuse other methods and overlong ids', async () => {
  const status = async (method, path) =>
    (await fetch(server.baseUrl + path, { method, headers: { 'X-API-Key': server.workspace.apiKey } })).status;
  for (const path of ['/api/trash', '/api/trash/', '/api/assets', '/api/assets/']) {
    expect([await status('GET', path), await status('HEAD', path)], path).toEqual([200, 200]);
  }
  expect(await status('PUT', '/api/trash')).toBe(404);
  expect(await status('OPTIONS', '/api/trash')).toBe(404);
  expect(await status('GET', `/api/assets/${'x'.repeat(1025)}`)).toBe(400);
});
