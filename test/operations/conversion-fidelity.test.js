// Recordings look and sound as a player shows them, and archives open on every system.
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { rarOf, zipNaming, zipOf } from '../support/conversions/archives.js';
import { convertedWithWarnings, failureOf } from '../support/conversions/jobs.js';
import { makePicture } from '../support/conversions/pictures.js';
import { expectFilm, makeVideo } from '../support/conversions/recordings.js';
import { entriesOf, ffmpeg, probe, tool, unpacked } from '../support/conversions/tools.js';
import { describeWith, useServer } from '../support/index.js';
import { inspect, near } from '../support/pictures.js';

const server = useServer();
const convert = (...request) => convertedWithWarnings(server.workspace.api, ...request);
const failure = (...request) => failureOf(server.workspace.api, ...request);

describeWith(['bwrap', 'ffmpeg'], 'recordings', () => {
  const vivid = [230, 30, 40];
  const red = (size, filters, args) =>
    ffmpeg(`-f lavfi -i color=0xe61e28:${size}:d=0.2,format=gbrp -vf ${filters} ${args}`, 'out.mkv');
  const hdr = (transfer) =>
    red(
      '64x48',
      `zscale=tin=bt709:pin=bt709:t=${transfer}:p=bt2020:m=bt2020nc:r=tv:npl=203,format=yuv420p10le`,
      `-c:v ffv1 -color_trc ${transfer} -color_primaries bt2020 -colorspace bt2020nc`,
    );

  test.each([
    ['HLG', 'gif', () => hdr('arib-std-b67')],
    ['PQ', 'mp4', () => hdr('smpte2084')],
    [
      'unmarked HD',
      'gif',
      () => red('1280x16', 'scale=out_color_matrix=bt709,format=yuv420p,setparams=colorspace=unknown', '-c:v ffv1'),
    ],
    ['full range', 'webm', () => red('64x48', 'format=yuvj420p', '-c:v mjpeg -q:v 1')],
  ])('%s keeps its colour as %s', async (_, to, make) => {
    const { bytes } = await convert('a.mkv', await make(), to);
    const frame = await ffmpeg('-i in -frames:v 1 -sws_flags accurate_rnd+full_chroma_int', 'out.png', { in: bytes });
    expect((await inspect(frame)).at(0.5, 0.5)).toEqual(near(vivid, 8));
  });

  test("a browser's recording keeps its own frames", async () => {
    const uneven = '-vf settb=1/1000,setpts=N*47+mod(N*N*7\\,23) -vsync passthrough -enc_time_base 1/1000 -r 1000';
    const webm = await ffmpeg(`-f lavfi -i testsrc=64x48:r=20:d=1 ${uneven} -c:v libvpx -live 1`, 'out.webm');
    expect((await probe(webm)).video.r_frame_rate).toBe('1000/1');
    expect((await probe((await convert('a.webm', webm, 'mp4')).bytes)).video.nb_frames).toBe('20');
    expect((await probe((await convert('a.webm', webm, 'avi')).bytes)).video.r_frame_rate).toBe('30/1');
  });

  test('a broadcast under the name .mp4 is read, and loses its wide pixels and its fields', async () => {
    const stream = await makeVideo('ts', {
      size: '64x64',
      args: '-aspect 3:2 -c:v libx264 -pix_fmt yuv420p -flags +ilme+ildct -top 1',
    });
    const { bytes } = await convert('a.mp4', stream, 'mp4');
    await expectFilm(bytes);
    expect((await probe(bytes)).video).toMatchObject({ sample_aspect_ratio: '1:1', field_order: 'progressive' });
  });

  test('the track that a player starts with is kept, and the others are named', async () => {
    const inputs = '-f lavfi -i color=s=16x16:d=0.2 -f lavfi -i sine=d=0.2 -map 0 -map 1 -map 1';
    const mkv = await ffmpeg(`${inputs} -ac:a:1 2 -disposition:a:0 0 -disposition:a:1 default`, 'out.mkv');
    const { bytes, warnings } = await convert('a.mkv', mkv, 'mp4');
    expect((await probe(bytes)).audio.channels).toBe(2);
    expect(warnings).toContain('Left out: 1 audio track.');
  });

  test("a film's cover stays in MP4, and is named where it is lost", async () => {
    const args = '-f lavfi -i color=s=16x16:d=0.2 -i in.png -map 0 -map 1 -c:v:1 copy -disposition:v:1 attached_pic';
    const mp4 = await ffmpeg(args, 'out.mp4', { 'in.png': await makePicture('png') });
    const { bytes } = await convert('a.mp4', mp4, 'mp4', { width: 8 });
    const widths = await tool('ffprobe -v error -show_entries stream=width -of csv=p=0 in'.split(' '), { in: bytes });
    expect(String(widths)).toBe('8\n96\n');
    expect((await convert('a.mp4', mp4, 'mov')).warnings).toContain('cover');
  });

  test('an album track keeps its cover, its tags and its 24 bits where they fit', async () => {
    const args = '-f lavfi -i sine=d=0.2 -i in.png -map 0 -map 1 -c:v copy -disposition:v attached_pic -sample_fmt s32';
    const flac = await ffmpeg(`${args} -metadata title=Tône`, 'out.flac', { 'in.png': await makePicture('png') });
    for (const to of ['mp3', 'm4a', 'opus']) {
      const { bytes, warnings } = await convert('a.flac', flac, to);
      const { format, audio, video } = await probe(bytes);
      expect([to, { ...format.tags, ...audio.tags }.title, video?.width, warnings]).toEqual([to, 'Tône', 96, '']);
    }
    const { bytes, warnings } = await convert('a.flac', flac, 'wav');
    expect((await probe(bytes)).audio.codec_name).toBe('pcm_s24le');
    expect(warnings).toContain('cover');
  });
});

