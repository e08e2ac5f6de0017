import { execFile } from 'node:child_process';
import { appendFile, chown, readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import pg from 'pg';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openDatabase } from '../../../dist/server/platform/db/open.js';
import { createLogger } from '../../../dist/server/platform/log.js';
import { describeWith, useServer } from '../../support/index.js';
import { postgresSettings, startPostgres } from '../../support/postgres.js';
import { startRelay } from '../../support/relay.js';

async function query(url, text) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

describeWith(['initdb', 'openssl'], 'PostgreSQL', () => {
  let postgres;
  let relay;
  let direct;
  let bucket;
  const server = useServer(async () => {
    postgres = await startPostgres();
    relay = await startRelay(new URL(postgres.url).port);
    const settings = await postgresSettings(postgres.url);
    direct = settings.HOLDFAST_DATABASE_URL;
    const HOLDFAST_DATABASE_URL = direct.replace(/:\d+\//, `:${relay.port}/`);
    return { env: { ...settings, HOLDFAST_DATABASE_URL, HOLDFAST_DATABASE_TIMEOUT_SECONDS: '3' } };
  });
  server.expectsErrors = true;
  beforeAll(async () => {
    bucket = await server.workspace.addBucket();
    await server.workspace.put(bucket, 'a.txt', 'text');
  });
  afterAll(async () => {
    relay?.halt();
    await postgres?.stop();
  });

  let folders = 0;
  const write = async () =>
    (await server.workspace.api.post(`/api/assets/${bucket}/folders`, { query: { path: `${folders++}` } })).status;
  const ready = async () => (await fetch(`${server.baseUrl}/readyz`)).status;

  test('transactions have limits, and a lock that is never released gives 503', async () => {
    expect(await server.sql('show idle_in_transaction_session_timeout')).toEqual([
      { idle_in_transaction_session_timeout: '1800ms' },
    ]);
    const holder = new pg.Client(direct);
    await holder.connect();
    await holder.query('begin; select from workspaces for update');
    expect(await write()).toBe(503);
    await holder.end();
    expect(await write()).toBe(200);
  });

  test('connections that go silent give 503, and are replaced', async () => {
    relay.silence();
    expect(await write()).toBe(503);
    await expect.poll(write).toBe(200);
  });

  test('a database that only reads gives 503, and is not ready until it writes again', async () => {
    const name = new URL(direct).pathname.slice(1);
    const setReadOnly = (value) =>
      query(postgres.url, `alter database ${name} set default_transaction_read_only = ${value}`);
    await setReadOnly('on');
    relay.halt();
    await relay.resume();
    await expect.poll(async () => (await write()) && server.log).toContain('read-only transaction');
    expect([await write(), await ready()]).toEqual([503, 503]);
    await setReadOnly('off');
    await expect.poll(ready).toBe(200);
    await expect.poll(write).toBe(200);
  });

  test('a certificate that psql would not check is refused with two cures, and both work', async () => {
    const [{ data_directory: folder }] = await query(postgres.url, 'show data_directory');
    const request = 'req -x509 -newkey rsa:2048 -nodes -keyout server.key -out server.crt -subj /CN=localhost';
    await promisify(execFile)('openssl', request.split(' '), { cwd: folder });
    const { uid, gid } = await stat(folder);
    await chown(join(folder, 'server.key'), uid, gid);
    for (const text of ['alter system set ssl = on', 'select pg_reload_conf()']) await query(postgres.url, text);
    await expect.poll(() => query(postgres.url, 'show ssl')).toEqual([{ ssl: 'on' }]);

    const { HOLDFAST_DATABASE_URL: empty } = await postgresSettings(postgres.url);
    const url = `${empty.replace('127.0.0.1', 'localhost')}?sslmode=require`;
    const open = (cure) => openDatabase({ databaseUrl: url + cure, dataDir: folder }, [], createLogger('error'));
    await expect(open('')).rejects.toThrow(/self-signed certificate.*Add sslrootcert=.*or uselibpqcompat=true/);
    for (const cure of [`&sslrootcert=${join(folder, 'server.crt')}`, '&uselibpqcompat=true'])
      await (await open(cure)).close();
  });

  test("another program's tables are neither backed up nor touched by a restore", async () => {
    const invoices = 'create table invoices (id int generated always as identity); insert into invoices default values';
    await query(direct, invoices);
    const backup = join(server.folder, 'backup');
    expect((await server.cli(['backup', backup])).code).toBe(0);
    const target = async (folder) => ({
      HOLDFAST_DATABASE_URL: (await postgresSettings(postgres.url)).HOLDFAST_DATABASE_URL,
      HOLDFAST_DATA_DIR: join(server.folder, folder),
    });

    const shared = await target('shared');
    // This migrates the database, and finds no account.
    await server.cli(['admin', 'users'], shared);
    await query(shared.HOLDFAST_DATABASE_URL, `${invoices}; insert into invoices default values`);
    expect((await server.cli(['restore', backup], shared)).stderr).toContain(
      "another program's tables, such as invoices",
    );
    expect(await query(shared.HOLDFAST_DATABASE_URL, 'select id from invoices')).toEqual([{ id: 1 }, { id: 2 }]);

    // The first release dumped such tables.
    const [snapshot] = await readdir(join(backup, 'snapshots'));
    const page = gzipSync('{"table":"orders","rows":[{"id":1}]}\n');
    await appendFile(join(backup, 'snapshots', snapshot, 'rows.jsonl.gz'), page);
    const { code, stdout } = await server.cli(['restore', backup], await target('own'));
    expect([code, stdout.match(/the table \w+/g)]).toEqual([0, ['the table orders']]);
  });
});
