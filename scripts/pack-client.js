// Packs the SDK alone as holdfast-client, for web apps that should not install the server's native dependencies.
// Usage: pack-client.js [FOLDER]     Prints the tarball's path. The project must be built.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { root } from './fingerprint.js';

const { version, license, dependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const manifest = {
  name: 'holdfast-client',
  version,
  description: 'The client for a Holdfast server, for Node and browsers.',
  license,
  type: 'module',
  sideEffects: false,
  exports: { '.': { types: './types/sdk/index.d.ts', default: './index.js' } },
  types: './types/sdk/index.d.ts',
  // Only the declarations import it.
  dependencies: { zod: dependencies.zod },
};

const destination = resolve(process.argv[2] ?? '.');
const folder = mkdtempSync(join(tmpdir(), 'holdfast-client-'));
try {
  await build({
    absWorkingDir: root,
    entryPoints: ['dist/sdk/index.js'],
    outfile: join(folder, 'index.js'),
    bundle: true,
    format: 'esm',
    platform: 'neutral',
    logLevel: 'warning',
  });
  cpSync(join(root, 'dist/types'), join(folder, 'types'), { recursive: true });
  cpSync(join(root, 'LICENSE'), join(folder, 'LICENSE'));
  writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest, null, 2));
  const name = execFileSync('npm', ['pack', '--silent', '--pack-destination', destination], { cwd: folder });
  console.log(join(destination, String(name).trim()));
} finally {
  rmSync(folder, { recursive: true });
}
