import type { BucketSettings, BucketSummary } from '../../../../contract/buckets.js';
import { formatTimestamp, parseTimestamp } from '../../../../contract/time.js';
import { fail } from '../../../http/errors.js';
import { prepared, type Reader } from '../../../platform/db/index.js';
import type { BucketRow } from './tables.js';

const byId = prepared((db, { id }: { id: string }) =>
  db.selectFrom('buckets').selectAll().where('id', '=', id).where('deleted_at', 'is', null),
);

export async function findBucket(db: Reader, id: string): Promise<BucketRow | undefined> {
  return (await byId(db, { id: id.toLowerCase() }))[0];
}

/** Refuses what another workspace owns. */
export function requireOwn<Row extends { workspace_id: string }>(row: Row, workspaceId: string): Row {
  return row.workspace_id === workspaceId ? row : fail(403, 'Forbidden');
}

export async function getBucket(
  db: Reader,
  workspaceId: string,
  id: string,
  unknown = 'Bucket not found',
): Promise<BucketRow> {
  return requireOwn((await findBucket(db, id)) ?? fail(404, unknown), workspaceId);
}

export const bucketSettingsOf = (bucket: Pick<BucketRow, 'settings'>): BucketSettings =>
  JSON.parse(bucket.settings ?? '{}');

export const toBucketSummary = (row: BucketRow): BucketSummary => ({
  id: row.id,
  name: row.name,
  slug: row.slug,
  kind: 'bucket',
  createdAt: formatTimestamp(row.created_at),
  isPrivate: row.is_private === 1,
  isProtected: Boolean(bucketSettingsOf(row).protected),
});

export async function listBuckets(
  db: Reader,
  workspaceId: string,
  { limit, cursor = '' }: { limit: number; cursor?: string | undefined },
): Promise<BucketSummary[]> {
  const before = parseTimestamp(cursor);
  const rows = await db
    .selectFrom('buckets')
    .selectAll()
    .where('workspace_id', '=', workspaceId)
    .where('deleted_at', 'is', null)
    .$if(!Number.isNaN(before), (query) => query.where('created_at', '<', before))
    .orderBy('created_at', 'desc')
    .limit(limit)
    .execute();
  return rows.map(toBucketSummary);
}
