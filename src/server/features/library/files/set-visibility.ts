import type { Visibility } from '../../../../contract/files.js';
import { fail } from '../../../http/errors.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import { getBucket } from '../buckets/index.js';
import { recordFileEvent } from './file-events.js';
import { overruleVisibility } from './pending-writes.js';
import { findFileByKey } from './queries.js';
import type { FileRow } from './tables.js';

export function setVisibility(
  services: Services,
  by: WorkspaceActor,
  bucketId: string,
  { key, visibility }: { key: string; visibility: Visibility },
): Promise<void> {
  return writeLocked(services.db, by.workspaceId, async (tx) => {
    const bucket = await getBucket(tx, by.workspaceId, bucketId);
    const file = (await findFileByKey(tx, bucket.id, key)) ?? fail(404, 'Not found');
    await applyVisibility(services, tx, by, file, visibility);
  });
}

/** `place` is that of the pending write which asked for it. */
export async function applyVisibility(
  services: Services,
  tx: LockedTx,
  by: WorkspaceActor,
  file: FileRow,
  visibility: Visibility,
  place?: number,
): Promise<void> {
  await overruleVisibility(tx, file, place);
  if (visibility !== file.visibility) {
    await tx.updateTable('files').set({ visibility }).where('id', '=', file.id).execute();
    const change = { visibility, previousVisibility: file.visibility };
    await recordFileEvent(services, tx, 'asset.visibility.changed', file, change);
  }
  await recordAudit(services, tx, by, {
    action: 'bucket.object_visibility',
    asset: file,
    metadata: { key: file.key, visibility },
  });
}
