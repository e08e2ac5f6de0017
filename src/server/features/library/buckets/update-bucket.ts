import type { BucketSettings } from '../../../../contract/buckets.js';
import { toFlag } from '../../../platform/db/index.js';
import { Hook } from '../../../platform/hooks.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import { requireMayChange } from './protection.js';
import { bucketSettingsOf, getBucket } from './queries.js';
import type { BucketRow, Versioning } from './tables.js';

/** Fired under the workspace's lock, while `bucket` still has its old settings. A listener may refuse the change. */
export const bucketSettingsChanging = new Hook<{ bucket: BucketRow; changes: BucketSettings }>(
  'bucket settings changing',
);

export function setBucketPrivacy(
  services: Services,
  by: WorkspaceActor,
  bucketId: string,
  isPrivate: boolean,
): Promise<string> {
  return services.db.write(async (tx) => {
    const bucket = await getBucket(tx, by.workspaceId, bucketId);
    await tx
      .updateTable('buckets')
      .set({ is_private: toFlag(isPrivate) })
      .where('id', '=', bucket.id)
      .execute();
    await recordAudit(services, tx, by, {
      action: 'bucket.privacy',
      asset: bucket,
      metadata: { is_private: isPrivate },
    });
    return bucket.id;
  });
}

export function updateBucketSettings(
  services: Services,
  by: WorkspaceActor,
  bucketId: string,
  changes: BucketSettings,
): Promise<BucketSettings> {
  return writeLocked(services.db, by.workspaceId, async (tx) => {
    const bucket = await getBucket(tx, by.workspaceId, bucketId);
    requireMayChange(by, bucket, changes);
    await services.hooks.fire(tx, bucketSettingsChanging, { bucket, changes });
    const settings = { ...bucketSettingsOf(bucket), ...changes };
    await tx
      .updateTable('buckets')
      .set({ settings: JSON.stringify(settings) })
      .where('id', '=', bucket.id)
      .execute();
    // The entry's title is made from this, and must not report protection that was only sent again.
    const { protected: isProtected, ...others } = changes;
    const metadata = isProtected === Boolean(bucketSettingsOf(bucket).protected) ? others : changes;
    await recordAudit(services, tx, by, { action: 'bucket.settings', asset: bucket, metadata });
    return settings;
  });
}

export async function storeVersioning(tx: LockedTx, bucketId: string, versioning: Versioning): Promise<void> {
  await tx.updateTable('buckets').set({ versioning }).where('id', '=', bucketId).execute();
}
