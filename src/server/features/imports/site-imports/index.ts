import { siteImportOperations as operations } from '../../../../contract/site-imports.js';
import { route } from '../../../http/route.js';
import { on } from '../../../platform/hooks.js';
import { handle } from '../../../platform/jobs/index.js';
import { workspaceClearing } from '../../core/workspaces/index.js';
import type { Feature, Services } from '../../feature.js';
import { notesOnMap, sendMap } from '../importer/index.js';
import { importListeners, resumeOldImport, startImport } from './import-media.js';
import { importMediaJob, scanSiteJob } from './jobs.js';
import { cancelScan, createScan } from './manage-scans.js';
import { describeScan, listScans, mapOf, toScan } from './present.js';
import { findScan, requireOwnScan } from './queries.js';
import { giveUpScan, runScan } from './run-scan.js';

export { scanPagesOf } from './allowances.js';

export function siteImports(services: Services): Feature {
  const getScan = async (workspaceId: string, id: string) =>
    requireOwnScan(await findScan(services.db.read, id), workspaceId);
  return {
    routes: [
      route(operations.createSiteScan, async ({ caller, body }) => toScan(await createScan(services, caller, body))),
      route(operations.listSiteScans, ({ caller }) => listScans(services.db.read, caller.workspaceId)),
      route(operations.getSiteScan, async ({ caller, params }) =>
        describeScan(services, await getScan(caller.workspaceId, params.scan_id)),
      ),
      route(operations.cancelSiteScan, async ({ caller, params }) =>
        toScan(await cancelScan(services, caller, params.scan_id)),
      ),
      route(operations.importSiteMedia, async ({ caller, params, body }) =>
        describeScan(services, await startImport(services, caller, params.scan_id, body)),
      ),
      route(operations.getRedirectMap, async ({ caller, params, query, response }) =>
        sendMap(services, await mapOf(services, await getScan(caller.workspaceId, params.scan_id)), query, response),
      ),
      route(operations.getRedirectMapNotes, async ({ caller, params, query }) =>
        notesOnMap(services, await mapOf(services, await getScan(caller.workspaceId, params.scan_id)), query),
      ),
    ],
    jobs: [
      handle(
        scanSiteJob,
        ({ scanId }, run) => runScan(services, scanId, run),
        (tx, { scanId }) => giveUpScan(services, tx, scanId),
      ),
      handle(importMediaJob, ({ scanId }) => resumeOldImport(services, scanId)),
    ],
    listeners: [
      ...importListeners(services),
      on(workspaceClearing, async (tx, { workspaceId }) => {
        const one = tx.selectFrom('site_scans').select('id').where('workspace_id', '=', workspaceId).limit(1);
        return (await tx.deleteFrom('site_scans').where('id', 'in', one).executeTakeFirst()).numDeletedRows > 0n;
      }),
    ],
  };
}
