import { appendFileSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ConversionError, createClient } from '../../dist/sdk/index.js';
import { startClamd } from '../support/clamd.js';
import { endlessSvg, expectHalves, halves } from '../support/conversions/pictures.js';
import { bytesOf, describeWith, useServer } from '../support/index.js';
import { startMailbox } from '../support/mailbox.js';

const server = useServer();
const clientWith = (options) => createClient({ baseUrl: server.baseUrl, ...options });
const withoutStorage = (url, init) =>
  url.startsWith(server.deliveryUrl) ? Promise.reject(new TypeError('fetch failed')) : fetch(url, init);

describe('the SDK', () => {
  test('converts anonymously, through the API if storage is out of reach, and hands the job to an account', async () => {
    const anonymous = clientWith({ fetch: withoutStorage });
    const job = await anonymous.conversions.convert(halves, { name: 'logo.svg', to: 'png' });
    const headers = { 'X-Conversion-Token': job.accessToken };
    await expectHalves(await bytesOf(fetch((await anonymous.conversions.download(job.id, { headers })).url)), 'png');

    const { conversions } = clientWith({ apiKey: server.workspace.apiKey });
    const save = async (settings) =>
      conversions.saveAndWait(job.id, { bucketId: await server.workspace.addBucket({ settings }) }, { headers });
    await expect(save({ allowed_extensions: ['pdf'] })).rejects.toMatchObject({ name: 'UploadError', code: 'policy' });
    await expectHalves(await bytesOf(fetch(server.workspace.linkTo((await save()).savedAssetId))), 'png');
  });

  test('reads a file as it sends it, to storage or the API, and stops if it changes meanwhile', async () => {
    const path = join(server.folder, 'large.svg');
    await writeFile(path, Buffer.concat([halves, Buffer.alloc(2_000_000, '\n')]));
    for (const options of [{}, { fetch: withoutStorage }]) {
      const { conversions } = clientWith({ apiKey: server.workspace.apiKey, ...options });
      const { id } = await conversions.convert(path, { to: 'png' });
      await expectHalves(await bytesOf(fetch((await conversions.download(id)).url)), 'png');
      const onUpload = (share) => share > 0.5 && appendFileSync(path, '\n');
      await expect(conversions.convert(path, { to: 'png', onUpload })).rejects.toMatchObject({ code: 'file_changed' });
    }
  });

  test('rejects with the cause of a failure, and cancels the job on an abort', async () => {
    const { conversions } = clientWith({ apiKey: server.workspace.apiKey });
    const failure = await conversions.convert(Buffer.from('junk'), { from: 'png', to: 'jpg' }).catch((error) => error);
    expect(failure).toBeInstanceOf(ConversionError);
    expect(failure).toMatchObject({ code: 'invalid_input', job: { status: 'failed' } });

    const stopper = new AbortController();
    const how = { from: 'svg', to: 'png', signal: stopper.signal, onProgress: (job) => stopper.abort(job) };
    const { id } = await conversions.convert(Buffer.from(endlessSvg), how).catch((reason) => reason);
    expect(await conversions.get(id)).toMatchObject({ status: 'cancelled' });
  });
});

describe('holdfast convert', () => {
  const local = (name) => join(server.folder, name);
  const convert = (...args) =>
    server.cli(['convert', ...args], { HOLDFAST_BASE_URL: server.baseUrl, HOLDFAST_API_KEY: server.workspace.apiKey });

  test('writes beside the source, never over a file, and carries on past one that fails', async () => {
    await writeFile(local('logo.svg'), halves);
    await writeFile(local('junk.png'), 'junk');
    await mkdir(local('out'));
    expect(await convert('logo.svg', '--to', 'JPEG')).toMatchObject({ code: 0, stdout: 'logo.jpg\n' });
    await expectHalves(await readFile(local('logo.jpg')), 'jpg');
    expect(await convert('logo.svg', '--to', 'jpg')).toMatchObject({
      code: 5,
      stderr: expect.stringContaining('--force'),
    });

    const several = await convert('junk.png', 'logo.svg', '--to', 'webp', '--width', '48', '-o', 'out', '--json');
    expect([several.code, JSON.parse(several.stdout)]).toMatchObject([
      7,
      { converted: [{ path: 'out/logo.webp' }], failed: [{ source: 'junk.png', error: { code: 'invalid_input' } }] },
    ]);
    await expectHalves(await readFile(local('out/logo.webp')), 'webp', { width: 48 });
  });

  test('says what a result lacks', async () => {
    const frames = [await sharp(halves).png().toBuffer(), await sharp(halves).flop().png().toBuffer()];
    await sharp(frames, { join: { animated: true } }).toFile(local('moving.gif'));
    const message = 'Only the first frame of the animation was kept.';
    expect(await convert('moving.gif', '--to', 'png')).toMatchObject({
      code: 0,
      stdout: 'moving.png\n',
      stderr: `moving.gif: ${message}\n`,
    });
    const { stdout } = await convert('moving.gif', '--to', 'jpg', '--json');
    expect(JSON.parse(stdout).converted[0].warnings).toEqual([{ code: 'content_left_out', message }]);
    expect((await convert('moving.gif', '--to', 'bmp', '--encoding', 'klingon')).stderr).toContain(
      'must name an encoding',
    );
  });

  test('converts a stored file into a bucket, and prints its link', async () => {
    await server.workspace.put(await server.workspace.addBucket({ name: 'Brand' }), 'mark.svg', halves);
    const { stdout } = await convert('Brand/mark.svg', '--stored', '--to', 'png', '--save', 'Brand/web');
    await expectHalves(await bytesOf(fetch(stdout.trim())), 'png');
  });
});

describeWith(['bwrap', 'ffmpeg', 'clamd'], 'holdfast doctor', () => {
  test('tries the sandbox, the engines, the scanner and mail', async () => {
    const clamd = await startClamd();
    const mailbox = await startMailbox();
    onTestFinished(() => clamd.stop());
    async function examine() {
      const settings = {
        HOLDFAST_CLAMD: clamd.address,
        HOLDFAST_SCAN_MAX_BYTES: '1048576',
        HOLDFAST_SMTP_URL: mailbox.url,
      };
      const { code, stdout } = await server.cli(['doctor', '--json'], settings);
      return { code, ...Object.fromEntries(JSON.parse(stdout).findings.map(({ name, status }) => [name, status])) };
    }
    const engines = { Sandbox: 'ok', 'Convert video': 'ok', 'Web pages': 'ok', Fonts: 'ok' };
    expect(await examine()).toMatchObject({ code: 0, ...engines, 'Malware scanner': 'ok', Mail: 'ok' });
    await Promise.all([clamd.halt(), mailbox.stop()]);
    expect(await examine()).toMatchObject({ code: 1, ...engines, 'Malware scanner': 'problem', Mail: 'problem' });
  });
});
