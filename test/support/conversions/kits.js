// For each group of formats: how to make a source, and how to check a result's format and content.
import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { fileTypeFromBuffer } from 'file-type';
import { expect } from 'vitest';
import { noise } from '../files.js';
import { rarOf } from './archives.js';
import { makeEml, makeMsg } from './mail.js';
import { cells, heading, savedAs, sentence } from './office.js';
import { blue, expectHalves, isNear, makePicture, pixelsOf, red } from './pictures.js';
import { expectFilm, expectTone, makeSound, makeVideo } from './recordings.js';
import { entriesOf, pdfText, probe, tool, unpacked } from './tools.js';

const parts = { docx: 'word/document.xml', xlsx: 'xl/s*.xml', pptx: 'ppt/slides/*.xml', epub: '*html' };
const plain = `${heading}\n\n${sentence}\n`;
const page = `<h1>${heading}</h1><p>${sentence}</p>`;
const members = { 'notes/Grüße.txt': sentence, 'data.bin': noise(70_000) };

const calibre = (from, bytes, to) =>
  tool(['ebook-convert', `in.${from}`, `out.${to}`], { [`in.${from}`]: bytes }, `out.${to}`);
const withoutTags = (markup) => String(markup).replace(/<[^>]*>/g, '');

export async function textOf(bytes, format) {
  if (format === 'pdf') return pdfText(bytes);
  if (format === 'txt') return String(bytes);
  if (format === 'html') return withoutTags(bytes).replaceAll('&euro;', '€').replace(/\s+/g, ' ');
  if (format === 'rtf') return String(bytes).replace(/\\u(\d+)\\'../g, (_, code) => String.fromCharCode(code));
  if (format === 'mobi' || format === 'azw3') return String(await calibre(format, bytes, 'txt'));
  return withoutTags(await unpacked(bytes, parts[format] ?? 'content.xml'));
}

async function expectText(bytes, format, wanted = [heading, sentence]) {
  const text = await textOf(bytes, format);
  for (const words of wanted) expect(text).toContain(words);
}

/** The names that `file-type` has for a format, where they differ. Text has none. */
const detectedAs = { tiff: ['tif'], azw3: ['mobi'], txt: [undefined], html: [undefined], csv: [undefined] };

export async function expectFormat(bytes, format) {
  expect(detectedAs[format] ?? [format]).toContain((await fileTypeFromBuffer(bytes))?.ext);
}

async function checkSheet(bytes, format) {
  if (format === 'csv') return expect(parse(bytes)).toEqual(cells);
  await expectText(bytes, format, ['Café €', '00123', 'Tea, green']);
  if (format === 'xlsx') expect(String(await unpacked(bytes, '*/sheet1.xml'))).toMatch(/r="C2"[^>]*t="n"><v>4\.5</);
  else expect(await textOf(bytes, format)).toMatch(/00123\s*4\.5/);
}

async function checkMail(bytes, format) {
  if (format === 'jpg' || format === 'png') {
    const { data, width } = await pixelsOf(bytes, format);
    const count = (colour) => {
      let found = 0;
      for (let at = 0; at < data.length; at += 4) if (isNear(data.subarray(at, at + 4), colour)) found++;
      return found;
    };
    expect(width).toBeGreaterThan(900);
    // Both halves of the inline picture, and ink.
    return expect(Math.min(count(red) / 30, count(blue) / 30, count([0, 0, 0]))).toBeGreaterThan(1000);
  }
  await expectText(bytes, format, [
    heading,
    'Zoë Adler',
    'zoe@example.com',
    'sam@example.com',
    sentence,
    'figures.csv',
  ]);
  if (format === 'docx') await expectHalves(await unpacked(bytes, 'word/media/*'), 'png');
  if (format === 'pdf')
    expect(String(await tool(['pdfimages', '-list', 'in'], { in: bytes }))).toMatch(/image +96 +64/);
}

async function checkVideo(bytes, format) {
  if (format !== 'mp3') await expectFilm(bytes);
  if (format !== 'gif') await expectTone(bytes);
  if (['mp4', 'mov', 'mkv'].includes(format)) expect((await probe(bytes)).video.codec_name).toBe('h264');
}

async function checkArchive(bytes) {
  expect((await entriesOf(bytes)).sort()).toEqual(['data.bin', 'notes/', 'notes/Grüße.txt']);
  for (const [name, content] of Object.entries(members))
    expect(await unpacked(bytes, name)).toEqual(Buffer.from(content));
}

const makeArchive = (format) =>
  format === 'rar'
    ? rarOf({ notes: null, ...members })
    : tool(['bsdtar', '-acf', `out.${format}`, 'notes', 'data.bin'], members, `out.${format}`);

function makeEbook(format) {
  if (format === 'txt') return plain;
  return format === 'pdf' ? savedAs('fodt', 'pdf') : calibre('html', `<meta charset="utf-8">${page}`, format);
}

const kit = (inputs, outputs, programs, make, check) => ({
  inputs: inputs.split(' '),
  outputs: outputs.split(' '),
  programs: programs.split(' '),
  make,
  check,
});
const office = 'bwrap soffice pdftotext bsdtar';

export const kits = {
  image: kit(
    'jpg png webp avif gif tiff bmp heic ico svg',
    'jpg png webp avif gif tiff bmp ico',
    'ffmpeg',
    makePicture,
    expectHalves,
  ),
  document: kit(
    'doc docx odt rtf txt html',
    'pdf docx odt rtf txt html',
    office,
    (format) => ({ txt: plain, html: page })[format] ?? savedAs('fodt', format),
    expectText,
  ),
  spreadsheet: kit(
    'xls xlsx ods csv',
    'pdf xlsx ods csv',
    office,
    (format) => (format === 'csv' ? stringify(cells) : savedAs('fods', format)),
    checkSheet,
  ),
  presentation: kit('ppt pptx odp', 'pdf pptx odp', office, (format) => savedAs('fodp', format), expectText),
  email: kit(
    'eml msg',
    'jpg png txt docx pdf',
    office,
    (format) => (format === 'msg' ? makeMsg() : makeEml()),
    checkMail,
  ),
  audio: kit('mp3 wav aac flac ogg m4a opus', 'mp3 wav aac flac ogg m4a opus', 'bwrap ffmpeg', makeSound, expectTone),
  video: kit('mp4 webm mov avi mkv', 'mp4 webm mov avi mkv gif mp3', 'bwrap ffmpeg', makeVideo, checkVideo),
  archive: kit('zip tar tar.gz 7z rar', 'zip tar tar.gz 7z', 'bwrap bsdtar', makeArchive, checkArchive),
  ebook: kit('epub mobi azw3 pdf txt', 'epub mobi azw3 pdf txt', `${office} ebook-convert`, makeEbook, expectText),
};
