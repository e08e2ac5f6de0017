import { readdir } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { minute, second } from '../../../platform/clock.js';
import { hashToken } from '../../../platform/crypto/tokens.js';
import {
  deleteInstallValue,
  findInstallValue,
  lockInstall,
  setInstallValue,
  type Tx,
} from '../../../platform/db/index.js';
import { makeFolder, readTextIfPresent } from '../../../platform/durable-files.js';
import { StartupError } from '../../../platform/errors.js';
import { lockFile } from '../../../platform/file-lock.js';
import { newId } from '../../../platform/ids.js';
import type { Services } from '../../feature.js';
import { type Backup, keyProofFile, keyProofOf, ownerFile, readText, secretFile, writeText } from './open-backup.js';

/** A backup to S3 that dies keeps the next one out for this long. */
const leaseLength = 2 * minute;

export interface Claim {
  /** Throws if another backup has taken the place over, as it may after a long stall. */
  confirm(): Promise<void>;
  release(): Promise<void>;
}

const foreign = ({ name }: Backup) => new StartupError(`${name} is neither empty nor a Holdfast backup.`);
const busy = ({ name }: Backup) => `Another backup is writing to ${name}.`;

/** Takes the sole right to write to a backup, and sets a new one up. */
export async function claimBackup(services: Services, backup: Backup): Promise<Claim> {
  const claim = await (backup.folder ? lockFolder(services, backup, backup.folder) : leasePrefix(services, backup));
  try {
    await markAsOwn(services, backup);
    return claim;
  } catch (error) {
    await claim.release();
    throw error;
  }
}

async function lockFolder({ settings }: Services, backup: Backup, folder: string): Promise<Claim> {
  if (`${folder}${sep}`.startsWith(`${settings.dataDir}${sep}`))
    throw new StartupError('A backup cannot go inside the data folder.');
  await makeFolder(folder);
  const entries = await readdir(folder);
  // One that was copied from S3 has no lock file.
  const isBackup = entries.includes('backup.lock') || (entries.includes('snapshots') && entries.includes('blobs'));
  if (!isBackup && entries.some((name) => name !== 'lost+found')) throw foreign(backup);
  const release = await lockFile(join(folder, 'backup.lock'), busy(backup));
  return { confirm: async () => {}, release: async () => release() };
}

/** Not every S3 store can lock. Only one install writes to a backup, so its database keeps the lease. */
async function leasePrefix({ db, clock }: Services, backup: Backup): Promise<Claim> {
  if (!(await readText(backup.raw, ownerFile))) {
    for await (const { path } of backup.raw.list('')) if (path !== keyProofFile) throw foreign(backup);
  }
  const name = `backup_lease:${hashToken(backup.name.replace(/\/+$/, ''))}`;
  const holder = newId();
  async function readLease(tx: Tx): Promise<{ holder?: string; renewedAt?: number }> {
    await lockInstall(tx);
    return JSON.parse((await findInstallValue(tx, name)) ?? '{}');
  }
  const renew = (isFirst: boolean) =>
    db.write(async (tx) => {
      const lease = await readLease(tx);
      const isFree = isFirst && Math.abs(clock.now() - (lease.renewedAt ?? 0)) > leaseLength;
      if (lease.holder !== holder && !isFree) throw new StartupError(busy(backup));
      await setInstallValue(tx, name, JSON.stringify({ holder, renewedAt: clock.now() }));
    });
  await renew(true);
  const timer = setInterval(() => renew(false).catch(() => {}), 20 * second);
  return {
    confirm: () => renew(false),
    release() {
      clearInterval(timer);
      return db.write(async (tx) => {
        if ((await readLease(tx)).holder === holder) await deleteInstallValue(tx, name);
      });
    },
  };
}

async function markAsOwn({ db, settings }: Services, backup: Backup): Promise<void> {
  const { backupKey, secretKey, dataDir } = settings;
  const installId = (await findInstallValue(db.read, 'id')) as string;
  const owner = await readText(backup.raw, ownerFile);
  if (owner && owner !== installId) throw new StartupError(`${backup.name} holds the backups of another install.`);
  if (backupKey && !backup.isEncrypted) {
    throw new StartupError(
      `HOLDFAST_BACKUP_KEY is set, but ${backup.name} was begun without encryption. Back up to a new place.`,
    );
  }
  if (!owner) {
    if (backupKey) await writeText(backup.raw, keyProofFile, keyProofOf(backupKey));
    await writeText(backup.raw, ownerFile, installId);
  }
  if (secretKey) return;
  const secret = await readTextIfPresent(join(dataDir, secretFile));
  if (!secret) throw new StartupError(`The secret key ${join(dataDir, secretFile)} is missing.`);
  await writeText(backup.files, secretFile, secret);
}
