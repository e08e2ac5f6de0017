import { domainToASCII } from 'node:url';
import {
  type ConfiguredSso,
  type SsoChange,
  type SsoConfiguration,
  ssoCallbackPath,
  ssoStartPath,
} from '../../../../contract/sso.js';
import { formatTimestamp } from '../../../../contract/time.js';
import type { WorkspaceCaller } from '../../../http/caller.js';
import { fail } from '../../../http/errors.js';
import { type Reader, toFlag } from '../../../platform/db/index.js';
import { newId } from '../../../platform/ids.js';
import type { Services } from '../../feature.js';
import { endSsoSessions } from '../accounts/index.js';
import { recordAudit } from '../events/index.js';
import { planOf } from '../plans/index.js';
import { changeWorkspace, getWorkspace, type WorkspaceRow, writeLocked } from '../workspaces/index.js';
import type { SsoRow } from './tables.js';
import { testerQuery } from './tester.js';

export const findConfiguration = (db: Reader, workspaceId: string): Promise<SsoRow | undefined> =>
  db.selectFrom('sso_configurations').selectAll().where('workspace_id', '=', workspaceId).executeTakeFirst();

const describe = (
  services: Services,
  caller: WorkspaceCaller,
  workspace: WorkspaceRow,
  row: SsoRow,
): ConfiguredSso => ({
  configured: true,
  available: planOf(services, workspace).sso,
  issuer: row.issuer,
  clientId: row.client_id,
  emailDomains: row.email_domains.split(' '),
  trustEmail: row.trust_email === 1,
  enabled: row.enabled === 1,
  enforce: workspace.sso_enforced === 1,
  testedAt: formatTimestamp(row.tested_at),
  startPath: ssoStartPath(workspace.id) + testerQuery(services, caller, row),
  callbackPath: ssoCallbackPath,
});

export async function readConfiguration(services: Services, caller: WorkspaceCaller): Promise<SsoConfiguration> {
  const workspace = await getWorkspace(services.db.read, caller.workspaceId);
  const row = await findConfiguration(services.db.read, workspace.id);
  return row
    ? describe(services, caller, workspace, row)
    : { configured: false, available: planOf(services, workspace).sso };
}

const invalid = (message: string): never => fail(422, { code: 'invalid_sso_configuration', message });

function parseProvider({ outbound }: Services, { issuer, clientId, emailDomains }: SsoChange) {
  const problem = outbound.problemWith(issuer);
  if (problem) invalid(`The issuer cannot be used. ${problem}`);
  // The library trusts a document under /.well-known/ to name any issuer. Parsing undoes backslashes and tabs, as it will.
  if (/[?#]|\/\.well-known\//.test(new URL(issuer).href))
    invalid('Give the issuer itself, without /.well-known/, a query or a fragment');
  const domains = emailDomains.map((text) => {
    const typed = text.trim().replace(/^@/, '');
    const domain = /[\s/\\?#:@%]/.test(typed) ? '' : domainToASCII(typed);
    return /^[a-z0-9-]+(\.[a-z0-9-]+)+$/.test(domain)
      ? domain
      : invalid(`"${text}" is not a domain, such as example.com`);
  });
  return { issuer, client_id: clientId, email_domains: [...new Set(domains)].sort().join(' ') };
}

export function saveConfiguration(
  services: Services,
  caller: WorkspaceCaller,
  change: SsoChange,
): Promise<ConfiguredSso> {
  const { db, secrets } = services;
  return writeLocked(db, caller.workspaceId, async (tx, workspace) => {
    const before = await findConfiguration(tx, workspace.id);
    // After a downgrade it goes on working, so that nobody is locked out or let in, and can still be turned off.
    if (!planOf(services, workspace).sso && (change.enabled || !before)) {
      fail(403, { code: 'business_plan_required', message: 'Single sign-on needs the Business plan or above' });
    }
    const provider = parseProvider(services, change);
    const oldSecret = before && secrets.decrypt(before.client_secret);
    const secret = change.clientSecret ?? oldSecret ?? invalid('The client secret is required the first time');
    const isSame =
      secret === oldSecret &&
      Object.entries(provider).every(([column, value]) => before?.[column as keyof SsoRow] === value);
    const kept = isSame ? before : undefined;
    const row: SsoRow = {
      ...provider,
      workspace_id: workspace.id,
      revision: kept?.revision ?? newId(),
      tested_at: kept?.tested_at ?? null,
      client_secret: secrets.encrypt(secret),
      trust_email: toFlag(change.trustEmail),
      enabled: toFlag(change.enabled),
    };
    const enforce = change.enabled && change.enforce;
    if (enforce && row.tested_at === null) {
      const message = 'Save these details without enforcement and sign in with them once. Then enforce.';
      fail(409, { code: 'sso_test_required', message });
    }
    await tx
      .insertInto('sso_configurations')
      .values(row)
      .onConflict((conflict) => conflict.column('workspace_id').doUpdateSet(row))
      .execute();
    if (!kept || !change.enabled) {
      // The provider that vouched for these sessions is no longer trusted. The caller's own stays, to finish the change.
      await endSsoSessions(tx, workspace.id, { exceptSessionId: 'sessionId' in caller ? caller.sessionId : undefined });
    }
    const sso_enforced = toFlag(enforce);
    await changeWorkspace(tx, workspace.id, { sso_enforced });
    const metadata = { issuer: row.issuer, enabled: change.enabled, enforce };
    await recordAudit(services, tx, caller, { action: 'workspace.sso_update', metadata });
    return describe(services, caller, { ...workspace, sso_enforced }, row);
  });
}
