import { mkdir, readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startCloudinary } from '../support/cloudinary.js';
import { runCli, useServer } from '../support/index.js';
import { portSettings } from '../support/ports.js';
import { connect, newBucket } from '../support/s3.js';
import { fileNamed, startSite } from '../support/site.js';

const site = await startSite();
const cloud = await startCloudinary();
const ports = await portSettings();
const server = useServer({
  env: { ...ports, HOLDFAST_ALLOW_HOSTS: `${site.host},${cloud.host},localhost:${ports.HOLDFAST_S3_PORT}` },
});

const holdfast = (args, env) =>
  runCli(args, {
    cwd: server.folder,
    env: { HOLDFAST_BASE_URL: server.baseUrl, HOLDFAST_API_KEY: server.workspace.apiKey, ...env },
  });
const local = (name) => join(server.folder, name);

test("a spreadsheet's URLs are imported and retried, and its map rewrites a folder", async () => {
  await server.workspace.addBucket({ name: 'Shop' });
  await writeFile(
    local('list.csv'),
    `\uFEFFName\tPicture\r\nHat\t${site.url}/files/hat.png\r\nCap\t${site.url}/cap.png\r\n`,
    'utf16le',
  );
  const first = await holdfast(['import', 'urls', 'list.csv', 'Shop/old']);
  expect([first.code, first.stdout]).toEqual([
    7,
    expect.stringMatching(/^2 files: 1 new, 1 failed\. \d+ B fetched\.\n$/),
  ]);
  expect(first.stderr).toMatch(/No URL is in row 1\..*Failed \S+cap.png: The site answered 404/s);
  site.serve({ '/cap.png': fileNamed('cap.png') });
  const [, id] = /import retry (\S+)/.exec(first.stderr);
  expect((await holdfast(['import', 'retry', id, '--map', 'map.csv'])).code).toBe(0);
  expect((await holdfast(['import', 'status'])).stdout).toMatch(/complete +A list of URLs +2 files: 2 new/);

  const page = (url) => Buffer.from(`caf\xe9\r\n<img src="${url}"><img src="${site.url}/files/other.png">`, 'latin1');
  await mkdir(local('site/node_modules'), { recursive: true });
  for (const name of ['site/a.html', 'site/node_modules/b.html'])
    await writeFile(local(name), page(`${site.url}/cap.png`), { mode: 0o750 });
  await writeFile(local('site/map.csv'), await readFile(local('map.csv')));
  const shown = await holdfast(['rewrite', 'map.csv', 'site']);
  const [, link] = /^\+<img src="(.*?)"/m.exec(shown.stdout);
  expect([shown.code, await readFile(local('site/a.html'))]).toEqual([7, page(`${site.url}/cap.png`)]);
  expect(shown.stderr).toMatch(/^Left site\/a.html:2 \S+other.png: It is not in the map\n.*1 URL in 1 file/);
  const written = JSON.parse((await holdfast(['rewrite', 'map.csv', 'site', '--write', '--json'])).stdout);
  expect(written.changed).toEqual([{ path: 'site/a.html', replaced: 1 }]);
  expect([await readFile(local('site/a.html')), (await stat(local('site/a.html'))).mode & 0o777]).toEqual([
    page(link),
    0o750,
  ]);
  expect((await fetch(link)).status).toBe(200);
  expect((await holdfast(['rewrite', 'list.csv', 'site'])).stderr).toMatch(/not an import's map/);
});

test('S3 and Cloudinary take their credentials from the environment', async () => {
  await server.workspace.addBucket({ name: 'Moved' });
  const { key, s3 } = await connect(server);
  const Bucket = await newBucket(s3);
  for (const Key of ['in/a.txt', 'out.txt']) await s3.putObject({ Bucket, Key, Body: 'text' });
  const fromS3 = ['import', 's3', `s3://${Bucket}/in/`, 'Moved', '--endpoint', server.s3Url];
  const aws = { AWS_ACCESS_KEY_ID: key.accessKeyId, AWS_SECRET_ACCESS_KEY: key.secretAccessKey };
  expect((await holdfast(fromS3, { AWS_ACCESS_KEY_ID: '' })).code).toBe(2);
  expect((await holdfast([...fromS3, '--dry-run'], aws)).stdout).toBe(
    '1 file: 1 new. 4 B would be fetched; this was a dry run.\n',
  );
  expect(await holdfast(fromS3, { ...aws, AWS_SECRET_ACCESS_KEY: 'wrong' })).toMatchObject({
    code: 5,
    stderr: expect.stringContaining('Check the secret key'),
  });

  cloud.add('a', fileNamed('a.png'));
  const { code, stdout } = await holdfast(['import', 'cloudinary', 'Moved', '--json'], {
    CLOUDINARY_URL: cloud.variable,
  });
  expect([code, JSON.parse(stdout).counts.imported]).toEqual([0, 1]);
});
