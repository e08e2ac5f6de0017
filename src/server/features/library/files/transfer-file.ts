import type { FileCopy, FileStat, Visibility } from '../../../../contract/files.js';
import { fail } from '../../../http/errors.js';
import type { Reader } from '../../../platform/db/index.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import { type BucketRow, getBucket } from '../buckets/index.js';
import { changeDetails, detailsOf } from '../details/index.js';
import { requireAllowedBytes, requireAllowedName } from './bucket-policy.js';
import { setFocalPoint } from './file-details.js';
import { parseKey } from './keys.js';
import { isKeyTaken, placeFile } from './place-file.js';
import { getFile, getRevision } from './queries.js';
import { repeatRevision } from './repeat-revision.js';
import { applyVisibility } from './set-visibility.js';
import { statFile } from './stat-file.js';
import type { FileRow } from './tables.js';

/** Where a file is moved or copied to, and the bucket that it is in. */
export interface Destination {
  source: BucketRow;
  bucket: BucketRow;
  key: string;
}

/** A file that only its bucket kept private must not open to the public by arriving in a public one. */
function visibilityAt({ visibility }: FileRow, { source, bucket }: Destination): Visibility {
  return visibility === 'inherit' && source.is_private && !bucket.is_private ? 'private' : visibility;
}

/** A move also brings the revisions that are waiting to be published. */
export async function requireAdmitted(
  db: Reader,
  file: FileRow,
  { bucket, key }: Destination,
  action: 'move' | 'copy',
): Promise<void> {
  requireAllowedName(bucket, parseKey(key).name);
  const revisions = await db
    .selectFrom('revisions')
    .select(['mime', 'byte_size', 'scan_status'])
    .where('file_id', '=', file.id)
    .where((eb) =>
      eb.or([eb('number', '=', file.current_number), ...(action === 'move' ? [eb('published_at', 'is', null)] : [])]),
    )
    .execute();
  for (const { mime, byte_size, scan_status } of revisions) {
    requireAllowedBytes(bucket, mime, byte_size);
    if (action === 'copy' && scan_status === 'infected') fail(409, 'A file that holds malware cannot be copied');
  }
}

export async function requireFreeKey(db: Reader, { bucket, key }: Destination): Promise<void> {
  if (await isKeyTaken(db, bucket.id, key)) fail(409, 'Destination already exists');
}

/** The file keeps its id, and with it its link, revisions, schedules, shares and places in collections. */
export async function moveToBucket(
  services: Services,
  tx: LockedTx,
  by: WorkspaceActor,
  file: FileRow,
  to: Destination,
): Promise<FileRow> {
  await requireAdmitted(tx, file, to, 'move');
  await requireFreeKey(tx, to);
  const visibility = visibilityAt(file, to);
  if (visibility !== file.visibility) await applyVisibility(services, tx, by, file, visibility);
  const moved = await placeFile(services, tx, { ...file, visibility }, to.key, to.bucket.id);
  const metadata = { from_bucket_id: file.bucket_id, from_key: file.key, bucketId: to.bucket.id, to_key: to.key };
  await recordAudit(services, tx, by, { action: 'bucket.object_move', asset: moved, metadata });
  return moved;
}

/** A new file, with a link of its own, whose one revision names the same blob as the source's current one. */
export async function makeCopy(
  services: Services,
  tx: LockedTx,
  by: WorkspaceActor,
  file: FileRow,
  to: Destination,
  ifTaken: FileCopy['ifTaken'] = 'refuse',
): Promise<FileRow> {
  await requireAdmitted(tx, file, to, 'copy');
  const revision = await getRevision(tx, file);
  const target = { key: to.key, ifTaken };
  const { file: copy } = await repeatRevision(services, tx, by, { bucket: to.bucket, revision, target });
  const visibility = visibilityAt(file, to);
  if (visibility !== copy.visibility) await applyVisibility(services, tx, by, copy, visibility);
  if (file.focal_x !== null && file.focal_y !== null)
    await setFocalPoint(tx, copy, { x: file.focal_x, y: file.focal_y });
  await changeDetails(tx, copy, await detailsOf(tx, file.id));
  return copy;
}

export function copyFile(services: Services, by: WorkspaceActor, assetId: string, given: FileCopy): Promise<FileStat> {
  return writeLocked(services.db, by.workspaceId, async (tx) => {
    const file = await getFile(tx, by.workspaceId, assetId, 'Not found');
    const to = await destinationFor(tx, file, given);
    return statFile(tx, by.workspaceId, (await makeCopy(services, tx, by, file, to, given.ifTaken)).id);
  });
}

/** What is not given stays as the file has it. */
export async function destinationFor(
  db: Reader,
  file: FileRow,
  { bucketId = file.bucket_id, key = file.key }: Pick<FileCopy, 'bucketId' | 'key'>,
): Promise<Destination> {
  const source = await getBucket(db, file.workspace_id, file.bucket_id);
  return { source, bucket: await getBucket(db, file.workspace_id, bucketId), key };
}
