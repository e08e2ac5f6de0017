import { rolePermissions } from '../../../../contract/access.js';
import type { Workspace } from '../../../../contract/workspaces.js';
import type { KeyCaller, PersonCaller } from '../../../http/caller.js';
import type { Reader } from '../../../platform/db/index.js';
import { settingsOf } from './queries.js';
import type { WorkspaceRow } from './tables.js';

export const toWorkspace = (row: WorkspaceRow, role: Workspace['role'], bucketCount = 0): Workspace => ({
  id: row.id,
  name: row.name,
  pictureUrl: row.picture_url,
  role,
  permissions: role === 'api_key' ? [] : [...rolePermissions[role]],
  bucketCount,
  encryptionEnabled: row.encryption_enabled === 1,
  settings: settingsOf(row),
  plan: row.plan,
  billingStatus: row.billing_status,
});

const byName = new Intl.Collator('en', { numeric: true });

export async function listWorkspaces(db: Reader, caller: PersonCaller | KeyCaller): Promise<Workspace[]> {
  const counted = db
    .selectFrom('workspaces')
    .selectAll('workspaces')
    .select((eb) =>
      eb
        .selectFrom('buckets')
        .select((buckets) => buckets.fn.countAll<number>().as('count'))
        .whereRef('buckets.workspace_id', '=', 'workspaces.id')
        .where('buckets.deleted_at', 'is', null)
        .as('bucket_count'),
    );
  if (caller.keyId !== null) {
    const rows = await counted.where('id', '=', caller.workspaceId).execute();
    return rows.map((row) => toWorkspace(row, 'api_key', row.bucket_count ?? 0));
  }
  const rows = await counted
    .innerJoin('members', 'members.workspace_id', 'workspaces.id')
    .select('members.role')
    .where('members.user_id', '=', caller.userId)
    .orderBy('workspaces.id')
    .execute();
  return rows
    .filter(({ id }) => (caller.ssoWorkspaceId ?? id) === id)
    .map((row) => toWorkspace(row, row.role, row.bucket_count ?? 0))
    .sort((a, b) => byName.compare(a.name, b.name));
}
