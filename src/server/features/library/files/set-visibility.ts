import type { Visibility } from '../../../../contract/files.js';
import { fail } from '../../../http/errors.js';
import type { Tx } from '../../../platform/db/index.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { lockWorkspace } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { getBucket } from '../buckets/index.js';
import { findFileByKey } from './queries.js';
import type { FileRow } from './tables.js';

export function setVisibility(
  services: Services,
  by: WorkspaceActor,
  bucketId: string,
  { key, visibility }: { key: string; visibility: Visibility },
): Promise<void> {
  return services.db.write(async (tx) => {
    await lockWorkspace(tx, by.workspaceId);
    const bucket = await getBucket(tx, by.workspaceId, bucketId);
    const file = (await findFileByKey(tx, bucket.id, key)) ?? fail(404, 'Not found');
    await applyVisibility(services, tx, by, file, visibility);
  });
}

/** Call it under `lockWorkspace`. */
export async function applyVisibility(
  services: Services,
  tx: Tx,
  by: WorkspaceActor,
  file: FileRow,
  visibility: Visibility,
): Promise<void> {
  await tx.updateTable('files').set({ visibility }).where('id', '=', file.id).execute();
  await recordAudit(services, tx, by, {
    action: 'bucket.object_visibility',
    asset: file,
    metadata: { key: file.key, visibility },
  });
}
