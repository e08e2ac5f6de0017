import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from '../../test/support/ports.js';
import { seaweedArguments } from '../../test/support/seaweed.js';
import { requireProgram, serverCore } from './index.js';

const accessKeyId = 'benchmark';
const secretAccessKey = 'benchmark-secret';

async function minio(folder, port) {
  const args = ['server', '--quiet', '--address', `127.0.0.1:${port}`, join(folder, 'data')];
  const env = { MINIO_ROOT_USER: accessKeyId, MINIO_ROOT_PASSWORD: secretAccessKey };
  return { program: 'minio', args, env: { ...env, MINIO_UPDATE: 'off', MINIO_BROWSER: 'off' } };
}

async function seaweedFs(folder, port) {
  const args = await seaweedArguments(folder, port, { accessKeyId, secretAccessKey });
  // For its first fifteen seconds it makes no room for large writes.
  return { program: 'weed', args, warmUp: 17_000 };
}

const peers = { MinIO: minio, SeaweedFS: seaweedFs };

/** Runs `work` with the endpoint and key of another S3 server: on loopback, on the server's core, reporting to nobody. */
export async function withPeer(name, work) {
  const folder = await mkdtemp(join(tmpdir(), 'holdfast-peer-'));
  const port = await freePort();
  const { program, args, env, warmUp = 0 } = await peers[name](folder, port);
  const options = { cwd: folder, env: { HOME: folder, PATH: process.env.PATH, ...env }, stdio: 'ignore' };
  const child = spawn('taskset', ['-c', serverCore, requireProgram(program), ...args], options);
  const warm = sleep(warmUp);
  const endpoint = `http://127.0.0.1:${port}`;
  try {
    while ((await fetch(endpoint).catch(() => ({}))).status !== 403) {
      if (child.exitCode !== null) throw new Error(`${name} did not start`);
      await sleep(100);
    }
    return await work({ endpoint, accessKeyId, secretAccessKey, warm });
  } finally {
    if (child.kill('SIGKILL')) await once(child, 'exit');
    await rm(folder, { recursive: true });
  }
}
