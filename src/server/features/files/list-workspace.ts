import { id } from '../../../contract/common.js';
import type { WorkspaceListing } from '../../../contract/files.js';
import { fail } from '../../http/errors.js';
import type { Database } from '../../platform/db/index.js';
import type { Services } from '../feature.js';
import { selectEntries, toFileEntry } from './file-entries.js';

const mostFolders = 10_000;

export async function listWorkspaceFiles(
  { db }: Services,
  workspaceId: string,
  { limit, cursor = '', includeFolders }: { limit: number; cursor?: string | undefined; includeFolders: boolean },
): Promise<WorkspaceListing> {
  if (cursor !== '' && !id.safeParse(cursor).success) fail(422, 'Invalid cursor');
  const rows = await db.report(
    selectEntries(db.read)
      .innerJoin('buckets', 'buckets.id', 'files.bucket_id')
      .select(['bucket_id', 'parent', 'buckets.name as bucket_name', 'is_private'])
      .where('files.workspace_id', '=', workspaceId)
      .where('listing_id', '>', cursor.toLowerCase())
      .where('trashed_at', 'is', null)
      .where('buckets.deleted_at', 'is', null)
      .orderBy('listing_id')
      .limit(limit + 1),
  );
  const items = rows.slice(0, limit).map((row) => ({
    ...toFileEntry(row, row.is_private),
    bucketId: row.bucket_id,
    bucketName: row.bucket_name,
    parent: row.parent,
  }));
  return {
    items,
    nextCursor: rows.length > limit ? (items.at(-1)?.id ?? null) : null,
    folders: includeFolders ? await allFolders(db, workspaceId) : [],
  };
}

async function allFolders(db: Database, workspaceId: string): Promise<WorkspaceListing['folders']> {
  const rows = await db.report(
    db.read
      .selectFrom('buckets')
      .innerJoin('folders', 'folders.bucket_id', 'buckets.id')
      .select(['path', 'parent', 'buckets.id as bucketId', 'buckets.name as bucketName'])
      .where('workspace_id', '=', workspaceId)
      .where('deleted_at', 'is', null)
      .orderBy('buckets.created_at')
      .orderBy('path')
      .limit(mostFolders),
  );
  return rows.map((row) => ({ name: row.path.slice(row.parent.length, -1), ...row }));
}
