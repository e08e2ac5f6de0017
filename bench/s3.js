// The S3 API beside MinIO and SeaweedFS. `node bench/s3.js reads` or `writes` runs only that half.
import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { KiB, MiB, noise, sha256 } from '../test/support/files.js';
import { signerFor } from '../test/support/s3.js';
import { clientCore, median, report, requireProgram, withServer, wrk } from './support/index.js';
import { withPeer } from './support/s3-peers.js';

const [rounds, objects, largeSize] = [3, 1000, 256 * MiB];
const script = fileURLToPath(new URL('support/s3-requests.lua', import.meta.url));
const folder = await mkdtemp(join(tmpdir(), 'holdfast-bench-'));
const [smallFile, largeFile, pathsFile] = ['small', 'large', 'paths'].map((name) => join(folder, name));
const small = noise(20 * KiB);
const time = new Date().toISOString().replace(/[-:]|\.\d+/g, '');

/** Gives a function that presigns a request on the bucket. The SDK's presigner is too slow for thousands. */
function presignerFor(key) {
  const { scope, sign } = signerFor(key, time, 'us-east-1');
  const url = new URL(`${key.endpoint}/bench`);
  const credential = encodeURIComponent(`${key.accessKeyId}/${scope}`);
  const signing = `X-Amz-Algorithm=AWS4-HMAC-SHA256&X-Amz-Credential=${credential}&X-Amz-Date=${time}&X-Amz-Expires=3600&X-Amz-SignedHeaders=host`;
  return (method, path, more = '') => {
    const canonical = `${method}\n${url.pathname}${path}\n${signing}${more}\nhost:${url.host}\n\nhost\nUNSIGNED-PAYLOAD`;
    return `${url}${path}?${signing}${more}&X-Amz-Signature=${sign('AWS4-HMAC-SHA256', sha256(canonical))}`;
  };
}

async function must(url, options) {
  const response = await fetch(url, options);
  const bytes = Buffer.from(await response.arrayBuffer());
  if (!response.ok) throw new Error(`${url} gave ${response.status}: ${bytes}`);
  return bytes;
}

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
  await writeFile(pathsFile, [method, bodyFile, ...urls.map((url) => url.slice(origin.length))].join('\n'));
  process.env.BENCH_REQUESTS = pathsFile;
  return wrk(origin, { connections, seconds: 2, args: ['-s', script] });
}

async function transfer(url, ...args) {
  const curl = [requireProgram('curl'), '-sSf', '-o', '/dev/null', '-w', '%{time_total}', ...args, url];
  const { stdout } = await promisify(execFile)('taskset', ['-c', clientCore, ...curl]);
  return largeSize / MiB / Number(stdout);
}

const each = (count, urlOf) => Array.from({ length: count }, (_, n) => urlOf(n));

const workloads = {
  reads: [
    [
      'GET 20 KiB, 64 at once',
      '/s',
      2,
      (presign) =>
        load(
          'GET',
          each(objects, (n) => presign('GET', `/read/${n}`)),
          64,
        ),
    ],
    ['List 1,000 keys, 4 at once', '/s', 1, (presign) => wrk(listing(presign), { connections: 4, seconds: 1 })],
  ],
  writes: [
    [
      'PUT 20 KiB, 16 at once',
      '/s',
      1,
      (presign, round) =>
        load(
          'PUT',
          each(6000, (n) => presign('PUT', `/write/${round}/${n}`)),
          16,
          smallFile,
        ),
    ],
    ['PUT 256 MiB', 'MiB/s', 1, (presign, round) => transfer(presign('PUT', `/large/${round}`), '-T', largeFile)],
    ['GET 256 MiB', 'MiB/s', 1, (presign, round) => transfer(presign('GET', `/large/${round}`))],
  ],
};

async function compare(keys, halves) {
  const presigners = Object.entries(keys).map(([name, key]) => [name, presignerFor(key)]);
  for (const [name, presign] of presigners) {
    await keys[name].warm;
    await must(presign('PUT', ''), { method: 'PUT' });
    if (halves.includes('reads')) await fill(presign);
  }
  for (const [title, unit, atLeast, measure] of halves.flatMap((half) => workloads[half])) {
    const figures = { Holdfast: [], MinIO: [], SeaweedFS: [] };
    for (let round = 0; round <= rounds; round++) {
      for (const [name, presign] of presigners) {
        const figure = await measure(presign, round);
        // The first round only warms the server up.
        if (round > 0) figures[name].push(figure);
      }
    }
    const [ours, ...theirs] = Object.values(figures).map(median);
    const note = Object.entries(figures).map(([name, runs]) => `${name} ${Math.round(median(runs))}`);
    report(title, ours / Math.max(...theirs), { unit: '×', atLeast, note: `${note.join(', ')} ${unit}` });
  }
}

try {
  const halves = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(workloads);
  await withPeer('SeaweedFS', async (SeaweedFS) => {
    await writeFile(smallFile, small);
    if (halves.includes('writes')) await writeFile(largeFile, noise(largeSize), { flush: true });
    await withServer(async (server) => {
      const key = await server.workspace.owner.ok('POST', '/api/s3-keys', { body: { name: 'Benchmark' } });
      const Holdfast = { ...key, endpoint: key.endpoint.replace('localhost', '127.0.0.1') };
      await withPeer('MinIO', (MinIO) => compare({ Holdfast, MinIO, SeaweedFS }, halves));
    });
  });
} finally {
  await rm(folder, { recursive: true });
}
