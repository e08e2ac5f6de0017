import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findProgram } from './find-program.js';
import { freePort } from './ports.js';
import { s3ClientFor } from './s3.js';

/** The arguments for a SeaweedFS on loopback that reports to nobody, with one key. */
export async function seaweedArguments(folder, port, { accessKeyId, secretAccessKey }) {
  const credentials = [{ accessKey: accessKeyId, secretKey: secretAccessKey }];
  const identities = [{ name: accessKeyId, credentials, actions: ['Admin', 'Read', 'Write', 'List'] }];
  await writeFile(join(folder, 'identities.json'), JSON.stringify({ identities }));
  const args = ['server', `-dir=${folder}`, '-ip=127.0.0.1', '-ip.bind=127.0.0.1', '-master.telemetry=false'];
  args.push('-master.peers=none', '-s3', `-s3.port=${port}`, '-s3.port.iceberg=0', '-s3.config=identities.json');
  // Its eight default volumes do not reach to a bucket beside its own log.
  args.push('-volume.max=100');
  for (const name of ['master.port', 'volume.port', 'filer.port']) args.push(`-${name}=${await freePort()}`);
  for (const name of ['master', 'volume', 'filer', 's3']) args.push(`-${name}.port.grpc=${await freePort()}`);
  return args;
}

/** A real S3 server with the bucket `store`. `settings(prefix)` points Holdfast at it, or at `endpoint` in front of it. */
export async function startSeaweed() {
  const folder = await mkdtemp(join(tmpdir(), 'holdfast-seaweed-'));
  const port = await freePort();
  const key = { endpoint: `http://127.0.0.1:${port}`, accessKeyId: 'test', secretAccessKey: 'test-secret' };
  const options = { cwd: folder, env: { HOME: folder }, stdio: 'ignore' };
  const child = spawn(findProgram('weed'), await seaweedArguments(folder, port, key), options);
  const s3 = s3ClientFor(Date, key);
  const takesWrites = async () => {
    await s3.createBucket({ Bucket: 'store' }).catch(() => {});
    return s3.putObject({ Bucket: 'store', Key: 'ready', Body: 'yes' }).catch(() => false);
  };
  while (!(await takesWrites())) {
    if (child.exitCode !== null) throw new Error('SeaweedFS did not start');
    await sleep(200);
  }
  return {
    s3,
    port,
    settings: (prefix, endpoint = key.endpoint) => ({
      HOLDFAST_STORAGE_URL: `s3://store/${prefix}?endpoint=${endpoint}&region=auto`,
      AWS_ACCESS_KEY_ID: key.accessKeyId,
      AWS_SECRET_ACCESS_KEY: key.secretAccessKey,
    }),
    async stop() {
      if (child.kill('SIGKILL')) await once(child, 'exit');
      await rm(folder, { recursive: true, force: true });
    },
  };
}
