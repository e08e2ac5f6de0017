import type { NewShare, ShareChange } from '../../../../contract/shares.js';
import { parseTimestamp } from '../../../../contract/time.js';
import { fail } from '../../../http/errors.js';
import { hashToken, newToken } from '../../../platform/crypto/tokens.js';
import { insertRow, type Tx, toFlag } from '../../../platform/db/index.js';
import { newId } from '../../../platform/ids.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { getBucket } from '../../library/buckets/index.js';
import { asFolder, findRevision, folderExists, getFile, markFolder } from '../../library/files/index.js';
import type { LockedTx } from '../../locked.js';
import { hashPagePassword } from '../passwords/index.js';
import { titleOf } from './queries.js';
import { getShare } from './read-shares.js';
import type { ShareRow } from './tables.js';

const lastInstant = Date.UTC(9999, 11, 31, 23, 59, 59);

function readExpiry(text: string, now: number): number {
  const instant = parseTimestamp(text);
  if (!(instant <= lastInstant)) fail(422, 'expiresAt must be an ISO 8601 date and time');
  return instant > now ? instant : fail(422, 'expiresAt must be in the future');
}

/** The columns that the input sets. */
async function columnsOf({ clock }: Services, change: ShareChange): Promise<Partial<ShareRow>> {
  const { name, password, expiresAt, maxDownloads, revision, notify } = change;
  return {
    ...(name !== undefined && { name: name || null }),
    ...(expiresAt !== undefined && { expires_at: expiresAt === null ? null : readExpiry(expiresAt, clock.now()) }),
    ...(maxDownloads !== undefined && { max_downloads: maxDownloads }),
    ...(revision !== undefined && { revision_number: revision }),
    ...(notify !== undefined && { notify: toFlag(notify) }),
    ...(password !== undefined && { password_hash: await hashPagePassword(password) }),
  };
}

/** Under the lock, so that the revision cannot be pruned between this check and the pin. */
async function requirePinnable(tx: LockedTx, fileId: string | null, number: number | null | undefined): Promise<void> {
  if (number === null || number === undefined) return;
  if (fileId === null) fail(422, 'Only a share of a file can be pinned to a revision');
  const revision = (await findRevision(tx, fileId, number)) ?? fail(404, 'Revision not found');
  if (revision.published_at === null) fail(422, `Revision ${number} has not been published yet`);
}

async function claimTarget(
  { clock }: Services,
  tx: LockedTx,
  workspaceId: string,
  { assetId, bucketId, path: given }: NewShare,
): Promise<Pick<ShareRow, 'file_id' | 'bucket_id' | 'path'>> {
  if (assetId !== undefined && bucketId === undefined && given === undefined) {
    return { file_id: (await getFile(tx, workspaceId, assetId)).id, bucket_id: null, path: null };
  }
  if (assetId !== undefined || bucketId === undefined) fail(422, 'Give either assetId, or bucketId and path');
  const bucket = await getBucket(tx, workspaceId, bucketId);
  const path = asFolder(given ?? '') || fail(422, 'path must name a folder: a whole bucket cannot be shared');
  if (!(await folderExists(tx, bucket.id, path))) fail(404, 'Folder not found');
  // Otherwise the folder, and the share with it, would go whenever it is empty for a moment.
  await markFolder(tx, bucket.id, path, clock.now());
  return { file_id: null, bucket_id: bucket.id, path };
}

async function audit(services: Services, tx: Tx, by: WorkspaceActor, action: string, id: string): Promise<void> {
  const share = await getShare(services, tx, by.workspaceId, id);
  const { key, password_hash, max_downloads, expires_at } = share;
  await recordAudit(services, tx, by, {
    action,
    asset: { id: share.file_id ?? share.home_id, name: titleOf(share) },
    metadata: { shareId: id, key, hasPassword: password_hash !== null, max_downloads, expires_at },
  });
}

/** Resolves with the new share's id. */
export async function createShare(services: Services, by: WorkspaceActor, input: NewShare): Promise<string> {
  const columns = await columnsOf(services, input);
  const token = newToken();
  return writeLocked(services.db, by.workspaceId, async (tx) => {
    const row: ShareRow = {
      id: newId(),
      workspace_id: by.workspaceId,
      token_hash: hashToken(token),
      sealed_token: services.secrets.encrypt(token),
      ...(await claimTarget(services, tx, by.workspaceId, input)),
      revision_number: null,
      name: null,
      password_hash: null,
      expires_at: null,
      max_downloads: null,
      downloads: 0,
      notify: 1,
      is_ended: 0,
      revoked_at: null,
      created_by: by.userId,
      created_at: services.clock.now(),
      ...columns,
    };
    await requirePinnable(tx, row.file_id, row.revision_number);
    await insertRow(tx, 'shares', row);
    await audit(services, tx, by, 'share.create', row.id);
    return row.id;
  });
}

export async function updateShare(
  services: Services,
  by: WorkspaceActor,
  id: string,
  change: ShareChange,
): Promise<void> {
  const columns = await columnsOf(services, change);
  await writeLocked(services.db, by.workspaceId, async (tx) => {
    const share = await getShare(services, tx, by.workspaceId, id);
    if (share.revoked_at !== null || share.is_ended) fail(409, 'This share has ended for good; create a new one');
    if (Object.keys(columns).length === 0) return;
    await requirePinnable(tx, share.file_id, change.revision);
    await tx.updateTable('shares').set(columns).where('id', '=', id).execute();
    await audit(services, tx, by, 'share.update', id);
  });
}

export function revokeShare(services: Services, by: WorkspaceActor, id: string): Promise<void> {
  return writeLocked(services.db, by.workspaceId, async (tx) => {
    if ((await getShare(services, tx, by.workspaceId, id)).revoked_at !== null) return;
    await tx.updateTable('shares').set({ revoked_at: services.clock.now() }).where('id', '=', id).execute();
    await audit(services, tx, by, 'share.revoke', id);
  });
}
