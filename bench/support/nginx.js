import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { chmod, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from '../../test/support/ports.js';
import { requireProgram, serverCore } from './index.js';

/** Runs `work` with the URL of an nginx that serves `files`: one worker, sendfile, no access log. */
export async function withNginx(files, work) {
  const folder = await mkdtemp(join(tmpdir(), 'holdfast-nginx-'));
  const port = await freePort();
  await chmod(folder, 0o755);
  for (const [name, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), bytes);
  }
  // Or the disk would still be busy with them during the first rounds.
  execFileSync('sync', ['--file-system', folder]);
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (use) => `${use}_temp_path ${folder}/${use};`,
  );
  await writeFile(
    join(folder, 'nginx.conf'),
    `daemon off; worker_processes 1; pid ${folder}/pid; events {}
     http { access_log off; sendfile on; tcp_nopush on; ${temporary.join(' ')}
            server { listen 127.0.0.1:${port}; root ${folder}; } }`,
  );
  const command = ['-c', serverCore, requireProgram('nginx'), '-e', 'stderr', '-c', join(folder, 'nginx.conf')];
  const nginx = spawn('taskset', command, { stdio: 'inherit' });
  const url = `http://127.0.0.1:${port}`;
  try {
    while (nginx.exitCode === null && !(await fetch(`${url}/pid`).catch(() => false))) await sleep(50);
    return await work(url);
  } finally {
    if (nginx.kill()) await once(nginx, 'exit');
    await rm(folder, { recursive: true });
  }
}
