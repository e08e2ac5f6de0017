import { execFile } from 'node:child_process';
import { chmod, mkdir, readdir, readFile, stat, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../support/find-program.js';
import { minute, useServer } from '../support/index.js';
import { freePort } from '../support/ports.js';
import { zipAt } from '../support/shares.js';

const server = useServer();
const textAt = async (url) => (await fetch(url)).text();

function holdfast(args, { env, input = '' } = {}) {
  const settings = {
    XDG_CONFIG_HOME: join(server.folder, 'config'),
    HOLDFAST_BASE_URL: server.baseUrl,
    HOLDFAST_API_KEY: server.workspace.apiKey,
    ...env,
  };
  return new Promise((resolve) => {
    const command = [join(root, 'bin/holdfast.js'), ...args];
    const done = (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout: stdout.trim(), stderr });
    execFile(process.execPath, command, { cwd: server.folder, env: settings, maxBuffer: 2 ** 28 }, done).stdin.end(
      input,
    );
  });
}

async function json(...args) {
  const { code, stdout, stderr } = await holdfast([...args, '--json']);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  return JSON.parse(stdout);
}

async function write(files) {
  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(join(server.folder, path)), { recursive: true });
    await writeFile(join(server.folder, path), text);
  }
}

test('share prints a link that works, and another file of the same name does not take it over', async () => {
  await write({ 'report.txt': 'first' });
  const first = await holdfast(['share', 'report.txt']);
  const second = await holdfast(['share', '-', '--name', 'report.txt', '--expires', '1m'], { input: 'second' });
  expect([await textAt(first.stdout), await textAt(second.stdout)]).toEqual(['first', 'second']);
  await server.advance(2 * minute);
  expect((await fetch(second.stdout)).status).toBe(403);
});

test('share --expires creates its file private, even in a bucket that makes new files public', async () => {
  const bucketId = await server.workspace.addBucket({ slug: 'open', settings: { default_public: true } });
  await write({ 'secret.txt': 'secret' });
  const { assetId, url } = await json('share', 'secret.txt', '--bucket', 'open', '--expires', '1d');
  expect([await textAt(url), (await fetch(server.workspace.linkTo(assetId))).status]).toEqual(['secret', 403]);
  const sessions = await server.sql(`select visibility from upload_sessions where bucket_id = '${bucketId}'`);
  expect(sessions).toEqual([{ visibility: 'private' }]);
});

test('share and link say whether history is visible, and can hide it', async () => {
  const bucketId = await server.workspace.addBucket({ slug: 'drafts' });
  await write({ 'offer.txt': 'draft' });
  const signed = await json('share', 'offer.txt', '--bucket', 'drafts', '--expires', '1d', '--current-only');
  await server.workspace.put(bucketId, signed.key, 'final');
  expect([signed.historyVisible, (await fetch(`${signed.url}&v=1`)).status]).toEqual([false, 404]);

  await server.workspace.put(bucketId, 'open.txt', 'draft');
  const { url } = await server.workspace.put(bucketId, 'open.txt', 'final');
  expect((await holdfast(['link', url])).stderr).toContain('History is visible');
  expect(await holdfast(['link', url, '--current-only'])).toMatchObject({ code: 2, stdout: '' });
  expect((await holdfast(['link', url, '--hide-history', '--revision', '1'])).stderr).toContain('hides this revision');
  expect((await fetch(`${url}?v=1`)).status).toBe(404);
});

test('upload keeps folders and accents, names what it skips, and sends only what changed', async () => {
  await write({ 'site/a.txt': 'a', 'site/été/日本/b c.txt': 'b', 'site/empty.txt': '', 'site/.env': 'SECRET=1' });
  await symlink('.', join(server.folder, 'site/loop'));
  const first = await holdfast(['upload', 'site', 'Web/v1', '--create-bucket']);
  expect(first.code).toBe(0);
  expect(first.stderr.trim().split('\n')).toEqual([
    'Skipped site/.env: hidden; --hidden includes it',
    'Skipped site/empty.txt: empty',
    'Skipped site/loop: a link to a folder',
    'Uploaded 2 files (2 B); 0 unchanged, 3 skipped, 0 failed.',
  ]);
  expect((await json('upload', 'site', 'Web/v1')).uploaded).toEqual([]);
  await write({ 'site/a.txt': 'A' });
  expect((await json('upload', 'site', 'Web/v1', '--dry-run')).uploaded).toMatchObject([{ key: 'v1/a.txt' }]);
  expect((await json('upload', 'site', 'Web/v1')).uploaded).toMatchObject([{ key: 'v1/a.txt', version: 2 }]);

  expect(await json('ls', 'Web/v1')).toMatchObject({ folders: ['v1/été/'], files: [{ key: 'v1/a.txt' }] });
  const { stdout } = await holdfast(['ls', 'Web', '--recursive', '--links']);
  expect(stdout).toMatch(/^.*http:\S+ +v1\/a\.txt\n.*http:\S+ +v1\/été\/日本\/b c\.txt$/);
  expect(await json('rm', 'Web/v1/été', '--recursive')).toMatchObject({ files: 1 });
});

