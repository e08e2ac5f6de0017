import { createHash } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { create } from 'tar';
import { completeSession } from '../../test/support/sessions.js';
import { startSlowScanner } from '../../test/support/slow-scanner.js';
import { fillInstall } from './fill-install.js';

const encryptionKey = 'a'.repeat(64);
const modules = [
  'server',
  'files',
  'collections',
  'identity-provider',
  'pdf',
  'ports',
  'receiver',
  's3',
  'conversions/jobs',
];

/** Ports differ from run to run, so links are kept without their origin. */
const pathOf = (url) => url.replace(/^http:\/\/[^/]+/, '');

async function answerAt(url) {
  const response = await fetch(url);
  const sha256 = createHash('sha256')
    .update(Buffer.from(await response.arrayBuffer()))
    .digest('hex');
  return response.ok ? { type: response.headers.get('content-type'), sha256 } : { status: response.status };
}

/** What two answers have in common, leaving out the URLs of the server and the webhook, which a test moves. */
function commonPart(first, second) {
  if (Array.isArray(first)) return first.map((item, index) => commonPart(item, second[index]));
  if (first === null || typeof first !== 'object') {
    return isDeepStrictEqual(first, second) && !/localhost|\/hook$/.test(first) ? first : undefined;
  }
  return Object.fromEntries(Object.entries(first).map(([name, value]) => [name, commonPart(value, second[name])]));
}

/** Leaves an upload accepted but not committed, and a webhook delivery that waits for its retry. */
async function interrupt(server, space) {
  const scanner = await startSlowScanner();
  await server.restart({ env: { HOLDFAST_CLAMD: scanner.address, HOLDFAST_SCAN_MODE: 'sync' } });
  await space.put(space.bucket, 'announced.txt', 'announced');
  await server.settle();
  const gate = scanner.hold('accepted');
  await completeSession(space.api, space.bucket, 'accepted.txt', 'accepted');
  await gate.reached;
  await server.halt('SIGKILL');
  await scanner.stop();
}

/** Has the release at `root` make a data folder and a backup, and writes them to `folder` with what they must give. */
export async function makeFixtures(root, folder) {
  const loaded = await Promise.all(modules.map((name) => import(new URL(`test/support/${name}.js`, root))));
  const support = Object.assign({}, ...loaded);
  const ports = await support.portSettings();
  const idp = await support.startIdentityProvider(`http://localhost:${ports.HOLDFAST_PORT}/api/platform/sso/callback`);
  const site = await support.startReceiver();
  const receiver = await support.startReceiver();
  const allowed = [idp, site, receiver].map(({ host }) => host).join();
  const env = {
    ...ports,
    HOLDFAST_ENCRYPTION_KEY: encryptionKey,
    HOLDFAST_ALLOW_HOSTS: allowed,
    HOLDFAST_SIGNUP: 'open',
  };
  const server = await new support.TestServer().start({ env });

  const { space, links, reads, facts } = await fillInstall(server, { ...support, idp, site, receiver });
  const expected = { ...facts, encryptionKey, links: {}, reads: {} };
  for (const url of links) expected.links[pathOf(url)] = await answerAt(url);
  const readAll = () => Promise.all(reads.map((path) => space.owner.ok('GET', path)));
  const before = await readAll();
  await server.advance(2000);
  const after = await readAll();
  for (const [index, path] of reads.entries()) expected.reads[path] = commonPart(before[index], after[index]);
  await interrupt(server, space);
  expected.madeAt = server.now();

  const { code, stderr } = await server.cli(['backup', join(server.folder, 'backup')]);
  if (code !== 0) throw new Error(stderr);
  await mkdir(folder, { recursive: true });
  for (const name of ['data', 'backup']) {
    await create({ gzip: { level: 9 }, portable: true, cwd: server.folder, file: join(folder, `${name}.tar.gz`) }, [
      name,
    ]);
  }
  await writeFile(join(folder, 'expected.json'), `${JSON.stringify(expected, null, 2)}\n`);
  await server.stop();
}
