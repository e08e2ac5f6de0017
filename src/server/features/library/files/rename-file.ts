import { extname } from 'node:path/posix';
import { fail } from '../../../http/errors.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import { type BucketRow, getBucket } from '../buckets/index.js';
import { requireAllowedName } from './bucket-policy.js';
import { pruneFolder } from './folder-rows.js';
import { parseKey } from './keys.js';
import { findFileByKey } from './queries.js';
import type { FileRow } from './tables.js';
import { placeFile } from './trash-rows.js';

/** Refuses a key that the file cannot be given. A file older than the bucket's allow-list may keep its extension. */
export async function requireDestination(tx: LockedTx, bucket: BucketRow, file: FileRow, key: string): Promise<void> {
  if (extname(parseKey(key).name) !== extname(file.name)) requireAllowedName(bucket, key);
  if (await findFileByKey(tx, bucket.id, key)) fail(409, 'Destination already exists');
}

export function renameFile(
  services: Services,
  by: WorkspaceActor,
  bucketId: string,
  { from_key, to_key }: { from_key: string; to_key: string },
): Promise<void> {
  return writeLocked(services.db, by.workspaceId, async (tx) => {
    const bucket = await getBucket(tx, by.workspaceId, bucketId);
    const file = await findFileByKey(tx, bucket.id, from_key);
    if (!file || from_key === to_key) return;
    await requireDestination(tx, bucket, file, to_key);
    const renamed = await placeFile(tx, file, to_key, services.clock.now());
    await pruneFolder(tx, bucket.id, file.parent);
    const metadata = { bucketId: bucket.id, from_key, to_key };
    await recordAudit(services, tx, by, { action: 'bucket.object_rename', asset: renamed, metadata });
  });
}
