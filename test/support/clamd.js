import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findProgram } from './find-program.js';

/** Harmless text that the tests' clamd, and no other, takes for malware. */
export const malware = 'holdfast test signature: treat these bytes as malware';

/** A real clamd that knows `malware` and the EICAR test file. `halt` and `resume` take it away and bring it back. */
export async function startClamd(options = ['StreamMaxLength 2M', 'AlertEncrypted yes', 'AlertExceedsMax yes']) {
  const folder = await mkdtemp(join(tmpdir(), 'holdfast-clamd-'));
  const address = join(folder, 'clamd.sock');
  const config = join(folder, 'clamd.conf');
  await writeFile(join(folder, 'test.ndb'), `Test.Malware:0:*:${Buffer.from(malware).toString('hex')}\n`);
  await writeFile(join(folder, 'test.hdb'), '44d88612fea8a8f36de82e1278abb02f:68:Eicar-Test-Signature\n');
  await writeFile(
    config,
    [`LocalSocket ${address}`, `DatabaseDirectory ${folder}`, 'Foreground yes', ...options, ''].join('\n'),
  );
  let child;
  async function resume() {
    child = spawn(findProgram('clamd'), ['-c', config], { stdio: 'ignore' });
    while (!existsSync(address)) {
      if (child.exitCode !== null) throw new Error('clamd did not start');
      await sleep(20);
    }
  }
  async function halt() {
    if (child.kill('SIGKILL')) await once(child, 'exit');
    await rm(address, { force: true });
  }
  await resume();
  return { address, halt, resume, stop: () => halt().then(() => rm(folder, { recursive: true })) };
}
