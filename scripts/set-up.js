// Installs and builds whatever is missing or stale. It runs before any dependency exists, so it uses none.
import { spawnSync } from 'node:child_process';
import { root } from './fingerprint.js';
import { isInstalled, markInstalled } from './install-stamp.js';

function fail(message) {
  console.error(`holdfast: ${message}`);
  process.exit(1);
}

if (process.versions.node.localeCompare('20.19.4', 'en', { numeric: true }) < 0)
  fail(`Node 20.19.4 or later is needed; this is ${process.version}.`);

if (!isInstalled()) {
  console.error('Installing dependencies. This takes a few minutes if SQLite has to be compiled.');
  const install = spawnSync('npm ci --include=dev --no-audit --no-fund', {
    cwd: root,
    shell: true,
    stdio: ['ignore', 2, 2],
    env: { JOBS: 'max', ...process.env },
  });
  if (install.status !== 0)
    fail('`npm ci` failed; see above. Compiling SQLite needs python3, make and a C++ compiler.');
  markInstalled();
}

const { buildStale } = await import('./build-parts.js');
await buildStale().catch((error) => fail(`the build failed: ${error.message}`));
