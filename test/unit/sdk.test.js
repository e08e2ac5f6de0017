import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import {
  ApiError,
  createClient,
  createLinks,
  NetworkError,
  verifyWebhook,
  WebhookError,
} from '../../dist/sdk/index.js';

describe('requests', () => {
  beforeEach(() => vi.useFakeTimers());
  afterEach(() => vi.useRealTimers());

  /** Runs a call against answers given in advance: a status, `[status, Retry-After]`, or 'cut'. */
  async function run(call, answers) {
    const times = [];
    const fetch = async () => {
      const [status, wait] = [answers[times.push(Date.now()) - 1]].flat();
      if (status === 'cut') throw new TypeError('fetch failed');
      return Response.json({ message: 'Text' }, { status, headers: wait ? { 'Retry-After': wait } : {} });
    };
    const ending = call(createClient({ baseUrl: 'http://server', fetch })).then(
      () => 'success',
      (error) => error,
    );
    await vi.runAllTimersAsync();
    return { ending: await ending, waits: times.slice(1).map((time, index) => time - times[index]) };
  }

  const read = (client) => client.buckets.list();
  const write = (client) => client.buckets.create({ name: 'A' });
  const keyedWrite = (client) => client.uploads.complete('id', { headers: { 'Idempotency-Key': 'k' } });

  test.each([
    ['a read after a cut and faults', read, ['cut', 500, 502, 503, 200], 'success'],
    ['a read, but not for ever', read, [504, 504, 504, 504, 504], ApiError],
    ['no write after a cut', write, ['cut'], NetworkError],
    ['no write after a fault', write, [503], ApiError],
    ['a write with an idempotency key', keyedWrite, ['cut', 500, 202], 'success'],
    ['a write that met a rate limit', write, [[429, 30], 200], 'success'],
    ['nothing under a daily limit', read, [[429, 3600]], ApiError],
    ['no conflict', keyedWrite, [409], ApiError],
    ['no other refusal', read, [404], ApiError],
  ])('retries %s', async (_name, call, answers, expected) => {
    const { ending, waits } = await run(call, answers);
    expect(waits).toHaveLength(answers.length - 1);
    expect(ending).toEqual(expected === 'success' ? expected : expect.any(expected));
  });

  test('waits double from about 250 ms, and a 429 waits as told', async () => {
    const { waits } = await run(read, [500, 500, 500, [429, 7], 200]);
    for (const [index, wait] of [250, 500, 1000].entries())
      expect(Math.abs(waits[index] / wait - 1)).toBeLessThan(0.26);
    expect(waits[3]).toBe(7000);
  });

  test('an abort ends a wait', async () => {
    const controller = new AbortController();
    setTimeout(() => controller.abort('enough'), 1000);
    const call = (client) => client.buckets.list({}, { signal: controller.signal });
    expect(await run(call, [[429, 30]])).toEqual({ ending: 'enough', waits: [] });
  });

  test.each(['', '..', undefined])('the id %j is refused before it can address another route', async (id) => {
    expect((await run((client) => client.trash.delete(id), [200])).ending).toBeInstanceOf(TypeError);
  });
});

test('a key does not follow a redirect', async () => {
  const keys = [];
  const server = createServer((request, response) => {
    if (request.url !== '/elsewhere') return response.writeHead(302, { Location: '/elsewhere' }).end();
    keys.push(request.headers['x-api-key']);
    response.end('bytes');
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close());
  const client = createClient({ baseUrl: `http://127.0.0.1:${server.address().port}`, apiKey: 'hold_secret' });
  await expect(client.buckets.list()).rejects.toThrow('redirects');
  expect(await (await client.uploads.events()).text()).toBe('bytes');
  expect(keys).toEqual([undefined]);
});

describe('links', () => {
  const id = '0b9c1f0e-58f0-4c55-9d0b-3d1e6f1a2b3c';
  const link = `https://cdn.example.com/a/${id}`;
  const links = createLinks('https://cdn.example.com/');

  test('carry their options', () => {
    expect(links.url(id)).toBe(link);
    expect(links.url(id, { version: 2, filename: 'a b#.pdf', download: true })).toBe(
      `${link}/a%20b%23.pdf?v=2&download=1`,
    );
    expect(links.url(`${link}?token=t&width=5`, { width: 9, focalPoint: { x: 0, y: 1 } })).toBe(
      `${link}?token=t&w=9&fp-x=0&fp-y=1`,
    );
  });

  test('a srcset keeps the ratio', () => {
    expect(links.srcset(id, [400, 800], { width: 16, height: 9, fit: 'cover' })).toBe(
      `${link}?w=400&h=225&fit=cover&fm=webp 400w, ${link}?w=800&h=450&fit=cover&fm=webp 800w`,
    );
  });

  test.each([
    [undefined, 75],
    [1, 30],
    [100, 95],
  ])('the next/image loader turns quality %s into %s and names a format', (quality, q) => {
    expect(links.nextImageLoader({ src: `/${id}`, width: 640, quality })).toBe(`${link}?w=640&fm=webp&q=${q}`);
  });
});

describe('verifyWebhook', () => {
  const secret = 'whsec_abc';
  const body = '{"data":{"key":"é"},"id":"evt_1"}';
  function signed(age = 0) {
    const time = String(Math.floor(Date.now() / 1000) - age);
    const signature = createHmac('sha256', secret).update(`${time}.${body}`).digest('hex');
    return { 'X-Service-Timestamp': time, 'X-Service-Signature': `v1=${signature}` };
  }

  test('gives the event, from text or bytes and either kind of headers', async () => {
    expect(await verifyWebhook({ secret, body, headers: signed() })).toEqual(JSON.parse(body));
    expect(await verifyWebhook({ secret, body: Buffer.from(body), headers: new Headers(signed()) })).toEqual(
      JSON.parse(body),
    );
  });

  test.each([
    ['another secret', { secret: 'whsec_other' }],
    ['a changed body', { body: `${body} ` }],
    ['an old delivery', { headers: signed(3600) }],
    ['one from the future', { headers: signed(-3600) }],
    ['a changed time', { headers: { ...signed(3600), 'X-Service-Timestamp': signed()['X-Service-Timestamp'] } }],
    ['no signature', { headers: {} }],
  ])('refuses %s', async (_name, change) => {
    await expect(verifyWebhook({ secret, body, headers: signed(), ...change })).rejects.toThrow(WebhookError);
  });

  test('says so when the body was parsed', async () => {
    await expect(verifyWebhook({ secret, body: {}, headers: signed() })).rejects.toThrow('raw body');
  });
});
