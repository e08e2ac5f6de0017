import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import type { BucketRow } from '../buckets/index.js';
import { setRevisionAttributes } from './file-details.js';
import { cancelWritesAt } from './pending-writes.js';
import { placeFile } from './place-file.js';
import { getFile, getRevision } from './queries.js';
import { discardFile, eraseFile } from './remove-file.js';
import { repeatRevision, setModifiedAt } from './repeat-revision.js';
import type { FileRow } from './tables.js';
import { holdsVersions, logVersions, repointLatestVersion, withoutVersionLog } from './version-log.js';

export interface FileReplacement {
  bucket: BucketRow;
  /** Keeps its id, its link and its revisions. */
  file: FileRow;
  /** Gives up its key and its content. */
  other: FileRow;
  /** Whether the other's content becomes a new revision. Otherwise the file's current one must have the same bytes. */
  addsRevision: boolean;
  attributes: string;
}

/**
 * Moves a file to another file's key, and ends that file. Seen by key, this is only a delete: the other key keeps its
 * content, its date and its versions.
 */
export async function renameOverFile(
  services: Services,
  tx: LockedTx,
  by: WorkspaceActor,
  { bucket, file, other, addsRevision, attributes }: FileReplacement,
): Promise<FileRow> {
  const { key } = other;
  const content = await getRevision(tx, other);
  const own = await getRevision(tx, file);
  await cancelWritesAt(tx, bucket.id, file.key);
  await withoutVersionLog(tx, async () => {
    await repointLatestVersion(tx, bucket.id, key, own.id);
    // A file with no history has nothing that the trash could keep.
    if (other.last_number === 1 && !(await holdsVersions(tx, other.id))) await eraseFile(services, tx, other);
    else await discardFile(services, tx, by, other);
    await placeFile(services, tx, file, key);
    if (!addsRevision) return setRevisionAttributes(tx, own.id, attributes);
    const repeated = { bucket, revision: { ...content, attributes }, target: { assetId: file.id }, ignoresQuota: true };
    const { revision } = await repeatRevision(services, tx, by, repeated);
    await repointLatestVersion(tx, bucket.id, key, revision.id);
  });
  await setModifiedAt(tx, file.id, other.updated_at);
  await logVersions(services, tx, bucket.id, [file.key]);
  const moved = await getFile(tx, by.workspaceId, file.id);
  const metadata = { bucketId: bucket.id, from_key: file.key, to_key: key };
  await recordAudit(services, tx, by, { action: 'bucket.object_rename', asset: moved, metadata });
  return moved;
}
