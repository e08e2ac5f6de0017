import type { SiteImportRequest } from '../../../../contract/site-imports.js';
import { fail } from '../../../http/errors.js';
import type { Tx } from '../../../platform/db/index.js';
import { type Listener, on } from '../../../platform/hooks.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { findWorkspace, lockWorkspace } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { getBucket } from '../../library/buckets/index.js';
import { normalizeFolder } from '../../library/files/index.js';
import { siteOf } from '../fetching/index.js';
import { addOrigins, fileEnded, importEnded, queueImport, type UrlFile, urlFile } from '../importer/index.js';
import { findScan, lockOwnScan, lockScan, mediaOf, updateScan } from './queries.js';
import type { PendingImport, SiteScanRow } from './tables.js';

/** The ids, of those asked for, that are neither imported nor on their way. */
async function chooseMedia(tx: Tx, scanId: string, mediaIds?: string[]): Promise<string[]> {
  const rows = await mediaOf(tx, scanId)
    .select(['site_media.id', 'broken', 'pending', 'trashed_at', 'buckets.id as home'])
    .execute();
  const byId = new Map(rows.map((row) => [row.id, row]));
  const chosen = mediaIds?.map((id) => {
    const row = byId.get(id.toLowerCase()) ?? fail(422, `The scan has no media with the id ${id}`);
    return row.broken ? fail(422, `The media ${id} is broken, and cannot be imported`) : row;
  });
  return [...new Set(chosen ?? rows)]
    .filter((row) => !row.broken && !row.pending && (!row.home || row.trashed_at !== null))
    .map((row) => row.id);
}

/** Release 1.0 kept no origins, but its scans know which file each URL became. */
async function recallEarlierImports(tx: Tx, scan: SiteScanRow, { bucketId, folder }: PendingImport): Promise<void> {
  const rows = await tx
    .selectFrom('site_media')
    .innerJoin('site_scans', 'site_scans.id', 'site_media.scan_id')
    .innerJoin('files', 'files.id', 'site_media.file_id')
    .leftJoin('revisions', (join) => join.onRef('revisions.file_id', '=', 'files.id').on('number', '=', 1))
    .leftJoin('import_origins', 'import_origins.file_id', 'files.id')
    .select(['site_media.url', 'files.id', 'files.key', 'revisions.sha256'])
    .where('site_scans.workspace_id', '=', scan.workspace_id)
    .where('files.bucket_id', '=', bucketId)
    .where('import_origins.id', 'is', null)
    .where('site_media.url', 'in', tx.selectFrom('site_media').select('url').where('scan_id', '=', scan.id))
    .orderBy('site_scans.created_at', 'desc')
    .execute();
  const files = rows
    .filter(({ key }) => key.startsWith(folder))
    .map(({ url, id, sha256 }) => ({ origin: urlFile(url).origin, file_id: id, sha256: sha256 ?? '' }));
  await addOrigins(tx, { bucket_id: bucketId, path: folder }, files);
}

/** Hands media to the importer. Files of other hosts go under a folder with the host's name. */
async function handOver(
  services: Services,
  tx: Tx,
  scan: SiteScanRow,
  ids: string[],
  to: PendingImport,
  restoreTrashed: boolean,
) {
  const rows = await tx
    .selectFrom('site_media')
    .select(['id', 'url', 'page_urls'])
    .where('id', 'in', ids)
    .orderBy('id')
    .execute();
  const files = rows.map(({ id, url, page_urls }): UrlFile => {
    const { host, hostname } = new URL(url);
    const folder = siteOf(host) === siteOf(scan.host) ? '' : `${hostname}/`;
    return { ...urlFile(url), folder, reference: id, referrer: JSON.parse(page_urls)[0] ?? scan.url };
  });
  await recallEarlierImports(tx, scan, to);
  const by = { workspaceId: scan.workspace_id, userId: to.userId, keyId: to.keyId };
  const place = { bucketId: to.bucketId, path: to.folder, scanId: scan.id };
  const run = await queueImport(services, tx, by, {
    ...place,
    source: { type: 'urls', files },
    dryRun: false,
    restoreTrashed,
  });
  const pending = JSON.stringify({ ...to, importId: run.id } satisfies PendingImport);
  await tx.updateTable('site_media').set({ pending, error: null }).where('id', 'in', ids).execute();
}

