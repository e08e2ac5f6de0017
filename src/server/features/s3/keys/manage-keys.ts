import { randomBytes, randomInt } from 'node:crypto';
import { rolePermissions } from '../../../../contract/access.js';
import type { ListedS3Key, S3Key, S3KeyRequest } from '../../../../contract/s3-keys.js';
import { formatTimestamp } from '../../../../contract/time.js';
import type { MemberCaller } from '../../../http/caller.js';
import { fail } from '../../../http/errors.js';
import { insertRow, type Reader, type Tx, toFlag } from '../../../platform/db/index.js';
import { on } from '../../../platform/hooks.js';
import { newId } from '../../../platform/ids.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { lockWorkspaceAsMember, memberRemoved, writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { findBucket } from '../../library/buckets/index.js';
import type { AppKeyRow } from '../tables.js';

const maxActiveKeys = 20;
const idAlphabet = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567';

export const newAccessKeyId = () =>
  `HF${Array.from({ length: 18 }, () => idAlphabet[randomInt(idAlphabet.length)]).join('')}`;

/** Letters and digits only, so that it survives URLs, shells and a double click. */
export const newSecret = () => randomBytes(96).toString('base64').replace(/[+/]/g, '').slice(0, 40);

const toS3Key = (row: AppKeyRow): S3Key => ({
  id: row.id,
  name: row.name,
  accessKeyId: row.access_key_id,
  readOnly: row.is_read_only === 1,
  bucketId: row.bucket_id,
  createdAt: formatTimestamp(row.created_at),
  lastUsedAt: formatTimestamp(row.last_used_at),
  revokedAt: formatTimestamp(row.revoked_at),
});

export async function listAppKeys(
  db: Reader,
  { workspaceId, userId, role }: MemberCaller,
  { all = false } = {},
): Promise<ListedS3Key[]> {
  const permission = 'workspace:admin';
  if (all && !rolePermissions[role].includes(permission)) {
    const message = "Only an owner or admin may list everyone's keys";
    fail(403, { code: 'insufficient_workspace_permission', message, permission, role });
  }
  const rows = await db
    .selectFrom('s3_keys')
    .leftJoin('users', 'users.id', 's3_keys.user_id')
    .selectAll('s3_keys')
    .select(['users.name as owner_name', 'users.email'])
    .where('workspace_id', '=', workspaceId)
    .$if(!all, (query) => query.where('user_id', '=', userId))
    .where('revoked_at', 'is', null)
    .orderBy('s3_keys.id', 'desc')
    .execute();
  return rows.map((row) => ({
    ...toS3Key(row),
    owner:
      row.user_id === null ? null : { userId: row.user_id, name: row.owner_name as string, email: row.email as string },
  }));
}

interface NewKey extends S3KeyRequest {
  accessKeyId: string;
  secretAccessKey: string;
  isFromSettings?: boolean;
}

/** The key belongs to the person who acts, or without one to the workspace. */
export async function insertKey(
  services: Services,
  tx: Tx,
  by: WorkspaceActor,
  { name, readOnly, bucketId, accessKeyId, secretAccessKey, isFromSettings = false }: NewKey,
): Promise<S3Key & { secretAccessKey: string }> {
  const row: AppKeyRow = {
    id: newId(),
    workspace_id: by.workspaceId,
    user_id: by.userId,
    bucket_id: bucketId ?? null,
    name,
    access_key_id: accessKeyId,
    sealed_secret: services.secrets.encrypt(secretAccessKey),
    is_read_only: toFlag(readOnly),
    is_from_settings: toFlag(isFromSettings),
    created_at: services.clock.now(),
    last_used_at: null,
    revoked_at: null,
  };
  await insertRow(tx, 's3_keys', row);
  const metadata = { keyId: row.id, name, readOnly, bucketId: row.bucket_id };
  await recordAudit(services, tx, by, { action: 'workspace.s3_key_create', metadata });
  return { ...toS3Key(row), secretAccessKey };
}

export async function createAppKey(
  services: Services,
  caller: MemberCaller,
  { name, readOnly, bucketId }: S3KeyRequest,
): Promise<S3Key & { secretAccessKey: string }> {
  const { role, workspaceId } = caller;
  if (!readOnly && !rolePermissions[role].includes('assets:write')) {
    const message = `The role ${role} may create read-only keys only`;
    fail(403, { code: 'insufficient_workspace_permission', message, permission: 'assets:write', role });
  }
  return services.db.write(async (tx) => {
    // A key made just after its owner's removal would escape being revoked.
    await lockWorkspaceAsMember(tx, caller);
    const bucket = bucketId ? await findBucket(tx, bucketId) : undefined;
    if (bucketId && bucket?.workspace_id !== workspaceId) fail(404, 'Bucket not found');
    if ((await listAppKeys(tx, caller)).length >= maxActiveKeys) {
      const message = `You have ${maxActiveKeys} active app keys in this workspace; revoke one first`;
      fail(409, { code: 's3_key_limit_reached', message, limit: maxActiveKeys });
    }
    const pair = { accessKeyId: newAccessKeyId(), secretAccessKey: newSecret() };
    return insertKey(services, tx, caller, { name, readOnly, bucketId: bucket?.id, ...pair });
  });
}

export function revokeAppKey(services: Services, caller: MemberCaller, keyId: string): Promise<void> {
  const isAdmin = rolePermissions[caller.role].includes('workspace:admin');
  return writeLocked(services.db, caller.workspaceId, async (tx) => {
    const key = await tx
      .selectFrom('s3_keys')
      .selectAll()
      .where('id', '=', keyId.toLowerCase())
      .where('workspace_id', '=', caller.workspaceId)
      .executeTakeFirst();
    if (!key || !(isAdmin || key.user_id === caller.userId)) fail(404, 'S3 key not found');
    if (key.is_from_settings)
      fail(409, "This key comes from the server's settings. Change or remove HOLDFAST_S3_ACCESS_KEY there.");
    if (key.revoked_at !== null) return;
    await tx.updateTable('s3_keys').set({ revoked_at: services.clock.now() }).where('id', '=', key.id).execute();
    const metadata = { keyId: key.id, name: key.name };
    await recordAudit(services, tx, caller, { action: 'workspace.s3_key_revoke', metadata });
  });
}

/** Otherwise the keys would work again if the person were invited back. */
export const revokeKeysOnRemoval = ({ clock }: Services) =>
  on(memberRemoved, async (tx, { workspaceId, userId }) => {
    await tx
      .updateTable('s3_keys')
      .set({ revoked_at: clock.now() })
      .where('workspace_id', '=', workspaceId)
      .where('user_id', '=', userId)
      .where('revoked_at', 'is', null)
      .execute();
  });
