import type { ActivityEntry } from '../../../../contract/analytics.js';
import { formatTimestamp } from '../../../../contract/time.js';
import type { Reader } from '../../../platform/db/index.js';
import { titleOf, type WorkspaceActor } from '../../core/events/index.js';

export async function listActivity(
  db: Reader,
  reader: WorkspaceActor,
  limit: number,
  before: string | undefined,
): Promise<ActivityEntry[]> {
  const entries = db.selectFrom('audit_entries').selectAll().where('workspace_id', '=', reader.workspaceId);
  const rows = await (before ? entries.where('id', '<', before) : entries).orderBy('id', 'desc').limit(limit).execute();
  return rows.map((row) => ({
    id: row.id,
    title: titleOf(row.action),
    action: row.action,
    assetId: row.asset_id,
    assetName: row.asset_name,
    actor: reader.userId !== null && reader.userId === row.user_id ? 'You' : null,
    success: row.success === 1,
    metadata: JSON.parse(row.metadata),
    createdAt: formatTimestamp(row.created_at),
  }));
}
