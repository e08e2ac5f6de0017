// Files as people really save them, and files that cannot be converted.
import { parse } from 'csv-parse/sync';
import iconv from 'iconv-lite';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { zipNaming } from '../support/conversions/archives.js';
import { converted, resultOf, runJob } from '../support/conversions/jobs.js';
import { textOf } from '../support/conversions/kits.js';
import { makeEml } from '../support/conversions/mail.js';
import { heading, sentence } from '../support/conversions/office.js';
import { expectColour, expectHalves, halves, makePicture, pixelsOf } from '../support/conversions/pictures.js';
import { expectFilm, makeSound, makeVideo } from '../support/conversions/recordings.js';
import { entriesOf, ffmpeg, probe, tool, unpacked } from '../support/conversions/tools.js';
import { describeWith, noise, useServer } from '../support/index.js';
import { pdfWith } from '../support/pdf.js';
import { pngClaiming } from '../support/pictures.js';

const server = useServer();
const convert = (...request) => converted(server.workspace.api, ...request);

async function expectFailure(request, code, cause, client = server.workspace.api) {
  const { status, error } = await runJob(client, ...request);
  expect({ status, ...error }).toEqual({ status: 'failed', code, message: expect.stringContaining(cause) });
}

describe('pictures', () => {
  const clear = '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"/>';

  test('are turned upright, and drawings are enlarged sharply', async () => {
    const onItsSide = await sharp(halves).rotate(-90).withMetadata({ orientation: 6 }).jpeg().toBuffer();
    await expectHalves(await convert('a.jpg', onItsSide, 'png'), 'png');
    const large = await pixelsOf(await convert('a.svg', halves, 'png', { width: 960, height: 960 }), 'png');
    expect(large).toMatchObject({ width: 960, height: 640 });
    expect([large.at(0.499, 0.5), large.at(0.5, 0.5)]).toEqual([large.at(0.1, 0.5), large.at(0.9, 0.5)]);
  });

  test('get a background where the format has no transparency', async () => {
    const colour = async (options) => (await pixelsOf(await convert('a.svg', clear, 'jpg', options))).at(0.5, 0.5);
    expectColour(await colour(), [255, 255, 255]);
    expectColour(await colour({ background: '00ff00' }), [0, 255, 0]);
    await expectFailure(['a.svg', clear, 'jpg', { background: 'plaid' }], 'invalid_option', '"plaid" is not a colour');
  });

  test('keep their animation', async () => {
    const frames = [await makePicture('png'), await sharp(halves).removeAlpha().flop().png().toBuffer()];
    const gif = await sharp(frames, { join: { animated: true } })
      .gif()
      .toBuffer();
    const webp = await convert('a.gif', gif, 'webp', { width: 48 });
    expect(await sharp(webp).metadata()).toMatchObject({ pages: 2, width: 48, height: 32 });
  });

  test('fail if they have too many pixels', async () => {
    await expectFailure(['a.png', await pngClaiming(30_000, 30_000), 'jpg'], 'input_limit', '100 megapixels');
  });
});

describeWith(['ffmpeg'], 'bitmaps and phone photos', () => {
  test.each([
    ['bmp', 'pal8'],
    ['bmp', 'bgr24'],
    ['heic', 'with a rotation'],
  ])('%s %s comes out upright and opaque', async (format, kind) => {
    await expectHalves(await convert(`a.${format}`, await makePicture(format, kind), 'png'), 'png');
  });
});

