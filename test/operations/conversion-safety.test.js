import { mkdtemp, readdir, rm, symlink, utimes, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { LimitExceeded, runProgram, withJobFolder } from '../../dist/server/platform/sandbox/index.js';
import {
  childrenOf,
  converted,
  endOf,
  isRunning,
  jobFoldersOf,
  jobPath,
  requestFor,
  resultOf,
  runJob,
  startJob,
} from '../support/conversions/jobs.js';
import { endlessSvg, expectHalves, halves, makePicture } from '../support/conversions/pictures.js';
import { makeLongVideo } from '../support/conversions/recordings.js';
import { entriesOf, pdfText, tool } from '../support/conversions/tools.js';
import { describeWith, findProgram, MiB, minute, useServer } from '../support/index.js';
import { startReceiver } from '../support/receiver.js';

let folder;
beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'holdfast-safety-'));
});
afterAll(() => rm(folder, { recursive: true }));

async function receiverForTest() {
  const receiver = await startReceiver();
  onTestFinished(() => receiver.stop());
  return receiver;
}

describeWith(['bwrap', 'curl'], 'a child in the sandbox', () => {
  const limits = { milliseconds: minute, memoryBytes: 512 * MiB, outputBytes: MiB };
  const shell = (script, after = (result) => result) =>
    withJobFolder(folder, async (job) => after(await runProgram('sh', ['-c', script], { folder: job, limits }), job));

  test('has none of our files, variables or network', async () => {
    const receiver = await receiverForTest();
    const secret = join(folder, 'secret.txt');
    await writeFile(secret, 'private words');
    const script = `cat ${secret}; curl -s -m 20 ${receiver.urlOf('/a')}; echo "[$VITEST]"`;
    expect((await shell(script)).stdout).toBe('[]\n');
    expect(receiver.at('/a')).toEqual([]);
    // The same script does reach both from outside.
    expect(String(await tool(['sh', '-c', script]))).toContain('private words');
    expect(receiver.at('/a')).toHaveLength(1);
    expect(await shell(`ln -s ${secret} out`, (_, job) => job.readOutput('out'))).toBeUndefined();
  });

  test.each([
    ['output', 'in one file', 'head -c 2000000 /dev/zero > a'],
    ['output', 'in many files', 'for name in a b c; do head -c 900000 /dev/zero > /tmp/$name; done; sleep 600'],
    ['memory', 'at once', 'perl -e "\\$x = q(a) x 1e9"'],
  ])('is stopped at its %s limit, reached %s', async (limit, _, script) => {
    await expect(shell(script)).rejects.toEqual(new LimitExceeded(limit));
    expect(await readdir(join(folder, 'work'))).toEqual([]);
  });
});

