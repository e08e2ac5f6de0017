import { expect, test } from 'vitest';
import { ClientResolver } from '../../dist/server/platform/rate-limits/index.js';

const clients = new ClientResolver({ trustedProxies: ['10.0.0.0/8', 'fd00::/8'], countryHeader: 'X-Country' });
const request = (remoteAddress, forwarded) => ({
  socket: { remoteAddress },
  headers: { 'x-forwarded-for': forwarded, 'x-country': 'de' },
});

test.each([
  ['192.0.2.1', '192.0.2.9', '192.0.2.1'],
  ['::ffff:192.0.2.1', undefined, '192.0.2.1'],
  ['10.0.0.1', undefined, '10.0.0.1'],
  ['::ffff:10.0.0.1', '192.0.2.8, 192.0.2.9, 10.0.0.2', '192.0.2.9'],
  ['fd00::1', '192.0.2.9:5123', '192.0.2.9'],
  ['10.0.0.1', '[2001:db8::1]:443', '2001:db8::1'],
  ['10.0.0.1', '192.0.2.9, junk', '10.0.0.1'],
])('from %s with X-Forwarded-For %s, the client is %s', (peer, forwarded, expected) => {
  expect(clients.addressOf(request(peer, forwarded))).toBe(expected);
});

test('the addresses of one IPv6 network count as one client', () => {
  const [a, b, c] = ['2001:db8::1', '2001:db8::ffff:2', '2001:db8:0:1::1'].map((peer) =>
    clients.subjectOf(request(peer)),
  );
  expect([a === b, a === c]).toEqual([true, false]);
});

test('a country is believed from a proxy only', () => {
  expect(['10.0.0.1', '192.0.2.1'].map((peer) => clients.countryOf(request(peer)))).toEqual(['DE', undefined]);
});
