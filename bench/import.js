// An import from MinIO: its rate beside `rclone copy` into Holdfast's S3, and its memory and hashes across a kill.
// node bench/import.js [small] [large] [crash]
import { createHash, randomBytes } from 'node:crypto';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { Upload } from '@aws-sdk/lib-storage';
import pLimit from 'p-limit';
import { createClient } from '../dist/sdk/index.js';
import { MiB, sha256 } from '../test/support/files.js';
import { connect, s3ClientFor } from '../test/support/s3.js';
import { s3Runner } from '../test/support/s3-runner.js';
import { memoryOf, millisecondsOf, report, requireProgram, withServer } from './support/index.js';
import { withPeer } from './support/s3-peers.js';

const smallCount = 10_000;
const largeMebibytes = 2048;
const Bucket = 'source';
/** By key. */
const hashes = new Map();

function inTurns(items, work) {
  const limit = pLimit(16);
  return Promise.all(items.map((item) => limit(work, item)));
}

async function addSmall(s3) {
  await inTurns([...Array(smallCount).keys()], (number) => {
    const Key = `small/${number % 100}/${number}.bin`;
    const Body = randomBytes(20 * 1024);
    hashes.set(Key, sha256(Body));
    return s3.putObject({ Bucket, Key, Body });
  });
}

/** It sorts into the middle of the small ones, so that the kill meets it. */
async function addLarge(s3) {
  const Key = 'small/5/large.bin';
  const hash = createHash('sha256');
  const block = randomBytes(MiB);
  function* blocks() {
    for (let number = 0; number < largeMebibytes; number++) {
      const numbered = Buffer.concat([Buffer.from(String(number)), block], MiB);
      hash.update(numbered);
      yield numbered;
    }
  }
  await new Upload({ client: s3, partSize: 16 * MiB, params: { Bucket, Key, Body: Readable.from(blocks()) } }).done();
  hashes.set(Key, hash.digest('hex'));
}

async function importerOn(server, { endpoint, accessKeyId, secretAccessKey }) {
  const { imports } = createClient({ baseUrl: server.baseUrl, apiKey: server.workspace.apiKey });
  const request = {
    bucketId: await server.workspace.addBucket(),
    source: { type: 's3', endpoint, bucket: Bucket, accessKeyId, secretAccessKey },
  };
  async function finish({ id }) {
    await server.settle();
    const run = await imports.wait(id);
    if (run.status !== 'complete' || run.counts.total !== hashes.size) throw new Error(JSON.stringify(run));
    return run;
  }
  return { imports, start: () => imports.create(request), finish };
}

/** rclone gets as many transfers as an import makes, and is spared its requests that an import has no need of. */
async function copyWithRclone(server, peer) {
  const { key, s3 } = await connect(server);
  await s3.createBucket({ Bucket: 'copy' });
  const remote = (name, provider, { endpoint, accessKeyId, secretAccessKey }) =>
    Object.entries({
      TYPE: 's3',
      PROVIDER: provider,
      ENDPOINT: endpoint,
      ACCESS_KEY_ID: accessKeyId,
      SECRET_ACCESS_KEY: secretAccessKey,
    }).map(([setting, value]) => [`RCLONE_CONFIG_${name}_${setting}`, value]);
  const remotes = Object.fromEntries([...remote('FROM', 'Minio', peer), ...remote('TO', 'Other', key)]);
  const flags = [
    '--transfers=16',
    '--checkers=16',
    '--fast-list',
    '--s3-no-check-bucket',
    '--s3-no-head',
    '--use-server-modtime',
  ];
  const rclone = s3Runner(
    server,
    () => key,
    requireProgram('rclone'),
    () => flags,
    () => remotes,
  );
  const milliseconds = await millisecondsOf(() => rclone('copy', `from:${Bucket}`, 'to:copy'));
  report('Peak memory with rclone, without its own', memoryOf(server.pid, { peak: true }), { unit: 'MiB' });
  return milliseconds;
}

async function compareRates(name, amount, unit, peer, options) {
  const ours = await withServer(async (server) => {
    const { start, finish } = await importerOn(server, peer);
    const samples = [];
    const timer = setInterval(() => samples.push(Math.round(memoryOf(server.pid))), 100);
    const milliseconds = await millisecondsOf(async () => finish(await start())).finally(() => clearInterval(timer));
    const fifths = [1, 2, 3, 4, 5].map((fifth) => samples[Math.ceil((samples.length * fifth) / 5) - 1]);
    const note = `after each fifth of the time: ${fifths.join(', ')}`;
    report(`${name}, peak memory`, memoryOf(server.pid, { peak: true }), { unit: 'MiB', under: 300, note });
    return milliseconds;
  }, options);
  const theirs = await withServer((server) => copyWithRclone(server, peer), options);
  const rate = (milliseconds) => Math.round((amount * 1000) / milliseconds);
  report(`${name}, beside rclone`, theirs / ours, {
    unit: '×',
    atLeast: 1,
    note: `${rate(ours)} and ${rate(theirs)} ${unit}`,
  });
}

async function surviveKill(server, peer) {
  const { imports, start, finish } = await importerOn(server, peer);
  const run = await start();
  const isHalfway = ({ isListed, bytes, status }) =>
    status !== 'queued' && (status !== 'running' || (isListed && bytes.done > bytes.total / 2));
  while (!isHalfway(await imports.get(run.id))) await sleep(250);
  const { status, counts } = await imports.get(run.id);
  if (status !== 'running') throw new Error(`The import was ${status} before the kill`);
  report('Peak memory until the kill', memoryOf(server.pid, { peak: true }), {
    unit: 'MiB',
    under: 300,
    note: `${counts.imported} files in`,
  });
  await server.restart({ signal: 'SIGKILL' });
  await server.advance(21_000, { settle: false });
  await finish(run);
  report('Peak memory from there to the end', memoryOf(server.pid, { peak: true }), { unit: 'MiB', under: 300 });

  let again;
  const milliseconds = await millisecondsOf(async () => {
    again = await finish(await start());
  });
  report('Fetched by a second run', again.bytes.fetched, {
    unit: 'bytes',
    under: 1,
    note: `in ${(milliseconds / 1000).toFixed(1)} s`,
  });
  const { items } = await (await imports.map(run.id)).json();
  const matches = await inTurns(items, async ({ key, newUrl }) => {
    const hash = createHash('sha256');
    for await (const chunk of (await fetch(newUrl)).body) hash.update(chunk);
    return hash.digest('hex') === hashes.get(key);
  });
  report('Links whose bytes have the right SHA-256', matches.filter(Boolean).length, { atLeast: hashes.size });
}

const parts = {
  small: {
    fill: [addSmall],
    run: (peer, options) => compareRates('10,000 objects of 20 KiB', smallCount, 'a second', peer, options),
  },
  large: {
    fill: [addLarge],
    run: (peer, options) => compareRates('One of 2 GiB', largeMebibytes, 'MiB/s', peer, options),
  },
  crash: {
    fill: [addSmall, addLarge],
    run: (peer, options) => withServer((server) => surviveKill(server, peer), options),
  },
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts)) {
  await withPeer('MinIO', async (peer) => {
    const s3 = s3ClientFor(Date, peer, {
      region: 'us-east-1',
      requestChecksumCalculation: 'WHEN_REQUIRED',
      maxAttempts: 5,
    });
    await s3.createBucket({ Bucket });
    hashes.clear();
    for (const fill of parts[name].fill) await fill(s3);
    await parts[name].run(peer, { pinned: false, env: { HOLDFAST_ALLOW_HOSTS: new URL(peer.endpoint).host } });
  });
}
