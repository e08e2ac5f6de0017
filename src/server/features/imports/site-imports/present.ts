import type { SiteMedia, SiteScan, SiteScanDetail } from '../../../../contract/site-imports.js';
import { formatTimestamp } from '../../../../contract/time.js';
import type { Reader } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';
import { bucketSettingsOf, findBucket } from '../../library/buckets/index.js';
import { type FileRow, isPublic } from '../../library/files/index.js';
import { linkTo, type MapSource, namesOf, toMapEntries } from '../importer/index.js';
import { mediaOf } from './queries.js';
import type { PendingImport, SiteScanRow } from './tables.js';

const privateWarning =
  'The destination is private, so the new links will not open for visitors. Make the bucket or its files public before you redirect to them.';

export const toScan = (row: SiteScanRow): SiteScan => ({
  id: row.id,
  url: row.url,
  status: row.status,
  maxPages: row.max_pages,
  pagesScanned: row.pages_scanned,
  mediaFound: row.media_found,
  progress:
    row.status === 'importing' ? Math.floor((100 * row.imports_ended) / (row.imports_asked || 1)) : row.progress,
  error: row.error,
  createdAt: formatTimestamp(row.created_at),
  updatedAt: formatTimestamp(row.updated_at),
});

export async function listScans(db: Reader, workspaceId: string): Promise<SiteScan[]> {
  const scans = db.selectFrom('site_scans').selectAll().where('workspace_id', '=', workspaceId);
  return (await scans.orderBy('created_at', 'desc').orderBy('id', 'desc').limit(100).execute()).map(toScan);
}

async function isBoundForPrivate(db: Reader, pending: (string | null)[]): Promise<boolean> {
  for (const text of new Set(pending)) {
    const bucket = text ? await findBucket(db, (JSON.parse(text) as PendingImport).bucketId) : undefined;
    if (bucket?.is_private && !bucketSettingsOf(bucket).default_public) return true;
  }
  return false;
}

type Placed = { trashed_at: number | null; visibility: FileRow['visibility'] | null; is_private: number | null };

const isClosed = ({ trashed_at, visibility, is_private }: Placed): boolean =>
  trashed_at === null && visibility !== null && is_private !== null && !isPublic(visibility, is_private);

/** Blames the destination only where the bucket is the cause, and otherwise names the files. */
async function warningFor(db: Reader, rows: (Placed & { key: string | null; pending: string | null })[]) {
  const closed = rows.filter(isClosed);
  const pending = rows.map((row) => row.pending);
  if (closed.some(({ visibility }) => visibility === 'inherit') || (await isBoundForPrivate(db, pending)))
    return privateWarning;
  const keys = [...new Set(closed.map(({ key }) => key as string))];
  if (keys.length === 0) return null;
  const verdict = keys.length === 1 ? 'is private, so its new link' : 'are private, so their new links';
  return `${namesOf(keys)} ${verdict} will not open for visitors.`;
}

export async function describeScan(services: Services, scan: SiteScanRow): Promise<SiteScanDetail> {
  const { db } = services;
  const rows = await db.report(
    mediaOf(db.read, scan.id)
      .selectAll('site_media')
      .select(['files.key', 'files.trashed_at', 'files.visibility', 'buckets.is_private'])
      .orderBy('reference_count', 'desc')
      .orderBy('url'),
  );
  const media = rows.map((row): SiteMedia => {
    const fileId = row.is_private === null ? null : row.file_id;
    const assetId = row.trashed_at === null ? fileId : null;
    const ended = assetId ? 'imported' : row.error && !row.broken ? 'failed' : null;
    return {
      id: row.id,
      originalUrl: row.url,
      mediaType: row.media_type,
      contentType: row.content_type,
      byteSize: row.byte_size,
      statusCode: row.status_code,
      broken: row.broken === 1,
      pageUrls: JSON.parse(row.page_urls),
      references: row.reference_count,
      importedAssetId: assetId,
      newUrl: assetId && linkTo(services, assetId),
      trashedAssetId: assetId ? null : fileId,
      isPrivate: isClosed(row),
      importStatus: row.pending ? 'pending' : ended,
      error: row.error,
    };
  });
  return { ...toScan(scan), media, skipped: JSON.parse(scan.skipped), warning: await warningFor(db.read, rows) };
}

/** Media that nobody chose to import are no part of the map. */
export async function mapOf({ db }: Services, scan: SiteScanRow): Promise<MapSource> {
  const rows = await db.report(
    mediaOf(db.read, scan.id)
      .select(['url', 'files.id', 'files.key', 'files.trashed_at', 'files.visibility', 'buckets.is_private'])
      .where((eb) => eb.or([eb('file_id', 'is not', null), eb('error', 'is not', null).and('broken', '=', 0)]))
      .orderBy('url'),
  );
  return { entries: [toMapEntries(rows)], host: scan.host };
}
