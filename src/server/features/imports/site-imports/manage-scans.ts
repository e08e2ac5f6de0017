import type { SiteScanRequest } from '../../../../contract/site-imports.js';
import { fail } from '../../../http/errors.js';
import { insertRow } from '../../../platform/db/index.js';
import { newId } from '../../../platform/ids.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { getWorkspace, writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { maxUrlLength, reasonOf, Visitor } from '../fetching/index.js';
import { cancelImportsOfScan } from '../importer/index.js';
import { requireAllowance } from './allowances.js';
import { scanSiteJob } from './jobs.js';
import { lockOwnScan, updateScan } from './queries.js';
import type { SiteScanRow } from './tables.js';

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
  return new Visitor(services)
    .fetch(url, options, (response) => new URL(response.url).host)
    .catch((error) => fail(422, `The site cannot be scanned. ${reasonOf(error)}`));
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
    const cancelled = await updateScan(services, tx, scan, { status: 'cancelled', media_found: count });
    await cancelImportsOfScan(services, tx, scan.id);
    return cancelled;
  });
}
