import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { root } from '../fingerprint.js';

export const inputs = ['src/contract', 'src/sdk'];
export const outputs = ['dist/types'];

/** The SDK's declarations. `npm run check` does the checking, so a start does not wait for it. */
export async function build() {
  const project = ['--ignoreConfig', 'src/sdk/index.ts', '--rootDir', 'src', '--outDir', outputs[0]];
  const language = ['--strict', '--module', 'nodenext', '--target', 'es2023', '--types', 'node', '--skipLibCheck'];
  const tsc = join(root, 'node_modules/typescript/bin/tsc');
  execFileSync(
    process.execPath,
    [tsc, ...project, ...language, '--declaration', '--emitDeclarationOnly', '--noCheck'],
    {
      cwd: root,
      stdio: ['ignore', 2, 2],
    },
  );
}
