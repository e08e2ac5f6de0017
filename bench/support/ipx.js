import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { root } from '../../test/support/find-program.js';
import { freePort } from '../../test/support/ports.js';
import { serverCore } from './index.js';

/** Runs `work` with the URL of an ipx on default settings that transforms `photo.jpg`. */
export async function withIpx(photo, work) {
  const folder = await mkdtemp(join(tmpdir(), 'holdfast-ipx-'));
  const port = await freePort();
  await writeFile(join(folder, 'photo.jpg'), photo);
  const serve = [join(root, 'node_modules/.bin/ipx'), 'serve', '--dir', folder, '--host', '127.0.0.1', '--port', port];
  const ipx = spawn('taskset', ['-c', serverCore, process.execPath, ...serve], {
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const url = `http://127.0.0.1:${port}`;
  try {
    while (ipx.exitCode === null && !(await fetch(`${url}/w_1/photo.jpg`).catch(() => false))) await sleep(50);
    return await work(url);
  } finally {
    if (ipx.kill('SIGKILL')) await once(ipx, 'exit');
    await rm(folder, { recursive: true });
  }
}