test('a file is replaced, rolled back, signed for and removed, by key, link or id', async () => {
  const bucketId = await server.workspace.addBucket({ slug: 'docs', isPrivate: true });
  const { assetId, url } = await server.workspace.put(bucketId, 'prices.txt', 'old');
  await write({ 'new.txt': 'new' });
  expect((await holdfast(['link', assetId])).stderr).toContain('private');
  const signed = (await json('link', 'docs/prices.txt', '--signed')).url;
  expect(await json('replace', url, 'new.txt', '--label', 'Spring \x1b[2J')).toMatchObject({ version: 2, url });
  expect(await textAt(signed)).toBe('new');
  expect((await holdfast(['versions', assetId])).stdout).toMatch(/^\* 2 .*Spring \uFFFD\[2J\n {2}1 /);
  expect(await json('rollback', assetId)).toMatchObject({ version: 1 });
  expect(await textAt(signed)).toBe('old');
  await json('rm', 'docs/prices.txt');
  expect((await fetch(signed)).status).toBe(404);
  await server.workspace.api.ok('POST', `/api/trash/${assetId}/restore`);
  await json('rm', assetId, '--permanent');
  expect((await server.workspace.api.ok('GET', '/api/trash', { query: { bucket_id: bucketId } })).items).toEqual([]);
});

test('login saves a checked key for its own server alone, in a file that others cannot read', async () => {
  const env = { HOLDFAST_API_KEY: '', HOLDFAST_BASE_URL: '', XDG_CONFIG_HOME: join(server.folder, 'login') };
  const file = join(env.XDG_CONFIG_HOME, 'holdfast/credentials.json');
  expect((await holdfast(['login', server.baseUrl], { env, input: 'hold_wrong\n' })).code).toBe(3);
  expect((await holdfast(['login', `${server.baseUrl}/`], { env, input: `${server.workspace.apiKey}\r\n` })).code).toBe(
    0,
  );
  expect((await stat(file)).mode & 0o777).toBe(0o600);
  expect((await holdfast(['ls'], { env })).code).toBe(0);
  const elsewhere = await holdfast(['ls'], { env: { ...env, HOLDFAST_BASE_URL: server.deliveryUrl } });
  expect(elsewhere.stderr).toContain('No API key');
  await chmod(file, 0o644);
  expect((await holdfast(['ls'], { env })).stderr).toContain('chmod 600');
});

test('each kind of failure has its exit code', async () => {
  await server.workspace.addBucket({ slug: 'texts', settings: { allowed_extensions: ['txt'] } });
  await write({ 'mixed/good.txt': 'good', 'mixed/bad.exe': 'bad' });
  const down = { HOLDFAST_BASE_URL: `http://127.0.0.1:${await freePort()}` };
  const results = await Promise.all([
    holdfast(['link', 'texts/a', '--expires', '90d']),
    holdfast(['ls'], { env: { HOLDFAST_API_KEY: 'hold_wrong' } }),
    holdfast(['ls', 'texts/missing', '--json']),
    holdfast(['upload', 'mixed/bad.exe', 'texts']),
    holdfast(['ls'], { env: down }),
    holdfast(['upload', 'mixed', 'texts']),
  ]);
  expect(results.map(({ code }) => code)).toEqual([2, 3, 4, 5, 6, 7]);
  expect(JSON.parse(results[2].stderr).error.message).toBe('There is no file or folder missing.');
  expect(results[5].stderr).toContain('Failed mixed/bad.exe');
});

test('client commands do not load the server', async () => {
  const { code, stderr } = await holdfast(['ls'], { env: { NODE_DEBUG: 'esm' } });
  expect(code).toBe(0);
  expect(stderr).toContain('dist/sdk/client.js');
  expect(stderr.match(/dist\/server\/\S+|node_modules\/zod\S+/)?.[0]).toBeUndefined();
});

test('share with a password or a limit, or of a folder, keeps the upload private and prints a page', async () => {
  await write({ 'wedding/a.txt': 'a', 'wedding/raw/b.txt': 'b' });
  const file = await json('share', 'wedding/a.txt', '--password', 'long enough', '--expires', '90d');
  expect(file).toMatchObject({ url: expect.stringContaining('/s/'), hasPassword: true, expiresAt: expect.any(String) });
  expect((await fetch(server.workspace.linkTo(file.assetId))).ok).toBe(false);
  const { url } = await json('share', 'wedding', '--max-downloads', '1');
  const take = () => server.anonymous.post(`${url.replace('/s/', '/api/public/shares/')}/downloads`);
  expect([await zipAt((await take()).body.url), (await take()).status]).toEqual([
    { 'a.txt': 'a', 'raw/b.txt': 'b' },
    410,
  ]);

  const listed = async (...args) => (await json('shares', ...args)).shares.map((share) => share.url);
  expect([await listed(), await listed('--closed')]).toEqual([[file.url], [url, file.url]]);
  expect((await holdfast(['shares', url])).stdout).toMatch(/spent +1 of 1 download .*wedding\/\n.* downloaded all/);
  await json('unshare', file.url);
  expect((await server.anonymous.get(file.url.replace('/s/', '/api/public/shares/'))).status).toBe(410);
  expect((await holdfast(['unshare', 'unknown'])).code).toBe(4);
  expect((await holdfast(['download', url])).stderr).toContain("not a file's permanent link");
  expect((await holdfast(['share', 'wedding/a.txt', '--expires', '90d'])).code).toBe(2);
});

test('download brings a folder, resumes a part, mends a wrong one, and skips what is there', async () => {
  const { workspace, folder } = server;
  const bucket = await workspace.addBucket({ name: 'Down', isPrivate: true });
  const resumed = await workspace.put(bucket, 'set/é/resumed.txt', '0123456789');
  const mended = await workspace.put(bucket, 'set/mended.txt', 'abcdefghij');
  await workspace.put(bucket, 'set/same.txt', 'same');
  await workspace.put(bucket, 'set-two/other.txt', 'other');
  await write({
    [`out/é/.holdfast-${resumed.assetId}.part`]: '01234',
    [`out/.holdfast-${mended.assetId}.part`]: 'XXXXX',
    'out/same.txt': 'same',
  });
  const { downloaded, unchanged } = await json('download', 'Down/set', 'out');
  expect([downloaded.length, unchanged.map(({ key }) => key)]).toEqual([2, ['set/same.txt']]);
  const texts = await Promise.all(
    ['é/resumed.txt', 'mended.txt'].map((path) => readFile(join(folder, 'out', path), 'utf8')),
  );
  expect(texts).toEqual(['0123456789', 'abcdefghij']);
  expect((await readdir(join(folder, 'out'), { recursive: true })).sort()).toEqual([
    'mended.txt',
    'same.txt',
    'é',
    'é/resumed.txt',
  ]);
  expect((await json('download', mended.url, 'out')).unchanged).toHaveLength(1);
  expect((await json('download', 'Down', '--dry-run')).downloaded.map(({ path }) => path)).toContain(
    'Down/set/same.txt',
  );
  expect((await holdfast(['download', 'Down/none'])).code).toBe(4);
});

test('tag, cp, mv and find organise a library', async () => {
  const { workspace } = server;
  const bucket = await workspace.addBucket({ name: 'Stock' });
  await workspace.addBucket({ name: 'Attic' });
  const { url } = await workspace.put(bucket, 'kitchen/kettle.txt', 'kettle');
  await workspace.put(bucket, 'kitchen/cup.txt', 'cup');
  const { files } = await json(
    'tag',
    'Stock/kitchen/kettle.txt',
    '--add',
    'enamel, red',
    '--alt',
    'Hot water',
    '--field',
    'sku=K=1',
  );
  expect(files).toMatchObject([{ tags: ['enamel', 'red'], alt: 'Hot water', fields: { sku: 'K=1' } }]);
  expect((await holdfast(['cp', 'Stock/kitchen', 'Stock/pantry'])).stdout).toBe(
    'Copied kitchen/ to Stock/pantry/ (2 files).',
  );
  await json('mv', 'Stock/kitchen', 'Stock/pantry/cup.txt', 'Attic/2026');
  const found = async (...args) => (await holdfast(['find', ...args])).stdout.split('\n');
  expect(await found('--tag', 'enamel', '--max-size', '1K')).toEqual([
    'Attic/2026/kitchen/kettle.txt',
    'Stock/pantry/kettle.txt',
  ]);
  expect([await found('hot water', '--in', 'Stock'), await textAt(url)]).toEqual([
    ['Stock/pantry/kettle.txt'],
    'kettle',
  ]);
  expect((await holdfast(['find', '--type', 'jpg'])).code).toBe(2);
  expect((await holdfast(['--version'])).stdout).toMatch(/^\d+\.\d+\.\d+/);
});
