import { expect, test } from 'vitest';
import { linkKey } from '../../dist/server/features/links/delivery/link-key.js';

const keyOf = (query, accept) => linkKey({ url: `/a/id${query}`, headers: { accept } });

test('visitors who differ in tracking or token share a cache entry', () => {
  expect(keyOf('?fbclid=1&utm_source=a&token=secret')).toBe(keyOf(''));
  expect(keyOf('?gclid=1&w=10&ref=a&gclid=2&v=1')).toBe(keyOf('?w=10&v=1'));
  expect(keyOf('?referrer=a')).not.toBe(keyOf(''));
});

test('Accept splits the entry only where the format may depend on it', () => {
  expect(keyOf('?w=10', 'image/webp')).toBe(keyOf('?w=10'));
  for (const query of ['?fm=auto', '?preset=card']) {
    expect(keyOf(query, 'image/webp')).not.toBe(keyOf(query));
    expect(keyOf(query, 'image/webp')).toBe(keyOf(query, 'text/html,image/webp;q=0.9'));
  }
});
