import { expect, test } from 'vitest';
import { isTypeMismatch, matchesAcceptedTypes } from '../../dist/server/platform/file-types/index.js';

test.each([
  ['image/png', 'text/html', true],
  ['IMAGE/JPG; q=1', 'application/x-msdownload', true],
  ['image/png', 'text/plain', true],
  ['application/pdf', 'application/zip', true],
  ['application/pdf', 'image/jpeg', true],
  ['text/plain', 'image/png', true],
  ['video/mp4', 'audio/mpeg', true],
  ['image/vnd.dxf', 'application/x-elf', true],
  ['application/octet-stream', 'image/png', false],
  ['application/x-www-form-urlencoded', 'image/png', false],
  ['application/x-download', 'application/pdf', false],
  ['image/png', 'application/octet-stream', false],
  ['image/png', 'image/jpeg', false],
  ['application/x-pdf', 'application/pdf', false],
  ['application/postscript', 'application/pdf', false],
  ['audio/x-m4a', 'video/mp4', false],
  ['application/ogg', 'audio/ogg', false],
  ['text/xml', 'image/svg+xml', false],
  ['image/svg+xml', 'application/gzip', false],
  ['video/mp2t', 'text/plain', false],
  ['application/vnd.ms-excel', 'text/csv', false],
])('declared %s and detected %s: mismatch is %s', (declared, detected, expected) => {
  expect(isTypeMismatch(declared, detected)).toBe(expected);
});

test.each([
  [[], 'a.exe', 'application/x-msdownload', 'detected', true],
  [['*/*'], 'a', 'text/plain', 'detected', true],
  [['image/*'], 'a.png', 'image/jpeg', 'detected', true],
  [['image/*'], 'a.png', 'application/octet-stream', 'declared', true],
  [['image/*'], 'a.png', 'application/octet-stream', 'detected', false],
  [['image/*'], 'a.png', 'text/html', 'declared', false],
  [[' Image/JPG '], 'a', 'image/jpeg', 'detected', true],
  [['text/csv'], 'a.csv', 'application/vnd.ms-excel', 'declared', true],
  [['text/csv'], 'a.csv', 'application/vnd.ms-excel', 'detected', false],
  [['application/zip'], 'a', 'application/x-zip-compressed', 'declared', true],
  [['image/png', '.pdf'], 'A.PDF', 'application/pdf', 'detected', true],
  [['pdf'], 'apdf', 'application/pdf', 'declared', false],
  [['.pdf'], 'a.pdf', 'application/x-msdownload', 'detected', false],
  [['.tar.gz'], 'a.tar.gz', 'application/gzip', 'detected', true],
])('rules %j on %s, %s as %s: %s', (rules, filename, mime, source, expected) => {
  expect(matchesAcceptedTypes(rules, { mime, filename, source })).toBe(expected);
});
