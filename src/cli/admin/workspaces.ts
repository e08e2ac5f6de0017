import type { Command } from 'commander';
import type { AdminWorkspace } from '../../contract/admin.js';
import { formatSize, formatTime } from '../client/output.js';
import { everyPage, type Output, printTable, withAdmin } from './shared.js';

const atConsole = { userId: null, keyId: null };

function print(found: AdminWorkspace | AdminWorkspace[], { json }: Output): void {
  if (json) return void console.log(JSON.stringify(found));
  printTable([
    ['ID', 'NAME', 'OWNER', 'PLAN', 'BILLING', 'API', 'UPLOAD LIMIT', 'SSO', 'MEMBERS', 'STORED'],
    ...[found]
      .flat()
      .map((workspace) => [
        workspace.id,
        workspace.name,
        workspace.ownerEmail ?? '-',
        workspace.plan,
        workspace.billingStatus + (workspace.periodEnd ? ` until ${formatTime(workspace.periodEnd)}` : ''),
        workspace.apiAccess ? 'on' : 'off',
        workspace.uploadLimitBytes === null ? '-' : formatSize(workspace.uploadLimitBytes),
        workspace.ssoEnforced ? 'enforced' : '-',
        String(workspace.memberCount),
        formatSize(workspace.usedBytes),
      ]),
  ]);
}

async function change(id: string, wanted: object, output: Output): Promise<void> {
  const { subscriptionChange } = await import('../../contract/admin.js');
  const parsed = subscriptionChange.safeParse(wanted);
  if (!parsed.success)
    throw new Error(parsed.error.issues.map(({ path, message }) => `${String(path[0])}: ${message}`).join('; '));
  print(await withAdmin((admin, services) => admin.changeSubscription(services, atConsole, id, parsed.data)), output);
}

function parseSwitch(text: string): boolean {
  if (text !== 'on' && text !== 'off') throw new Error('Give on or off.');
  return text === 'on';
}

function parseSize(text: string): number | null {
  if (text === 'none') return null;
  const [, amount, prefix = ''] = /^(\d+(?:\.\d+)?) ?(?:([KMGT])iB|B)?$/i.exec(text) ?? [];
  if (!amount) throw new Error('Give a size in bytes, KiB, MiB, GiB or TiB, such as 50MiB, or none.');
  return Math.round(Number(amount) * 1024 ** ['', 'K', 'M', 'G', 'T'].indexOf(prefix.toUpperCase()));
}

export function addWorkspaceCommands(parent: Command): void {
  const command = (usage: string, description: string) =>
    parent.command(usage).description(description).option('--json', 'print JSON');

  command('workspaces [search]', 'list workspaces').action(async (search: string | undefined, output: Output) =>
    print(
      await withAdmin((admin, services) => everyPage((page) => admin.listAllWorkspaces(services, { ...page, search }))),
      output,
    ),
  );
  command('set-plan <workspace-id> <plan>', 'hobby, personal, pro, business, enterprise or self_hosted').action(
    (id, plan, output) => change(id, { plan }, output),
  );
  command('set-billing <workspace-id> <status>', 'active, past_due or cancelled')
    .option('--period-end <time>', 'when the plan lapses, in ISO 8601, or none')
    .action((id, billingStatus, { periodEnd, ...output }) =>
      change(id, { billingStatus, periodEnd: periodEnd === 'none' ? null : periodEnd }, output),
    );
  command('set-api-access <workspace-id> <on|off>', "pause or resume the workspace's keys").action((id, text, output) =>
    change(id, { apiAccess: parseSwitch(text) }, output),
  );
  command('set-upload-limit <workspace-id> <size>', "a limit below the plan's, such as 50MiB, or none").action(
    (id, size, output) => change(id, { uploadLimitBytes: parseSize(size) }, output),
  );
  command('lift-sso <workspace-id>', 'let members in with passwords again').action(async (id, output) =>
    print(await withAdmin((admin, services) => admin.liftSsoEnforcement(services, atConsole, id)), output),
  );
  command('release-domain <hostname>', 'take a delivery domain from its workspace, so that another can add it').action(
    async (hostname: string, { json }: Output) => {
      const released = await withAdmin((admin, services) => admin.releaseDomain(services, atConsole, hostname));
      console.log(
        json ? JSON.stringify(released) : `Took ${released.hostname} from the workspace ${released.workspaceId}.`,
      );
    },
  );
}
