import { day, second } from '../../../platform/clock.js';
import { prepared, type Tx } from '../../../platform/db/index.js';
import type { Chore } from '../../../platform/jobs/index.js';
import { notify } from '../../alerts/notifications/index.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import { type FileRow, findFile, findRevision, isClean, promoteRevision } from '../files/index.js';
import { endSchedule, queueSwitch, waitingSchedules } from './rows.js';
import type { ScheduleRow } from './tables.js';

const scanPatience = day;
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
  const file = await findFile(tx, fileId);
  const now = services.clock.now();
  const held = new Map<string, ScheduleRow>();
  for (;;) {
    const schedule = (await waitingSchedules(tx, fileId)).find((row) => row.publish_at <= now && !held.has(row.id));
    if (!schedule) return;
    const revision = await findRevision(tx, fileId, schedule.number);
    if (!file || !revision) await endSchedule(tx, schedule.id, 'cancelled');
    else if (revision.scan_status === 'infected') await giveUp(services, tx, file, schedule, 'it holds malware');
    else if (hasWaitedTooLong(schedule, now)) await giveUp(services, tx, file, schedule, 'its scan took too long');
    else if (isClean(revision.scan_status)) {
      // Publishing these afterwards would undo a switch that was meant to follow them.
      for (const earlier of held.values()) await giveUp(services, tx, file, earlier, 'a later schedule came first');
      held.clear();
      await publish(services, tx, schedule);
    } else {
      const change = { status: 'processing' as const, check_at: now + scanPoll };
      await tx.updateTable('schedules').set(change).where('id', '=', schedule.id).execute();
      held.set(schedule.id, schedule);
    }
  }
}

const hasWaitedTooLong = ({ status, publish_at, rollback_at }: ScheduleRow, now: number): boolean =>
  status === 'processing' && now >= Math.min(publish_at + scanPatience, rollback_at ?? Number.POSITIVE_INFINITY);

const authorOf = (row: ScheduleRow): WorkspaceActor => ({
  workspaceId: row.workspace_id,
  userId: row.user_id,
  keyId: row.key_id,
});

async function publish(services: Services, tx: LockedTx, schedule: ScheduleRow): Promise<void> {
  const { file_id, number, rollback_number, rollback_at } = schedule;
  const by = authorOf(schedule);
  if (rollback_number !== null && rollback_at !== null) {
    await queueSwitch(services, tx, by, { file_id, number: rollback_number, publish_at: rollback_at });
  }
  await promoteRevision(services, tx, by, { assetId: file_id, number });
  await endSchedule(tx, schedule.id, 'done');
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
