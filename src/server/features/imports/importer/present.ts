import type { Import, ImportFile, ImportFilesQuery } from '../../../../contract/imports.js';
import { formatTimestamp } from '../../../../contract/time.js';
import type { Reader } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';
import { linkTo, type MapEntry, toMapEntries } from './maps/entries.js';
import { filesOf } from './queries.js';
import type { ImportRow } from './tables.js';

export const keptImports = 100;
const entriesPerRead = 2000;

export function toImport(row: ImportRow): Import {
  const { total, imported, updated, unchanged, skipped, failed, waiting_until, error } = row;
  const pending = total - imported - updated - unchanged - skipped - failed;
  return {
    id: row.id,
    bucketId: row.bucket_id,
    path: row.path,
    source: JSON.parse(row.source),
    dryRun: row.is_dry_run === 1,
    status: row.status,
    isListed: row.list_cursor === null,
    counts: { total, pending, imported, updated, unchanged, skipped, failed },
    bytes: {
      total: row.bytes_total,
      done: Math.min(row.bytes_total, row.bytes_done + row.bytes_under_way),
      fetched: row.bytes_fetched,
    },
    waiting: waiting_until === null ? null : { until: formatTimestamp(waiting_until), reason: error ?? '' },
    error: waiting_until === null ? error : null,
    createdAt: formatTimestamp(row.created_at),
    finishedAt: row.finished_at === null ? null : formatTimestamp(row.finished_at),
  };
}

export async function listImports(db: Reader, workspaceId: string): Promise<Import[]> {
  const own = db.selectFrom('imports').selectAll().where('workspace_id', '=', workspaceId).where('scan_id', 'is', null);
  return (await own.orderBy('id', 'desc').limit(keptImports).execute()).map(toImport);
}

export async function listFiles(services: Services, run: ImportRow, { status, limit, cursor }: ImportFilesQuery) {
  let query = filesOf(services.db.read, run.id)
    .select(['import_files.status', 'reason', 'size'])
    .where('position', '>', Number(cursor ?? -1));
  if (status) query = query.where('import_files.status', '=', status);
  const rows = await query.limit(limit + 1).execute();
  const items = rows.slice(0, limit).map((row): ImportFile => {
    const assetId = row.is_private === null ? null : row.id;
    return {
      originalUrl: row.url,
      status: row.status,
      reason: row.reason,
      size: row.size,
      assetId,
      key: assetId && row.key,
      newUrl: assetId && linkTo(services, assetId),
      isTrashed: assetId !== null && row.trashed_at !== null,
    };
  });
  return { items, nextCursor: rows.length > limit ? String(rows[limit - 1]?.position) : null };
}

/** Every listed file that has a file here, whichever run brought it. */
export async function* mapEntriesOf({ db }: Services, run: ImportRow): AsyncIterable<MapEntry[]> {
  for (let start = 0; start < run.total; start += entriesPerRead) {
    const some = filesOf(db.read, run.id).where('position', '>=', start).limit(entriesPerRead);
    yield toMapEntries(await db.report(some));
  }
}
