import { once } from 'node:events';
import { copyFile, mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import {
  bytesOf,
  describeWith,
  KiB,
  MiB,
  minute,
  noise,
  picture,
  runCli,
  sha256,
  useServer,
} from '../support/index.js';
import { postgresSettings, startPostgres } from '../support/postgres.js';
import { connect, textOf } from '../support/s3.js';
import { startSeaweed } from '../support/seaweed.js';
import { blobPath, overwriteStored, readStored, removeStored } from '../support/stored-blobs.js';

// The server keeps its ports from one install to the next, so that old URLs and clients can be tried on each.
const server = useServer({ env: { HOLDFAST_ENCRYPTION_KEY: sha256('key') } });
const folderOf = (name) => join(server.folder, name);
const kept = { files: [] };

async function succeeds(args, env) {
  const { code, stdout, stderr } = await server.cli(args, env);
  expect(code, stderr + stdout).toBe(0);
  return stdout;
}

async function keep(key, bytes) {
  const file = { ...(await server.workspace.put(kept.bucket, key, bytes)), hash: sha256(bytes) };
  kept.files.push(file);
  return file;
}

beforeAll(async () => {
  const { workspace } = server;
  kept.bucket = await workspace.addBucket({ slug: 'kept' });
  kept.report = await keep('reports/annual.txt', 'first');
  await keep('reports/annual.txt', 'second');
  await workspace.api.ok('POST', `/api/assets/${kept.report.assetId}/versions/1/promote`);
  kept.variant = `${(await keep('photo.png', await picture())).url}?w=10`;
  kept.variantHash = sha256(await bytesOf(fetch(kept.variant)));
  await workspace.owner.ok('POST', `/api/orgs/${workspace.id}/encryption`, { query: { enabled: true } });
  await keep('sealed.bin', noise(9 * MiB));
  const secret = await workspace.put(await workspace.addBucket({ isPrivate: true }), 'secret.txt', 'signed');
  const { token } = await workspace.api.ok('POST', `/api/assets/${secret.assetId}/signed-url`, {
    query: { ttl: 86_400 },
  });
  kept.signed = `${secret.url}?token=${token}`;
  ({ s3: kept.s3 } = await connect(server));
  await kept.s3.putObject({ Bucket: 'kept', Key: 'empty', Body: '' });
  await server.settle();
});

/** Backs up while files are being added, replaced, deleted and collected. Resolves with what must be in the backup. */
async function backUpUnderLoad(folder) {
  let busy = true;
  const { workspace } = server;
  const load = (async () => {
    for (let round = 0; busy; round++) {
      await workspace.put(kept.bucket, 'churn', noise(50 * KiB, round));
      await workspace.put(kept.bucket, `load/${round % 5}`, noise(KiB, round));
      await workspace.api.ok('DELETE', `/api/assets/${kept.bucket}/objects`, { query: { key: 'churn' } });
    }
  })();
  const printed = await succeeds(['backup', folder]).finally(() => {
    busy = false;
  });
  await load;
  return printed;
}

async function expectEverythingWorks() {
  const { api } = server.workspace;
  for (const { url, version, hash } of kept.files)
    expect(sha256(await bytesOf(fetch(`${url}?v=${version}`)))).toBe(hash);
  expect(await (await fetch(kept.report.url)).text()).toBe('first');
  expect(sha256(await bytesOf(fetch(kept.variant)))).toBe(kept.variantHash);
  expect(await (await fetch(kept.signed)).text()).toBe('signed');
  expect(await textOf(kept.s3.getObject({ Bucket: 'kept', Key: 'reports/annual.txt' }))).toBe('first');
  expect(await textOf(kept.s3.getObject({ Bucket: 'kept', Key: 'empty' }))).toBe('');
  const name = `after-${kept.files.length}.txt`;
  await keep(name, name);
  for (const q of ['annual', name]) {
    expect((await api.ok('GET', '/api/assets/_search', { query: { q } })).items[0]).toMatchObject({
      type: 'object',
      name: expect.stringContaining(q),
    });
  }
  const [{ used, summed }] = await server.sql(
    'select (select sum(used_bytes) from workspaces) as used, (select sum(byte_size) from revisions) as summed',
  );
  expect(used).toBe(summed);
  expect(await succeeds(['verify'])).not.toContain('warning');
}

test('a URL is never taken for the name of a folder', async () => {
  const store = createServer((_, response) => response.writeHead(403).end('<Error><Message>Not you</Message></Error>'));
  await once(store.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void store.close());
  const url = `s3://bucket/x?endpoint=http://127.0.0.1:${store.address().port}`;
  const credentials = { AWS_ACCESS_KEY_ID: 'test', AWS_SECRET_ACCESS_KEY: 'test', AWS_EC2_METADATA_DISABLED: 'true' };
  expect(await server.cli(['backup', url], credentials)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Not you'),
  });
  expect((await server.cli(['backup', 'gs://bucket/x'])).stderr).toContain('a folder or an s3:// URL, not gs:');
  expect((await readdir(server.folder)).filter((name) => name.endsWith(':'))).toEqual([]);
});

