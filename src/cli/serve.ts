import type { Command } from 'commander';
import { localSettings } from './local-install.js';

export function serve(program: Command): void {
  program
    .command('serve')
    .description('run the server; settings come from HOLDFAST_* variables or a .env file')
    .option('--roles <list>', 'some of api, delivery and worker; all unless given')
    .action(async ({ roles }: { roles?: string }) => {
      if (roles !== undefined) process.env.HOLDFAST_ROLES = roles;
      const settings = await localSettings();
      const { startServer } = await import('../server/app/start-server.js');
      const { hasAccounts, setupUrl } = await import('../server/features/core/accounts/index.js');
      const server = await startServer(settings);
      const stopAsked = nextSignal();
      const { db, log } = server.services;

      console.log(`Holdfast is running.
  API       ${settings.baseUrl}
  Delivery  ${settings.deliveryUrl}
  S3        ${settings.s3Url}
  Data      ${settings.dataDir}`);
      if (!(await hasAccounts(db.read))) {
        console.log(
          `
Create the first account in a browser:
  ${setupUrl(server.services)}
or here:
  npx holdfast init --email you@example.com --password "a long password"`,
        );
      }

      log.info({ signal: await stopAsked }, 'stopping');
      await server.stop();
    });
}

/** Later signals are ignored: npm passes on a Ctrl-C that the terminal has already sent. */
function nextSignal(): Promise<string> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, resolve);
  });
}
