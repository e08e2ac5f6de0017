import { sql } from 'kysely';
import { day, hour } from '../../../platform/clock.js';
import { prune } from '../../../platform/db/index.js';
import type { Chore } from '../../../platform/jobs/index.js';
import type { Services } from '../../feature.js';

/** Longer than any billing period, since an event's id is what keeps a threshold from firing twice in one. */
export const eventRetention = 45 * day;

export const pruneEvents = ({ db, clock }: Services): Chore => ({
  name: 'prune-events',
  every: hour,
  run: (signal) => prune(db, 'events', sql`created_at < ${clock.now() - eventRetention}`, signal),
});
