import { open, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { day, describeWith, hour, KiB, MiB, minute, noise, sha256, startServer } from '../support/index.js';
import { MixedLoad } from '../support/mixed-load.js';
import { startSeaweed } from '../support/seaweed.js';

const statusOf = (server) => server.workspace.owner.ok('GET', '/api/admin/backups');
const findingOf = async (server, name) =>
  JSON.parse((await server.cli(['doctor', '--json'])).stdout).findings.find((finding) => finding.name === name);

test('scheduled backups keep the newest whatever the clock does, and a failure reaches the operator', async () => {
  const server = await startServer();
  server.expectsErrors = true;
  const { owner } = server.workspace;
  expect((await owner.post('/api/admin/backups')).status).toBe(409);
  const place = join(server.folder, 'backups');
  const snapshots = () => readdir(join(place, 'snapshots'));
  await server.restart({ env: { HOLDFAST_BACKUP_URL: place, HOLDFAST_BACKUP_KEEP: '1' } });
  await server.settle();
  const [first] = await snapshots();

  await server.advance(-hour);
  await owner.ok('POST', '/api/admin/backups');
  await server.settle();
  const { lastGood } = await statusOf(server);
  expect(await snapshots()).toEqual([lastGood.snapshot]);
  expect(lastGood.snapshot > first).toBe(true);

  await rename(place, `${place}-away`);
  await writeFile(place, 'not a folder');
  // A day from the first backup, with the hour that the clock went back.
  for (const wait of [day + hour, 6 * minute, 6 * minute]) await server.advance(wait);
  const cause = expect.stringContaining('not a directory');
  expect(await statusOf(server)).toMatchObject({ lastGood, lastFailure: { cause }, running: false });
  expect((await owner.ok('GET', '/api/notifications')).items).toMatchObject([{ kind: 'backup.failed', body: cause }]);
  expect(await findingOf(server, 'Backups')).toMatchObject({ status: 'problem', detail: cause });
  const { body: metrics } = await owner.get('/metrics');
  expect(metrics).toMatch(/^holdfast_backup_failed 1$/m);
  expect(metrics).toMatch(/^holdfast_backup_timestamp_seconds [1-9]/m);

  await rm(place);
  await rename(`${place}-away`, place);
  await server.advance(day);
  expect(await statusOf(server)).toMatchObject({ lastFailure: null, overdue: false });
});

test('verify and doctor find a zeroed page of the database, and say how to recover', async () => {
  const server = await startServer();
  const [{ rootpage }] = await server.sql("select rootpage from sqlite_schema where name = 'files_by_key'");
  await server.halt();
  const file = await open(join(server.dataDir, 'holdfast.db'), 'r+');
  await file.write(Buffer.alloc(4 * KiB), 0, 4 * KiB, (rootpage - 1) * 4 * KiB).finally(() => file.close());
  const advice = expect.stringMatching(/The database is damaged .* restore the last backup/);
  expect(await server.cli(['verify'])).toMatchObject({ code: 1, stderr: advice });
  expect(await findingOf(server, 'Database')).toMatchObject({ status: 'problem', detail: advice });
});

describeWith(['weed'], 'backups on S3', () => {
  let seaweed;
  afterAll(() => seaweed?.stop());

  test('an encrypted one, scheduled and taken under load, restores into a new install, and one file restores alone', async () => {
    seaweed = await startSeaweed();
    const { HOLDFAST_STORAGE_URL: place, AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY } = seaweed.settings('backups');
    const server = await startServer({
      env: {
        HOLDFAST_BACKUP_URL: place,
        HOLDFAST_BACKUP_KEEP: '1',
        HOLDFAST_BACKUP_KEY: sha256('backups'),
        HOLDFAST_BACKUP_ACCESS_KEY_ID: AWS_ACCESS_KEY_ID,
        HOLDFAST_BACKUP_SECRET_ACCESS_KEY: AWS_SECRET_ACCESS_KEY,
      },
    });
    await server.advance(minute);
    const kept = await MixedLoad.open(server, 'kept');
    for (let step = 0; step < 25; step++) await kept.step();
    const bucket = await server.workspace.addBucket();
    // Its stored form ends exactly where one request for it does.
    const exact = noise(4 * MiB - 38 - 64 * 16);
    const { url } = await server.workspace.put(bucket, 'exact.bin', exact);
    const large = noise(9 * MiB);
    const { url: largeUrl } = await server.workspace.put(bucket, 'large.bin', large);
    await server.workspace.put(bucket, 'plain.txt', 'words that must not show');

    const { lastGood: before } = await statusOf(server);
    await server.advance(day, { settle: false });
    let isBusy = true;
    const load = (async () => {
      for (let round = 0; isBusy; round++) await server.workspace.put(bucket, `${round % 3}`, noise(70 * KiB, round));
    })();
    await server.settle().finally(() => {
      isBusy = false;
    });
    await load;
    const { lastGood, lastFailure } = await statusOf(server);
    expect([lastFailure, lastGood.snapshot > before.snapshot]).toEqual([null, true]);

    const { Contents } = await seaweed.s3.listObjectsV2({ Bucket: 'store', Prefix: 'backups/' });
    expect(Contents.filter(({ Key }) => Key.endsWith('manifest.json'))).toHaveLength(1);
    const secret = (await readFile(join(server.dataDir, 'secret.key'), 'utf8')).trim();
    for (const { Key } of Contents.filter(({ Size }) => Size < KiB)) {
      const stored = await (await seaweed.s3.getObject({ Bucket: 'store', Key })).Body.transformToString();
      expect(stored).not.toMatch(new RegExp(`${secret}|must not show|installId`));
    }
    const root = place.replace('/backups', '');
    expect((await server.cli(['backup', root])).stderr).toContain('neither empty nor a Holdfast backup');

    await server.halt();
    const env = { HOLDFAST_DATA_DIR: join(server.folder, 'restored'), HOLDFAST_BACKUP_URL: '' };
    const restore = (more) => server.cli(['restore', place], { ...env, ...more });
    expect((await restore({ HOLDFAST_BACKUP_KEY: sha256('other') })).stderr).toContain('is not the key');
    expect(await restore()).toMatchObject({ code: 0 });
    await server.launch(env);
    await server.advance(minute);
    expect(await kept.losses()).toEqual([]);
    const hashAt = async (link) => sha256(Buffer.from(await (await fetch(link)).arrayBuffer()));
    expect([await hashAt(url), await hashAt(largeUrl)]).toEqual([sha256(exact), sha256(large)]);

    await server.workspace.api.ok('DELETE', `/api/assets/${bucket}/objects`, { query: { key: 'large.bin' } });
    expect((await fetch(largeUrl)).status).toBe(404);
    expect(await server.cli(['restore', place, '--file', largeUrl, '--reopen'])).toMatchObject({ code: 0 });
    await expect.poll(() => hashAt(largeUrl), { timeout: 10_000 }).toBe(sha256(large));
  });
});
