import { buffer } from 'node:stream/consumers';
import { beforeAll, expect, test } from 'vitest';
import { ZipFile } from 'yazl';
import { KiB, MiB, noise, picture, useServer } from '../support/index.js';
import { box } from '../support/pictures.js';

const server = useServer();
let bucket;

beforeAll(async () => {
  bucket = await server.workspace.addBucket();
});

async function servedType(name, bytes, contentType) {
  const { url } = await server.workspace.put(bucket, name, await bytes, { contentType });
  return (await fetch(url, { method: 'HEAD' })).headers.get('content-type');
}

function zip(entries) {
  const archive = new ZipFile();
  for (const [name, bytes] of Object.entries(entries)) archive.addBuffer(Buffer.from(bytes), name, { compress: false });
  archive.end();
  return buffer(archive.outputStream);
}

const office = 'application/vnd.openxmlformats-officedocument';
const officeFile = (part, type) =>
  zip({
    'docProps/thumbnail.jpeg': noise(3 * MiB),
    [part]: '<a/>',
    '[Content_Types].xml': `<Types><Override PartName="/${part}" ContentType="${type}.main+xml"/></Types>`,
  });

/** A compound file whose directory lies far in. An embedded workbook comes before the stream at its root. */
function compoundFile(stream) {
  const none = 0xffffffff;
  const endOfChain = 0xfffffffe;
  const directory = 100;
  const file = Buffer.alloc(512 * (directory + 2));
  file.write('d0cf11e0a1b11ae1', 'hex');
  file.writeUInt16LE(9, 30);
  file.writeUInt32LE(directory, 48);
  file.writeUInt32LE(endOfChain, 512 + directory * 4);
  const entries = [
    ['Root Entry', none, 1],
    ['ObjectPool', 3, 2],
    ['Workbook', none, none],
    [stream, none, none],
  ];
  for (const [index, [name, sibling, child]] of entries.entries()) {
    const entry = file.subarray(512 * (directory + 1) + index * 128);
    entry.writeUInt16LE(entry.write(name, 'utf16le') + 2, 64);
    for (const [at, value] of [none, sibling, child].entries()) entry.writeUInt32LE(value, 68 + at * 4);
  }
  return file;
}

const track = (kind) => box('trak', box('mdia', box('hdlr', Buffer.alloc(8), kind, Buffer.alloc(13))));
const branded = (brand, ...kinds) =>
  Buffer.concat([
    box('ftyp', brand, Buffer.alloc(4), 'isomiso2'),
    box('mdat', noise(100 * KiB)),
    box('moov', ...kinds.map(track)),
  ]);
const mp4 = (...kinds) => branded('isom', ...kinds);

const bytesOf = (text) => Buffer.from(text, 'latin1');
const pdfAfter = (prefix) => bytesOf(`${prefix}%PDF-1.4\n1 0 obj<<>>stream\n\0\0\0\nendstream`);
const sized = (text) => String.fromCharCode(0x80 + text.length) + text;
const matroska = (kind, ...codecs) =>
  bytesOf(`\x1aE\xdf\xa3${sized(`B\x82${sized(kind)}`)}\0${codecs.map((codec) => `\x86${sized(codec)}`)}\x1fC\xb6u`);