describeWith(['bwrap', 'bsdtar', '7z'], 'archives', () => {
  const namesAfter = async (...request) => entriesOf((await convert(...request)).bytes);

  test("a ZIP's Unicode Path wins, and other names follow the named encoding", async () => {
    const names = [iconv.encode('Договор.txt', 'cp866'), iconv.encode('表\\报告.txt', 'gbk')];
    const zip = zipNaming(names, 0, ['Договор.txt']);
    expect(await failure('a.zip', zip, 'tar')).toMatch(/^invalid_input: .*Name the encoding/);
    expect(await namesAfter('a.zip', zip, 'tar', { encoding: 'gbk' })).toEqual(['Договор.txt', '表/报告.txt']);
  });

  test('a TAR whose names are not UTF-8 needs their encoding', async () => {
    const command = ['bsdtar', '--format=ustar', '--options=hdrcharset=ISO-8859-1', '-cf', 'out.tar', 'Grüße.txt'];
    const tar = await tool(command, { 'Grüße.txt': 'x' }, 'out.tar');
    expect(await failure('a.tar', tar, 'zip')).toMatch(/^invalid_input: .*Name the encoding/);
    expect(await namesAfter('a.tar', tar, 'zip', { encoding: 'latin1' })).toEqual(['Grüße.txt']);
  });

  test("Windows Explorer's Deflate64 is read, and checked", async () => {
    const content = 'words '.repeat(30_000);
    const zip = await tool(
      ['7z', 'a', '-mm=Deflate64', 'out.zip', 'a.txt', 'b'],
      { 'a.txt': content, 'b/c': '' },
      'out.zip',
    );
    const { bytes } = await convert('a.zip', zip, '7z');
    expect(String(await unpacked(bytes, 'a.txt'))).toBe(content);
    expect(await failure('a.zip', zip.fill(7, 60, 70), 'tar')).toMatch(/^invalid_input/);
  });

  test("WinRAR's folders, which follow their files, are read, and damage is still found", async () => {
    const rar = rarOf({ 'Папка/a.txt': 'content', Папка: null, last: 'x' });
    expect(await namesAfter('a.rar', rar, 'zip')).toEqual(['Папка/a.txt', 'Папка/', 'last']);
    rar.write('X', rar.indexOf('last'));
    expect(await failure('a.rar', rar, 'zip')).toMatch(/^invalid_input: .*CRC/);
  });

  test("macOS's metadata is left out, and its accents are joined to their letters", async () => {
    const zip = await zipOf({ 'd/Cafe\u0301.txt': 'x', '__MACOSX/d/._Cafe\u0301.txt': 'x' });
    const { bytes, warnings } = await convert('a.zip', zip, 'tar');
    expect(await entriesOf(bytes)).toEqual(['d/Caf\u00e9.txt']);
    expect(warnings).toContain('1 file of macOS metadata');
  });

  test('a ZIP gets only names that Windows opens', async () => {
    const packed = (files) => tool(['bsdtar', '-cf', 'out.tar', '-C', 'd', '.'], files, 'out.tar');
    const names = ['at 10:30?.log', '.env', '.ENV', 'aux.c', 'end.'];
    const tar = await packed(Object.fromEntries(names.map((name) => [`d/${name}`, 'x'])));
    const { bytes, warnings } = await convert('a.tar', tar, 'zip');
    expect((await entriesOf(bytes)).sort()).toEqual(['.ENV', '.env', 'at 10_30_.log', 'aux_.c', 'end_']);
    expect(warnings).toMatch(/just in case: \.env/i);
    expect(warnings).toContain('at 10:30?.log');
    expect(await failure('a.tar', await packed({ 'd/a:b': '1', 'd/a_b': '2' }), 'zip')).toMatch(/^unsupported_content/);
  });
});
