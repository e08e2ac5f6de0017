// Real installs, with every install script run, in empty folders outside the checkout.
// One thing is not proved: that SQLite's addon compiles. better-sqlite3's installer, which would download a prebuilt
// addon or compile one for minutes, is handed the checkout's own as that prebuilt.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cp, mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { filesUnder } from '../../scripts/fingerprint.js';
import { root } from '../support/find-program.js';
import { minute, picture } from '../support/index.js';
import { portSettings } from '../support/ports.js';

const sqlite = join(root, 'node_modules/better-sqlite3');
const sqliteVersion = JSON.parse(await readFile(join(sqlite, 'package.json'), 'utf8')).version;
let folder;
let environment;

async function run(cwd, command, env = {}) {
  const [program, ...args] = command;
  const options = { cwd, env: { ...environment, ...env }, maxBuffer: 2 ** 26 };
  const { stdout } = await promisify(execFile)(program, args, options).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout.trim();
}

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'holdfast-package-'));
  // What `npm test` tells its children about this checkout must not reach the installs.
  const aboutCheckout = /^(HOLDFAST_|NODE_ENV$|npm_(package|lifecycle|command|config_(local_prefix|allow_scripts)))/;
  environment = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !aboutCheckout.test(name))),
    PATH: process.env.PATH.split(':')
      .filter((entry) => !entry.includes('node_modules'))
      .join(':'),
    npm_config_better_sqlite3_local_prebuilds: folder,
    npm_config_prefer_offline: 'true',
    npm_config_audit: 'false',
    npm_config_update_notifier: 'false',
  };
  const prebuilt = `better-sqlite3-v${sqliteVersion}-node-v${process.versions.modules}-${process.platform}-${process.arch}.tar.gz`;
  await run(sqlite, ['tar', '-czf', join(folder, prebuilt), 'build/Release/better_sqlite3.node']);
});
afterAll(() => rm(folder, { recursive: true, force: true }), 5 * minute);

async function installInEmptyFolder(name, specifier) {
  const app = join(folder, name);
  await mkdir(app);
  await writeFile(
    join(app, 'package.json'),
    JSON.stringify({ type: 'module', overrides: { 'better-sqlite3': sqliteVersion } }),
  );
  await run(app, ['npm', 'install', specifier]);
  return app;
}

const sdkProgram = `
import { createClient } from 'holdfast';
const client = createClient({ baseUrl: process.env.HOLDFAST_BASE_URL, apiKey: process.env.HOLDFAST_API_KEY });
const { items: [bucket] } = await client.buckets.list();
const { items: [file] } = await client.files.listAll({ bucket_id: bucket.id });
console.log((await client.replace(file.objectAssetId, 'second.png')).url);
`;

/** Starts the installed server, shares a picture with the CLI and replaces it with the SDK, behind the same link. */
async function doTheMainJob(app) {
  const ports = await portSettings();
  const baseUrl = `http://localhost:${ports.HOLDFAST_PORT}`;
  const holdfast = (args, env) => run(app, ['npx', '--no', 'holdfast', ...args], { ...ports, ...env });
  const { apiKey } = JSON.parse(
    await holdfast(['init', '--email', 'a@example.com', '--password', 'a long password', '--json']),
  );

  // In a process group of its own, since npx stands between this process and the server.
  const server = spawn('npx', ['--no', 'holdfast', 'serve'], {
    cwd: app,
    env: { ...environment, ...ports },
    detached: true,
    stdio: 'ignore',
  });
  const ended = once(server, 'close');
  onTestFinished(async () => {
    if (server.exitCode === null) process.kill(-server.pid, 'SIGKILL');
    await ended;
  });
  await expect.poll(async () => (await fetch(`${baseUrl}/readyz`)).status, { timeout: 2 * minute }).toBe(200);

  const client = { HOLDFAST_BASE_URL: baseUrl, HOLDFAST_API_KEY: apiKey };
  const first = await picture();
  const second = await picture({ colour: '#2030c0' });
  await Promise.all([writeFile(join(app, 'first.png'), first), writeFile(join(app, 'second.png'), second)]);
  const link = await holdfast(['share', 'first.png'], client);
  const served = async () => Buffer.from(await (await fetch(link)).arrayBuffer());
  expect(await served()).toEqual(first);
  await writeFile(join(app, 'replace.js'), sdkProgram);
  expect(await run(app, ['node', 'replace.js'], client)).toBe(link);
  expect(await served()).toEqual(second);
  expect((await fetch(`${link}?w=20&fm=webp`)).headers.get('content-type')).toBe('image/webp');
  expect(await (await fetch(`${baseUrl}/docs`)).text()).toContain('API reference');
  const script = /<script[^>]+src="([^"]+)"/.exec(await (await fetch(baseUrl)).text())[1];
  expect((await fetch(new URL(script, baseUrl))).headers.get('content-type')).toContain('javascript');
}

