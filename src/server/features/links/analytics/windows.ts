import { sql } from 'kysely';
import type { AnalyticsRange } from '../../../../contract/analytics.js';
import { fail } from '../../../http/errors.js';
import { day, hour } from '../../../platform/clock.js';
import { deleteBatch, prune } from '../../../platform/db/index.js';
import { on } from '../../../platform/hooks.js';
import type { Chore } from '../../../platform/jobs/index.js';
import { workspaceClearing } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import type { Span } from './tables.js';

const shapes: Record<AnalyticsRange, { span: Span; step: number; points: number }> = {
  '24h': { span: 'hour', step: hour, points: 24 },
  '7d': { span: 'day', step: day, points: 7 },
  '30d': { span: 'day', step: day, points: 30 },
};

export type Window = (typeof shapes)[AnalyticsRange] & { range: AnalyticsRange; start: number; workspaceId: string };

/** Whole UTC hours or days, ending with the one that is still filling. */
export function windowOf({ clock }: Services, workspaceId: string, text: string): Window {
  if (!Object.hasOwn(shapes, text)) fail(422, 'range must be 24h, 7d or 30d');
  const range = text as AnalyticsRange;
  const { step, points } = shapes[range];
  return { ...shapes[range], range, workspaceId, start: (Math.floor(clock.now() / step) - points + 1) * step };
}

export const limitUpTo = (max: number, limit: number): number =>
  limit >= 1 && limit <= max ? limit : fail(422, `limit must be from 1 to ${max}`);

export const percent = (part: number, whole: number, decimals = 2): number =>
  whole === 0 ? 0 : Number(((part * 100) / whole).toFixed(decimals));

export const pruneRollups = ({ db, clock }: Services): Chore => ({
  name: 'prune-rollups',
  every: hour,
  async run(signal) {
    const hours = clock.now() - 2 * day;
    const days = clock.now() - 32 * day;
    for (const expired of [
      sql<boolean>`span = 'hour' and starts_at < ${hours}`,
      sql<boolean>`span = 'day' and starts_at < ${days}`,
    ]) {
      await prune(db, 'traffic', expired, signal);
      await prune(db, 'traffic_sources', expired, signal);
    }
    await prune(db, 'admitted_sources', sql`starts_at < ${hours}`, signal);
  },
});

export const clearRollups = on(workspaceClearing, async (tx, { workspaceId }) => {
  const own = sql<boolean>`workspace_id = ${workspaceId}`;
  return (await deleteBatch(tx, 'traffic', own)) || deleteBatch(tx, 'traffic_sources', own);
});
