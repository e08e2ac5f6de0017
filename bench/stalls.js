// What the longest answers, the worst bodies and stalled downloads cost everybody else.
// `node bench/stalls.js answers`, `bodies` or `downloads` runs only that part.
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { MiB, noise } from '../test/support/files.js';
import { fillStatements, historyStatements } from '../test/support/fill-bucket.js';
import { rawRequest } from '../test/support/raw-request.js';
import { memoryOf, millisecondsOf, report, withServer } from './support/index.js';
import { presignerFor, s3KeyOf } from './support/presign.js';

const files = 200_000;
const revisions = 50_000;
const stalledClients = 200;

/** Reads an answer without keeping it, so that this process does not stall either. */
async function send(url, { body, ...options }) {
  const [response] = await once(request(url, { family: 4, ...options }).end(body), 'response');
  let bytes = 0;
  for await (const chunk of response) bytes += chunk.length;
  return { status: response.statusCode, bytes };
}

/** A link is fetched again and again during the request. The event loop was never held longer than the slowest took. */
async function beside(server, link, title, { url, status = 200, ...options }) {
  const agent = new Agent({ keepAlive: true });
  const fetchLink = async () => {
    if ((await rawRequest(link, { agent })).status !== 200) throw new Error('Delivery failed');
  };
  await fetchLink();
  const before = memoryOf(server.pid);
  const began = performance.now();
  let slowest = 0;
  let peak = before;
  let answer;
  const asking = send(url, options).then((result) => {
    answer = result;
  });
  while (!answer) {
    slowest = Math.max(slowest, await millisecondsOf(fetchLink));
    peak = Math.max(peak, memoryOf(server.pid));
    await Promise.race([asking, sleep(2)]);
  }
  agent.destroy();
  if (answer.status !== status) throw new Error(`${title} gave ${answer.status}`);
  const note = `${status}, ${(answer.bytes / MiB).toFixed(1)} MiB in ${Math.round(performance.now() - began)} ms`;
  report(`${title}: slowest link`, slowest, { unit: 'ms', under: 150, note });
  report('  memory added', peak - before, { unit: 'MiB', under: 100 });
}

async function answers(server) {
  const { workspace } = server;
  const bucket = await workspace.addBucket();
  const { assetId, url: link } = await workspace.put(bucket, 'flat/first.txt', 'delivered');
  await server.sql(fillStatements({ like: assetId, to: files, parent: "'flat/'", name: "'file-' || n || '.txt'" }));
  // Indexing the names takes longer than all the rest, and no request here searches.
  await server.sql(['delete from search_queue', ...historyStatements({ assetId, to: revisions })]);
  const paths = {
    'A folder of 200,000': `assets/${bucket}/objects?prefix=flat`,
    'Their storage report': 'analytics/storage',
    '50,000 revisions': `assets/${assetId}/versions`,
  };
  for (const [title, path] of Object.entries(paths)) {
    // Memory that earlier work left free would hide what this adds.
    await server.restart();
    await server.settle();
    await beside(server, link, title, { url: `${server.baseUrl}/api/${path}`, headers: workspace.api.headers });
  }
}

async function bodies(server) {
  const { workspace } = server;
  const { url: link } = await workspace.put(await workspace.addBucket({ slug: 'bench' }), 'a.txt', 'delivered');
  const url = presignerFor(await s3KeyOf(server))('POST', '', '&delete=');
  const deleting = (body) => {
    const headers = { 'Content-MD5': createHash('md5').update(body).digest('base64') };
    return { url, method: 'POST', headers, body };
  };
  const attributes = Array.from({ length: 350_000 }, (_, n) => `a${n}=""`).join(' ');
  const keys = Array.from({ length: 1000 }, (_, n) => `<Object><Key>${`${n}`.padEnd(250, 'k')}</Key></Object>`);
  await server.settle();
  await beside(server, link, '350,000 XML attributes', { ...deleting(`<Delete ${attributes}></Delete>`), status: 400 });
  await beside(server, link, 'Deleting 1,000 keys', deleting(`<Delete>${keys.join('')}</Delete>`));
  await beside(server, link, '300,000 JSON entries', {
    url: `${server.baseUrl}/api/conversions/archive`,
    method: 'POST',
    headers: { ...workspace.api.headers, 'Content-Type': 'application/json' },
    body: JSON.stringify({ items: Array(300_000).fill(0) }),
    status: 400,
  });
}

/** The first crowd takes the buffers that all downloads share, so the second shows what one more costs. */
async function downloads(server, kind) {
  const { workspace } = server;
  await workspace.owner.ok('POST', `/api/orgs/${workspace.id}/encryption`, {
    query: { enabled: kind === 'encrypted' },
  });
  const { url } = await workspace.put(await workspace.addBucket(), 'large.bin', noise(32 * MiB));
  await server.restart();
  const stalled = [];
  const addCrowd = async (count) => {
    for (let client = 0; client < count; client++) {
      const [response] = await once(request(url, { agent: false, family: 4 }).end(), 'response');
      stalled.push(response);
      if (response.statusCode !== 200) throw new Error(`A download gave ${response.statusCode}`);
    }
    await sleep(2000);
    return memoryOf(server.pid);
  };
  const before = await addCrowd(stalledClients);
  const each = (((await addCrowd(stalledClients)) - before) * 1024) / stalledClients;
  report(`A stalled download, ${kind}`, each, { unit: 'KiB', under: 128 });
  for (const response of stalled) response.destroy();
}

const env = { HOLDFAST_ENCRYPTION_KEY: randomBytes(32).toString('hex') };
const parts = {
  answers: () => withServer(answers, { pinned: false }),
  bodies: () => withServer(bodies, { pinned: false }),
  async downloads() {
    for (const kind of ['plain', 'encrypted']) await withServer((server) => downloads(server, kind), { env });
  },
};
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts)) await parts[name]();
