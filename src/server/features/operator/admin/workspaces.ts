import type { AdminListing, AdminWorkspace, SubscriptionChange } from '../../../../contract/admin.js';
import { formatTimestamp, parseTimestamp } from '../../../../contract/time.js';
import type { Actor } from '../../../http/caller.js';
import { type Reader, toFlag } from '../../../platform/db/index.js';
import { type AuditEntry, recordAudit } from '../../core/events/index.js';
import { planOf } from '../../core/plans/index.js';
import { changeWorkspace, type WorkspaceChange, type WorkspaceRow, writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { contains, toPage } from './paging.js';

const withOwners = (db: Reader) =>
  db
    .selectFrom('workspaces')
    .leftJoin('members as owners', (join) =>
      join.onRef('owners.workspace_id', '=', 'workspaces.id').on('owners.role', '=', 'owner'),
    )
    .leftJoin('users', 'users.id', 'owners.user_id')
    .selectAll('workspaces')
    .select('users.email')
    .select((eb) =>
      eb
        .selectFrom('members')
        .select((members) => members.fn.countAll<number>().as('count'))
        .whereRef('members.workspace_id', '=', 'workspaces.id')
        .as('member_count'),
    )
    .where('workspaces.deleted_at', 'is', null);

const toAdminWorkspace = (
  services: Services,
  row: WorkspaceRow & { email: string | null; member_count: number | null },
): AdminWorkspace => ({
  id: row.id,
  name: row.name,
  ownerEmail: row.email,
  memberCount: row.member_count ?? 0,
  plan: row.plan,
  effectivePlan: planOf(services, row).id,
  billingStatus: row.billing_status,
  periodEnd: formatTimestamp(row.period_end),
  apiAccess: row.api_access_disabled === 0,
  uploadLimitBytes: row.upload_limit_bytes,
  ssoEnforced: row.sso_enforced === 1,
  usedBytes: row.used_bytes,
  createdAt: formatTimestamp(row.created_at),
});

export async function listAllWorkspaces(services: Services, { search = '', limit, cursor = '' }: AdminListing) {
  const { db } = services;
  const query = withOwners(db.read)
    .where('workspaces.id', '>', cursor)
    .where((eb) =>
      eb.or([contains('workspaces.name', search), contains('users.email', search), eb('workspaces.id', '=', search)]),
    );
  const rows = await db.report(query.orderBy('workspaces.id').limit(limit + 1));
  return toPage(
    rows.map((row) => toAdminWorkspace(services, row)),
    limit,
  );
}

function update(
  services: Services,
  by: Actor,
  id: string,
  values: WorkspaceChange,
  entry: AuditEntry,
): Promise<AdminWorkspace> {
  return writeLocked(services.db, id, async (tx) => {
    if (Object.values(values).some((value) => value !== undefined)) {
      await changeWorkspace(tx, id, values);
      await recordAudit(services, tx, { ...by, workspaceId: id }, entry);
    }
    return toAdminWorkspace(services, await withOwners(tx).where('workspaces.id', '=', id).executeTakeFirstOrThrow());
  });
}

export function changeSubscription(
  services: Services,
  by: Actor,
  id: string,
  change: SubscriptionChange,
): Promise<AdminWorkspace> {
  const { periodEnd, apiAccess } = change;
  const values = {
    plan: change.plan,
    billing_status: change.billingStatus,
    period_end: typeof periodEnd === 'string' ? parseTimestamp(periodEnd) : periodEnd,
    api_access_disabled: apiAccess === undefined ? undefined : toFlag(!apiAccess),
    upload_limit_bytes: change.uploadLimitBytes,
  };
  return update(services, by, id, values, { action: 'workspace.subscription_update', metadata: change });
}

export const liftSsoEnforcement = (services: Services, by: Actor, id: string): Promise<AdminWorkspace> =>
  update(services, by, id, { sso_enforced: 0 }, { action: 'workspace.sso_enforcement_lift' });
