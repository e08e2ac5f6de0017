import type { S3Key } from '../../../../contract/s3-keys.js';
import { fail } from '../../../http/errors.js';
import { StartupError } from '../../../platform/errors.js';
import { recordAudit } from '../../core/events/index.js';
import { firstWorkspace, lockWorkspace } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { findBucketByName } from '../objects/buckets.js';
import { insertKey, newAccessKeyId, newSecret } from './manage-keys.js';

/** The server itself, as the audit log names it. */
export const systemActor = (workspaceId: string) => ({ workspaceId, userId: null, keyId: null });

export interface WorkspaceKeyRequest {
  name: string;
  readOnly: boolean;
  /** The S3 name of the only bucket that the key sees. */
  bucket?: string | undefined;
  /** The bucket's, or else the first workspace, unless given. */
  workspaceId?: string | undefined;
}

/** A key that belongs to no person, and so outlasts every member. */
export function createWorkspaceKey(
  services: Services,
  { name, readOnly, bucket: bucketName, workspaceId: given }: WorkspaceKeyRequest,
): Promise<S3Key & { secretAccessKey: string }> {
  return services.db.write(async (tx) => {
    const bucket = bucketName === undefined ? undefined : await findBucketByName(tx, bucketName);
    const workspaceId = given ?? bucket?.workspace_id ?? (await firstWorkspace(services, tx));
    await lockWorkspace(tx, workspaceId);
    if (bucketName !== undefined && bucket?.workspace_id !== workspaceId)
      fail(404, `There is no bucket ${bucketName} here`);
    const pair = { accessKeyId: newAccessKeyId(), secretAccessKey: newSecret() };
    return insertKey(services, tx, systemActor(workspaceId), { name, readOnly, bucketId: bucket?.id, ...pair });
  });
}

/** Makes the settings' pair the only key of its kind. With no pair in the settings, there is none. */
export function applyKeySettings(services: Services): Promise<void> {
  const { db, secrets, settings } = services;
  const { s3AccessKey: accessKeyId, s3SecretKey: secretAccessKey } = settings;
  return db.write(async (tx) => {
    const wanted = accessKeyId &&
      secretAccessKey && { accessKeyId, secretAccessKey, workspaceId: await firstWorkspace(services, tx) };
    const old = await tx.selectFrom('s3_keys').selectAll().where('is_from_settings', '=', 1).executeTakeFirst();
    if (old) {
      const isCurrent =
        wanted &&
        old.workspace_id === wanted.workspaceId &&
        old.access_key_id === accessKeyId &&
        secrets.decrypt(old.sealed_secret) === secretAccessKey;
      if (isCurrent) return;
      await tx.deleteFrom('s3_keys').where('id', '=', old.id).execute();
      const metadata = { keyId: old.id, name: old.name };
      await recordAudit(services, tx, systemActor(old.workspace_id), { action: 'workspace.s3_key_revoke', metadata });
    }
    if (!wanted) return;
    if (
      await tx.selectFrom('s3_keys').select('id').where('access_key_id', '=', wanted.accessKeyId).executeTakeFirst()
    ) {
      throw new StartupError('HOLDFAST_S3_ACCESS_KEY is the id of a key that was made in another way. Choose another.');
    }
    const key = { ...wanted, name: 'HOLDFAST_S3_ACCESS_KEY', readOnly: false, isFromSettings: true };
    await insertKey(services, tx, systemActor(wanted.workspaceId), key);
  });
}
