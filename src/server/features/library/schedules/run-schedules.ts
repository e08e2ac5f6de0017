import { day, second } from '../../../platform/clock.js';
import { prepared, type Tx } from '../../../platform/db/index.js';
import type { Chore } from '../../../platform/jobs/index.js';
import { notify } from '../../alerts/notifications/index.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import {
  type FileRow,
  findFile,
  findRevision,
  getFile,
  isClean,
  isKeyAwaited,
  promoteRevision,
} from '../files/index.js';
import { endSchedule, queueSwitch, skipIfChanged, waitingSchedules } from './rows.js';
import type { ScheduleRow } from './tables.js';

const scanTimeout = day;
const scanPoll = 5 * second;

const dueFiles = prepared((db, { now }: { now: number }) =>
  db
    .selectFrom('schedules')
    .innerJoin('workspaces', 'workspaces.id', 'schedules.workspace_id')
    .select(['workspace_id', 'file_id'])
    .distinct()
    .where('check_at', '<=', now)
    .where('deleted_at', 'is', null),
);

export const runSchedules = (services: Services): Chore => ({
  name: 'run-schedules',
  every: second / 2,
  async run(signal) {
    const { db, clock, log } = services;
    for (const { workspace_id, file_id } of await dueFiles(db.read, { now: clock.now() })) {
      if (signal.aborted) return;
      await writeLocked(db, workspace_id, (tx) => runDueSchedules(services, tx, file_id)).catch((error) =>
        log.warn({ file: file_id, err: error }, 'cannot run the schedules of a file'),
      );
    }
  },
});

/**
 * Makes every due switch of a file, in order. They share a transaction with the rows that record them, so a crash
 * neither skips nor repeats one, and after downtime the link never shows the steps between.
 */
async function runDueSchedules(services: Services, tx: LockedTx, fileId: string): Promise<void> {
  const now = services.clock.now();
  const held = new Map<string, ScheduleRow>();
  for (;;) {
    const schedule = (await waitingSchedules(tx, fileId)).find((row) => row.publish_at <= now && !held.has(row.id));
    if (!schedule) return;
    const file = await findFile(tx, fileId);
    const revision = await findRevision(tx, fileId, schedule.number);
    const isConditional = schedule.expected_validator !== null;
    // What falls due while its file is in the trash is dropped.
    if (!file || !revision) await endSchedule(tx, schedule.id, 'cancelled');
    else if (isConditional && schedule.expected_validator !== file.validator_at)
      await skip(services, tx, file, schedule);
    // Whether that upload counts as a later edit shows once it has landed or been refused.
    else if (isConditional && (await isKeyAwaited(tx, file.bucket_id, file.key))) return;
    else if (revision.scan_status === 'infected') await giveUp(services, tx, file, schedule, 'it holds malware');
    else if (hasWaitedTooLong(schedule, now)) await giveUp(services, tx, file, schedule, 'its scan took too long');
    else if (isClean(revision.scan_status)) {
      // Publishing these afterwards would undo a switch that was meant to follow them.
      for (const earlier of held.values()) await giveUp(services, tx, file, earlier, 'a later schedule came first');
      held.clear();
      await publish(services, tx, file, schedule);
    } else {
      const change = { status: 'processing' as const, check_at: now + scanPoll };
      await tx.updateTable('schedules').set(change).where('id', '=', schedule.id).execute();
      held.set(schedule.id, schedule);
    }
  }
}

const hasWaitedTooLong = ({ status, publish_at, rollback_at }: ScheduleRow, now: number): boolean =>
  status === 'processing' && now >= Math.min(publish_at + scanTimeout, rollback_at ?? Number.POSITIVE_INFINITY);

const authorOf = (row: ScheduleRow): WorkspaceActor => ({
  workspaceId: row.workspace_id,
  userId: row.user_id,
  keyId: row.key_id,
});

async function publish(services: Services, tx: LockedTx, file: FileRow, schedule: ScheduleRow): Promise<void> {
  const { file_id, number, rollback_number, rollback_at, rolls_back_if_unchanged } = schedule;
  const by = authorOf(schedule);
  await promoteRevision(services, tx, by, { assetId: file_id, number });
  await endSchedule(tx, schedule.id, 'done');
  if (rollback_number === null || rollback_at === null) return;
  // Respecting later edits includes those that were made while the schedule waited.
  const back = rolls_back_if_unchanged && file.current_number !== number ? file.current_number : rollback_number;
  const id = await queueSwitch(services, tx, by, { file_id, number: back, publish_at: rollback_at });
  if (rolls_back_if_unchanged) await skipIfChanged(tx, id, await getFile(tx, by.workspaceId, file_id));
}

async function skip(services: Services, tx: Tx, file: FileRow, schedule: ScheduleRow): Promise<void> {
  await endSchedule(tx, schedule.id, 'skipped');
  await recordAudit(services, tx, authorOf(schedule), {
    action: 'asset.revision_rollback_skip',
    asset: file,
    metadata: { jobId: schedule.id, version: schedule.number, currentVersion: file.current_number },
  });
  await notify(services, tx, {
    workspaceId: file.workspace_id,
    kind: 'schedule.skipped',
    title: `${file.name} was not rolled back`,
    body: `Revision ${file.current_number} was published in the meantime, so it stays instead of revision ${schedule.number}.`,
    path: `/files/${file.id}`,
    resource: { assetId: file.id, jobId: schedule.id },
  });
}

async function giveUp(services: Services, tx: Tx, file: FileRow, schedule: ScheduleRow, reason: string) {
  await endSchedule(tx, schedule.id, 'failed');
  await recordAudit(services, tx, authorOf(schedule), {
    action: 'asset.revision_schedule_fail',
    asset: file,
    success: false,
    metadata: { jobId: schedule.id, version: schedule.number, reason },
  });
  await notify(services, tx, {
    workspaceId: file.workspace_id,
    kind: 'schedule.failed',
    title: `A scheduled revision of ${file.name} was not published`,
    body: `Revision ${schedule.number} was skipped, because ${reason}.`,
    path: `/files/${file.id}`,
    resource: { assetId: file.id, jobId: schedule.id },
  });
}
