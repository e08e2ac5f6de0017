import type { Tx } from '../../../platform/db/index.js';
import { recordAudit, recordEvent, type WorkspaceActor } from '../../core/events/index.js';
import type { Services } from '../../feature.js';
import type { FileRow, RevisionRow } from './tables.js';

/** How new bytes came in: an upload by name, a replacement by key, or a commit by asset id. */
export const commitActions = ['asset.object_version_create', 'bucket.object_replace', 'asset.commit'] as const;
export type CommitAction = (typeof commitActions)[number];

type Cause = { action: CommitAction } | { action: 'asset.revision_promote'; previousRevisionId: string };

/** Writes the audit entry and the event for a revision that has become current. An overtaken one has no event. */
export async function announcePublished(
  services: Services,
  tx: Tx,
  by: WorkspaceActor,
  { file, revision }: { file: FileRow; revision: RevisionRow },
  { action, ...promotion }: Cause,
  { isOvertaken = false } = {},
): Promise<void> {
  const details = {
    'asset.object_version_create': { bucketId: file.bucket_id, key: file.key, scan_status: revision.scan_status },
    'bucket.object_replace': { key: file.key, objectAssetId: file.id },
    'asset.commit': { mime: revision.mime, byte_size: revision.byte_size },
    'asset.revision_promote': promotion,
  }[action];
  const metadata = { version: revision.number, ...details, ...(isOvertaken && { overtaken: true }) };
  const assetId = action === 'bucket.object_replace' ? file.bucket_id : file.id;
  await recordAudit(services, tx, by, {
    action,
    asset: { id: assetId, name: file.name },
    fileId: assetId === file.id ? undefined : file.id,
    metadata,
  });
  if (isOvertaken) return;
  await recordEvent(services, tx, {
    workspaceId: file.workspace_id,
    type: 'asset.revision.published',
    data: { action, assetId, success: true, metadata },
  });
}
