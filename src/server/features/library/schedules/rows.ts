import { insertRow, type Reader, type Tx } from '../../../platform/db/index.js';
import { newId } from '../../../platform/ids.js';
import type { WorkspaceActor } from '../../core/events/index.js';
import type { Services } from '../../feature.js';
import type { FileRow } from '../files/index.js';
import type { ScheduleRow } from './tables.js';

/** In the order in which they take effect. */
export function waitingSchedules(db: Reader, fileId: string): Promise<ScheduleRow[]> {
  return db
    .selectFrom('schedules')
    .selectAll()
    .where('file_id', '=', fileId)
    .where('check_at', 'is not', null)
    .orderBy('publish_at')
    .orderBy('id')
    .execute();
}

type Switch = Pick<ScheduleRow, 'file_id' | 'number' | 'publish_at'> &
  Partial<Pick<ScheduleRow, 'rollback_number' | 'rollback_at' | 'rolls_back_if_unchanged'>>;

export async function queueSwitch({ clock }: Services, tx: Tx, by: WorkspaceActor, change: Switch): Promise<string> {
  const id = newId();
  await insertRow(tx, 'schedules', {
    rolls_back_if_unchanged: 0,
    ...change,
    id,
    workspace_id: by.workspaceId,
    status: 'queued',
    check_at: change.publish_at,
    user_id: by.userId,
    key_id: by.keyId,
    created_at: clock.now(),
  });
  return id;
}

/** Ties a rollback to the file as it is now. */
export async function skipIfChanged(tx: Tx, id: string, file: FileRow): Promise<void> {
  await tx.updateTable('schedules').set({ expected_validator: file.validator_at }).where('id', '=', id).execute();
}

export async function endSchedule(
  tx: Tx,
  id: string,
  status: 'done' | 'skipped' | 'failed' | 'cancelled',
): Promise<void> {
  await tx.updateTable('schedules').set({ status, check_at: null }).where('id', '=', id).execute();
}
