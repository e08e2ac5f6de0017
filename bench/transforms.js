// First transforms from Holdfast and from ipx, in turns on one core; then stored variants, and behaviour under load.
// `node bench/transforms.js PHOTO.jpg` uses that picture instead of the generated one.
import { readFile } from 'node:fs/promises';
import { noise } from '../test/support/files.js';
import { pngClaiming } from '../test/support/pictures.js';
import { rawRequest } from '../test/support/raw-request.js';
import {
  clientCore,
  median,
  memoryOf,
  millisecondsOf,
  percentile,
  pin,
  report,
  withServer,
  wrk,
} from './support/index.js';
import { withIpx } from './support/ipx.js';
import { generatePhoto, mustGet, perSecond } from './support/photos.js';

const rounds = 9;
const copies = 64;
const crowd = 200;

async function firstTransforms({ workspace, bucket, links }, ipxUrl, format) {
  const ourUrls = links.map((link) => `${link}?w=512&fm=${format}&q=82`);
  const theirUrls = links.map(() => `${ipxUrl}/w_512&f_${format}&q_82/photo.jpg`);
  const ours = [];
  const theirs = [];
  // The first round only warms both up.
  for (let round = 0; round <= rounds; round++) {
    await workspace.api.ok('POST', `/api/assets/${bucket}/purge`);
    theirs.push(await perSecond(theirUrls));
    ours.push(await perSecond(ourUrls));
  }
  const ourRate = median(ours.slice(1));
  const theirRate = median(theirs.slice(1));
  const rates = `${ourRate.toFixed(1)} against ${theirRate.toFixed(1)} a second`;
  report(`first ${format} against ipx`, ourRate / theirRate, {
    unit: '×',
    atLeast: format === 'webp' ? 1.3 : 1.1,
    note: rates,
  });
  const ourSize = (await mustGet(ourUrls[0])).length;
  const theirSize = (await mustGet(theirUrls[0])).length;
  report('  its size', ourSize / theirSize, { unit: '×', under: 1.05, note: `${ourSize} against ${theirSize} bytes` });
}

async function storedVariant({ workspace, bucket, links }) {
  const variant = `${links[0]}?w=512&fm=webp`;
  const original = (await workspace.put(bucket, 'same-bytes.webp', await mustGet(variant))).url;
  const rate = (url) => wrk(url.replace('localhost', '127.0.0.1'), { seconds: 1 });
  const ratios = [];
  // In the order A, B, B, A, so that a drift in the machine's speed favours neither.
  for (let round = 0; round <= 3; round++) {
    const rates = [await rate(variant), await rate(original), await rate(original), await rate(variant)];
    ratios.push((rates[0] + rates[3]) / (rates[1] + rates[2]));
  }
  report('stored variant against an original', median(ratios.slice(1)), { unit: '×', atLeast: 0.95 });
}

async function hugePicture({ workspace, bucket }) {
  const { url } = await workspace.put(bucket, 'huge.png', await pngClaiming(100_000, 100_000));
  const refused = async (width) => {
    if ((await rawRequest(`${url}?w=${width}`)).status !== 422) throw new Error('The huge picture was not refused');
  };
  const times = [];
  for (let width = 1; width <= 21; width++) times.push(await millisecondsOf(() => refused(width)));
  report('refusing 100,000×100,000 pixels', median(times), { unit: 'ms', under: 10 });
}

/** Meanwhile a visitor fetches parts of a file too large for the memory cache, so each needs the disk. */
async function crowdOfTransforms({ workspace, bucket, links }, pid) {
  const { url } = await workspace.put(bucket, 'plain.bin', noise(2 ** 22));
  let answers;
  const urls = Array.from({ length: crowd }, (_, at) => `${links[at % copies]}?w=${600 + at}&fm=webp`);
  const all = Promise.all(urls.map((each) => rawRequest(each))).then((done) => {
    answers = done;
  });
  const times = [];
  const plain = async () => {
    if ((await rawRequest(url, { headers: { range: 'bytes=0-20479' } })).status !== 206)
      throw new Error('Delivery failed');
  };
  while (!answers) times.push(await millisecondsOf(plain));
  await all;
  const made = answers.filter(({ status }) => status === 200).length;
  const putOff = answers.filter(({ status, headers }) => status === 503 && headers['retry-after']).length;
  report(`of ${crowd} at once, made or put off`, made + putOff, { atLeast: crowd, note: `${made} made` });
  report('plain delivery meanwhile, 99th percentile', percentile(times, 0.99), {
    unit: 'ms',
    under: 100,
    note: `${times.length} requests`,
  });
  report('peak memory', memoryOf(pid, { peak: true }), { unit: 'MiB', under: 600 });
}

const photo = await (process.argv[2] ? readFile(process.argv[2]) : generatePhoto(1800, 1200));
await withServer(async (server) => {
  const { workspace, pid } = server;
  pin(process.pid, clientCore);
  const stage = { workspace, bucket: await workspace.addBucket(), links: [] };
  for (let copy = 0; copy < copies; copy++)
    stage.links.push((await workspace.put(stage.bucket, `${copy}.jpg`, photo)).url);
  // Their placeholders are worked out in the background, which must not run into the first rounds.
  await server.settle();
  await withIpx(photo, async (ipxUrl) => {
    for (const format of ['jpeg', 'webp']) await firstTransforms(stage, ipxUrl, format);
  });
  await storedVariant(stage);
  await hugePicture(stage);
  await crowdOfTransforms(stage, pid);
});