test('--keep spares the snapshot just made, although the clock has stepped back since the one before', async () => {
  const backup = folderOf('stepped');
  const snapshots = join(backup, 'snapshots');
  await succeeds(['backup', backup]);
  const [first] = await readdir(snapshots);
  const postdated = first.replace(/^\d{4}/, '2999');
  await rename(join(snapshots, first), join(snapshots, postdated));
  await succeeds(['backup', backup, '--keep', '1']);
  expect(await readdir(snapshots)).toEqual([expect.not.stringContaining(postdated)]);
});

test('a backup taken under load restores into an empty install, where revision numbers skip ahead', async () => {
  const backup = folderOf('backup');
  expect(await backUpUnderLoad(backup)).toMatch(/holds the secret key.*encryption key is not in the backup/s);
  const lost = await server.workspace.put(kept.bucket, 'reports/annual.txt', 'written after the backup');
  expect((await server.cli(['restore', backup])).stderr).toMatch(/Another Holdfast server is using the data folder/);
  await server.halt();
  expect((await server.cli(['restore', backup])).stderr).toMatch(/empty install only/);

  const env = { HOLDFAST_DATA_DIR: folderOf('restored') };
  await succeeds(['restore', backup], env);
  await server.launch(env);
  await expectEverythingWorks();
  const { version } = await keep('reports/annual.txt', 'third');
  expect(version).toBeGreaterThan(lost.version + 900);
  await server.workspace.api.ok('POST', `/api/assets/${kept.report.assetId}/versions/1/promote`);
});

test('a later backup copies only what is new, mends a cut-off copy, and with --keep drops what only old snapshots need', async () => {
  const backup = folderOf('incremental');
  const { assetId } = await server.workspace.put(kept.bucket, 'short-lived', 'soon gone');
  const [{ storageKey }] = await server.workspace.api.ok('GET', `/api/assets/${assetId}/versions`);
  await succeeds(['backup', backup]);
  await writeFile(blobPath(backup, storageKey), 'so');
  await keep('new.txt', 'new');
  expect(await succeeds(['backup', backup])).toContain('of which 2 were new');
  await server.workspace.api.ok('DELETE', `/api/assets/${kept.bucket}/objects`, { query: { key: 'short-lived' } });
  await succeeds(['backup', backup, '--keep', '1']);
  expect(await readdir(join(backup, 'snapshots'))).toHaveLength(1);
  await expect(readFile(blobPath(backup, storageKey))).rejects.toThrow(/ENOENT/);
  expect((await server.cli(['backup', server.folder])).stderr).toMatch(/neither empty nor a Holdfast backup/);
});

test('nothing is collected while a backup holds its pause', async () => {
  const { assetId } = await server.workspace.put(kept.bucket, 'paused', 'paused');
  const [{ storageKey }] = await server.workspace.api.ok('GET', `/api/assets/${assetId}/versions`);
  const exists = () => readStored(server.env.HOLDFAST_DATA_DIR, storageKey).then(Boolean);
  await server.sql(`insert into install values ('collection_paused:test', '${server.now() + 13 * minute}')`);
  await server.workspace.api.ok('DELETE', `/api/assets/${kept.bucket}/objects`, { query: { key: 'paused' } });
  for (const wait of [1, 11]) await server.advance(wait * minute);
  expect(await exists()).toBe(true);
  await server.advance(2 * minute);
  expect(await exists()).toBe(false);
  await server.advance(-14 * minute);
});

test('verify fails on missing and damaged blobs, naming their files, and only warns of strays', async () => {
  const root = server.env.HOLDFAST_DATA_DIR;
  await mkdir(join(root, 'blobs/ay'));
  await writeFile(blobPath(root, 'stray'), 'x');
  expect(await succeeds(['verify'])).toMatch(/warning: stray/);
  const [first, second] = await server.sql(
    `select blob_id from revisions where file_id = '${kept.report.assetId}' order by number`,
  );
  await overwriteStored(root, first.blob_id, 'fir5t');
  await removeStored(root, second.blob_id);
  const { code, stdout } = await server.cli(['verify']);
  expect(code).toBe(1);
  expect(stdout).toMatch(/damaged: .*revision 1 of reports\/annual.txt/);
  expect(stdout).toMatch(/missing: .*revision 2 of reports\/annual.txt/);
  expect((await server.cli(['backup', folderOf('flawed')])).stderr).toMatch(/Missing or damaged: 2/);
  await succeeds(['verify', '--repair', folderOf('backup')]);
});

