import { sql } from 'kysely';
import { day, hour } from '../../../platform/clock.js';
import { deleteBatch, prune, type Tx } from '../../../platform/db/index.js';
import type { Chore } from '../../../platform/jobs/index.js';
import type { Services } from '../../feature.js';

/** Longer than any billing period, since an event's id is what keeps a threshold from firing twice in one. */
export const eventRetention = 45 * day;

const auditStep = 200;

export const pruneEvents = ({ db, clock, settings: { auditDays } }: Services): Chore => ({
  name: 'prune-events',
  every: hour,
  async run(signal) {
    await prune(db, 'events', sql`created_at < ${clock.now() - eventRetention}`, signal);
    if (auditDays !== undefined) await db.writeInSteps((tx) => pruneAudit(tx, clock.now() - auditDays * day), signal);
  },
});

/** Ids sort by creation, so the oldest entries are found without an index on their time. Their search rows cascade. */
async function pruneAudit(tx: Tx, before: number): Promise<boolean> {
  const { numDeletedRows } = await tx
    .deleteFrom('audit_entries')
    .where('id', 'in', tx.selectFrom('audit_entries').select('id').orderBy('id').limit(auditStep))
    .where('created_at', '<', before)
    .executeTakeFirst();
  return numDeletedRows > 0n;
}

/** Deletes a bounded number of a workspace's audit entries and events; true if there may be more. */
export async function deleteSomeHistory(tx: Tx, workspaceId: string): Promise<boolean> {
  const own = sql<boolean>`workspace_id = ${workspaceId}`;
  return (await deleteBatch(tx, 'audit_entries', own)) || deleteBatch(tx, 'events', own);
}
