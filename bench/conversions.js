// What a job adds to its engine's own time, and how delivery fares while a video converts.
import { Agent, get } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import sharp from 'sharp';
import { audioArguments } from '../dist/server/platform/converters/engines/media-arguments.js';
import { jobPath, startJob } from '../test/support/conversions/jobs.js';
import { kits } from '../test/support/conversions/kits.js';
import { makeLongVideo } from '../test/support/conversions/recordings.js';
import { tool } from '../test/support/conversions/tools.js';
import { KiB, noise } from '../test/support/files.js';
import { median, millisecondsOf, percentile, report, requireProgram, withServer } from './support/index.js';

const rounds = 5;
const rate = 1000;
const seconds = 10;
for (const program of ['bwrap', 'soffice', 'ffmpeg', 'bsdtar']) requireProgram(program);

const sharpPath = fileURLToPath(import.meta.resolve('sharp'));
const bySharp = `import(${JSON.stringify(sharpPath)}).then((s) => s.default('in.jpg').webp({ quality: 82 }).toFile('out.webp'))`;
const raw = { width: 200, height: 150, channels: 3 };
const photo = () => sharp(noise(90_000), { raw }).resize(1600).jpeg().toBuffer();

/** Each engine as one would call it by hand, in a new folder with a new profile. */
const cases = [
  ['jpg', 'webp', photo, [process.execPath, '-e', bySharp]],
  ['docx', 'pdf', kits.document.make, ['soffice', '--headless', '--convert-to', 'pdf', 'in.docx']],
  ['wav', 'mp3', kits.audio.make, ['ffmpeg', '-i', 'in.wav', ...audioArguments('mp3', {}, {}), 'out.mp3']],
  ['zip', '7z', kits.archive.make, ['bsdtar', '-acf', 'out.7z', '@in.zip']],
];

async function waitFor(job, wanted) {
  for (;;) {
    const { status, error } = await job.as.ok('GET', jobPath(job));
    if (status === wanted) return;
    if (error) throw new Error(error.message);
    await sleep(20);
  }
}

/** Sends on a fixed schedule and times each request from when it was due, so that a stall counts in full. */
async function latenciesOf(url, duration) {
  const agent = new Agent({ keepAlive: true });
  const fetchOne = () =>
    new Promise((resolve, reject) => {
      get(url, { agent }, (response) =>
        response.statusCode === 200 ? response.resume().on('end', resolve) : reject(new Error(response.statusMessage)),
      ).on('error', reject);
    });
  const began = performance.now();
  const requests = [];
  while (requests.length < rate * duration) {
    const due = began + (requests.length * 1000) / rate;
    if (due > performance.now()) await sleep(1);
    else requests.push(fetchOne().then(() => performance.now() - due));
  }
  return Promise.all(requests).finally(() => agent.destroy());
}

async function measure({ workspace }) {
  for (const [from, to, make, command] of cases) {
    const source = await make(from);
    const bare = [];
    const whole = [];
    for (let round = 0; round < rounds; round++) {
      bare.push(await millisecondsOf(() => tool(command, { [`in.${from}`]: source })));
      whole.push(
        await millisecondsOf(async () => waitFor(await startJob(workspace.api, `in.${from}`, source, to), 'complete')),
      );
    }
    const note = `${Math.round(median(whole))} against ${Math.round(median(bare))} ms`;
    report(`${from} to ${to}, over the bare engine`, median(whole) - median(bare), { unit: 'ms', under: 300, note });
  }

  const file = await workspace.put(await workspace.addBucket(), 'hot', noise(20 * KiB));
  const url = file.url.replace('localhost', '127.0.0.1');
  await latenciesOf(url, 2);
  const note = `${percentile(await latenciesOf(url, 4), 0.99).toFixed(1)} ms with no video`;
  const video = await startJob(workspace.api, 'in.mp4', await makeLongVideo(300), 'webm', { fps: 30 });
  await waitFor(video, 'processing');
  const p99 = percentile(await latenciesOf(url, seconds), 0.99);
  const { status } = await video.as.ok('GET', jobPath(video));
  if (status !== 'processing') throw new Error(`The video was ${status} before the measurement ended`);
  report(`p99 at ${rate} a second while a video converts`, p99, { unit: 'ms', under: 50, note });
}

await withServer(measure, { pinned: false });
