import { once } from 'node:events';
import { mkdtemp, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { request } from 'node:http';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { describe, expect, onTestFinished, test } from 'vitest';
import { password, rawRequest, runCli, startServer } from '../support/index.js';
import { freePort, portSettings } from '../support/ports.js';

async function scratch() {
  const folder = await mkdtemp(join(tmpdir(), 'holdfast-start-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  return folder;
}

function expectOneLine({ code, stderr }, cause) {
  expect(stderr).toMatch(cause);
  expect(stderr).toMatch(/^holdfast: [^\n]+\n$/);
  expect(code).toBe(1);
}

const serve = async (env, cwd) =>
  runCli(['serve'], { env: { ...(await portSettings()), ...env }, cwd: cwd ?? (await scratch()) });

describe('a start that cannot work says why in one line', () => {
  test('wrong settings, all at once', async () => {
    const env = { HOLDFAST_PORT: 'eighty', HOLDFAST_BASE_URL: 'files.example.com', HOLDFAST_SCAN_MODE: 'later' };
    expectOneLine(
      await serve({ ...env, HOLDFAST_DEFAULT_PLAN: 'gold' }),
      /HOLDFAST_PORT.*HOLDFAST_BASE_URL.*HOLDFAST_SCAN_MODE.*HOLDFAST_DEFAULT_PLAN/,
    );
    const clashing = {
      HOLDFAST_BASE_URL: 'https://files.example.com',
      HOLDFAST_DATABASE_URL: 'postgres://127.0.0.1/x',
    };
    expectOneLine(await serve(clashing), /HOLDFAST_DELIVERY_URL: must be public.*HOLDFAST_SECRET_KEY: is required/);
  });

  test('a .env file as Windows saves it is read', async () => {
    const folder = await scratch();
    await writeFile(join(folder, '.env'), '\ufeffHOLDFAST_SCAN_MODE = "later" # for now\r\n', 'utf16le');
    expectOneLine(await serve({}, folder), /HOLDFAST_SCAN_MODE/);
  });

  test('a taken port', async () => {
    const taken = createServer().listen(await freePort(), '127.0.0.1');
    onTestFinished(() => void taken.close());
    await once(taken, 'listening');
    expectOneLine(await serve({ HOLDFAST_PORT: String(taken.address().port) }), /already in use.*HOLDFAST_PORT/);
  });

  test('a data folder that cannot be written', async () => {
    const file = join(await scratch(), 'a-file');
    await writeFile(file, '');
    expectOneLine(await serve({ HOLDFAST_DATA_DIR: join(file, 'data') }), /Cannot write to the data folder .*a-file/);
  });

  test('an SQLite driver that was never built', async () => {
    const preload = join(await scratch(), 'unbuilt.cjs');
    await writeFile(
      preload,
      `const load = process.dlopen;
       process.dlopen = (module, path) => load(module, path.includes('better_sqlite3') ? path + '.missing' : path);`,
    );
    expectOneLine(await serve({ NODE_OPTIONS: `--require ${preload}` }), /npm rebuild better-sqlite3/);
  });

  test('a database that is not there', async () => {
    const env = {
      HOLDFAST_DATABASE_URL: `postgres://me:hidden@127.0.0.1:${await freePort()}/x`,
      HOLDFAST_SECRET_KEY: 'k'.repeat(32),
    };
    const result = await serve(env);
    expectOneLine(result, /HOLDFAST_DATABASE_URL.*ECONNREFUSED/);
    expect(result.stderr).not.toContain('hidden');
  });

  test('parts of an install that do not belong together', async () => {
    const server = await startServer();
    await server.workspace.put(await server.workspace.addBucket(), 'a.txt', 'a');
    await server.sql("insert into migrations (name) values ('9999-future')");
    await server.halt();
    expectOneLine(await server.cli(['serve']), /newer Holdfast/);
    new Sqlite(join(server.dataDir, 'holdfast.db')).exec("delete from migrations where name = '9999-future'").close();

    expectOneLine(
      await server.cli(['serve'], { HOLDFAST_SECRET_KEY: 'k'.repeat(32) }),
      /not the key that this database/,
    );
    await writeFile(join(server.dataDir, 'blobs/owner'), 'another install');
    expectOneLine(await server.cli(['serve']), /belongs to another database/);
    await rename(join(server.dataDir, 'blobs'), join(server.dataDir, 'unmounted'));
    expectOneLine(await server.cli(['serve']), /volume mounted/);
  });
});

test('a misspelt setting is named with the nearest one, once and without its value', async () => {
  const cwd = await scratch();
  await writeFile(join(cwd, '.env'), 'HOLDFAST_DATADIR=elsewhere\nholdfast_port=1\n');
  const env = {
    HOLDFAST_ENCRYPTOIN_KEY: 'hidden',
    HOLDFAST_API_KEY: 'hold_hidden',
    HOLDFAST_UPSTREAM: 'holdfast:8080',
    HOLDFAST_SERVICE_HOST: '127.0.0.1',
  };
  const { stderr } = await runCli(['admin', 'users'], { env, cwd });
  expect(stderr.split('\n')).toEqual([
    'holdfast: warning: HOLDFAST_DATADIR is not a setting, and is ignored. The nearest is HOLDFAST_DATA_DIR.',
    'holdfast: warning: HOLDFAST_ENCRYPTOIN_KEY is not a setting, and is ignored. The nearest is HOLDFAST_ENCRYPTION_KEY.',
    'holdfast: warning: holdfast_port is not a setting, and is ignored. The nearest is HOLDFAST_PORT.',
    expect.stringContaining('There is no install'),
    '',
  ]);
  expect(await readdir(cwd)).toEqual(['.env']);
});

test('init makes the first account beside a running server, once', async () => {
  const server = await startServer({ operator: false });
  const init = (secret) => server.cli(['init', '--email', 'Me@example.com', '--password', secret, '--json']);
  expectOneLine(await init('short'), /--password/);
  const { userId, apiKey } = JSON.parse((await init(password)).stdout);
  expect(apiKey).toMatch(/^hold_/);
  expect((await server.anonymous.get('/api/assets/', { headers: { 'X-API-Key': apiKey } })).status).toBe(200);
  const { user } = await server.anonymous.ok('POST', '/api/auth/login', {
    body: { email: 'me@example.com', password },
  });
  expect(user).toMatchObject({ id: userId, isOperator: true });
  expectOneLine(await init(password), /already exists/);
  expect((await stat(server.dataDir)).mode & 0o777).toBe(0o700);
});

test('the main listener answers for the delivery host, and only there', async () => {
  const server = await startServer();
  const { assetId } = await server.workspace.put(await server.workspace.addBucket(), 'a.txt', 'by host');
  await server.restart({ env: { HOLDFAST_DOMAIN: 'files.example' } });
  const get = (Host, path) => rawRequest(server.baseUrl + path, { headers: { Host } });
  expect((await get('cdn.files.example', `/a/${assetId}`)).text).toBe('by host');
  expect((await get('files.example', `/a/${assetId}`)).text).not.toBe('by host');
  expect((await get('cdn.files.example', '/api/openapi.json')).status).toBe(404);
});

test('a stop lets an upload finish and writes the counters out; logs are JSON and hold no secret', async () => {
  const server = await startServer({ env: { HOLDFAST_LOG_LEVEL: 'info' } });
  const { workspace } = server;
  const bucket = await workspace.addBucket();
  const { url } = await workspace.put(bucket, 'a.txt', '12345');
  const { uploadUrl, tempKey } = await workspace.api.ok('POST', `/api/assets/${bucket}/objects/upload-temp`, {
    query: { size: 4 },
  });
  const headers = { 'Content-Type': 'application/octet-stream', 'Content-Length': 4, Expect: '100-continue' };
  const put = request(uploadUrl, { method: 'PUT', headers });
  await once(put, 'continue');
  await (await fetch(url)).text();

  const stopped = server.halt();
  await expect
    .poll(() =>
      rawRequest(`${server.baseUrl}/healthz`, { agent: false }).then(
        () => 'open',
        () => 'closed',
      ),
    )
    .toBe('closed');
  const [response] = await once(put.end('late'), 'response');
  expect([response.resume().statusCode, await stopped]).toEqual([200, 0]);

  await server.launch();
  await workspace.api.ok('POST', `/api/assets/${bucket}/objects/replace`, {
    query: { key: 'late.txt', upload_temp_key: tempKey },
  });
  expect(await server.sql("select amount from usage_counters where resource = 'delivery_bytes'")).toEqual([
    { amount: 5 },
  ]);
  const lines = server.log
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(lines).toContainEqual(
    expect.objectContaining({ level: 'info', route: '/api/assets/{bucket_id}/objects/upload-temp', status: 200 }),
  );
  for (const secret of [workspace.apiKey, tempKey]) expect(server.log).not.toContain(secret);
});
