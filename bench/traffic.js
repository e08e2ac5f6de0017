// Links to 20 KiB files from Holdfast and from nginx, in turns, each on one core with wrk on the other.
// `node bench/traffic.js library` or `large` runs only that part, and `remote` the first on PostgreSQL and an S3 store.
import { startPostgres } from '../test/support/postgres.js';
import { startSeaweed } from '../test/support/seaweed.js';
import { clientCore, median, millisecondsOf, pin, report, withServer, wrkInTurn } from './support/index.js';
import { addLibrary, smallFile } from './support/library.js';
import { withNginx } from './support/nginx.js';

const rounds = 3;
/** Each round then holds one of the flushes of the counters. */
const seconds = 3;
const uploadsPerSecond = 20;

/** Runs `work` while new files arrive through the API at a steady rate, however long each takes. */
async function withUploads({ workspace }, bucket, work) {
  const uploads = [];
  const upload = () => uploads.push(workspace.put(bucket, `new/${crypto.randomUUID()}.bin`, smallFile));
  const timer = setInterval(upload, 1000 / uploadsPerSecond);
  const result = await work().finally(() => clearInterval(timer));
  return { ...result, uploadLag: await millisecondsOf(() => Promise.all(uploads)) };
}

/** Resolves with how many of Holdfast's answers wrk counted. */
async function compare(server, nginxUrl, { title, paths, atLeast, p99Under, during = (work) => work() }) {
  const origin = server.deliveryUrl.replace('localhost', '127.0.0.1');
  const ours = [];
  const theirs = [];
  let uploadLag = 0;
  let served = 0;
  // Each round goes on where the last one stopped, or the first files would be asked for most.
  const resumed = () => [...paths.slice(served % paths.length), ...paths.slice(0, served % paths.length)];
  for (let round = 0; round <= rounds; round++) {
    if (round > 0) theirs.push(await wrkInTurn(nginxUrl, paths, { seconds: seconds - 1 }));
    const result = await during(() => wrkInTurn(origin, resumed(), { seconds }));
    served += result.requests;
    uploadLag = Math.max(uploadLag, result.uploadLag ?? 0);
    // The first round only warms up.
    if (round > 0) ours.push(result);
    // What Holdfast still has to do must not slow nginx down.
    await server.settle();
  }
  const [ourRate, theirRate] = [ours, theirs].map((runs) => median(runs.map(({ rate }) => rate)));
  const note = `${Math.round(ourRate)} against ${Math.round(theirRate)} a second`;
  report(title, ourRate / theirRate, { unit: '×', atLeast, note });
  if (p99Under) report('  its 99th percentile', median(ours.map(({ p99 }) => p99)), { unit: 'ms', under: p99Under });
  // Uploads that fall behind were not made at the stated rate, which flatters the row.
  if (uploadLag > 0) report('  uploads left at the end of a round took', uploadLag, { unit: 'ms', under: 1000 });
  return served;
}

async function run(server, workloads) {
  const names = workloads.flatMap(({ paths }) => paths.map((path) => path.split('?')[0]));
  let served = 0;
  await withNginx(Object.fromEntries(names.map((name) => [name, smallFile])), async (nginxUrl) => {
    for (const workload of workloads) served += await compare(server, nginxUrl, workload);
  });
  // wrk leaves out the requests that were under way when a round ended, one for each connection at most.
  const { requests } = await server.workspace.owner.ok('GET', '/api/analytics/summary');
  if (requests < served || requests > served + workloads.length * (rounds + 1) * 64) {
    throw new Error(`The analytics show ${requests} requests, and wrk counted ${served}`);
  }
}

async function library(server, { hasTargets = true } = {}) {
  const open = await addLibrary(server, 'open', 1000);
  const closed = await addLibrary(server, 'closed', 1000, { isPrivate: true });
  const query = { ttl: 3600 };
  const { token } = await server.workspace.owner.ok('POST', `/api/assets/${closed.bucket}/signed-url`, { query });
  const workloads = [
    { title: 'One file', paths: open.paths.slice(0, 1), atLeast: 0.35 },
    { title: '1,000 files in turn', paths: open.paths, atLeast: 0.35 },
    {
      title: `The same, with ${uploadsPerSecond} uploads a second`,
      paths: open.paths,
      during: (work) => withUploads(server, open.bucket, work),
      atLeast: 0.28,
      p99Under: 50,
    },
    {
      title: '1,000 private files with a signed link',
      paths: closed.paths.map((path) => `${path}?token=${token}`),
      atLeast: 0.25,
    },
  ];
  await run(server, hasTargets ? workloads : workloads.map(({ atLeast, ...workload }) => workload));
}

async function large(server) {
  const { paths } = await addLibrary(server, 'large', 30_000);
  await run(server, [{ title: '30,000 files, beyond the memory cache', paths, atLeast: 0.17 }]);
}

/** The database and the store stand for other machines, so they are kept off the server's core, beside the client. */
async function remote() {
  const postgres = await startPostgres({ durable: true });
  const seaweed = await startSeaweed();
  try {
    const options = { postgresUrl: postgres.url, env: seaweed.settings('bench') };
    await withServer((server) => library(server, { hasTargets: false }), options);
  } finally {
    await Promise.all([postgres.stop(), seaweed.stop()]);
  }
}

const parts = { library: () => withServer(library), large: () => withServer(large), remote };
pin(process.pid, clientCore);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : ['library', 'large']) await parts[name]();
