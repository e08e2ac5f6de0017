import { gzipSync } from 'node:zlib';
import { afterAll, describe, expect, test } from 'vitest';
import { Outbound } from '../../dist/server/platform/outbound/index.js';
import { isPublicAddress, urlProblem } from '../../dist/server/platform/outbound/rules.js';
import { startReceiver } from '../support/receiver.js';

describe('the rules, as pure functions', () => {
  test.each([
    ...[
      '0.0.0.0',
      '127.0.0.1',
      '10.1.2.3',
      '172.31.0.1',
      '192.168.0.1',
      '169.254.0.1',
      '100.64.0.1',
      '192.0.2.1',
      '198.18.0.1',
      '224.0.0.1',
      '255.255.255.255',
    ],
    ...[
      '::',
      '::1',
      'fe80::1',
      'fd00::1',
      'fec0::1',
      'ff02::1',
      '2001:db8::1',
      '::ffff:10.0.0.1',
      '::10.0.0.1',
      '64:ff9b::a00:1',
      '2002:a00:1::',
      'text',
    ],
  ])('%s is not public', (address) => expect(isPublicAddress(address)).toBe(false));

  test.each(['11.0.0.1', '172.32.0.1', '2a00::1'])('%s is public', (address) =>
    expect(isPublicAddress(address)).toBe(true),
  );

  test.each([
    ['https://a.example.com/x?y', null],
    ['https://a.example.com:443/', null],
    ['http://wiki.internal:8080/', null],
    ['https://[fd00::1]/', null],
    ['http://wiki.internal:8081/', /not a public/],
    ['http://a.example.com/', /https/],
    ['https://a.example.com:8443/', /standard port/],
    ['https://me:pw@a.example.com/', /user name/],
    ['http://me@wiki.internal:8080/', /user name/],
    ['ftp://a.example.com/', /https/],
    ['a.example.com', /URL/],
    ...['localhost', 'LOCALHOST.', 'a.localhost', 'printer', '2130706433', '0x7f.1', '127.1', '[::ffff:127.0.0.1]'].map(
      (host) => [`https://${host}/`, /not a public/],
    ),
  ])('%s', (url, expected) => {
    const problem = urlProblem(url, { allowHosts: ['wiki.internal:8080', '[fd00::1]:443'] });
    expect(problem).toEqual(expected && expect.stringMatching(expected));
  });

  test('plain HTTP is for callers that ask for it', () => {
    expect(urlProblem('http://a.example.com/', { allowHosts: [], plainHttp: true })).toBeNull();
  });

  test('a name is refused if any of its addresses is private', async () => {
    const resolvingTo = (...addresses) => new Outbound([], async () => addresses).addressesOf('https://a.example.com/');
    expect(await resolvingTo('11.0.0.1')).toEqual(['11.0.0.1']);
    await expect(resolvingTo('11.0.0.1', '10.0.0.1')).rejects.toMatchObject({ kind: 'refused' });
    await expect(resolvingTo()).rejects.toMatchObject({ kind: 'unreachable' });
  });
});

describe('requests', async () => {
  const site = await startReceiver();
  const unlisted = await startReceiver();
  afterAll(() => [site, unlisted].forEach(({ stop }) => void stop()));
  const named = site.host.replace('127.0.0.1', 'site.test');
  const outbound = new Outbound([site.host, named], async () => ['127.0.0.1']);
  const redirectTo = (Location) => (response) => response.writeHead(302, { Location }).end();
  Object.assign(site.answers, {
    '/text': (response) => response.end('hello'),
    '/moved': redirectTo('/text'),
    '/loop': redirectTo('/loop'),
    '/away': redirectTo(unlisted.urlOf('/')),
    '/silent': () => {},
    '/stalled': (response) => response.write('some'),
    '/cut': (response) => response.write('some', () => response.destroy()),
    '/packed': (response) => response.writeHead(200, { 'Content-Encoding': 'gzip' }).end(gzipSync(Buffer.alloc(5000))),
  });
  const read = async (path, options) =>
    (await outbound.request(site.urlOf(path), { timeout: 60_000, ...options })).bytes();

  test('connect to the address that the resolver gave, and keep the name', async () => {
    const response = await outbound.request(`http://${named}/hook`, {
      method: 'POST',
      body: '{"a":1}',
      timeout: 60_000,
    });
    response.discard();
    expect([response.status, site.at('/hook')]).toMatchObject([204, [{ json: { a: 1 }, headers: { host: named } }]]);
  });

  test('follow redirects only when asked, and check each', async () => {
    expect(String(await read('/moved'))).toBe('');
    expect(String(await read('/moved', { redirects: 1 }))).toBe('hello');
    expect(String(await read('/moved', { redirects: 1, method: 'POST' }))).toBe('');
    await expect(read('/loop', { redirects: 3 })).rejects.toThrow('More than 3 redirects');
    await expect(read('/away', { redirects: 3 })).rejects.toMatchObject({ kind: 'refused' });
    expect(unlisted.at('/')).toEqual([]);
  });

  test('keep to the size limit, counted after decompression', async () => {
    await expect(read('/text', { maxBytes: 4 })).rejects.toMatchObject({ kind: 'too_large' });
    await expect(read('/packed', { maxBytes: 4999 })).rejects.toMatchObject({ kind: 'too_large' });
    expect(await read('/packed', { maxBytes: 5000 })).toHaveLength(5000);
  });

  test('keep to the time limit, and notice an answer that is cut short', async () => {
    for (const path of ['/silent', '/stalled'])
      await expect(read(path, { timeout: 100 })).rejects.toMatchObject({ kind: 'timeout' });
    await expect(read('/cut')).rejects.toMatchObject({ kind: 'unreachable' });
    await expect(read('/silent', { signal: AbortSignal.abort('stopping') })).rejects.toBe('stopping');
  });
});
