import type { Expression, SqlBool } from 'kysely';
import type { WorkspaceActor } from '../../core/events/index.js';
import type { LockedTx } from '../../locked.js';
import { bucketSettingsOf, isAdminSession, requireMayDestroy } from '../buckets/index.js';

/**
 * A file that moves to another bucket leaves its S3 versions behind, and they go on naming its revisions.
 * `erased` is a condition on `files` and `revisions` for those that are about to go.
 */
export async function requireMayEraseVersions(
  tx: LockedTx,
  by: WorkspaceActor,
  erased: Expression<SqlBool>,
): Promise<void> {
  if (isAdminSession(by)) return;
  const versioned = await tx
    .selectFrom('buckets')
    .selectAll()
    .where('workspace_id', '=', by.workspaceId)
    .where('deleted_at', 'is', null)
    .where('versioning', 'is not', null)
    .execute();
  const guarded = versioned.filter((bucket) => bucketSettingsOf(bucket).protected);
  if (guarded.length === 0) return;
  const holders = await tx
    .selectFrom('files')
    .innerJoin('revisions', 'revisions.file_id', 'files.id')
    .innerJoin('object_versions', 'object_versions.revision_id', 'revisions.id')
    .select('object_versions.bucket_id')
    .distinct()
    .where(erased)
    .execute();
  const bucket = guarded.find(({ id }) => holders.some(({ bucket_id }) => bucket_id === id));
  if (bucket) requireMayDestroy(by, bucket, 'erase the S3 versions that a file left there when it was moved');
}
