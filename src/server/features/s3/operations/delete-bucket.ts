import { writeLocked } from '../../core/workspaces/index.js';
import { bucketSettingsOf, getBucket, requireMayDestroy } from '../../library/buckets/index.js';
import { emptyBucket, isHeldByVersions, markBucketDeleted } from '../../library/files/index.js';
import type { BucketOperation } from '../call.js';
import { readKeys } from '../listing/read-keys.js';
import { walkKeys } from '../listing/walk.js';
import { requireEveryBucket } from '../objects/buckets.js';
import { refuse } from '../protocol/errors.js';
import { sendEmpty } from '../protocol/respond.js';

export const deleteBucket: BucketOperation = async (call, { id }) => {
  const { services, request, by } = call;
  requireEveryBucket(call);
  await writeLocked(services.db, by.workspaceId, async (tx) => {
    const bucket = await getBucket(tx, by.workspaceId, id);
    requireMayDestroy(by, bucket, 'delete it');
    const first = await walkKeys({ prefix: '', delimiter: '', after: '', limit: 1 }, (span) => readKeys(tx, id, span));
    if (first.rows.length > 0) refuse('BucketNotEmpty');
    const trashed = tx.selectFrom('files').select('id').where('bucket_id', '=', id).limit(1);
    const version = tx.selectFrom('object_versions').select('key').where('bucket_id', '=', id).limit(1);
    if (await version.executeTakeFirst()) refuse('BucketNotEmpty', 'The bucket still has versions or delete markers');
    // A file that was moved here may hold versions of another bucket.
    const kept = bucketSettingsOf(bucket).trash_on_delete ? trashed : trashed.where(isHeldByVersions);
    if (await kept.executeTakeFirst()) {
      refuse('BucketNotEmpty', 'The bucket still has files in the trash');
    }
    await markBucketDeleted(services, tx, by, bucket);
  });
  await emptyBucket(services, id);
  sendEmpty(request.response, 204);
};
