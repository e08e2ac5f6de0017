import { beforeAll, describe, expect, test } from 'vitest';
import { bytesOf, describeWith, hour, minute, password, useServer } from '../support/index.js';
import { blue, near, red } from '../support/pictures.js';
import { usePlansFile } from '../support/plans-file.js';
import { refusalAt, renderedAt } from '../support/renders.js';
import { addShare } from '../support/shares.js';
import { examineVideo, h264, makeVideo, tone, twoColours } from '../support/videos.js';

describeWith(['ffmpeg', 'ffprobe'], 'video', () => {
  const server = useServer({ env: { HOLDFAST_PLANS_FILE: usePlansFile({ pro: { videoMaxSeconds: 1 } }) } });
  const streaming = { video_streaming: true };
  const statusOf = async (url) => (await refusalAt(url))[0];
  const textAt = async (url) => (await fetch(url)).text();
  const addressesIn = async (url) =>
    [...(await textAt(url)).matchAll(/^(?:#EXT-X-MAP:URI="([^"]+)|([^#\n].*))/gm)].map(
      ([, map, line]) => new URL(map ?? line, url).href,
    );
  let workspace;
  let api;
  let bucket;
  let clip;

  async function put(bytes, { key = crypto.randomUUID(), into = bucket, owner = workspace } = {}) {
    const file = await owner.put(into, key, await bytes);
    await server.settle();
    const base = `${server.deliveryUrl}/v/${file.assetId}`;
    return {
      ...file,
      mp4: `${base}/video.mp4`,
      master: `${base}/master.m3u8`,
      path: `/api/assets/object/${file.assetId}/video`,
    };
  }
  const streamed = async (bytes) => examineVideo(await bytesOf(fetch((await put(bytes)).mp4)));

  beforeAll(async () => {
    ({ workspace } = server);
    ({ api } = workspace);
    bucket = await workspace.addBucket({ settings: streaming });
    clip = await makeVideo(`${twoColours('red', 'blue')} ${tone()} ${h264} -metadata location=+51.5-000.1/ clip.mp4`);
  });

  test('at gives a frame, to which picture parameters apply', async () => {
    const { url, assetId } = await put(clip, { into: await workspace.addBucket() });
    expect(await renderedAt(`${url}?at=0.5`)).toMatchObject({
      type: 'image/jpeg',
      size: [64, 48],
      corners: Array(4).fill(near(red)),
    });
    expect(await renderedAt(`${url}?at=1.98&w=20&h=20&fit=crop`)).toMatchObject({
      size: [20, 20],
      corners: Array(4).fill(near(blue)),
    });
    expect(await refusalAt(`${url}?at=60`)).toEqual([422, expect.stringMatching(/no frame at 60 seconds/)]);
    expect([await statusOf(`${url}?w=20`), await statusOf(`${url}?page=1`)]).toEqual([415, 415]);
    const thumbnail = await api.ok('GET', `/api/assets/object/${assetId}/preview?thumbnail=true`);
    expect((await renderedAt(thumbnail.url)).type).toBe('image/webp');
    await server.advance(minute);
    expect(await api.ok('GET', `/api/assets/object/${assetId}/stat`)).toMatchObject({
      width: 64,
      height: 48,
      duration: expect.closeTo(2, 0),
      thumbhash: expect.any(String),
    });
  });

  test('a stream that fits is copied, starts at once, and loses its location', async () => {
    const { mp4 } = await put(clip, { key: 'holiday.mov' });
    const response = await fetch(mp4);
    const bytes = await bytesOf(response);
    expect(Object.fromEntries(response.headers)).toMatchObject({
      'content-type': 'video/mp4',
      'content-disposition': 'inline; filename="holiday.mp4"',
    });
    expect(bytes.indexOf('moov')).toBeLessThan(bytes.indexOf('mdat'));
    const [before, after] = await Promise.all([clip, bytes].map(examineVideo));
    expect([after.packets, after.audio.codec_name]).toEqual([before.packets, 'aac']);
    expect([before.tags.location, after.tags.location]).toEqual([expect.any(String), undefined]);
    expect(await bytesOf(fetch(mp4, { headers: { range: 'bytes=10-19' } }))).toEqual(bytes.subarray(10, 20));
  });

  test('the ladder stops at 1080p, in one file a rung whose segments line up', async () => {
    const { master } = await put(
      makeVideo(`${twoColours('red', 'blue', { size: '2400x400', seconds: 5, rate: 1 })} ${h264} a.mp4`),
    );
    const text = await textAt(master);
    expect(text.match(/(?<=RESOLUTION=)\w+/g)).toEqual(['1920x320', '1280x212', '854x142', '640x106']);
    expect(text).toMatch(/BANDWIDTH=\d+,.*CODECS="avc1\.64[\da-f]{4}"\n/);
    const rungs = await addressesIn(master);
    for (const rung of rungs) {
      expect(new Set(await addressesIn(rung)).size).toBe(1);
      expect((await textAt(rung)).match(/(?<=#EXTINF:)[\d.]+/g).map(Number)).toEqual([4, 1]);
    }
    const lowest = await fetch((await addressesIn(rungs.at(-1)))[0]);
    expect(lowest.headers.get('cache-control')).toContain('immutable');
    expect((await examineVideo(await bytesOf(lowest))).video.width).toBe(640);
  });

  test('a turned video comes out upright, as its frames do', async () => {
    const bytes = await makeVideo(`-f lavfi -i color=red:s=64x48:r=5:d=1,drawbox=x=32:c=blue:t=fill ${h264} a.mp4`);
    // The track's matrix for a quarter turn clockwise, as a phone writes it.
    const matrix = bytes.indexOf('tkhd') + 44;
    for (const [at, value] of [0, 65536, 0, -65536, 0].entries()) bytes.writeInt32BE(value, matrix + 4 * at);
    const { url, mp4 } = await put(bytes);
    const { frame, video } = await examineVideo(await bytesOf(fetch(mp4)));
    const upright = { size: [48, 64], corners: [red, red, blue, blue].map((colour) => near(colour, 30)) };
    expect([frame, video.side_data_list]).toEqual([expect.objectContaining(upright), undefined]);
    expect(await renderedAt(`${url}?at=0`)).toMatchObject(upright);
  });

  test('a silent recording with odd sides and a variable rate keeps its length', async () => {
    const frames = "-vf scale=65:49,setsar=1,select='lt(n,5)+not(mod(n,7))+eq(n,59)' -vsync vfr";
    const result = await streamed(
      makeVideo(`${twoColours('red', 'blue', { rate: 30 })} ${frames} -c:v libvpx -deadline realtime a.webm`),
    );
    expect(result).toMatchObject({
      video: { codec_name: 'h264', pix_fmt: 'yuv420p', width: 64, height: 48 },
      audio: undefined,
      seconds: expect.closeTo(2, 0),
    });
  });

  test('HDR is mapped to standard range', async () => {
    const toHlg =
      'format=yuv444p,zscale=tin=bt709:pin=bt709:min=bt470bg:t=arib-std-b67:p=bt2020:m=bt2020nc:npl=203,format=yuv420p10le';
    const tags = '-color_trc arib-std-b67 -color_primaries bt2020 -colorspace bt2020nc';
    const { video, frame } = await streamed(
      makeVideo(`-f lavfi -i color=0xa03020:s=64x48:r=5:d=1 -vf ${toHlg} ${tags} -c:v ffv1 a.mkv`),
    );
    expect([video.pix_fmt, video.color_transfer, frame.at(0.5, 0.5)]).toEqual([
      'yuv420p',
      'bt709',
      near([160, 48, 32], 15),
    ]);
  });

  test('turning streaming on prepares what is there, and until then the answer is 503', async () => {
    const later = await workspace.addBucket();
    const { master, path } = await put(clip, { into: later });
    expect([await statusOf(master), (await api.ok('GET', path)).status]).toEqual([404, 'off']);
    await api.ok('POST', `/api/assets/${later}/settings`, { body: streaming });
    await server.settle();
    const { previewUrl, ...state } = await api.ok('GET', path);
    expect(state).toMatchObject({ status: 'ready', hlsUrl: master });
    expect(await statusOf((await addressesIn((await addressesIn(previewUrl))[0]))[0])).toBe(200);

    // As the disk budget evicts them.
    await server.sql(`delete from renditions where kind = 'video'`);
    const waiting = await fetch(master);
    expect([waiting.status, waiting.headers.get('retry-after'), (await waiting.json()).message.code]).toEqual([
      503,
      '5',
      'video_not_ready',
    ]);
    expect(waiting.headers.get('access-control-allow-origin')).toBe('*');
    await server.settle();
    expect(await statusOf(master)).toBe(200);
  });

  test('what cannot be streamed says why, and can be tried again', async () => {
    const owner = await server.addWorkspace({ plan: 'pro' });
    const into = await owner.addBucket({ settings: streaming });
    const { master, path, url } = await put(clip, { into, owner });
    expect(await refusalAt(master)).toEqual([422, 'The video is longer than the limit of 1 seconds']);
    expect([(await owner.api.ok('GET', path)).status, await statusOf(url)]).toEqual(['failed', 200]);
    await server.sql(`update workspaces set plan = 'business' where id = '${owner.id}'`);
    await owner.api.ok('POST', `${path}/retry`);
    await server.settle();
    expect(await statusOf(master)).toBe(200);

    expect(await refusalAt((await put(clip.subarray(0, 600))).master)).toEqual([
      422,
      expect.stringMatching(/cut short/),
    ]);
    expect(await statusOf((await put('text')).master)).toBe(415);
    expect([await statusOf(`${master}?w=10`), await statusOf(master.replace('master', 'other'))]).toEqual([400, 404]);
  });

  test("a private video's playlists carry the token, which holds through a replacement until it is revoked", async () => {
    const into = await workspace.addBucket({ isPrivate: true, settings: streaming });
    const { master, mp4, assetId } = await put(clip, { key: 'a.mp4', into });
    const grant = await api.ok('POST', `/api/assets/${assetId}/signed-url`, { query: { current_only: true } });
    const [rung] = await addressesIn(`${master}?token=${grant.token}`);
    const [media] = await addressesIn(rung);
    const bytes = await bytesOf(fetch(media));
    const bare = (url) => url.replace(/&token=.*/, '');
    expect(await Promise.all([master, mp4, bare(rung), bare(media)].map(statusOf))).toEqual([403, 403, 403, 403]);
    expect((await fetch(media)).headers.get('cache-control')).toContain('no-store');

    await put(makeVideo(`${twoColours('green', 'white')} ${h264} a.mp4`), { key: 'a.mp4', into });
    expect(await bytesOf(fetch(media))).toEqual(bytes);
    expect(await statusOf(media.replace(/&pin=[^&]*/, ''))).toBe(404);
    expect((await addressesIn(`${master}?token=${grant.token}`))[0]).toContain('?v=2');
    await api.ok('DELETE', `/api/assets/${assetId}/signed-urls/${grant.id}`);
    expect(await statusOf(media)).toBe(403);
    expect((await fetch(media)).headers.get('access-control-allow-origin')).toBe('*');
  });

  test('where history is hidden, a pin opens one revision for a short time', async () => {
    const into = await workspace.addBucket({ settings: { ...streaming, hide_history: true } });
    const { master, mp4, assetId } = await put(clip, { key: 'a.mp4', into });
    const [rung] = await addressesIn(master);
    for (let again = 0; again < 2; again++) await put(clip, { key: 'a.mp4', into });
    const { search } = new URL(rung);
    expect([
      await statusOf(rung),
      await statusOf(`${mp4}?v=1`),
      await statusOf(mp4 + search.replace('v=1', 'v=2')),
    ]).toEqual([200, 404, 404]);
    await server.advance(20 * minute);
    expect(await addressesIn(master + search)).toEqual([rung]);
    await server.advance(hour);
    expect(await statusOf(rung)).toBe(404);

    await api.ok('DELETE', `/api/assets/object/${assetId}`);
    expect(await statusOf(master)).toBe(404);
  });

  describe('through a share', () => {
    let video;
    beforeAll(async () => {
      video = await put(clip, { into: await workspace.addBucket({ isPrivate: true, settings: streaming }) });
    });

    /** The master playlist, a rung's playlist and its media, all of which answer. */
    async function streamOf(share, query) {
      const { url: master } = await share.preview({ stream: true, ...query });
      const [rung] = await addressesIn(master);
      const [media] = await addressesIn(rung);
      const addresses = [master, rung, media];
      expect(await Promise.all(addresses.map(statusOf))).toEqual([200, 200, 200]);
      return addresses;
    }

    test('a stream needs the password, spends nothing, and does not name the file', async () => {
      const share = await addShare(workspace, { assetId: video.assetId, password });
      expect((await share.preview({ stream: true })).status).toBe(401);
      const { accessToken: access } = (await share.unlock(password)).body;
      expect((await share.visit({ access })).body.items).toMatchObject([
        { streaming: true, width: 64, height: 48, thumbhash: expect.any(String), duration: expect.closeTo(2, 0) },
      ]);
      const [master, rung, media] = await streamOf(share, { access });
      expect(master + (await textAt(master)) + (await textAt(rung))).not.toContain(video.assetId);
      const part = await fetch(media, { headers: { range: 'bytes=4-7' } });
      expect([await part.text(), part.headers.get('cache-control')]).toEqual(['ftyp', 'private, no-store']);
      expect(await statusOf(new URL('other.mp4', master))).toBe(404);
      expect((await share.preview({ stream: true, thumbnail: true, access })).status).toBe(400);
      expect((await share.read()).downloads).toBe(0);
    });

    test.each([
      ['a revocation', 410, (share) => share.revoke()],
      ['a new password', 403, (share) => share.change({ password })],
      ['a download limit', 403, (share) => share.change({ maxDownloads: 5 })],
      ['five minutes', 403, () => server.advance(5 * minute)],
      [
        'the expiry',
        410,
        async (share) => {
          await share.change({ expiresAt: new Date(server.now() + minute).toISOString() });
          await server.advance(minute);
        },
      ],
    ])('every part of a stream closes with %s', async (_, status, close) => {
      const share = await addShare(workspace, { assetId: video.assetId });
      const addresses = await streamOf(share);
      await close(share);
      expect(await Promise.all(addresses.map(statusOf))).toEqual([status, status, status]);
    });

    test("a limited share has no stream, not even beside a thumbnail's address", async () => {
      const share = await addShare(workspace, { assetId: video.assetId, maxDownloads: 1 });
      expect((await share.preview({ stream: true })).status).toBe(403);
      const { url } = await share.preview({ thumbnail: true });
      expect((await fetch(`${url}/video.mp4`)).headers.get('content-type')).toBe('image/webp');
    });
  });
});
