import fc from 'fast-check';
import { expect, test } from 'vitest';
import { archiveNamer } from '../../dist/server/features/sharing/archives/archive-names.js';

const pieces = [
  '..',
  '.',
  '/',
  '\\',
  'C:',
  ' ',
  '\n',
  '\u202e',
  'a',
  'A',
  'é',
  'e\u0301',
  ' (2)',
  '.txt',
  'NUL',
  '写'.repeat(90),
];
const name = fc.array(fc.constantFrom(...pieces), { maxLength: 4 }).map((parts) => parts.join(''));

test('any names become distinct single segments that every file system takes', () => {
  const property = fc.property(fc.array(name, { maxLength: 40, size: 'max' }), (wanted) => {
    const given = wanted.map(archiveNamer());
    expect(new Set(given.map((text) => text.normalize().toLowerCase())).size).toBe(wanted.length);
    for (const text of given) {
      expect(text).not.toMatch(/^$|[/\\:\n\u202e]|[. ]$|^nul *(\.|$)/i);
      expect(Buffer.byteLength(text)).toBeLessThanOrEqual(255);
    }
  });
  fc.assert(property, { seed: 9, numRuns: 200 });
});

test('a copy is numbered before its extension', () => {
  const wanted = ['a.tar.gz', 'a.tar.gz', 'A.tar.gz', '.env', '.env'];
  expect(wanted.map(archiveNamer())).toEqual(['a.tar.gz', 'a (2).tar.gz', 'A (3).tar.gz', '.env', '.env (2)']);
});