describeWith(['bwrap', 'soffice', 'ffmpeg', 'pdftotext'], 'a conversion', () => {
  const server = useServer();
  const engineOf = async (name) => {
    await expect.poll(async () => (await childrenOf(server)).map((child) => child.name)).toContain(name);
    return childrenOf(server);
  };
  async function expectGone(processes) {
    for (const child of processes) await expect.poll(() => isRunning(child)).toBe(false);
  }

  test('gets neither the local file nor the address that its document links to', async () => {
    const receiver = await receiverForTest();
    const picture = join(folder, 'private.png');
    await writeFile(picture, await makePicture('png'));
    const links = `<link rel="stylesheet" href="${receiver.urlOf('/a')}"><img src="${receiver.urlOf('/a')}">`;
    const pdf = await converted(server.anonymous, 'a.html', `<p>Hello</p>${links}<img src="file://${picture}">`, 'pdf');
    expect(await pdfText(pdf)).toContain('Hello');
    expect(String(await tool(['pdfimages', '-list', 'in'], { in: pdf }))).not.toMatch(/image +96 +64/);
    expect(receiver.at('/a')).toEqual([]);
  });

  test('of a video shows its progress, and cancelling it leaves no process or file', async () => {
    const { api } = server.workspace;
    const job = await startJob(api, 'a.mp4', await makeLongVideo(100), 'avi', { fps: 30 });
    await expect.poll(async () => (await api.ok('GET', jobPath(job))).progress, { timeout: 90_000 }).toBeGreaterThan(5);
    const processes = await engineOf('ffmpeg');
    await api.ok('DELETE', jobPath(job));
    await expectGone(processes);
    await server.settle();
    expect(await api.ok('GET', jobPath(job))).toMatchObject({ status: 'cancelled', outputBytes: null });
    expect(await jobFoldersOf(server)).toEqual([]);
  });

  test('dies with the server and is taken up again; if it never ends, it fails and costs nothing', async () => {
    const { owner } = await server.addWorkspace({ plan: 'hobby' });
    const job = await startJob(owner, 'a.svg', endlessSvg, 'png');
    const processes = await engineOf('node');
    await server.halt('SIGKILL');
    await expectGone(processes);
    const [left] = await jobFoldersOf(server);
    await utimes(join(server.dataDir, 'work', left), 0, 0);

    await server.launch({ HOLDFAST_CONVERSION_TIMEOUT_SECONDS: '1' });
    await server.advance(minute);
    expect(await endOf(job)).toMatchObject({ status: 'failed', error: { code: 'time_limit' } });
    expect([await jobFoldersOf(server), await childrenOf(server)]).toEqual([[], []]);
    expect(await server.sql(`select held_until from conversions where id = '${job.id}'`)).toEqual([{ held_until: 0 }]);
    expect(await server.sql("select amount from usage_counters where resource = 'conversion_units'")).toEqual([]);
  });
});

describeWith(['bsdtar'], 'a server that has bsdtar, but no sandbox or other engine', () => {
  const server = useServer(async () => {
    await symlink(findProgram('bsdtar'), join(folder, 'bsdtar'));
    return { env: { PATH: folder } };
  });
  const offered = async () =>
    (await server.anonymous.ok('GET', '/api/conversions/catalog')).groups.map(({ id, anonymous }) => [id, anonymous]);
  const create = (client, filename, to) => client.post('/api/conversions', requestFor(filename, 1, to));
  const unavailable = (remedy) => ({ status: 503, body: { message: { message: expect.stringContaining(remedy) } } });

  test('converts images, and says what the rest needs', async () => {
    const { api } = server.workspace;
    expect(await offered()).toEqual([['image', true]]);
    await expectHalves(await converted(server.anonymous, 'a.svg', halves, 'png'), 'png');
    expect(await create(api, 'a.xlsx', 'pdf')).toMatchObject(unavailable('install the package libreoffice-calc-nogui'));
    expect(await create(api, 'a.zip', '7z')).toMatchObject(unavailable('bubblewrap is not installed'));
    const { code, stdout } = await server.cli(['doctor']);
    expect(code).toBe(0);
    expect(stdout).toMatch(/^off +Sandbox +the package bubblewrap is not installed/);
    expect(stdout.match(/bubblewrap/g)).toHaveLength(1);
    expect(stdout).toMatch(/^off +Convert archives +needs the sandbox$/m);
    expect(stdout).toMatch(/^off +Convert video +install the package ffmpeg$/m);
  });

  test('runs an outside engine once the operator allows it, but never for anonymous callers', async () => {
    await server.restart({ env: { HOLDFAST_UNSANDBOXED_ENGINES: 'on' } });
    expect(await offered()).toEqual([
      ['image', true],
      ['email', false],
      ['archive', false],
    ]);
    const zip = await tool(['bsdtar', '-acf', 'a.zip', 'a.txt'], { 'a.txt': 'words' }, 'a.zip');
    expect(await entriesOf(await resultOf(await runJob(server.workspace.api, 'a.zip', zip, '7z')))).toEqual(['a.txt']);
    expect((await create(server.anonymous, 'a.zip', '7z')).status).toBe(401);
  });

  test('can turn anonymous callers away altogether', async () => {
    await server.restart({ env: { HOLDFAST_ANONYMOUS_CONVERSIONS: 'off' } });
    expect(await offered()).toContainEqual(['image', false]);
    expect((await create(server.anonymous, 'a.png', 'jpg')).status).toBe(401);
  });
});
