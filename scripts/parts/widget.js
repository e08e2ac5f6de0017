import { build as esbuild } from 'esbuild';
import { root } from '../fingerprint.js';

export const inputs = ['src/widget'];
export const outputs = ['dist/widget'];

/** One classic script, since it finds its key and its server through `document.currentScript`. */
export async function build() {
  await esbuild({
    absWorkingDir: root,
    entryPoints: { widget: 'src/widget/main.ts' },
    outdir: 'dist/widget',
    bundle: true,
    minify: true,
    format: 'iife',
    target: 'es2022',
    logLevel: 'warning',
  });
}