test.each([
  [
    'a.docx',
    () => officeFile('word/document.xml', `${office}.wordprocessingml.document`),
    `${office}.wordprocessingml.document`,
  ],
  ['a.xlsx', () => officeFile('xl/workbook.xml', `${office}.spreadsheetml.sheet`), `${office}.spreadsheetml.sheet`],
  ['plain-zip.docx', () => zip({ 'a.bin': noise(20 * KiB) }), 'application/zip'],
  ['a.doc', () => compoundFile('WordDocument'), 'application/msword'],
  ['a.xls', () => compoundFile('Workbook'), 'application/vnd.ms-excel'],
  ['a.ppt', () => compoundFile('PowerPoint Document'), 'application/vnd.ms-powerpoint'],
  ['other.doc', () => compoundFile('Other'), 'application/x-cfb'],
  ['cut.doc', () => compoundFile('WordDocument').subarray(0, 600), 'application/x-cfb'],
  ['a.m4a', () => mp4('soun'), 'audio/mp4'],
  ['a.mp4', () => mp4('soun', 'vide'), 'video/mp4'],
  ['voice.m4a', () => branded('3gp4', 'soun'), 'audio/mp4'],
  ['clip.3gp', () => branded('3gp4', 'soun', 'vide'), 'video/3gpp'],
  ['memo.mov', () => branded('qt  ', 'soun'), 'audio/mp4'],
  ['voice.webm', () => matroska('webm', 'A_OPUS'), 'audio/webm'],
  ['clip.webm', () => matroska('webm', 'A_OPUS', 'V_VP8'), 'video/webm'],
  ['album.mka', () => matroska('matroska', 'A_FLAC'), 'audio/x-matroska'],
  ['padded.mp3', () => bytesOf(`${'\0'.repeat(700)}\xff\xfb\x90\0`), 'audio/mpeg'],
  ['zeros.mp3', () => Buffer.alloc(700), 'application/octet-stream'],
  ['blank-line.pdf', () => pdfAfter('\r\n'), 'application/pdf'],
  ['marked', () => pdfAfter('\xef\xbb\xbf'), 'application/pdf'],
  ['notice.pdf', () => bytesOf('Notice: undefined index\n%PDF-1.4\n'), 'application/pdf'],
  ['too-late.pdf', () => pdfAfter('x'.repeat(1024)), 'application/octet-stream'],
  ['noise.txt', () => noise(KiB), 'application/octet-stream'],
])('%s is stored under the type of its contents', async (name, make, type) => {
  expect(await servedType(name, make())).toBe(type);
});

const svg =
  '\ufeff<?xml version="1.0"?>\n<!-- <html> -->\n<!DOCTYPE svg [<!ENTITY a "b">]>\n<svg xmlns="http://www.w3.org/2000/svg"/>';

test.each([
  ['a.css', 'a{}', 'text/css; charset=utf-8'],
  ['a.js', 'let a', 'text/javascript; charset=utf-8'],
  ['a.mjs', 'export {}', 'text/javascript; charset=utf-8'],
  ['a.json', '{}', 'application/json; charset=utf-8'],
  ['a.vtt', 'WEBVTT\n', 'text/vtt; charset=utf-8'],
  ['a.svg', svg, 'image/svg+xml'],
  ['drawing', svg, 'image/svg+xml'],
  ['page.png', '\n<!DOCTYPE HTML>\n<p>', 'text/html; charset=utf-8'],
  ['notes.txt', 'A PDF starts with %PDF-1.4', 'text/plain; charset=utf-8'],
  ['source.txt', '<html>', 'text/plain; charset=utf-8'],
  ['cars.csv', 'BMW,MZ\n1,2', 'text/csv; charset=utf-8'],
  ['excel.csv', Buffer.from('\ufeffa\tb\r\n', 'utf16le'), 'text/csv; charset=utf-16le'],
  ['big-endian.txt', Buffer.from('\ufeff测试', 'utf16le').swap16(), 'text/plain; charset=utf-16be'],
  ['unmarked.txt', Buffer.from('Written by a script', 'utf16le'), 'text/plain; charset=utf-16le'],
  ['legacy.csv', Buffer.from(`${'a,b\n'.repeat(5000)}café`, 'latin1'), 'text/csv'],
  ['long.txt', Buffer.from('测'.repeat(MiB / 2)), 'text/plain; charset=utf-8'],
])('the text file %s is served as its kind', async (name, text, type) => {
  expect(await servedType(name, text)).toBe(type);
});

test('a wrong but innocent declaration gives the true type', async () => {
  expect(await servedType('photo.png', picture({ format: 'jpeg' }), 'image/png')).toBe('image/jpeg');
  expect(await servedType('memo.m4a', mp4('soun'), 'audio/x-m4a')).toBe('audio/mp4');
  expect(await servedType('list.csv', 'a,b', 'application/vnd.ms-excel')).toBe('text/csv; charset=utf-8');
});
