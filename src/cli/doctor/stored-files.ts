import type { Services } from '../../server/features/feature.js';
import { readScrubStatus } from '../../server/features/library/scrub/index.js';
import type { Finding } from './check.js';

export async function checkStoredFiles(services: Services): Promise<Finding> {
  const name = 'Stored files';
  const { damagedCount, periodDays, overdue, progress, lastCompletedAt } = await readScrubStatus(services);
  if (damagedCount > 0) {
    const detail = `${damagedCount} missing or damaged; \`holdfast verify --repair BACKUP\` puts good copies back`;
    return { name, status: 'problem', detail };
  }
  if (periodDays === 0) return { name, status: 'off', detail: 'set HOLDFAST_SCRUB_DAYS to have them checked' };
  const share = `${Math.floor(progress * 100)}%`;
  if (overdue) {
    const detail = `the scrub is overdue, at ${share}; run a node with the worker role, or raise HOLDFAST_SCRUB_DAYS`;
    return { name, status: 'warning', detail };
  }
  const last = lastCompletedAt ? `; the last one ended on ${lastCompletedAt.slice(0, 10)}` : '';
  return { name, status: 'ok', detail: `no damage is known; the ${periodDays}-day scrub is at ${share}${last}` };
}
