import { sql } from 'kysely';
import { minute } from '../../../platform/clock.js';
import { prune } from '../../../platform/db/index.js';
import type { Chore } from '../../../platform/jobs/index.js';
import type { Services } from '../../feature.js';
import { readChanges } from './read-changes.js';

/** The least time that a notice stays readable after its commit. */
export const noticeRetention = 10 * minute;

/** Rows carry no time, so each run deletes what had been committed when the run before it began. */
export function pruneChanges({ db }: Services): Chore {
  let committedBelow = 0;
  return {
    name: 'prune link changes',
    every: noticeRetention,
    async run(signal) {
      const below = committedBelow;
      const { cursor } = await readChanges(db.read, undefined);
      // The newest row stays, since SQLite numbers the rows of an empty table from 1 again.
      committedBelow = Math.min(cursor.next - (db.dialect === 'sqlite' ? 1 : 0), ...cursor.pending);
      await prune(db, 'link_changes', sql`sequence < ${below}`, signal);
    },
  };
}
