import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pairsOfTags, tagFromPair } from '../../dist/server/features/library/details/s3-tags.js';

const text = (minLength) => fc.string({ unit: fc.constantFrom('a', 'b', '=', ' ', 'é'), minLength, maxLength: 4 });

test('a set of S3 tags comes back as it was stored', () => {
  const pairs = fc.uniqueArray(fc.record({ key: text(1), value: text(0) }), { selector: ({ key }) => key });
  fc.assert(
    fc.property(pairs, (given) => void expect(pairsOfTags(given.map(tagFromPair))).toEqual(given)),
    { seed: 1 },
  );
});

test('tags of the library that begin alike get keys of their own', () => {
  expect(pairsOfTags(['size=s', 'size=m', 'sale'])).toEqual([
    { key: 'size', value: 's' },
    { key: 'size=m', value: '' },
    { key: 'sale', value: '' },
  ]);
});
