import type { BucketSettings } from '../../../../contract/buckets.js';
import type { MemberCaller } from '../../../http/caller.js';
import { fail } from '../../../http/errors.js';
import type { WorkspaceActor } from '../../core/events/index.js';
import { bucketSettingsOf } from './queries.js';
import type { BucketRow } from './tables.js';

/** The settings that decide when bytes are erased. */
const retention = { keep_revisions: null, trash_on_delete: false } as const satisfies BucketSettings;

/** No key counts, not even an S3 key that acts with an admin's role: keys sit in scripts, which is where they leak and misfire. */
export function isAdminSession(by: WorkspaceActor | MemberCaller): boolean {
  return 'sessionId' in by && (by.role === 'owner' || by.role === 'admin');
}

const refuse = (message: string): never => fail(403, { code: 'bucket_protected', message });

/** For whatever cannot be undone. `deed` ends the refusal's sentence, as "delete it" does. */
export function requireMayDestroy(by: WorkspaceActor, bucket: BucketRow, deed: string): void {
  if (!bucketSettingsOf(bucket).protected || isAdminSession(by)) return;
  refuse(`The bucket "${bucket.name}" is protected. Only a signed-in owner or admin may ${deed}.`);
}

/** A value that is sent again as it stands is no change. */
export function requireMayChange(by: WorkspaceActor, bucket: BucketRow, changes: BucketSettings): void {
  const before = { protected: false, ...retention, ...bucketSettingsOf(bucket) };
  const isChanged = (name: string) => {
    const value = changes[name as keyof BucketSettings];
    return value !== undefined && value !== before[name as keyof BucketSettings];
  };
  if (isChanged('protected') && !isAdminSession(by))
    refuse('Only a signed-in owner or admin may protect a bucket, or stop protecting it.');
  if (Object.keys(retention).some(isChanged)) requireMayDestroy(by, bucket, 'change what it keeps');
}

export function trashesOnDelete(bucket: BucketRow): boolean {
  const settings = bucketSettingsOf(bucket);
  return Boolean(settings.trash_on_delete || settings.protected);
}