test('a damaged or newer backup is refused, and no server starts on half a restore', async () => {
  const backup = folderOf('incremental');
  const snapshot = join(backup, 'snapshots', (await readdir(join(backup, 'snapshots')))[0]);
  const env = { ...server.env, HOLDFAST_DATA_DIR: folderOf('half') };
  const [rows, manifest] = await Promise.all(
    ['rows.jsonl.gz', 'manifest.json'].map((name) => readFile(join(snapshot, name))),
  );
  await writeFile(join(snapshot, 'manifest.json'), String(manifest).replace('0001-platform', '9999-future'));
  expect((await runCli(['restore', backup], { env })).stderr).toMatch(/newer Holdfast/);
  await writeFile(join(snapshot, 'manifest.json'), manifest);
  await writeFile(join(snapshot, 'rows.jsonl.gz'), rows.subarray(0, -20));
  expect((await runCli(['restore', backup], { env })).stderr).toMatch(/rows.jsonl.gz is damaged/);
  expect((await runCli(['serve'], { env })).stderr).toMatch(/restore into this install has not finished/);
  await writeFile(join(snapshot, 'rows.jsonl.gz'), rows);
  await succeeds(['restore', backup], env);
});

test('a repeated restore replaces the rows that it loaded itself, but never those of a working install', async () => {
  const backup = folderOf('incremental');
  const env = { HOLDFAST_DATA_DIR: folderOf('repeated') };
  // A folder in the secret's place stops the restore between its rows and its last step.
  await mkdir(folderOf('repeated/secret.key'), { recursive: true });
  expect((await server.cli(['restore', backup], env)).code).toBe(1);
  await rm(folderOf('repeated/secret.key'), { recursive: true });
  await copyFile(folderOf('repeated/blobs/owner'), folderOf('unfinished-owner'));
  await succeeds(['restore', backup], env);

  await copyFile(folderOf('unfinished-owner'), folderOf('repeated/blobs/owner'));
  expect((await server.cli(['restore', backup], env)).stderr).toMatch(/this database has accounts/);
});

test('commands that are pointed at no install fail, instead of reporting success on an empty one', async () => {
  await mkdir(folderOf('bare'));
  for (const [args, folder] of [
    [['backup', folderOf('of-nothing')], 'bare'],
    [['verify'], 'absent'],
    [['rotate-key'], 'absent'],
  ]) {
    const { code, stderr } = await server.cli(args, { HOLDFAST_DATA_DIR: folderOf(folder) });
    expect([code, stderr]).toEqual([1, expect.stringContaining('There is no install with an account')]);
  }
  expect(await readdir(server.folder)).not.toContain('absent');
});

describeWith(['initdb', 'weed'], 'an install grows and shrinks by restoring', () => {
  test('into PostgreSQL and S3, and from there back into SQLite', async () => {
    const [postgres, seaweed] = await Promise.all([startPostgres(), startSeaweed()]);
    onTestFinished(() => Promise.all([postgres.stop(), seaweed.stop()]));
    await backUpUnderLoad(folderOf('growing'));
    await server.halt();
    const grown = {
      ...(await postgresSettings(postgres.url)),
      ...seaweed.settings('grown'),
      HOLDFAST_DATA_DIR: folderOf('grown'),
    };
    expect((await server.cli(['restore', folderOf('growing')], grown)).stderr).toMatch(
      /Set HOLDFAST_SECRET_KEY to the contents of/,
    );
    grown.HOLDFAST_SECRET_KEY = await readFile(folderOf('growing/secret.key'), 'utf8');
    await succeeds(['restore', folderOf('growing'), '--nothing-written-since'], grown);
    await server.launch(grown);
    await expectEverythingWorks();
    expect((await keep('new.txt', 'newer')).version).toBe(2);

    expect(await backUpUnderLoad(folderOf('shrinking'))).toContain('HOLDFAST_SECRET_KEY is not in the backup');
    await server.halt();
    const shrunk = { HOLDFAST_DATABASE_URL: '', HOLDFAST_STORAGE_URL: '', HOLDFAST_DATA_DIR: folderOf('shrunk') };
    await succeeds(['restore', folderOf('shrinking')], shrunk);
    await server.launch(shrunk);
    await expectEverythingWorks();
  }, 300_000);
});
