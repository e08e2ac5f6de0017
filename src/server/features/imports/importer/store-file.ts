import type { Reader } from '../../../platform/db/index.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import type { Services } from '../../feature.js';
import {
  commitRevision,
  type FileRow,
  findFileByKey,
  getRevision,
  isKeyTaken,
  type PreparedRevision,
  pendingWritesAt,
  placeFile,
  setRevisionAttributes,
} from '../../library/files/index.js';
import type { LockedTx } from '../../locked.js';
import { mergeDetails } from './merge-details.js';
import { findImportedFile, hasOrigin, type ImportedFile, saveOrigin } from './origins.js';
import type { Outcome } from './record-outcome.js';
import type { Content, SourceFile } from './sources/source.js';

/** One file on its way in. */
export interface IncomingFile {
  services: Services;
  by: WorkspaceActor;
  originId: string;
  /** The listing's facts, and over them the answer's. */
  facts: SourceFile & Partial<Content>;
}

export const keyTaken: Outcome = { status: 'skipped', reason: 'Another file is at its key here' };

const replacedHere = (file: FileRow): Outcome => ({
  status: 'skipped',
  reason: 'It has been replaced here',
  fileId: file.id,
});

/** What people did here wins over the source. Undefined if the file is as an import left it. */
export function reasonToLeave({ file, isEdited }: ImportedFile): Outcome | undefined {
  if (file.trashed_at !== null) return { status: 'skipped', reason: 'It is in the trash here', fileId: file.id };
  return isEdited ? replacedHere(file) : undefined;
}

/** Brings back the link that pages and maps already use. False if another file has taken its key. */
export async function restore({ services, by, originId }: IncomingFile, tx: LockedTx): Promise<boolean> {
  const file = (await findImportedFile(tx, originId))?.file;
  if (!file || file.trashed_at === null) return true;
  if (await isKeyTaken(tx, file.bucket_id, file.key)) return false;
  const asset = await placeFile(services, tx, file, file.key);
  await recordAudit(services, tx, by, {
    action: 'trash.restore',
    asset,
    metadata: { bucketId: file.bucket_id, key: file.key },
  });
  return true;
}

/** Remembers where a file came from, and gives it the source's details. */
export async function remember(
  { services, by, originId, facts }: IncomingFile,
  tx: LockedTx,
  file: FileRow,
  sha256: string,
  known?: ImportedFile,
): Promise<Pick<Outcome, 'fileId' | 'reason'>> {
  const earlier = known?.origin.details ?? null;
  const details = facts.details ? JSON.stringify(facts.details) : earlier;
  const version = facts.version ?? null;
  const isAsBefore = known?.origin.sha256 === sha256 && known.origin.version === version && details === earlier;
  if (!isAsBefore) await saveOrigin(tx, { id: originId, file_id: file.id, version, sha256, details });
  if (!facts.details || details === earlier) return { fileId: file.id };
  const change = { before: JSON.parse(earlier ?? '{}'), source: facts.details };
  return { fileId: file.id, reason: await mergeDetails(services, tx, by, file, change) };
}

/** The file at a key and its current revision. A private and a public file never stand for each other. */
export async function findOccupant(db: Reader, bucketId: string, key: string, { details }: SourceFile) {
  const file = await findFileByKey(db, bucketId, key);
  if (!file) return undefined;
  const mayAdopt = details?.isPrivate === undefined || details.isPrivate === (file.visibility === 'private');
  return { file, revision: await getRevision(db, file), mayAdopt };
}

/** For bytes that are here already, though the source may have new headers for them. */
async function keepFile(
  incoming: IncomingFile,
  tx: LockedTx,
  file: FileRow,
  sha256: string,
  known?: ImportedFile,
): Promise<Outcome> {
  const { attributes } = incoming.facts;
  const revision = await getRevision(tx, file);
  const takesHeaders = attributes !== undefined && (known !== undefined || revision.attributes === null);
  if (takesHeaders && attributes !== revision.attributes) await setRevisionAttributes(tx, revision.id, attributes);
  return { status: 'unchanged', ...(await remember(incoming, tx, file, sha256, known)) };
}

/** Decides afresh, under the workspace's lock, since people may have acted while the bytes were fetched. */
export async function storeFile(
  incoming: IncomingFile,
  tx: LockedTx,
  prepared: PreparedRevision,
  { key, keepsKey, hasNoAliases }: { key: string; keepsKey: boolean; hasNoAliases: boolean | undefined },
): Promise<Outcome> {
  const { services, by, originId, facts } = incoming;
  const { sha256 } = prepared.blob;
  const options = { attributes: facts.attributes, modifiedAt: facts.modifiedAt };
  const known = await findImportedFile(tx, originId);
  if (known) {
    const left = reasonToLeave(known);
    if (left) return left;
    if ([known.origin.sha256, known.file.current_sha256].includes(sha256))
      return keepFile(incoming, tx, known.file, sha256, known);
    if ((await pendingWritesAt(tx, known.file.bucket_id, known.file.key)).length > 0) return replacedHere(known.file);
    const target = { assetId: known.file.id };
    const { file } = await commitRevision(services, tx, by, prepared, { ...options, target, action: 'asset.commit' });
    return { status: 'updated', ...(await remember(incoming, tx, file, sha256, known)) };
  }

  const occupant = await findOccupant(tx, prepared.bucket.id, key, facts);
  const isSame = occupant?.mayAdopt && occupant.revision.sha256 === sha256;
  if (isSame && !(hasNoAliases && (await hasOrigin(tx, occupant.file.id))))
    return keepFile(incoming, tx, occupant.file, sha256);
  if (occupant && keepsKey) return keyTaken;
  const target = { key, ifTaken: keepsKey ? 'refuse' : 'rename' } as const;
  const { file } = await commitRevision(services, tx, by, prepared, {
    ...options,
    target,
    action: 'asset.object_version_create',
  });
  return { status: 'imported', ...(await remember(incoming, tx, file, sha256)) };
}
