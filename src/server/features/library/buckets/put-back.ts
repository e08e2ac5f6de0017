import { fail } from '../../../http/errors.js';
import { insertRow } from '../../../platform/db/index.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import { bucketSettingsOf } from './queries.js';
import type { BucketRow } from './tables.js';

/**
 * Makes a deleted bucket again from its row in a backup, private unless `reopen`. It goes without its slug if another
 * bucket has taken that. Resolves with undefined if the bucket still exists.
 */
export async function putBucketBack(
  services: Services,
  tx: LockedTx,
  by: WorkspaceActor,
  saved: BucketRow,
  reopen: boolean,
): Promise<Pick<BucketRow, 'slug'> | undefined> {
  const { id, workspace_id, name } = saved;
  const buckets = tx.selectFrom('buckets').select(['deleted_at', 'created_at']);
  const existing = await buckets.where('id', '=', id).executeTakeFirst();
  if (existing)
    return existing.deleted_at === null ? undefined : fail(409, 'its bucket is being deleted; try again in a minute');

  const isSlugTaken = saved.slug !== null && (await buckets.where('slug', '=', saved.slug).executeTakeFirst());
  const slug = isSlugTaken ? null : saved.slug;
  const newest = await buckets
    .where('workspace_id', '=', workspace_id)
    .orderBy('created_at', 'desc')
    .executeTakeFirst();
  const closed = { ...bucketSettingsOf(saved), default_public: false, s3_public_acls: false };
  await insertRow(tx, 'buckets', {
    id,
    workspace_id,
    name,
    slug,
    is_private: reopen ? saved.is_private : 1,
    settings: reopen ? saved.settings : JSON.stringify(closed),
    created_at: Math.max(services.clock.now(), (newest?.created_at ?? 0) + 1),
  });
  await recordAudit(services, tx, by, { action: 'bucket.backup_restore', asset: { id, name } });
  return { slug };
}
