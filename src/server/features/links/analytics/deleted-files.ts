import { sql } from 'kysely';
import type { Reader } from '../../../platform/db/index.js';

interface Trace {
  id: string;
  workspace_id: string;
  name: string;
}

/** What is still known of files whose links no longer work: from the trash, or from the audit entry of their deletion. */
export async function deletedFiles(db: Reader, ids: string[]): Promise<Map<string, Trace>> {
  if (ids.length === 0) return new Map();
  const trashed = await db.selectFrom('files').select(['id', 'workspace_id', 'name']).where('id', 'in', ids).execute();
  const deleted = await db
    .selectFrom('audit_entries')
    .select(['asset_id as id', 'workspace_id', 'asset_name as name'])
    .$castTo<Trace>()
    .where(sql<boolean>`action = 'bucket.object_delete'`)
    .where('asset_id', 'in', ids)
    .execute();
  return new Map([...trashed, ...deleted].map((trace) => [trace.id, trace]));
}
