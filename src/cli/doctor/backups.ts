import { parseTimestamp } from '../../contract/time.js';
import type { Services } from '../../server/features/feature.js';
import { readBackupStatus } from '../../server/features/operator/backups/index.js';
import { day, hour, minute } from '../../server/platform/clock.js';
import type { Finding } from './check.js';

function formatAge(milliseconds: number): string {
  if (milliseconds < 2 * hour) return `${Math.max(0, Math.floor(milliseconds / minute))} min`;
  return milliseconds < 2 * day ? `${Math.floor(milliseconds / hour)} hours` : `${Math.floor(milliseconds / day)} days`;
}

export async function checkBackups(services: Services): Promise<Finding> {
  const name = 'Backups';
  const { schedule, lastGood, lastFailure, overdue } = await readBackupStatus(services);
  const last = lastGood
    ? `the last good one is ${formatAge(services.clock.now() - parseTimestamp(lastGood.takenAt))} old, in ${lastGood.place}`
    : 'none has been made';
  if (!schedule) return { name, status: 'off', detail: `${last}; set HOLDFAST_BACKUP_URL to schedule them` };
  if (lastFailure) return { name, status: 'problem', detail: `${lastFailure.cause.replace(/\.$/, '')}; ${last}` };
  if (overdue) return { name, status: 'problem', detail: `${last}; is a node with the worker role running?` };
  return { name, status: lastGood ? 'ok' : 'warning', detail: last };
}
