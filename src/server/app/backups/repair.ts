import type { Services } from '../../features/feature.js';
import { copyBlob, openBackup, openSnapshot } from '../../features/operator/backups/index.js';
import { checkBlob, type StoredBlob } from '../../platform/blobs/index.js';

/** Resolves with whether the blob is sound afterwards. */
export type Repair = (blob: StoredBlob) => Promise<boolean>;

export async function repairFrom(place: string, { settings, blobs: { store, keys } }: Services): Promise<Repair> {
  // Opening the newest snapshot proves that there is a backup, and that it can be read.
  const backup = (await openSnapshot(await openBackup(settings, place), undefined)).backup.blobs;
  return async (blob) => {
    // Damaged bytes are worth more than none, so they give way only to a copy that is known to be good.
    if (await checkBlob(backup, keys, blob)) return false;
    await store.delete(blob.id);
    return (await copyBlob(backup, store, keys, blob)) === undefined;
  };
}
