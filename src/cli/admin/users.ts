import type { Command } from 'commander';
import { formatTime, note } from '../client/output.js';
import { everyPage, type Output, printTable, withAdmin } from './shared.js';

async function list(search: string | undefined, { json }: Output): Promise<void> {
  const users = await withAdmin((admin, services) =>
    everyPage((page) => admin.listAllUsers(services, { ...page, search })),
  );
  if (json) return void console.log(JSON.stringify(users));
  printTable([
    ['ID', 'EMAIL', 'NAME', 'KIND', 'WORKSPACES', 'TWO-FACTOR'],
    ...users.map((user) => {
      const kind = user.isOperator ? 'operator' : user.hasPassword ? 'password' : 'single sign-on';
      return [user.id, user.email, user.name, kind, String(user.workspaceCount), user.twoFactorEnabled ? 'on' : 'off'];
    }),
  ]);
}

async function resetPassword(email: string, { password, json }: Output & { password?: string }): Promise<void> {
  if (password === undefined) {
    const link = await withAdmin(async (admin, services) =>
      admin.resetLinkFor(services, await admin.userIdOf(services, email)),
    );
    if (!json) note(`This link sets a new password once, until ${formatTime(link.expiresAt)}:`);
    return void console.log(json ? JSON.stringify(link) : link.url);
  }
  const rules = await import('../../contract/accounts.js');
  if (!rules.password.safeParse(password).success) throw new Error('--password must have 8 to 1024 characters.');
  await withAdmin(async (admin, services) =>
    admin.setPassword(services, await admin.userIdOf(services, email), password),
  );
  console.log(json ? JSON.stringify({ changed: true }) : "Changed the password and ended the account's sessions.");
}

async function resetTwoFactor(email: string, { json }: Output): Promise<void> {
  await withAdmin(async (admin, services) => admin.resetTwoFactor(services, await admin.userIdOf(services, email)));
  console.log(
    json ? JSON.stringify({ reset: true }) : "Turned off two-factor sign-in and ended the account's sessions.",
  );
}

export function addUserCommands(parent: Command): void {
  parent.command('users [search]').description('list accounts').option('--json', 'print JSON').action(list);
  parent
    .command('reset-password <email>')
    .description('print a one-time link that sets a new password')
    .option('--password <password>', 'set this one at once instead')
    .option('--json', 'print JSON')
    .action(resetPassword);
  parent
    .command('reset-two-factor <email>')
    .description('turn off two-factor sign-in for someone who has lost their app and recovery codes')
    .option('--json', 'print JSON')
    .action(resetTwoFactor);
}
