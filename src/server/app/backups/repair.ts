import { join } from 'node:path';
import { type Blobs, checkBlob, DiskStore, type StoredBlob } from '../../platform/blobs/index.js';
import { StartupError } from '../../platform/errors.js';
import { listSnapshots } from './backup-folder.js';
import { copyBlob } from './copy-blob.js';

/** Resolves with whether the blob is sound afterwards. */
export type Repair = (blob: StoredBlob) => Promise<boolean>;

export async function repairFrom(folder: string, { store, keys }: Blobs): Promise<Repair> {
  if ((await listSnapshots(folder)).length === 0)
    throw new StartupError(`${folder} holds no finished Holdfast backup.`);
  const backup = await DiskStore.open(join(folder, 'blobs'));
  return async (blob) => {
    // Damaged bytes are worth more than none, so they give way only to a copy that is known to be good.
    if (await checkBlob(backup, keys, blob)) return false;
    await store.delete(blob.id);
    return (await copyBlob(backup, store, keys, blob)) === undefined;
  };
}
