import type { SiteImportRequest, SiteScanRequest } from '../../../../contract/site-imports.js';
import { fail } from '../../../http/errors.js';
import { insertRow, type Tx } from '../../../platform/db/index.js';
import { newId } from '../../../platform/ids.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { getWorkspace, lockWorkspace, writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { getBucket } from '../../library/buckets/index.js';
import { normalizeFolder } from '../../library/files/index.js';
import { maxUrlLength } from './addresses.js';
import { requireAllowance } from './allowances.js';
import { fetchFromSite } from './fetch-from-site.js';
import { importMediaJob, scanSiteJob } from './jobs.js';
import { lockScan, mediaOf, requireOwnScan, updateScan } from './queries.js';
import type { PendingImport, SiteScanRow } from './tables.js';
import { reasonOf } from './time-limit.js';

function startUrlOf(typed: string): string {
  const text = typed.trim();
  const url = URL.parse(/^[a-z][a-z\d+.-]*:\/\//i.test(text) ? text : `https://${text.replace(/^\/\//, '')}`);
  if (!url || !/^https?:$/.test(url.protocol)) fail(422, 'Give the address of a website, such as https://example.com');
  url.hash = '';
  return url.href.length <= maxUrlLength
    ? url.href
    : fail(422, `The address is longer than ${maxUrlLength} characters`);
}

/** The host that the address leads to. */
function reach(services: Services, url: string): Promise<string> {
  const options = { signal: new AbortController().signal, once: true };
  return fetchFromSite(services, url, options, (response) => new URL(response.url).host).catch((error) =>
    fail(422, `The site cannot be scanned. ${reasonOf(error)}`),
  );
}

export async function createScan(
  services: Services,
  by: WorkspaceActor,
  request: SiteScanRequest,
): Promise<SiteScanRow> {
  const { db, clock, jobs } = services;
  const url = startUrlOf(request.url);
  const { workspaceId } = by;
  // Checked first as well, so that a workspace past its limits causes no request.
  await requireAllowance(services, db.read, await getWorkspace(db.read, workspaceId), request.maxPages);
  const host = await reach(services, url);
  return writeLocked(db, workspaceId, async (tx, workspace) => {
    await requireAllowance(services, tx, workspace, request.maxPages);
    const now = clock.now();
    const scan: SiteScanRow = {
      id: newId(),
      workspace_id: workspaceId,
      url,
      host,
      status: 'queued',
      max_pages: request.maxPages,
      pages_scanned: 0,
      media_found: 0,
      progress: 0,
      imports_asked: 0,
      imports_ended: 0,
      skipped: '[]',
      error: null,
      created_at: now,
      updated_at: now,
    };
    await insertRow(tx, 'site_scans', scan);
    await jobs.enqueue(tx, scanSiteJob, { scanId: scan.id }, { workspaceId, lane: workspaceId });
    await recordAudit(services, tx, by, { action: 'migration.site_scan_start', metadata: { scanId: scan.id, url } });
    return scan;
  });
}

async function lockOwnScan(tx: Tx, { workspaceId }: WorkspaceActor, id: string): Promise<SiteScanRow> {
  await lockWorkspace(tx, workspaceId);
  return requireOwnScan(await lockScan(tx, id), workspaceId);
}

export function cancelScan(services: Services, by: WorkspaceActor, id: string): Promise<SiteScanRow> {
  return services.db.write(async (tx) => {
    const scan = await lockOwnScan(tx, by, id);
    if (!['queued', 'running', 'importing'].includes(scan.status))
      fail(409, `The scan has ended: it is ${scan.status}`);
    await tx
      .updateTable('site_media')
      .set({ pending: null })
      .where('scan_id', '=', scan.id)
      .where('pending', 'is not', null)
      .execute();
    const { count } = await tx
      .selectFrom('site_media')
      .select(({ fn }) => fn.countAll<number>().as('count'))
      .where('scan_id', '=', scan.id)
      .executeTakeFirstOrThrow();
    await recordAudit(services, tx, by, { action: 'migration.site_scan_cancel', metadata: { scanId: scan.id } });
    return updateScan(services, tx, scan, { status: 'cancelled', media_found: count });
  });
}

/** The ids, of those asked for, that are neither imported nor on their way. */
async function chooseMedia(tx: Tx, scanId: string, mediaIds?: string[]): Promise<string[]> {
  const rows = await mediaOf(tx, scanId).select(['site_media.id', 'broken', 'pending', 'buckets.id as home']).execute();
  const byId = new Map(rows.map((row) => [row.id, row]));
  const chosen = mediaIds?.map((id) => {
    const row = byId.get(id.toLowerCase()) ?? fail(422, `The scan has no media with the id ${id}`);
    return row.broken ? fail(422, `The media ${id} is broken, and cannot be imported`) : row;
  });
  return [...new Set(chosen ?? rows)].filter((row) => !row.broken && !row.pending && !row.home).map((row) => row.id);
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
    const pending = JSON.stringify({ bucketId, folder, userId, keyId } satisfies PendingImport);
    if (ids.length > 0) {
      await tx.updateTable('site_media').set({ pending, error: null }).where('id', 'in', ids).execute();
      const metadata = { scanId: scan.id, bucketId, path: folder, files: ids.length };
      await recordAudit(services, tx, by, { action: 'migration.site_import_start', metadata });
    }
    await services.jobs.enqueue(tx, importMediaJob, { scanId: scan.id }, { workspaceId, lane: workspaceId });
    const { imports_asked, imports_ended } = status === 'importing' ? scan : { imports_asked: 0, imports_ended: 0 };
    const counts = { imports_asked: imports_asked + ids.length, imports_ended };
    return updateScan(services, tx, scan, { status: 'importing', error: null, ...counts });
  });
}
