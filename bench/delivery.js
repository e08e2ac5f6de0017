// A hot file from Holdfast and from nginx, in turns, each on one core with wrk on the other.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { KiB, MiB, noise } from '../test/support/files.js';
import { median, report, withServer, wrk } from './support/index.js';
import { withNginx } from './support/nginx.js';

const rounds = 3;
const seconds = 2;
const files = { '20KiB': noise(20 * KiB), '1MiB': noise(MiB), '64MiB': noise(64 * MiB) };

async function compare(name, [ourUrl, theirUrl], { atLeast, ...load }) {
  const url = ourUrl.replace('localhost', '127.0.0.1');
  await wrk(url, { ...load, seconds: 1 });
  const ours = [];
  const theirs = [];
  for (let round = 0; round < rounds; round++) {
    theirs.push(await wrk(theirUrl, { ...load, seconds }));
    ours.push(await wrk(url, { ...load, seconds }));
  }
  const note = `${Math.round(median(ours))} against ${Math.round(median(theirs))} requests a second`;
  report(name, median(ours) / median(theirs), { unit: '×', atLeast, note });
}

async function onDefaults({ workspace }, nginxUrl) {
  const bucket = await workspace.addBucket();
  for (const [name, connections, atLeast] of [
    ['20KiB', 64, 0.3],
    ['1MiB', 16, 0.9],
    ['64MiB', 4, 0.9],
  ]) {
    const { url } = await workspace.put(bucket, name, files[name]);
    await compare(`${name} against nginx`, [url, `${nginxUrl}/${name}`], { connections, atLeast });
  }
}

/** Behind a trusted proxy, with a country policy, a quota and a per-client limit that are checked but not reached. */
async function withEveryCheck(server, nginxUrl) {
  const workspace = await server.addWorkspace({ plan: 'pro' });
  await workspace.owner.ok('PUT', '/api/platform/delivery-policy', { body: { mode: 'allow', countries: ['DE'] } });
  const { url } = await workspace.put(await workspace.addBucket(), '20KiB', files['20KiB']);
  const args = ['CF-IPCountry: DE', 'X-Forwarded-For: 192.0.2.7', 'Referer: https://blog.example/'].flatMap(
    (header) => ['-H', header],
  );
  await compare('20KiB with policy, quota and limits', [url, `${nginxUrl}/20KiB`], { args, atLeast: 0.3 });
}

const folder = await mkdtemp(join(tmpdir(), 'holdfast-bench-'));
const env = { HOLDFAST_TRUSTED_PROXIES: '127.0.0.1', HOLDFAST_PLANS_FILE: join(folder, 'plans.json') };
await writeFile(env.HOLDFAST_PLANS_FILE, JSON.stringify({ pro: { deliveriesPerClientMinute: 1e9 } }));
await withNginx(files, async (nginxUrl) => {
  await withServer((server) => onDefaults(server, nginxUrl));
  await withServer((server) => withEveryCheck(server, nginxUrl), { env });
}).finally(() => rm(folder, { recursive: true }));
