import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { getBucket, requireMayDestroy, storeVersioning } from '../buckets/index.js';
import { logVersions } from './version-log.js';

const stepSize = 200;

/**
 * The first time, every file gets its version `null`, in steps, while the bucket still acts as an unversioned one.
 * After a crash the same call finishes it.
 */
export async function setVersioning(
  services: Services,
  by: WorkspaceActor,
  bucketId: string,
  status: 'Enabled' | 'Suspended',
): Promise<void> {
  for (let after: string | undefined = ''; after !== undefined; ) {
    const from: string = after;
    after = await writeLocked(services.db, by.workspaceId, async (tx) => {
      const bucket = await getBucket(tx, by.workspaceId, bucketId);
      if (bucket.versioning === status) return undefined;
      if (status === 'Suspended') requireMayDestroy(by, bucket, 'suspend versioning');
      if (bucket.versioning === null) await storeVersioning(tx, bucket.id, 'Starting');
      if (bucket.versioning === null || bucket.versioning === 'Starting') {
        const files = await tx
          .selectFrom('files')
          .select('key')
          .where('bucket_id', '=', bucket.id)
          .where('key', '>', from)
          .where('trashed_at', 'is', null)
          .orderBy('key')
          .limit(stepSize)
          .execute();
        const keys = files.map(({ key }) => key);
        await logVersions(services, tx, bucket.id, keys);
        if (keys.length === stepSize) return keys.at(-1);
      }
      await storeVersioning(tx, bucket.id, status);
      await recordAudit(services, tx, by, { action: 'bucket.versioning', asset: bucket, metadata: { status } });
      return undefined;
    });
  }
}
