import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { bytesOf, describeWith, findProgram, runCli, useServer } from '../support/index.js';
import { freePort } from '../support/ports.js';
import { answer, fileNamed, startSite } from '../support/site.js';

const site = await startSite();
const server = useServer({ env: { HOLDFAST_ALLOW_HOSTS: site.host } });

const signs = Array.from({ length: 95 }, (_, at) => String.fromCharCode(32 + at)).filter((sign) =>
  /[^a-z\d/]/i.test(sign),
);
const addresses = [
  ...signs.map((sign) => `a${encodeURIComponent(sign)}b.png`),
  'two words.png',
  `it's "quoted"; return 200 "$host";.png`,
  '$uri;{$HOME}{http.request.host}.png',
  'line%0Abreak%5C%22.png',
  'été/日本.png',
  'caf%E9.png',
  'caf%E8.png',
  'Case.png',
  'case.png',
  'size.png',
  'size.png?w=100',
  'size.png?w=1000',
  `size.png?q="; $args {x} \`'\\ é|^`,
].map((name) => new URL(`/files/${name}`, site.url).href.replace(site.url, ''));
/** These are not in the map, though they resemble something that is. */
const others = ['/files/aXb.png', '/files/CASE.png', '/files/size.png.bak', '/x/files/size.png', '/get?id=31', '/get'];

const holdfast = (...args) =>
  runCli(['import-site', ...args], {
    cwd: server.folder,
    env: { HOLDFAST_BASE_URL: server.baseUrl, HOLDFAST_API_KEY: server.workspace.apiKey },
  });

let imported;
beforeAll(async () => {
  const images = [...addresses, '/get?id=3', '/gone.png'].map(
    (address) => `<img src="${address.replaceAll('&', '&amp;')}">`,
  );
  site.serve({ '/': images.join(''), '/get?id=3': answer(fileNamed('three.png'), 'image/png') });
  await server.workspace.addBucket({ name: 'Website' });
  const { code, stdout, stderr } = await holdfast(site.url, 'Website/old', '--map', 'redirects.conf', '--json');
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  imported = JSON.parse(stdout);
});

/** Starts a web server with the map, and checks every old address through it. */
async function expectRedirects(program, args, port) {
  const env = { HOME: server.folder, XDG_CONFIG_HOME: server.folder, XDG_DATA_HOME: server.folder };
  const child = spawn(findProgram(program), args, { cwd: server.folder, env, stdio: ['ignore', 'ignore', 'pipe'] });
  const ended = once(child, 'close');
  onTestFinished(() => child.kill() && ended);
  let log = '';
  child.stderr.on('data', (chunk) => {
    log += chunk;
  });
  const origin = `http://127.0.0.1:${port}`;
  await expect
    .poll(() =>
      fetch(origin).then(
        ({ status }) => status,
        () => log,
      ),
    )
    .toBe(404);

  for (const address of [...addresses, '/get?id=3']) {
    const response = await fetch(origin + address);
    expect([address, response.status, new URL(response.url).origin]).toEqual([address, 200, server.deliveryUrl]);
    expect([address, await bytesOf(response)]).toEqual([address, await bytesOf(fetch(site.url + address))]);
  }
  expect(await bytesOf(fetch(`${origin}/files/size.png?v=2`))).toEqual(fileNamed('/files/size.png'));
  expect(await bytesOf(fetch(`${origin}/files/%c3%a9t%c3%a9/日本.png`))).toEqual(
    fileNamed(encodeURI('/files/été/日本.png')),
  );
  for (const address of others) {
    expect([address, (await fetch(origin + address, { redirect: 'manual' })).status]).toEqual([address, 404]);
  }
}

describeWith(['nginx'], 'the nginx map', () => {
  test('leads each old address to the same bytes', async () => {
    const port = await freePort();
    const folders = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path ${name};`);
    const config = `daemon off; master_process off; pid nginx.pid; events {}
      http { access_log off; ${folders.join(' ')}
        server { listen 127.0.0.1:${port}; location ~ . { return 404; } include redirects.conf; } }`;
    await writeFile(join(server.folder, 'nginx.conf'), config);
    await expectRedirects('nginx', ['-p', server.folder, '-c', 'nginx.conf', '-e', 'stderr'], port);
  });
});

describeWith(['caddy'], 'the Caddy map', () => {
  test('leads each old address to the same bytes', async () => {
    const port = await freePort();
    expect((await holdfast(imported.id, 'Website/old', '--map', 'redirects.caddy')).code).toBe(0);
    const config = `{\nadmin off\nauto_https off\n}\nhttp://:${port} {\nbind 127.0.0.1\nimport redirects.caddy\nrespond 404\n}\n`;
    await writeFile(join(server.folder, 'Caddyfile'), config);
    await expectRedirects('caddy', ['run', '--config', 'Caddyfile'], port);
  });
});

test('import-site lists without a bucket, filters, and says what it could not import', async () => {
  site.serve({ '/': '<img src=/files/a.png><img src=/gone.png><a href=/files/b.txt></a><a href=/files/c.csv></a>' });
  const listed = await holdfast(site.url, '--type', 'image');
  expect(listed.stdout.trim().split('\n')).toEqual([
    expect.stringMatching(/^image +\d+ B +1 use .*a\.png$/),
    expect.stringMatching(/broken.*gone\.png$/),
  ]);
  const [, id] = /import-site (\S+) BUCKET/.exec(listed.stderr);

  await server.workspace.addBucket({
    name: 'Papers',
    isPrivate: true,
    settings: { allowed_extensions: ['txt', 'png'] },
  });
  const { code, stdout, stderr } = await holdfast(id, 'Papers', '--type', 'document', '--map', 'map.csv');
  expect([code, stdout]).toEqual([7, expect.stringMatching(/^\S+\/a\/\S+ {2}\S+b\.txt\n$/)]);
  expect(stderr).toMatch(
    /Not imported \S+c\.csv: File extension not allowed.*\nImported 1 of 2 files\.\nThe destination is private/,
  );
  expect(await readFile(join(server.folder, 'map.csv'), 'utf8')).toMatch(/^\uFEFF"originalUrl".*"files\/b\.txt"\r\n$/s);

  site.serve({});
  expect((await holdfast(site.url, 'Papers', '--map', 'map.csv')).stderr).toMatch(/exists/);
  expect((await holdfast(site.url, 'Nowhere')).code).toBe(4);
  expect(site.requests).toEqual([]);
});
