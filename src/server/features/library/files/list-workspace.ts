import { id } from '../../../../contract/common.js';
import type { WorkspaceListing, WorkspaceQuery } from '../../../../contract/files.js';
import { fail } from '../../../http/errors.js';
import { type Database, startsWith } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';
import { getBucket } from '../buckets/index.js';
import { filterCondition, findFiltered } from '../details/index.js';
import { selectEntries, toFileEntry } from './file-entries.js';
import { asFolder } from './keys.js';

const mostFolders = 10_000;

interface ListScope {
  workspaceId: string;
  bucketId: string | undefined;
  prefix: string;
}

export async function listWorkspaceFiles(
  { db }: Services,
  workspaceId: string,
  query: WorkspaceQuery,
): Promise<WorkspaceListing> {
  const { limit, cursor = '', bucket_id } = query;
  if (cursor !== '' && !id.safeParse(cursor).success) fail(422, 'Invalid cursor');
  const bucketId = bucket_id && (await getBucket(db.read, workspaceId, bucket_id)).id;
  const prefix = asFolder(query.prefix);
  let files = selectEntries(db.read)
    .innerJoin('buckets', 'buckets.id', 'files.bucket_id')
    .select(['bucket_id', 'parent', 'buckets.name as bucket_name', 'is_private'])
    .select(({ selectFrom }) =>
      selectFrom('revisions')
        .select('scan_status')
        .whereRef('file_id', '=', 'files.id')
        .whereRef('number', '=', 'current_number')
        .as('scan_status'),
    )
    .where('trashed_at', 'is', null)
    .where('buckets.deleted_at', 'is', null);
  const after = cursor.toLowerCase();
  if (filterCondition(query)) {
    const ids = await findFiltered(db, { workspaceId, bucketId, prefix, after, limit: limit + 1 }, query);
    files = files.where((eb) => (ids.length > 0 ? eb('files.id', 'in', ids) : eb.lit(false)));
  } else {
    files = files.where('files.workspace_id', '=', workspaceId).where('listing_id', '>', after);
    if (bucketId) files = files.where('bucket_id', '=', bucketId);
    if (prefix) files = files.where(startsWith('key', prefix));
  }
  const rows = await db.report(files.orderBy('listing_id').limit(limit + 1));
  const items = rows.slice(0, limit).map((row) => ({
    ...toFileEntry(row, row.is_private),
    bucketId: row.bucket_id,
    bucketName: row.bucket_name,
    parent: row.parent,
    scanStatus: row.scan_status,
  }));
  return {
    items,
    nextCursor: rows.length > limit ? (items.at(-1)?.id ?? null) : null,
    folders: query.includeFolders ? await allFolders(db, { workspaceId, bucketId, prefix }) : [],
  };
}

async function allFolders(
  db: Database,
  { workspaceId, bucketId, prefix }: ListScope,
): Promise<WorkspaceListing['folders']> {
  let folders = db.read
    .selectFrom('buckets')
    .innerJoin('folders', 'folders.bucket_id', 'buckets.id')
    .select(['path', 'parent', 'buckets.id as bucketId', 'buckets.name as bucketName'])
    .where('workspace_id', '=', workspaceId)
    .where('deleted_at', 'is', null)
    .where(startsWith('path', prefix))
    .where('path', '!=', prefix);
  if (bucketId) folders = folders.where('buckets.id', '=', bucketId);
  const rows = await db.report(folders.orderBy('buckets.created_at').orderBy('path').limit(mostFolders));
  return rows.map((row) => ({ name: row.path.slice(row.parent.length, -1), ...row }));
}
