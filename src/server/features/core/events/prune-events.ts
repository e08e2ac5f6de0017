import { sql } from 'kysely';
import { day, hour } from '../../../platform/clock.js';
import { deleteBatch, prune, type Tx } from '../../../platform/db/index.js';
import type { Chore } from '../../../platform/jobs/index.js';
import type { Services } from '../../feature.js';

/** Longer than any billing period, since an event's id is what keeps a threshold from firing twice in one. */
export const eventRetention = 45 * day;

export const pruneEvents = ({ db, clock }: Services): Chore => ({
  name: 'prune-events',
  every: hour,
  run: (signal) => prune(db, 'events', sql`created_at < ${clock.now() - eventRetention}`, signal),
});

/** Deletes a bounded number of a workspace's audit entries and events; true if there may be more. */
export async function deleteSomeHistory(tx: Tx, workspaceId: string): Promise<boolean> {
  const own = sql<boolean>`workspace_id = ${workspaceId}`;
  return (await deleteBatch(tx, 'audit_entries', own)) || deleteBatch(tx, 'events', own);
}
