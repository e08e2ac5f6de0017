import type { Command } from 'commander';
import { withLocalInstall } from './local-install.js';

export function init(program: Command): void {
  program
    .command('init')
    .description('create the first account, its workspace and an API key')
    .requiredOption('--email <address>')
    .requiredOption('--password <password>', 'at least 8 characters')
    .option('--json', 'print {userId, workspaceId, apiKey}')
    .action(async (options: { email: string; password: string; json?: boolean }) => {
      const { email, password } = await import('../contract/accounts.js');
      const address = email.safeParse(options.email);
      if (!address.success) throw new Error('--email must be an email address.');
      if (!password.safeParse(options.password).success) throw new Error('--password must have 8 to 1024 characters.');
      const { createOperator } = await import('../server/features/core/accounts/index.js');
      const created = await withLocalInstall((services) =>
        createOperator(services, { ...options, email: address.data }),
      );
      console.log(
        options.json
          ? JSON.stringify(created)
          : `Created the operator's account. Keep the API key: it is not shown again.
  userId       ${created.userId}
  workspaceId  ${created.workspaceId}
  apiKey       ${created.apiKey}`,
      );
    });
}
