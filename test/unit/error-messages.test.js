import { expect, test } from 'vitest';
import { z } from 'zod';
import { ApiError } from '../../src/sdk/errors.ts';
import { messageOf } from '../../src/web/ui/error-message.ts';
import { inPlainWords } from '../../src/web/ui/plain-words.ts';

const refusal = (status, message, headers) => new ApiError(status, new Headers(headers), JSON.stringify({ message }));

test.each([
  ['files.0.maxBytes', z.number().min(1), 0, '“Largest size” must be more than 0.'],
  ['maxBytes', z.number().max(2 ** 31), 2 ** 32, '“Largest size” must be at most 2 GiB.'],
  ['quality', z.number().positive(), 0, '“Quality” must be more than 0.'],
  ['quality', z.int(), 1.5, '“Quality” must be a whole number.'],
  ['name', z.string().min(1), '', '“Name” must be filled in.'],
  ['bucket_id', z.string(), undefined, '“Bucket” must be filled in.'],
  ['name', z.string().max(2), 'abc', '“Name” must have at most 2 characters.'],
  ['tags', z.array(z.string()).min(1), [], '“Tags” must have at least 1 entry.'],
  ['email', z.email(), 'a@b', '“Email” must be an address such as name@example.com.'],
  ['role', z.enum(['a', 'b']), 'c', '“Role” must be one of the choices offered.'],
  ['slug', z.string().regex(/^a$/), 'b', '“Slug” is not valid. Check it and try again.'],
])('what the validator says of %s is reworded (%#)', (path, schema, value, words) => {
  const detail = `body.${path}: ${schema.safeParse(value).error.issues[0].message}`;
  expect(messageOf(refusal(400, 'Validation error', { 'X-Validation-Detail': detail }))).toBe(words);
});

test.each([
  [3589, '1 hour'],
  [1, '1 second'],
  [61, '2 minutes'],
  [30 * 86_400, '30 days'],
])('a wait of %i seconds is %s, said once', (seconds, words) => {
  const headers = { 'Retry-After': String(seconds) };
  expect(messageOf(refusal(429, `Rate limit exceeded. Try again in ${seconds} seconds.`, headers))).toBe(
    `There have been too many attempts. Try again in ${words}.`,
  );
  expect(messageOf(refusal(429, 'The reads are used up', headers))).toBe(
    `The reads are used up. Try again in ${words}.`,
  );
});

test.each([
  ['The request failed: ECONNRESET', 'The other server broke off the connection'],
  ['The request failed: DEPTH_ZERO_SELF_SIGNED_CERT', 'The other server’s certificate is not valid'],
  ['connect ECONNREFUSED 127.0.0.1:25', 'The other server refused the connection'],
  ['The file has 3145728 bytes; at most 1048576 are accepted', 'The file has 3 MiB; the limit is 1 MiB'],
  ['The file has 1048577 bytes; the largest upload is 1048576', 'The file is just over the limit of 1 MiB'],
  [
    'File too large for bucket policy: 3145728 bytes, over 1 MiB',
    'The file has 3 MiB; the limit is 1 MiB in this bucket',
  ],
  ['ENOSPC: no space left on device, write', 'The disk is full'],
  ["EACCES: permission denied, rename '/mnt/a' -> '/mnt/b'", 'The server lacks permission, at /mnt/a'],
  ['HTTP 403', 'HTTP 403 (access was refused, so check the secret)'],
  ['HTTP 401: Authentication error', 'HTTP 401: Authentication error'],
  [
    'The content of this file is text/html, which is not accepted',
    'By its content this is a web page, which is not accepted',
  ],
  [
    'This type of file is not accepted. Accepted: image/svg+xml, audio/*, application/msword, pdf',
    'This type of file is not accepted. Accepted: SVG, sound, Word, .pdf',
  ],
  ['Only image/png, video, application/pdf files are accepted', 'Only PNG, video, PDF files are accepted'],
  [
    'File type not allowed by bucket policy: image/png',
    'By its content this is a picture (PNG), which the bucket does not accept',
  ],
  [
    'File content does not match its type: declared as image/png, but it is application/pdf',
    'By its content this is a PDF file, which does not match its name',
  ],
  ['This was sent as application/pdf, but is image/png.', 'By its content this is a picture (PNG).'],
  ['myReport.pdf exists already', 'myReport.pdf exists already'],
])('“%s” is put in plain words', (text, words) => {
  expect(inPlainWords(text)).toBe(words);
});

test('a rule for each entry of a list names the list as a field', () => {
  expect(messageOf(refusal(422, 'Each of widths must be a whole number from 1 to 8000'))).toBe(
    '“Widths” must each be a whole number from 1 to 8000.',
  );
});