const typedProgram = `
import { createClient } from 'holdfast';
const client = createClient({ baseUrl: '' });
const { versionNumber } = await client.revisions.promote('id', 1);
versionNumber satisfies number;
// @ts-expect-error It is a number, not \`any\`.
versionNumber satisfies string;
// @ts-expect-error A bucket needs a name.
await client.request('POST /api/assets/', { body: {} });
`;

test('the tarball holds everything built, installs, and does the main job', { timeout: 10 * minute }, async () => {
  // The checkout is already built, and other tests are running from it.
  await run(root, ['npm', 'pack', '--ignore-scripts', '--pack-destination', folder]);
  const tarball = (await readdir(folder)).find((name) => name.endsWith('.tgz'));
  const packed = (await run(folder, ['tar', '-tzf', tarball])).replace(/^package\//gm, '').split('\n');
  const built = filesUnder('dist').filter((path) => !path.includes('.stamps'));
  expect(packed.sort()).toEqual(
    [...built, ...filesUnder('bin'), 'LICENSE', 'README.md', 'THIRD-PARTY.md', 'package.json'].sort(),
  );

  const app = await installInEmptyFolder('from-tarball', join(folder, tarball));
  await doTheMainJob(app);
  await writeFile(join(app, 'typed.ts'), typedProgram);
  await run(app, [join(root, 'node_modules/.bin/tsc'), '--noEmit', '--strict', '--module', 'nodenext', 'typed.ts']);
});

test('the client packs alone, and installs with its types and without native code', {
  timeout: 5 * minute,
}, async () => {
  const tarball = await run(root, ['node', 'scripts/pack-client.js', folder]);
  const app = await installInEmptyFolder('client', tarball);
  expect((await readdir(join(app, 'node_modules'))).filter((name) => name[0] !== '.')).toEqual([
    'holdfast-client',
    'zod',
  ]);
  const namesIn = (cwd, name) =>
    run(cwd, ['node', '-e', `import('${name}').then((sdk) => console.log(Object.keys(sdk).join()))`]);
  expect(await namesIn(app, 'holdfast-client')).toBe(await namesIn(root, 'holdfast'));
  await writeFile(join(app, 'typed.ts'), typedProgram.replace("'holdfast'", "'holdfast-client'"));
  await run(app, [join(root, 'node_modules/.bin/tsc'), '--noEmit', '--strict', '--module', 'nodenext', 'typed.ts']);
});

test('a git URL is built as it installs, and does the main job', { timeout: 10 * minute }, async () => {
  const repository = join(folder, 'repository');
  const isSource = (path) => !/^(\.git|\.tools|node_modules|dist|data)$/.test(relative(root, path));
  await cp(root, repository, { recursive: true, filter: isSource });
  const git = (...args) =>
    run(repository, ['git', '-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args]);
  await git('init');
  await git('add', '.');
  await git('commit', '--no-gpg-sign', '-m', 'Sources');
  await doTheMainJob(await installInEmptyFolder('from-git', `git+file://${repository}`));
});
