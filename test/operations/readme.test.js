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

/** Starts a server with no account yet, on free ports and with its files in a scratch folder. */
async function startWith(program, args) {
  const folder = await mkdtemp(join(tmpdir(), 'holdfast-readme-'));
  const ports = await portSettings();
  const env = {
    ...process.env,
    ...ports,
    HOLDFAST_DATA_DIR: join(folder, 'data'),
    XDG_CONFIG_HOME: join(folder, 'config'),
  };
  const server = spawn(program, args, { cwd: root, env, stdio: ['ignore', 'pipe', 'ignore'] });
  onTestFinished(async () => {
    if (server.kill('SIGTERM')) await once(server, 'close');
    await rm(folder, { recursive: true });
  });
  let printed = '';
  server.stdout.on('data', (chunk) => {
    printed += chunk;
  });
  await expect.poll(() => printed, { timeout: 90_000 }).toContain('holdfast init');
  for (const port of Object.values(ports)) expect(printed).toContain(`localhost:${port}`);
  return { folder, env };
}

async function bashBlocksOf(page) {
  const text = await readFile(join(root, page), 'utf8');
  return [...text.matchAll(/```bash\n(.*?)\n```/gs)].map((match) => match[1]);
}

async function bash(commands, env, input = '') {
  const running = promisify(execFile)('bash', ['-eo', 'pipefail', '-c', commands], { cwd: root, env });
  running.child.stdin.end(input);
  return (await running).stdout.trim();
}

describeWith(['bash'], 'the first screen of the README', () => {
  test('starts the server, signs in, then shares, replaces and rolls back at one link', async () => {
    const { folder, env } = await startWith('npm', ['start']);
    const first = '%PDF-1.4\n% the old prices\n';
    const second = '%PDF-1.4\n% the new prices\n';
    await writeFile(join(folder, 'prices.pdf'), first);
    await writeFile(join(folder, 'new-prices.pdf'), second);

    // The commands run as written, but for the folder of their files.
    const [example, signIn] = await bashBlocksOf('README.md');
    const [init, login] = signIn.split('\n');
    const key = /apiKey +(\S+)/.exec(await bash(init, env))[1];
    await bash(login, env, `${key}\n`);

    const commands = example.replace(/[\w-]+\.pdf/g, (name) => join(folder, name)).split('\n');
    expect(commands).toHaveLength(3);
    const [share, replace, rollback] = commands;
    const link = await bash(`${share}\necho "$LINK"`, env);
    const served = async () => (await fetch(link)).text();
    expect(await served()).toBe(first);
    await bash(replace, { ...env, LINK: link });
    expect(await served()).toBe(second);
    await bash(rollback, { ...env, LINK: link });
    expect(await served()).toBe(first);
  });
});

describeWith(['bash', 'curl', 'jq'], 'the walk in the guide to the HTTP API', () => {
  test('uploads, resizes, replaces and rolls back at one link', async () => {
    const { folder, env } = await startWith(process.execPath, ['bin/holdfast.js', 'serve']);
    const photo = (colour) => picture({ width: 1800, height: 1200, format: 'jpeg', colour });
    const first = await photo('#c02020');
    const second = await photo('#2020c0');
    await writeFile(join(folder, 'first.jpg'), first);
    await writeFile(join(folder, 'second.jpg'), second);

    // The commands run as written, but for their ports and the folder of their files.
    const [walk] = await bashBlocksOf('docs/guides/http-api.md');
    const commands = walk
      .replace(/~\/|\/tmp\//g, `${folder}/`)
      .replace(/:808[01]/g, (port) => `:${port === ':8080' ? env.HOLDFAST_PORT : env.HOLDFAST_DELIVERY_PORT}`);
    await bash(commands, env);

    expect(await sharp(join(folder, 'resized.webp')).metadata()).toMatchObject({
      format: 'webp',
      width: 400,
      height: 267,
    });
    expect(await readFile(join(folder, 'replaced.jpg'))).toEqual(second);
    expect(await readFile(join(folder, 'restored.jpg'))).toEqual(first);
  });
});
