import { sql } from 'kysely';
import { day } from '../../../platform/clock.js';
import type { Reader } from '../../../platform/db/index.js';
import { limitError, periodOf, planOf } from '../../core/plans/index.js';
import type { WorkspaceRow } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';

const isOpen = sql`status in ('queued', 'running')`;

/** A scan under way holds all of its `maxPages`; one that has ended counts those that it read. */
export async function scanPagesOf({ clock }: Services, db: Reader, workspace: WorkspaceRow) {
  const period = periodOf(workspace, clock.now());
  const { used, reserved } = await db
    .selectFrom('site_scans')
    .select([
      sql<number>`coalesce(sum(case when ${isOpen} then 0 else pages_scanned end), 0)`.as('used'),
      sql<number>`coalesce(sum(case when ${isOpen} then max_pages else 0 end), 0)`.as('reserved'),
    ])
    .where('workspace_id', '=', workspace.id)
    .where('created_at', '>=', period.start)
    .executeTakeFirstOrThrow();
  return { used, reserved, resetAt: period.end };
}

/** Binding only with a row from `lockWorkspace`. */
export async function requireAllowance(services: Services, db: Reader, workspace: WorkspaceRow, pages: number) {
  const { siteScansPerDay, scanPagesPerMonth: limit } = planOf(services, workspace);
  const today = await db
    .selectFrom('site_scans')
    .select(({ fn }) => [fn.countAll<number>().as('count'), fn.min<number | null>('created_at').as('oldest')])
    .where('workspace_id', '=', workspace.id)
    .where('created_at', '>', services.clock.now() - day)
    .executeTakeFirstOrThrow();
  if (today.count >= siteScansPerDay) {
    throw limitError(services, workspace, 429, {
      code: 'site_scan_limit',
      message: `The plan allows ${siteScansPerDay} website scans in 24 hours`,
      resource: 'site_scans',
      usage: today.count,
      limit: siteScansPerDay,
      resetAt: (today.oldest ?? services.clock.now()) + day,
    });
  }
  const { used, reserved, resetAt } = await scanPagesOf(services, db, workspace);
  const left = Math.max(0, limit - used - reserved);
  if (pages <= left) return;
  throw limitError(services, workspace, 409, {
    code: 'feature_limit_reached',
    message: `The scan asks for ${pages} pages, and ${left} of the plan's ${limit} are left this month`,
    resource: 'scan_pages',
    usage: used,
    reserved,
    requested: pages,
    limit,
    resetAt,
  });
}
