import { sql } from 'kysely';
import type { ActivityEntry } from '../../../../contract/analytics.js';
import { formatTimestamp } from '../../../../contract/time.js';
import type { Database } from '../../../platform/db/index.js';
import { describeEntry, type WorkspaceActor } from '../../core/events/index.js';

type ActivityFilter = Partial<Record<'before' | 'userId' | 'keyId' | 'assetId' | 'action', string | undefined>>;

export async function listActivity(
  db: Database,
  reader: WorkspaceActor,
  limit: number,
  { before, userId, keyId, assetId, action }: ActivityFilter,
): Promise<ActivityEntry[]> {
  let query = db.read
    .selectFrom('audit_entries as entry')
    .leftJoin('users', 'users.id', 'entry.user_id')
    .leftJoin('api_keys', 'api_keys.id', 'entry.key_id')
    .leftJoin('s3_keys', 's3_keys.id', 'entry.key_id')
    .selectAll('entry')
    .select(['users.name as user_name', (eb) => eb.fn.coalesce('api_keys.name', 's3_keys.name').as('key_name')])
    .where('entry.workspace_id', '=', reader.workspaceId);
  if (before) query = query.where('entry.id', '<', before.toLowerCase());
  if (userId) query = query.where('entry.user_id', '=', userId.toLowerCase());
  if (keyId) query = query.where('entry.key_id', '=', keyId.toLowerCase());
  if (assetId) query = query.where(sql`coalesce(entry.file_id, entry.asset_id)`, '=', assetId.toLowerCase());
  if (action)
    query = query.where(
      'action',
      'in',
      action.split(',').map((name) => name.trim()),
    );
  // A rare person or action is found only by reading the whole log.
  const rows = await db.report(query.orderBy('entry.id', 'desc').limit(limit));
  return rows.map((row) => {
    const metadata = JSON.parse(row.metadata);
    return {
      id: row.id,
      title: describeEntry(row.action, metadata, row.user_id),
      action: row.action,
      assetId: row.asset_id,
      assetName: row.asset_name,
      actor: reader.userId !== null && reader.userId === row.user_id ? 'You' : null,
      actorName: row.user_name ?? row.key_name,
      userId: row.user_id,
      keyId: row.key_id,
      keyName: row.key_name,
      success: row.success === 1,
      metadata,
      createdAt: formatTimestamp(row.created_at),
    };
  });
}
