import type { AnalyticsSummary, SeriesPoint, TopFile } from '../../../../contract/analytics.js';
import { formatTimestamp } from '../../../../contract/time.js';
import { type Reader, total } from '../../../platform/db/index.js';
import { getWorkspace } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { deletedFiles } from './deleted-files.js';
import { type Counts, wholeWorkspace } from './tables.js';
import { percent, type Window } from './windows.js';

const rowsIn = (db: Reader, { workspaceId, span, start }: Window) =>
  db
    .selectFrom('traffic')
    .where('workspace_id', '=', workspaceId)
    .where('span', '=', span)
    .where('starts_at', '>=', start);

const totalsIn = (db: Reader, window: Window) =>
  rowsIn(db, window).select((eb) => [
    total('requests').as('requests'),
    total('bytes').as('bytes'),
    total('hits').as('hits'),
    total('errors').as('errors'),
    total('missing').as('missing'),
    eb.fn.max('p95_ms').as('p95_ms'),
  ]);

const figuresOf = ({ requests, bytes, hits, errors, p95_ms }: Counts & { p95_ms: number | null }) => ({
  requests,
  bandwidthBytes: bytes,
  cacheHitRate: percent(hits, requests),
  errors,
  p95Ms: p95_ms ?? 0,
});

export async function summarize({ db }: Services, window: Window): Promise<AnalyticsSummary> {
  const totals = await totalsIn(db.read, window).where('asset_id', '=', wholeWorkspace).executeTakeFirstOrThrow();
  const count = db.read
    .selectFrom('files')
    .select((eb) => eb.fn.countAll<number>().as('count'))
    .where('workspace_id', '=', window.workspaceId);
  // Each of these is answered from an index alone, which one count of the files outside the trash would not be.
  const [[all], [trashed]] = await Promise.all([
    db.report(count),
    db.report(count.where('trashed_at', 'is not', null)),
  ]);
  return {
    range: window.range,
    ...figuresOf(totals),
    actionableDeliveryIssues: { missingFileOrRevision: totals.missing },
    errorRate: percent(totals.errors, totals.requests, 4),
    storedBytes: (await getWorkspace(db.read, window.workspaceId)).used_bytes,
    objectCount: (all?.count ?? 0) - (trashed?.count ?? 0),
  };
}

const quiet = { requests: 0, bytes: 0, hits: 0, errors: 0, missing: 0, p95_ms: 0 };

export async function seriesOf({ db }: Services, window: Window, assetId = wholeWorkspace): Promise<SeriesPoint[]> {
  const rows = await rowsIn(db.read, window).selectAll().where('asset_id', '=', assetId).execute();
  return Array.from({ length: window.points }, (_, index) => {
    const at = window.start + index * window.step;
    const row = rows.find(({ starts_at }) => starts_at === at) ?? quiet;
    return {
      at: formatTimestamp(at).slice(0, 19),
      ...figuresOf(row),
      cacheHits: row.hits,
      missingFileOrRevision: row.missing,
    };
  });
}

export async function topFiles({ db }: Services, window: Window, limit: number): Promise<TopFile[]> {
  const byFile = totalsIn(db.read, window)
    .select('asset_id')
    .where('asset_id', '>', wholeWorkspace)
    .groupBy('asset_id');
  const rows = await db.report(byFile.orderBy(total('requests'), 'desc').orderBy('asset_id').limit(limit));
  if (rows.length === 0) return [];
  const ids = rows.map((row) => row.asset_id);
  const files = await db.read
    .selectFrom('files')
    .selectAll()
    .where('id', 'in', ids)
    .where('trashed_at', 'is', null)
    .execute();
  const gone = await deletedFiles(db.read, ids);
  return rows.map((row) => {
    const file = files.find(({ id }) => id === row.asset_id);
    return {
      assetId: row.asset_id,
      bucketId: file?.bucket_id ?? null,
      name: file?.name ?? gone.get(row.asset_id)?.name ?? 'Deleted file',
      path: file?.key ?? null,
      visibility: file?.visibility ?? 'private',
      ...figuresOf(row),
      missingFileOrRevision: row.missing,
    };
  });
}
