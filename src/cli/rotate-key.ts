import type { Command } from 'commander';
import { withExistingInstall } from './local-install.js';

export function rotateKey(program: Command): void {
  program
    .command('rotate-key')
    .description('move every encrypted file to the first key of HOLDFAST_ENCRYPTION_KEY, so that the others can go')
    .action(async () => {
      const { rotateKeys } = await import('../server/features/core/encryption/index.js');
      const rotated = await withExistingInstall(rotateKeys);
      console.log(
        `Moved ${rotated} stored files. All now use the first key; only older backups still need the others.`,
      );
    });
}
