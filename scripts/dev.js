// Rebuilds and restarts the server whenever a source file changes.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { watch } from 'node:fs';
import { join } from 'node:path';
import { buildStale } from './build-parts.js';
import { root } from './fingerprint.js';

let server;
let reloading = Promise.resolve();
let pause;

async function reload() {
  if (server?.kill('SIGTERM')) await once(server, 'exit');
  try {
    await buildStale();
    server = spawn(process.execPath, [join(root, 'bin/holdfast.js'), 'serve'], { stdio: 'inherit' });
  } catch {
    console.error('The build failed; waiting for a change.');
  }
}

function reloadSoon() {
  clearTimeout(pause);
  pause = setTimeout(() => {
    reloading = reloading.then(reload);
  }, 100);
}

for (const signal of ['SIGINT', 'SIGTERM']) {
  process.on(signal, () => {
    server?.kill('SIGTERM');
    process.exit(0);
  });
}
watch(join(root, 'src'), { recursive: true }, reloadSoon);
reloadSoon();
