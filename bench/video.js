// Delivery while a video is encoded for streaming. Server, encoder and client share every core, as they would in use.
import { noise } from '../test/support/files.js';
import { rawRequest } from '../test/support/raw-request.js';
import { makeVideo } from '../test/support/videos.js';
import { millisecondsOf, percentile, report, requireProgram, withServer } from './support/index.js';

const seconds = 10;
const visitors = 8;

requireProgram('ffmpeg');
// MPEG-4 Part 2, so that no rung can be copied.
const film = await makeVideo(
  `-f lavfi -i testsrc2=s=1920x1080:r=30:d=${seconds} -f lavfi -i sine=d=${seconds} -c:v mpeg4 -q:v 4 a.mp4`,
);

await withServer(
  async (server) => {
    const { workspace } = server;
    const bucket = await workspace.addBucket({ settings: { video_streaming: true } });
    const { url } = await workspace.put(bucket, 'plain.bin', noise(20 * 1024));
    const { assetId } = await workspace.put(bucket, 'film.mp4', film);
    let encoding;
    const encoded = millisecondsOf(() => server.settle()).then((milliseconds) => {
      encoding = milliseconds;
    });
    const times = [];
    const fetchPlain = async () => {
      if ((await rawRequest(url)).status !== 200) throw new Error('Delivery failed');
    };
    const visit = async () => {
      while (encoding === undefined) times.push(await millisecondsOf(fetchPlain));
    };
    await Promise.all([encoded, ...Array.from({ length: visitors }, visit)]);
    const { status } = await workspace.api.ok('GET', `/api/assets/object/${assetId}/video`);
    if (status !== 'ready') throw new Error(`The video is ${status}`);
    report(`preparing ${seconds} s of 1080p, under that load`, encoding / 1000, { unit: 's' });
    report('delivery meanwhile, 99th percentile', percentile(times, 0.99), {
      unit: 'ms',
      under: 50,
      note: `${times.length} requests`,
    });
  },
  { pinned: false },
);
