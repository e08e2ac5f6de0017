import type { CorsRule, S3Tag } from '../../../../contract/s3-buckets.js';
import type { Reader } from '../../../platform/db/index.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { type BucketRow, getBucket } from '../../library/buckets/index.js';
import type { StoredRule } from '../lifecycle/parse-rules.js';
import type { Policy } from './policy.js';

/** What S3 clients have set on a bucket. */
export interface BucketConfig {
  policy?: Policy | undefined;
  /** The bucket's ACL is `public-read`, which lets anyone list it. */
  hasPublicAcl?: true | undefined;
  cors?: CorsRule[] | undefined;
  lifecycle?: StoredRule[] | undefined;
  tags?: S3Tag[] | undefined;
}

export type S3Bucket = BucketRow & { config: BucketConfig };

export const parseConfig = (json: string | null | undefined): BucketConfig => (json ? JSON.parse(json) : {});

export async function readConfig(db: Reader, bucketId: string): Promise<BucketConfig> {
  const row = await db
    .selectFrom('s3_bucket_configs')
    .select('config')
    .where('bucket_id', '=', bucketId)
    .executeTakeFirst();
  return parseConfig(row?.config);
}

/** Replaces the parts that `change` names. One that is `undefined` is removed. */
export function changeConfig(
  services: Services,
  by: WorkspaceActor,
  bucketId: string,
  change: BucketConfig,
): Promise<void> {
  return writeLocked(services.db, by.workspaceId, async (tx) => {
    const bucket = await getBucket(tx, by.workspaceId, bucketId);
    const before = await readConfig(tx, bucket.id);
    const config = JSON.stringify({ ...before, ...change });
    // Applications set their policy at every start, which must not empty the caches each time.
    if (config === JSON.stringify(before)) return;
    await tx
      .insertInto('s3_bucket_configs')
      .values({ bucket_id: bucket.id, config })
      .onConflict((conflict) => conflict.column('bucket_id').doUpdateSet({ config }))
      .execute();
    const metadata = Object.fromEntries(Object.entries(change).map(([name, value]) => [name, value ?? null]));
    await recordAudit(services, tx, by, { action: 'bucket.s3_configure', asset: bucket, metadata });
  });
}