describeWith(['bwrap', 'soffice', 'bsdtar', 'pdftotext'], 'office files', () => {
  const table = 'Name,Price\nCafé €,"4,5"\n"Two\nlines",12\n';
  const semicolons = 'Name;Price\r\nCafé €;4,5\r\n"Two\nlines";12\r\n';

  test.each([
    ['semicolons and a mark', `\uFEFF${semicolons}`],
    ['tabs in UTF-16', iconv.encode(semicolons.replaceAll(';', '\t'), 'utf-16le', { addBOM: true })],
    ['Windows-1252 and a sep= line', iconv.encode(`sep=;\r\n${semicolons}`, 'windows-1252')],
  ])('a CSV with %s has the cells of the clean one', async (_, bytes) => {
    expect(String(await convert('a.csv', bytes, 'csv'))).toBe(table);
  });

  test('decimal commas part no cells, even where no header shows the separator', async () => {
    expect(String(await convert('a.csv', '1,5;2,25\n-3,5;4,0\n', 'csv'))).toBe('"1,5","2,25"\n"-3,5","4,0"\n');
    expect(String(await convert('a.csv', '1,a;b,2\n3,c;d,4\n', 'csv'))).toBe('1,a;b,2\n3,c;d,4\n');
  });

  test('cells are kept as typed, and only plain numbers become numbers', async () => {
    const typed = ['00123', '468768768833943384', '=1+1', '1e5', '3/4', ' a  <b> ', 'x\ny', '4.50', '-12'];
    const xlsx = await convert('a.csv', `${typed.map((cell) => `"${cell}"`).join(';')}\n`, 'xlsx');
    const sheet = String(await unpacked(xlsx, '*/sheet1.xml'));
    expect([...sheet.matchAll(/<c [^>]*t="(\w)"/g)].map(([, type]) => type).join('')).toBe('sssssssnn');
    expect(sheet).not.toContain('<f');
    expect(parse(await convert('a.xlsx', xlsx, 'csv'))).toEqual([typed]);
  });

  test('two convert at once: text in UTF-16, and a page that is named .doc', async () => {
    const { api } = server.workspace;
    const page = `<html><meta charset="utf-8"><h1>${heading}</h1></html>`;
    const [text, doc] = await Promise.all([
      runJob(api, 'a.txt', iconv.encode(sentence, 'utf-16le', { addBOM: true }), 'pdf'),
      runJob(api, 'b.doc', page, 'txt'),
    ]);
    expect(await textOf(await resultOf(text), 'pdf')).toContain(sentence);
    expect(String(await resultOf(doc))).toContain(heading);
  });

  test('junk fails clearly, under any name', async () => {
    await expectFailure(['a.docx', 'junk', 'pdf'], 'invalid_input', 'cannot be read as DOCX: it is of another format');
    await expectFailure(['a.docx', `PK\x03\x04${noise(900)}`, 'pdf'], 'invalid_input', 'damaged');
    await expectFailure(['a.txt', noise(900), 'pdf'], 'invalid_input', 'it is not text');
    await expectFailure(['a.eml', 'junk', 'pdf'], 'invalid_input', 'no mail headers');
  });

  test('a protected workbook fails with that cause', async () => {
    const { burn } = await import('@kenjiuno/msgreader/lib/Burner.js');
    const stream = { name: 'EncryptedPackage', type: 2, length: 64, binaryProvider: () => Uint8Array.from(noise(64)) };
    const container = burn([{ name: 'Root Entry', type: 5, length: 0, children: [1] }, stream]);
    await expectFailure(['a.xlsx', Buffer.from(container), 'csv'], 'encrypted_input', 'password');
  });

  test('mail keeps its headers as text, and reads Windows-1252', async () => {
    const subject = '<b>5 < 6</b>';
    expect(await textOf(await convert('a.eml', await makeEml({ subject }), 'pdf'), 'pdf')).toContain(subject);
    const old = `Subject: Hi\r\nContent-Type: text/html; charset=windows-1252\r\n\r\n<style>p{}</style><p>${sentence}</p>`;
    expect(String(await convert('a.eml', iconv.encode(old, 'windows-1252'), 'txt'))).toBe(
      `Subject: Hi\n\n${sentence}\n`,
    );
  });
});

