import { fail } from '../../../http/errors.js';
import { minute } from '../../../platform/clock.js';
import { findInstallValue, lockInstall, setInstallValue, type Tx } from '../../../platform/db/index.js';
import { explainError } from '../../../platform/errors.js';
import { type Chore, handle, type JobHandler } from '../../../platform/jobs/index.js';
import { notifyOperator } from '../../alerts/notifications/index.js';
import type { Services } from '../../feature.js';
import { backUp } from './back-up.js';
import { backupJob } from './job.js';
import { findOpenBackupJob, recordFailure } from './status.js';

const periodName = 'backup_period';

/** Queues a backup unless one is running. One that waits for its next try gets it now. */
export async function startBackup({ db, jobs, settings }: Services): Promise<void> {
  if (!settings.backupUrl) fail(409, 'There is no place for backups. Set HOLDFAST_BACKUP_URL.');
  await db.write(async (tx) => {
    await lockInstall(tx);
    const open = await findOpenBackupJob(tx);
    await (open ? jobs.hurry(tx, open.id) : jobs.enqueue(tx, backupJob, null));
  });
}

/** Periods are counted from 1970, so all nodes agree on them, and daily backups begin at midnight UTC. */
export const queueBackups = ({ db, clock, jobs, settings }: Services): Chore => ({
  name: 'queue-backups',
  every: minute / 4,
  async run() {
    const period = String(Math.floor(clock.now() / settings.backupEvery));
    if (!settings.backupUrl || (await findInstallValue(db.read, periodName)) === period) return;
    // An install that was just made by mistake, as on an unmounted volume, has nothing worth a backup.
    if (!(await db.read.selectFrom('users').select('id').limit(1).executeTakeFirst())) return;
    await db.write(async (tx) => {
      await lockInstall(tx);
      const isNew = await setInstallValue(tx, periodName, period);
      if (isNew && !(await findOpenBackupJob(tx))) await jobs.enqueue(tx, backupJob, null);
    });
  },
});

async function runBackup(services: Services, signal: AbortSignal): Promise<void> {
  const { db, log, settings } = services;
  if (!settings.backupUrl) return;
  try {
    const result = await backUp(services, settings.backupUrl, { keep: settings.backupKeep, signal });
    const { snapshot, copied, problems } = result;
    log.info({ snapshot, blobs: result.blobs, copied }, 'backup made');
    if (problems.length === 0) return;
    // Trying again would not mend them.
    const cause = `The snapshot ${snapshot} lacks ${problems.length} missing or damaged files, which \`holdfast verify\` names`;
    await db.write((tx) => reportFailure(services, tx, cause));
  } catch (error) {
    if (signal.aborted) throw error;
    const cause = explainError(error);
    await db.write((tx) => recordFailure(services, tx, cause));
    throw new Error(cause, { cause: error });
  }
}

async function reportFailure(services: Services, tx: Tx, cause: string): Promise<void> {
  await recordFailure(services, tx, cause);
  await notifyOperator(services, tx, {
    kind: 'backup.failed',
    title: 'The backup failed',
    body: cause,
    path: '/admin',
  });
}

export const runBackups = (services: Services): JobHandler =>
  handle(
    backupJob,
    (_payload, { signal }) => runBackup(services, signal),
    (tx, _payload, cause) => reportFailure(services, tx, cause),
  );
