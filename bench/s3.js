// The S3 API beside MinIO and SeaweedFS. `node bench/s3.js reads`, `writes` or `large` runs only that part.
import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { KiB, MiB, noise } from '../test/support/files.js';
import { clientCore, median, report, requireProgram, withServer, wrk, wrkInTurn } from './support/index.js';
import { must, presignerFor, s3KeyOf } from './support/presign.js';
import { withPeer } from './support/s3-peers.js';

const rounds = 3;
const objects = 1000;
const largeSize = 256 * MiB;
const folder = await mkdtemp(join(tmpdir(), 'holdfast-bench-'));
const smallFile = join(folder, 'small');
const largeFile = join(folder, 'large');
const small = noise(20 * KiB);

const listing = (presign) => presign('GET', '', '&list-type=2&prefix=read%2F');

async function fill(presign) {
  for (let first = 0; first < objects; first += 20) {
    const urls = Array.from({ length: 20 }, (_, n) => presign('PUT', `/read/${first + n}`));
    await Promise.all(urls.map((url) => must(url, { method: 'PUT', body: small })));
  }
  const listed = String(await must(listing(presign))).match(/<Key>/g).length;
  if (listed !== objects || !small.equals(await must(presign('GET', '/read/7')))) throw new Error('Wrong contents');
}

async function load(method, urls, connections, bodyFile = '') {
  const { origin } = new URL(urls[0]);
  const paths = urls.map((url) => url.slice(origin.length));
  return (await wrkInTurn(origin, paths, { method, bodyFile, connections, seconds: 2 })).rate;
}

async function transfer(url, ...args) {
  const curl = [requireProgram('curl'), '-sSf', '-o', '/dev/null', '-w', '%{time_total}', ...args, url];
  const { stdout } = await promisify(execFile)('taskset', ['-c', clientCore, ...curl]);
  return largeSize / MiB / Number(stdout);
}

/** One download is too short to time: its rate varies threefold, on every server. */
async function downloads(url, count = 5) {
  let secondsPerMiB = 0;
  for (let done = 0; done < count; done++) secondsPerMiB += 1 / (await transfer(url));
  return count / secondsPerMiB;
}

const each = (count, urlOf) => Array.from({ length: count }, (_, n) => urlOf(n));

const smallGets = (presign) => each(objects, (n) => presign('GET', `/read/${n}`));
const smallPuts = (presign, round) => each(6000, (n) => presign('PUT', `/write/${round}/${n}`));

const workloads = {
  reads: [
    { title: 'GET 20 KiB, 64 at once', atLeast: 3, measure: (presign) => load('GET', smallGets(presign), 64) },
    {
      title: 'List 1,000 keys, 4 at once',
      measure: (presign) => wrk(listing(presign), { connections: 4, seconds: 1 }),
    },
  ],
  writes: [
    {
      title: 'PUT 20 KiB, 16 at once',
      atLeast: 1.5,
      // On one core, V8 takes some thousands of requests to compile this path.
      warmUps: 4,
      measure: (presign, round) => load('PUT', smallPuts(presign, round), 16, smallFile),
    },
  ],
  large: [
    {
      title: 'PUT 256 MiB',
      unit: 'MiB/s',
      measure: (presign, round) => transfer(presign('PUT', `/large/${round}`), '-T', largeFile),
    },
    { title: 'GET 256 MiB', unit: 'MiB/s', measure: (presign, round) => downloads(presign('GET', `/large/${round}`)) },
  ],
};

async function compare(presigners, { title, unit = '/s', atLeast = 1, warmUps = 1, measure }) {
  const figures = { Holdfast: [], MinIO: [], SeaweedFS: [] };
  for (let round = 0; round < warmUps + rounds; round++) {
    for (const [name, presign] of presigners) figures[name].push(await measure(presign, round));
  }
  const settled = (runs) => median(runs.slice(warmUps));
  const [ours, ...theirs] = Object.values(figures).map(settled);
  const note = Object.entries(figures).map(
    ([name, runs]) => `${name} ${Math.round(settled(runs))} (cold ${Math.round(runs[0])})`,
  );
  report(title, ours / Math.max(...theirs), { unit: '×', atLeast, note: `${note.join(', ')} ${unit}` });
}

async function run(keys, parts) {
  const presigners = Object.entries(keys).map(([name, key]) => [name, presignerFor(key)]);
  for (const [name, presign] of presigners) {
    await keys[name].warm;
    await must(presign('PUT', ''), { method: 'PUT' });
    if (parts.includes('reads')) await fill(presign);
  }
  for (const workload of parts.flatMap((part) => workloads[part])) await compare(presigners, workload);
}

try {
  const parts = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(workloads);
  await withPeer('SeaweedFS', async (SeaweedFS) => {
    await writeFile(smallFile, small);
    if (parts.includes('large')) await writeFile(largeFile, noise(largeSize), { flush: true });
    await withServer(async (server) => {
      const Holdfast = await s3KeyOf(server);
      await withPeer('MinIO', (MinIO) => run({ Holdfast, MinIO, SeaweedFS }, parts));
    });
  });
} finally {
  await rm(folder, { recursive: true });
}