describeWith(['bwrap', 'ffmpeg'], 'recordings', () => {
  test('a video of 500×375 becomes an MP4 that plays everywhere; being silent, it gives no MP3', async () => {
    const odd = await makeVideo('mkv', { size: '500x375', silent: true, args: '-pix_fmt yuv444p -aspect 4:3' });
    const mp4 = await convert('a.mkv', odd, 'mp4');
    expect((await probe(mp4)).video).toMatchObject({ codec_name: 'h264', pix_fmt: 'yuv420p' });
    await expectFilm(mp4, { width: 500, height: 374 });
    await expectFailure(['a.mkv', odd, 'mp3'], 'unsupported_content', 'no audio track');
    const small = await convert('a.mkv', odd, 'mp4', { width: 200, height: 200, fps: 5 });
    expect((await probe(small)).video).toMatchObject({ width: 200, height: 150, r_frame_rate: '5/1' });
  });

  test('tags pass between formats that keep them in different places', async () => {
    expect((await probe(await convert('a.ogg', await makeSound('ogg'), 'mp3'))).format.tags.title).toBe('Tone');
  });

  test('a file that is cut short, or is a playlist, fails', async () => {
    const whole = await makeVideo('mp4', { args: '-movflags +faststart' });
    await expectFailure(['a.mp4', whole.subarray(0, whole.length * 0.6), 'webm'], 'invalid_input', 'cut short');
    await expectFailure(
      ['a.mp3', "ffconcat version 1.0\nfile 'a.wav'\n", 'wav'],
      'invalid_input',
      'cannot be read as MP3',
    );
  });

  test('an anonymous video may not be long or large, whether or not it states its length', async () => {
    const blank = (size, seconds, args = '') =>
      ffmpeg(`-f lavfi -i color=size=${size}:rate=1:duration=${seconds}${args}`, 'out.mkv');
    const refused = async (video, ...failure) =>
      expectFailure(['a.mkv', await video, 'avi'], ...failure, server.anonymous);
    await refused(blank('16x16', 130), 'video_duration_limit', '120 seconds');
    await refused(blank('16x16', 130, ' -live 1'), 'video_duration_limit', '120 seconds');
    await refused(blank('2048x16', 1), 'video_resolution_limit', '1920x1080');
  });
});

describeWith(['bwrap', 'bsdtar', '7z'], 'archives', () => {
  test.each([
    ['cp437', ['Größe.txt', 'Müller.txt']],
    ['cp437', ['Résumé.txt']],
    ['cp932', ['写真/表.txt', 'テスト.txt']],
    ['utf8', ['Größe.txt', '写真.txt']],
  ])('ZIP names in %s stay readable: %s', async (charset, names) => {
    const zip = zipNaming(names.map((name) => iconv.encode(name, charset)));
    expect(await entriesOf(await convert('a.zip', zip, 'tar'))).toEqual(names);
  });

  test.each(['zip', '7z'])('an encrypted %s fails with that cause', async (format) => {
    const locked = await tool(
      ['7z', 'a', '-psecret', `out.${format}`, 'a.txt'],
      { 'a.txt': sentence },
      `out.${format}`,
    );
    await expectFailure([`a.${format}`, locked, 'tar'], 'encrypted_input', 'password');
  });

  test('damage fails the job, rather than losing an entry', async () => {
    const packed = (name) => tool(['bsdtar', '-acf', name, 'a.bin'], { 'a.bin': noise(90_000) }, name);
    await expectFailure(['a.zip', (await packed('a.zip')).fill(7, 5000, 5010), 'tar'], 'invalid_input', 'CRC');
    await expectFailure(['a.tgz', (await packed('a.tgz')).subarray(0, 50_000), 'zip'], 'invalid_input', 'runcated');
    await expectFailure(['a.tar', '#mtree\na type=file\n', 'zip'], 'invalid_input', 'another format');
  });

  test('too many entries, or too much once expanded, is refused before any is unpacked', async () => {
    const names = (count) => Array.from({ length: count }, (_, at) => Buffer.from(String(at)));
    await expectFailure(['a.zip', zipNaming(names(50_001)), '7z'], 'input_limit', 'at most 50000 entries');
    await expectFailure(['a.zip', zipNaming(names(3), 2 ** 30), '7z'], 'input_limit', 'expands to more than');
  });
});

describeWith(['bwrap', 'ebook-convert', 'qpdf'], 'ebooks', () => {
  test('a protected PDF fails with that cause', async () => {
    const command = ['qpdf', '--warning-exit-0', '--encrypt', 'secret', 'secret', '256', '--', 'in.pdf', 'out.pdf'];
    const locked = await tool(command, { 'in.pdf': pdfWith([heading]) }, 'out.pdf');
    await expectFailure(['a.pdf', locked, 'epub'], 'encrypted_input', 'password');
  });
});
