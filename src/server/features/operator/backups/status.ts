import type { BackupStatus } from '../../../../contract/backups.js';
import { formatTimestamp, parseTimestamp } from '../../../../contract/time.js';
import { second } from '../../../platform/clock.js';
import {
  deleteInstallValue,
  findInstallValue,
  type Reader,
  setInstallValue,
  type Tx,
} from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';
import { backupJob } from './job.js';
import { nameOfPlace } from './open-backup.js';

const lastGoodName = 'backup_last_good';
const lastFailureName = 'backup_last_failure';

export function recordGoodBackup({ db, settings }: Services, good: NonNullable<BackupStatus['lastGood']>) {
  return db.write(async (tx) => {
    await setInstallValue(tx, lastGoodName, JSON.stringify(good));
    // A good backup to another place says nothing about the scheduled ones.
    if (!settings.backupUrl || nameOfPlace(settings.backupUrl) === good.place)
      await deleteInstallValue(tx, lastFailureName);
  });
}

export async function recordFailure({ clock }: Services, tx: Tx, cause: string): Promise<void> {
  await setInstallValue(tx, lastFailureName, JSON.stringify({ failedAt: formatTimestamp(clock.now()), cause }));
}

export const findOpenBackupJob = (db: Reader) =>
  db
    .selectFrom('jobs')
    .select('id')
    .where('workspace_id', 'is', null)
    .where('status', 'in', ['queued', 'running'])
    .where('type', '=', backupJob.type)
    .executeTakeFirst();

export async function readBackupStatus({ db, clock, settings }: Services): Promise<BackupStatus> {
  const read = async (name: string) => JSON.parse((await findInstallValue(db.read, name)) ?? 'null');
  const { backupUrl, backupEvery, backupKeep, backupKey } = settings;
  const lastGood: BackupStatus['lastGood'] = await read(lastGoodName);
  const age = lastGood ? clock.now() - parseTimestamp(lastGood.takenAt) : 0;
  return {
    schedule: backupUrl
      ? { place: nameOfPlace(backupUrl), everySeconds: backupEvery / second, keep: backupKeep, encrypted: !!backupKey }
      : null,
    lastGood,
    lastFailure: backupUrl ? await read(lastFailureName) : null,
    running: (await findOpenBackupJob(db.read)) !== undefined,
    overdue: backupUrl !== undefined && age > 2 * backupEvery,
  };
}
