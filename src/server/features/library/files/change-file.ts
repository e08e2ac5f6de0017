import type { FileChange, FileStat } from '../../../../contract/files.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { requireMayDestroy } from '../buckets/index.js';
import { changeDetails } from '../details/index.js';
import { getFile } from './queries.js';
import { applyRename } from './rename-file.js';
import { applyVisibility } from './set-visibility.js';
import { statFile } from './stat-file.js';
import { destinationFor, moveToBucket } from './transfer-file.js';

/** Changes all that is given, or nothing. */
export function changeFile(
  services: Services,
  by: WorkspaceActor,
  assetId: string,
  { key, bucketId, visibility, ...details }: FileChange,
): Promise<FileStat> {
  return writeLocked(services.db, by.workspaceId, async (tx) => {
    const found = await getFile(tx, by.workspaceId, assetId, 'Not found');
    const to = await destinationFor(tx, found, { bucketId, key });
    if (to.bucket.id !== found.bucket_id) requireMayDestroy(by, to.source, 'move files out of it');
    const file = await (to.bucket.id === found.bucket_id
      ? applyRename(services, tx, by, found, to.key)
      : moveToBucket(services, tx, by, found, to));
    if (visibility !== undefined) await applyVisibility(services, tx, by, file, visibility);
    if (await changeDetails(tx, file, details)) {
      await recordAudit(services, tx, by, {
        action: 'asset.details_change',
        asset: file,
        metadata: { changed: Object.keys(details) },
      });
    }
    return statFile(tx, by.workspaceId, file.id);
  });
}
