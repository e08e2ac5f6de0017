import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import sharp from 'sharp';
import { expect, onTestFinished, test } from 'vitest';
import { root } from '../support/find-program.js';
import { describeWith, picture } from '../support/index.js';
import { portSettings } from '../support/ports.js';

describeWith(['bash', 'curl', 'jq'], 'the first screen of the README', () => {
  test('starts the server, then uploads, resizes, replaces and rolls back at one link', async () => {
    const folder = await mkdtemp(join(tmpdir(), 'holdfast-readme-'));
    const env = { ...process.env, ...(await portSettings()), HOLDFAST_DATA_DIR: join(folder, 'data') };
    const photo = (colour) => picture({ width: 1800, height: 1200, format: 'jpeg', colour });
    const [first, second] = [await photo('#c02020'), await photo('#2020c0')];
    await writeFile(join(folder, 'first.jpg'), first);
    await writeFile(join(folder, 'second.jpg'), second);

    const server = spawn('npm', ['start'], { cwd: root, env, stdio: ['ignore', 'pipe', 'ignore'] });
    onTestFinished(async () => {
      if (server.kill('SIGTERM')) await once(server, 'close');
      await rm(folder, { recursive: true });
    });
    let printed = '';
    server.stdout.on('data', (chunk) => {
      printed += chunk;
    });
    await expect.poll(() => printed, { timeout: 90_000 }).toContain('holdfast init');
    for (const port of [env.HOLDFAST_PORT, env.HOLDFAST_DELIVERY_PORT, env.HOLDFAST_S3_PORT])
      expect(printed).toContain(`localhost:${port}`);

    // The commands run as written, but on free ports and with their files in a scratch folder.
    const commands = /```bash\n(.*?)```/s
      .exec(await readFile(join(root, 'README.md'), 'utf8'))[1]
      .replace(/~\/|\/tmp\//g, `${folder}/`)
      .replace(/:808[01]/g, (port) => `:${port === ':8080' ? env.HOLDFAST_PORT : env.HOLDFAST_DELIVERY_PORT}`);
    await promisify(execFile)('bash', ['-eo', 'pipefail', '-c', commands], { cwd: root, env });

    expect(await sharp(join(folder, 'resized.webp')).metadata()).toMatchObject({
      format: 'webp',
      width: 400,
      height: 267,
    });
    expect(await readFile(join(folder, 'replaced.jpg'))).toEqual(second);
    expect(await readFile(join(folder, 'restored.jpg'))).toEqual(first);
  });
});
