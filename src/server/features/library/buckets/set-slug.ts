import { fail } from '../../../http/errors.js';
import { isUniqueViolation } from '../../../platform/db/index.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { getBucket } from './queries.js';

/** Only for a bucket that has none: links by path and S3 clients rely on a slug once it exists. */
export async function setSlug(services: Services, by: WorkspaceActor, bucketId: string, slug: string): Promise<string> {
  const setting = writeLocked(services.db, by.workspaceId, async (tx) => {
    const bucket = await getBucket(tx, by.workspaceId, bucketId);
    if (bucket.slug === slug) return bucket.id;
    if (bucket.slug !== null) fail(409, 'The bucket has a slug already, which cannot be changed');
    await tx.updateTable('buckets').set({ slug }).where('id', '=', bucket.id).execute();
    await recordAudit(services, tx, by, { action: 'bucket.slug_assign', asset: bucket, metadata: { slug } });
    return bucket.id;
  });
  return setting.catch((error) => {
    throw isUniqueViolation(error) ? fail(409, 'Slug already in use') : error;
  });
}
