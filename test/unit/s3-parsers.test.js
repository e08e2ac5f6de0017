import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { decodeChunks } from '../../dist/server/features/s3/payload/aws-chunked.js';
import { parseXml } from '../../dist/server/features/s3/payload/parse-xml.js';
import { frameChunks, signerFor } from '../support/s3.js';

const runs = { seed: 6, numRuns: 200 };
const refusalOf = (work) =>
  work.then(
    () => 'accepted',
    (error) => error.s3Code ?? Promise.reject(error),
  );

describe('aws-chunked', () => {
  const signer = { ...signerFor({ secretAccessKey: 'secret' }, '20260101T000000Z'), seed: '0'.repeat(64) };
  const trailer = 'x-amz-checksum-crc32:AAAAAA==';
  const chunk = fc.oneof(fc.uint8Array({ minLength: 1, maxLength: 400 }), fc.constantFrom('\r\n', '0\r\n\r\n'));
  const chunks = fc.array(
    chunk.map((bytes) => Buffer.from(bytes)),
    { maxLength: 5 },
  );
  const packetSize = fc.integer({ min: 1, max: 600 });

  async function decode(framed, size, { signer, packet = 64 } = {}) {
    const packets = Array.from({ length: Math.ceil(framed.length / packet) }, (_, n) =>
      framed.subarray(n * packet, (n + 1) * packet),
    );
    const trailers = new Map();
    return { bytes: await buffer(decodeChunks(Readable.from(packets), { size, signer, trailers })), trailers };
  }

  test('gives back the bytes and the trailer, however the network cuts them', () =>
    fc.assert(
      fc.asyncProperty(
        chunks,
        packetSize,
        fc.constantFrom(signer, undefined),
        fc.constantFrom(trailer, undefined),
        async (parts, packet, signer, trailer) => {
          const bytes = Buffer.concat(parts);
          const trailers = new Map(trailer && [trailer.split(':')]);
          expect(await decode(frameChunks(parts, { signer, trailer }), bytes.length, { signer, packet })).toEqual({
            bytes,
            trailers,
          });
        },
      ),
      runs,
    ));

  test('refuses a body that ends before its last chunk, or differs from the declared size', () =>
    fc.assert(
      fc.asyncProperty(chunks, fc.nat(), async (parts, cut) => {
        const framed = frameChunks(parts);
        const size = Buffer.concat(parts).length;
        expect(await refusalOf(decode(framed.subarray(0, cut % (framed.length - 2)), size))).toBe('IncompleteBody');
        expect(await refusalOf(decode(framed, size + 1))).toBe('IncompleteBody');
        if (size > 0) expect(await refusalOf(decode(framed, size - 1))).toBe('IncompleteBody');
      }),
      runs,
    ));

  test('with signatures, lets no changed byte alter what comes out', () =>
    fc.assert(
      fc.asyncProperty(chunks, fc.nat(), fc.integer({ min: 1, max: 255 }), async (parts, at, flip) => {
        const framed = frameChunks(parts, { signer, trailer });
        const bytes = Buffer.concat(parts);
        framed[at % framed.length] ^= flip;
        const decoding = decode(framed, bytes.length, { signer });
        if ((await refusalOf(decoding)) !== 'accepted') return;
        expect(await decoding).toEqual({ bytes, trailers: new Map([trailer.split(':')]) });
      }),
      runs,
    ));

  test.each([
    ['header', '', '0', 'IncompleteBody'],
    ['trailer', '0\r\n', 'a:b\r\n', 'MalformedTrailerError'],
  ])('stops reading an endless %s', async (_, start, repeated, code) => {
    async function* endless() {
      for (yield Buffer.from(start); ; ) yield Buffer.from(repeated);
    }
    expect(await refusalOf(buffer(decodeChunks(endless(), { size: 0, trailers: new Map() })))).toBe(code);
  });
});

describe('XML', () => {
  const parse = (text) => parseXml(Buffer.from(text), 'Delete');
  const named = { '<': '&lt;', '>': '&gt;', '&': '&amp;', '"': '&quot;', "'": '&apos;' };
  const writers = [
    (text) => text.replace(/[<>&"']/g, (sign) => named[sign]),
    (text) => [...text].map((sign) => `&#${sign.codePointAt(0)};`).join(''),
    (text) => [...text].map((sign) => `&#x${sign.codePointAt(0).toString(16)};`).join(''),
    (text) => `<![CDATA[${text}]]>`,
  ];
  const unit = fc.oneof(
    fc.constantFrom(' ', '<', '&', '&amp;', '"', '0', '1e3', 'true'),
    fc.string({ unit: 'grapheme', minLength: 1, maxLength: 1 }),
  );
  const keys = fc.array(fc.string({ unit, minLength: 1 }), { minLength: 1, maxLength: 5 });
  const documentOf = (keys, write, space = '', start = '') =>
    `${start}<Delete xmlns="http://s3.amazonaws.com/doc/2006-03-01/">${keys.map((key) => `${space}<Object>${space}<Key>${write(key)}</Key></Object>`).join('')}${space}</Delete>${space}`;

  test('gives back keys exactly, however they are escaped or laid out', () => {
    const start = fc.constantFrom(
      '',
      '<?xml version="1.0" encoding="UTF-8"?>\r\n',
      '\ufeff<?xml version="1.0"?><!-- note -->',
    );
    const property = fc.asyncProperty(
      keys,
      fc.constantFrom(...writers),
      fc.constantFrom('', '\r\n  '),
      start,
      async (keys, ...style) => {
        const root = await parse(documentOf(keys, ...style));
        expect(root.all('Object').map((entry) => entry.field('Key'))).toEqual(keys);
      },
    );
    return fc.assert(property, runs);
  });

  test('reads the longest list of keys, on another thread', async () => {
    const longKeys = Array.from({ length: 1000 }, (_, index) => `${index} <ü>="`.padEnd(1000, '.'));
    const root = await parse(documentOf(longKeys, writers[0]));
    expect(root.all('Object').map((entry) => entry.field('Key'))).toEqual(longKeys);
  });

  test('refuses more attributes than a request can use, without parsing them', async () => {
    const attributes = Array.from({ length: 350_000 }, (_, index) => `a${index}=""`).join(' ');
    await expect(parse(`<Delete ${attributes}></Delete>`)).rejects.toThrow(/more attributes/);
  });

  test('refuses a document that is cut short anywhere', () =>
    fc.assert(
      fc.asyncProperty(keys, fc.constantFrom(...writers), fc.nat(), async (keys, write, cut) => {
        const whole = Buffer.from(documentOf(keys, write));
        expect(await refusalOf(parse(whole.subarray(0, cut % whole.length)))).toBe('MalformedXML');
      }),
      runs,
    ));

  test.each([
    ['another root', '<Other/>'],
    ['two roots', '<Delete/><Delete/>'],
    ['its own entities', '<!DOCTYPE d [<!ENTITY a "b">]><Delete>&a;</Delete>'],
    ['a NUL', '<Delete>&#0;</Delete>'],
    ['half a character', '<Delete>&#xD800;</Delete>'],
    ['deep nesting', `<Delete>${'<a>'.repeat(5000)}${'</a>'.repeat(5000)}</Delete>`],
    ['too many tags', `<Delete>${'<a/>'.repeat(200_000)}</Delete>`],
  ])('refuses a document with %s', async (_, text) => expect(await refusalOf(parse(text))).toBe('MalformedXML'));
});
