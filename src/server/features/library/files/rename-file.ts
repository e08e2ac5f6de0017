import { extname } from 'node:path/posix';
import { fail } from '../../../http/errors.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import { type BucketRow, getBucket } from '../buckets/index.js';
import { requireAllowedName } from './bucket-policy.js';
import { parseKey } from './keys.js';
import { isKeyTaken, placeFile } from './place-file.js';
import { findFileByKey } from './queries.js';
import type { FileRow } from './tables.js';

/** Refuses a key that the file cannot be given. A file older than the bucket's allow-list may keep its extension. */
export async function requireDestination(tx: LockedTx, bucket: BucketRow, file: FileRow, key: string): Promise<void> {
  if (extname(parseKey(key).name) !== extname(file.name)) requireAllowedName(bucket, key);
  if (await isKeyTaken(tx, bucket.id, key)) fail(409, 'Destination already exists');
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
    if (file) await applyRename(services, tx, by, file, to_key);
  });
}

export async function applyRename(
  services: Services,
  tx: LockedTx,
  by: WorkspaceActor,
  file: FileRow,
  key: string,
): Promise<FileRow> {
  if (key === file.key) return file;
  await requireDestination(tx, await getBucket(tx, by.workspaceId, file.bucket_id), file, key);
  const renamed = await placeFile(services, tx, file, key);
  const metadata = { bucketId: file.bucket_id, from_key: file.key, to_key: key };
  await recordAudit(services, tx, by, { action: 'bucket.object_rename', asset: renamed, metadata });
  return renamed;
}