/** While an import is under way, another request adds to it. */
export function startImport(services: Services, by: WorkspaceActor, id: string, request: SiteImportRequest) {
  const { workspaceId, userId, keyId } = by;
  const folder = normalizeFolder(request.path, 'Invalid import path');
  return services.db.write(async (tx) => {
    const scan = await lockOwnScan(tx, by, id);
    const { status } = scan;
    if (status !== 'complete' && status !== 'importing' && !(status === 'cancelled' && scan.media_found > 0)) {
      fail(409, `The scan has nothing to import: it is ${status}`);
    }
    const { id: bucketId } = await getBucket(tx, workspaceId, request.bucketId);
    const ids = await chooseMedia(tx, scan.id, request.mediaIds);
    if (ids.length === 0)
      return status === 'importing' ? scan : updateScan(services, tx, scan, { status: 'complete', progress: 100 });
    await handOver(services, tx, scan, ids, { bucketId, folder, userId, keyId }, request.restoreTrashed);
    const metadata = { scanId: scan.id, bucketId, path: folder, files: ids.length };
    await recordAudit(services, tx, by, { action: 'migration.site_import_start', metadata });
    const { imports_asked, imports_ended } = status === 'importing' ? scan : { imports_asked: 0, imports_ended: 0 };
    const counts = { imports_asked: imports_asked + ids.length, imports_ended };
    return updateScan(services, tx, scan, { status: 'importing', error: null, ...counts });
  });
}

/** The media that are on their way, by what is stored in their `pending`. */
async function pendingOf(tx: Tx, scanId: string): Promise<{ to: PendingImport; ids: string[] }[]> {
  const rows = await tx
    .selectFrom('site_media')
    .select(['id', 'pending'])
    .where('scan_id', '=', scanId)
    .where('pending', 'is not', null)
    .execute();
  return [...new Set(rows.map(({ pending }) => pending as string))].map((text) => ({
    to: JSON.parse(text),
    ids: rows.filter(({ pending }) => pending === text).map(({ id }) => id),
  }));
}

/** For an import that release 1.0 queued and did not finish. */
export function resumeOldImport(services: Services, scanId: string): Promise<void> {
  return services.db.write(async (tx) => {
    const workspaceId = (await findScan(tx, scanId))?.workspace_id;
    if (!workspaceId || !(await findWorkspace(tx, workspaceId))) return;
    await lockWorkspace(tx, workspaceId);
    const scan = await lockScan(tx, scanId);
    if (scan?.status !== 'importing') return;
    const groups = await pendingOf(tx, scanId);
    for (const { to, ids } of groups) if (!to.importId) await handOver(services, tx, scan, ids, to, true);
    if (groups.length === 0) await updateScan(services, tx, scan, { status: 'complete', progress: 100 });
  });
}

/** Keeps a scan's media in step with their imports. */
export const importListeners = (services: Services): Listener[] => [
  on(fileEnded, async (tx, { run, listed, outcome: { status, reason, fileId } }) => {
    const scan = run.scan_id === null ? undefined : await lockScan(tx, run.scan_id);
    if (!scan) return;
    const file =
      fileId &&
      (await tx
        .selectFrom('files')
        .select(['current_size', 'current_mime'])
        .where('id', '=', fileId)
        .executeTakeFirst());
    const facts = file && { file_id: fileId, byte_size: file.current_size, content_type: file.current_mime };
    await tx
      .updateTable('site_media')
      .set({ ...facts, pending: null, error: status === 'failed' ? reason : null })
      .where('id', '=', (listed as UrlFile).reference as string)
      .execute();
    await updateScan(services, tx, scan, { imports_ended: scan.imports_ended + 1 });
  }),
  on(importEnded, async (tx, { run }) => {
    const scan = run.scan_id === null ? undefined : await lockScan(tx, run.scan_id);
    if (scan?.status !== 'importing') return;
    const groups = await pendingOf(tx, scan.id);
    const left = groups.find(({ to }) => to.importId === run.id)?.ids ?? [];
    if (left.length > 0)
      await tx.updateTable('site_media').set({ pending: null, error: run.error }).where('id', 'in', left).execute();
    const isLast = groups.every(({ to }) => to.importId === run.id);
    const imports_ended = scan.imports_ended + left.length;
    await updateScan(services, tx, scan, { imports_ended, ...(isLast && { status: 'complete', progress: 100 }) });
  }),
];
