import { recordAudit } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import { type BucketRow, getBucket } from '../../library/buckets/index.js';
import { markFolder } from '../../library/files/index.js';
import type { Call } from '../call.js';
import { requireWriteConditions } from './conditions.js';
import { findObject } from './find-object.js';
import { isMarkerKey } from './keys.js';
import type { ObjectWrite } from './object-write.js';
import { setPublicAcl } from './public-acl.js';

/** Whether writing this many bytes at the request's key only marks a folder: it brings no content and replaces none. */
export async function onlyMarksFolder({ services, request }: Call, bucket: BucketRow, size: number): Promise<boolean> {
  if (size > 0 || !isMarkerKey(request.key)) return false;
  return !(await findObject(services.db.read, bucket.id, request.key))?.revision_id;
}

/** Makes the folder that the request names, and keeps it even while it is empty. Resolves with the time. */
export function putMarker(
  { services, request, by }: Call,
  bucket: BucketRow,
  { isPublic, copyOf: _, ...attributes }: ObjectWrite,
): Promise<number> {
  return writeLocked(services.db, by.workspaceId, async (tx) => {
    await getBucket(tx, by.workspaceId, bucket.id);
    await requireWriteConditions(tx, bucket.id, request);
    const now = services.clock.now();
    await markFolder(tx, bucket.id, request.key, now, { created_at: now, attributes: JSON.stringify(attributes) });
    await setPublicAcl(tx, bucket.id, request.key, { revision_id: null }, isPublic === true);
    await recordAudit(services, tx, by, {
      action: 'bucket.folder_create',
      asset: bucket,
      metadata: { path: request.key },
    });
    return now;
  });
}
