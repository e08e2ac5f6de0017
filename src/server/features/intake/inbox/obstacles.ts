import type { InboxItem } from '../../../../contract/inbox.js';
import { fail } from '../../../http/errors.js';
import type { Reader } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';
import { findBucket } from '../../library/buckets/index.js';
import { type CandidateFile, findBucketObstacle, findTargetBucket, getCandidate } from '../candidates/index.js';

/** What stands between a file and the destination that it was sent for. */
export async function findObstacle(db: Reader, target: Pick<InboxItem, 'assetId' | 'bucketId'>, file: CandidateFile) {
  const bucket = await findTargetBucket(db, target.assetId, target.bucketId);
  if (bucket) return findBucketObstacle(bucket, file);
  if (target.bucketId) return 'Its bucket has been deleted.';
  return 'The file that this would replace has been deleted. Restore it if it is in the trash.';
}

async function findSlotId(db: Reader, workspaceId: string, id: string): Promise<string | null> {
  for (const table of ['replacement_requests', 'form_files', 'widget_submissions'] as const) {
    const query = db.selectFrom(table).select('slot_id').where('workspace_id', '=', workspaceId);
    const row = await query.where('id', '=', id).executeTakeFirst();
    if (row) return row.slot_id;
  }
  return null;
}

export async function findItemObstacle(services: Services, workspaceId: string, itemId: string, bucketId: string) {
  const db = services.db.read;
  const candidate = await getCandidate(services, await findSlotId(db, workspaceId, itemId), 404);
  const bucket = await findBucket(db, bucketId);
  if (bucket?.workspace_id !== workspaceId) fail(422, 'The bucket is not in this workspace');
  return findBucketObstacle(bucket, { ...candidate, size: candidate.blob.size });
}
