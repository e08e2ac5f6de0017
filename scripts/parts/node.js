import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { build as esbuild } from 'esbuild';
import { filesUnder, root } from '../fingerprint.js';

const folders = ['contract', 'sdk', 'cli', 'server'];
export const inputs = folders.map((folder) => `src/${folder}`);
export const outputs = folders
  .filter((folder) => filesUnder(`src/${folder}`).length > 0)
  .map((folder) => `dist/${folder}`);

/** One output file per source file, so that worker threads and child processes can be loaded by path. */
export async function build() {
  await esbuild({
    absWorkingDir: root,
    entryPoints: inputs.flatMap(filesUnder).filter((file) => file.endsWith('.ts') && !file.endsWith('.d.ts')),
    outdir: 'dist',
    outbase: 'src',
    format: 'esm',
    platform: 'node',
    target: 'node20',
    logLevel: 'warning',
  });
  // The SDK has no dependency, so its one library is joined into the file that uses it.
  await esbuild({
    absWorkingDir: root,
    entryPoints: ['src/sdk/placeholder.ts'],
    outdir: 'dist/sdk',
    bundle: true,
    format: 'esm',
    banner: { js: '/*! Holds ThumbHash by Evan Wallace, under the MIT licence. */' },
    logLevel: 'warning',
  });
  // Text on pictures needs one font, out of a package that holds 22.
  const fonts = join(root, 'dist/server/platform/images/fonts');
  cpSync(join(root, 'node_modules/dejavu-fonts-ttf/ttf/DejaVuSans.ttf'), join(fonts, 'DejaVuSans.ttf'));
  cpSync(join(root, 'node_modules/dejavu-fonts-ttf/LICENSE'), join(fonts, 'LICENSE'));
}
