import type { ScheduledRevision } from '../../../../contract/schedules.js';
import { formatTimestamp } from '../../../../contract/time.js';
import { fail } from '../../../http/errors.js';
import type { Reader, Tx } from '../../../platform/db/index.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { lockWorkspace } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import { type FileRow, findFile, getFile, getRevision } from '../files/index.js';
import { endSchedule, queueSwitch, waitingSchedules } from './rows.js';
import type { ScheduleRow } from './tables.js';

const maxPerFile = 100;

export interface NewSchedule {
  assetId: string;
  version: number;
  publishAt: number;
  /** When the revision that is current now returns. */
  rollbackAt: number | null;
  rollbackIfUnchanged: boolean;
}

export async function scheduleRevision(
  services: Services,
  tx: Tx,
  by: WorkspaceActor,
  wanted: NewSchedule,
): Promise<string> {
  const { version, publishAt, rollbackAt } = wanted;
  await lockWorkspace(tx, by.workspaceId);
  const file = await getFile(tx, by.workspaceId, wanted.assetId);
  const revision = await getRevision(tx, file, version);
  if (revision.scan_status === 'infected') fail(409, 'A revision that holds malware cannot be scheduled');
  if ((await waitingSchedules(tx, file.id)).length >= maxPerFile) {
    fail(409, `A file can have ${maxPerFile} schedules at a time; cancel one first`);
  }
  const id = await queueSwitch(services, tx, by, {
    file_id: file.id,
    number: version,
    publish_at: publishAt,
    rollback_number: rollbackAt === null ? null : file.current_number,
    rollback_at: rollbackAt,
    rolls_back_if_unchanged: rollbackAt !== null && wanted.rollbackIfUnchanged ? 1 : 0,
  });
  const metadata = {
    jobId: id,
    version,
    publishAt: formatTimestamp(publishAt),
    rollbackAt: formatTimestamp(rollbackAt),
  };
  await recordAudit(services, tx, by, { action: 'asset.revision_schedule', asset: file, metadata });
  return id;
}

export async function listSchedules(db: Reader, workspaceId: string, assetId: string): Promise<ScheduledRevision[]> {
  const file = await getFile(db, workspaceId, assetId);
  return (await waitingSchedules(db, file.id)).map((row) => ({
    id: row.id,
    version: row.number,
    publishAt: formatTimestamp(row.publish_at),
    rollbackAt: formatTimestamp(row.rollback_at),
    rollbackIfUnchanged: row.rolls_back_if_unchanged === 1 || row.expected_validator !== null,
    status: row.status === 'processing' ? 'processing' : 'queued',
  }));
}

export async function cancelSchedule(services: Services, tx: Tx, by: WorkspaceActor, assetId: string, id: string) {
  await lockWorkspace(tx, by.workspaceId);
  const file = await getFile(tx, by.workspaceId, assetId);
  const query = tx.selectFrom('schedules').selectAll().where('id', '=', id.toLowerCase());
  const schedule = (await query.where('file_id', '=', file.id).executeTakeFirst()) ?? fail(404, 'Schedule not found');
  if (schedule.status !== 'queued')
    fail(409, `Only a queued schedule can be cancelled; this one is ${schedule.status}`);
  await cancel(services, tx, by, file, schedule);
}

/** Cancels a schedule unless it has ended, even one that is due and waits for a scan. */
export async function withdrawSchedule(
  services: Services,
  tx: LockedTx,
  by: WorkspaceActor,
  fileId: string,
  id: string,
) {
  const schedule = (await waitingSchedules(tx, fileId)).find((row) => row.id === id);
  const file = schedule && (await findFile(tx, fileId));
  if (file) await cancel(services, tx, by, file, schedule);
}

async function cancel(
  services: Services,
  tx: Tx,
  by: WorkspaceActor,
  file: FileRow,
  schedule: ScheduleRow,
): Promise<void> {
  await endSchedule(tx, schedule.id, 'cancelled');
  const metadata = { jobId: schedule.id, version: schedule.number };
  await recordAudit(services, tx, by, { action: 'asset.revision_schedule_cancel', asset: file, metadata });
}
