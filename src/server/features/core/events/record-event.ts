import type { EventType } from '../../../../contract/events.js';
import { prepared, type Tx } from '../../../platform/db/index.js';
import { Hook } from '../../../platform/hooks.js';
import { newId } from '../../../platform/ids.js';
import type { Services } from '../../feature.js';
import type { EventRow } from './tables.js';

export interface WorkspaceEvent {
  id: string;
  workspaceId: string;
  type: EventType;
  data: Record<string, unknown>;
  createdAt: number;
}

export const eventRecorded = new Hook<WorkspaceEvent>('event recorded');

const insertEvent = prepared((db, row: EventRow) =>
  db
    .insertInto('events')
    .values({ id: row.id, workspace_id: row.workspace_id, type: row.type, data: row.data, created_at: row.created_at })
    .onConflict((conflict) => conflict.doNothing())
    .returning('id'),
);

/** Writes an event in the transaction that causes it. An event that is given an `id` is recorded once. */
export async function recordEvent(
  { clock, hooks }: Services,
  tx: Tx,
  given: Pick<WorkspaceEvent, 'workspaceId' | 'type' | 'data'> & { id?: string },
): Promise<void> {
  const event = { ...given, id: given.id ?? `evt_${newId().replaceAll('-', '')}`, createdAt: clock.now() };
  const inserted = await insertEvent(tx, {
    id: event.id,
    workspace_id: event.workspaceId,
    type: event.type,
    data: JSON.stringify(event.data),
    created_at: event.createdAt,
  });
  if (inserted.length > 0) await hooks.fire(tx, eventRecorded, event);
}
