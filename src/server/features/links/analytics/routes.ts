import { analyticsOperations as operations } from '../../../../contract/analytics.js';
import { longRoute } from '../../../http/long-json.js';
import { type Route, route } from '../../../http/route.js';
import type { Services } from '../../feature.js';
import { requireOwn } from '../../library/buckets/index.js';
import { findFile } from '../../library/files/index.js';
import { listActivity } from './activity.js';
import { backlogFolder } from './fold-backlog.js';
import { reportSources } from './source-report.js';
import { reportStorage } from './storage-report.js';
import { seriesOf, summarize, topFiles } from './traffic-reports.js';
import { limitUpTo, windowOf } from './windows.js';

/** A deleted file still has its traffic, so only another workspace's is refused. */
async function chosenFile(
  { db }: Services,
  workspaceId: string,
  assetId: string | undefined,
): Promise<string | undefined> {
  const file = assetId === undefined ? undefined : await findFile(db.read, assetId);
  return file ? requireOwn(file, workspaceId).id : assetId?.toLowerCase();
}

export const analyticsRoutes = (services: Services): Route[] => [
  route(operations.getAnalyticsSummary, ({ caller, query }) =>
    summarize(services, windowOf(services, caller.workspaceId, query.range)),
  ),
  route(operations.getAnalyticsSeries, async ({ caller, query }) => {
    const window = windowOf(services, caller.workspaceId, query.range);
    const assetId = await chosenFile(services, caller.workspaceId, query.assetId);
    if (assetId !== undefined) await backlogFolder(services).fold(caller.workspaceId);
    const points = await seriesOf(services, window, assetId);
    return { range: window.range, interval: window.span, points };
  }),
  route(operations.listTopFiles, async ({ caller, query }) => {
    const window = windowOf(services, caller.workspaceId, query.range);
    await backlogFolder(services).fold(caller.workspaceId);
    return {
      range: window.range,
      limit: query.limit,
      items: await topFiles(services, window, limitUpTo(25, query.limit)),
    };
  }),
  route(operations.listTrafficSources, async ({ caller, query }) => {
    const window = windowOf(services, caller.workspaceId, query.range);
    const assetId = await chosenFile(services, caller.workspaceId, query.assetId);
    await backlogFolder(services).fold(caller.workspaceId);
    return {
      range: window.range,
      assetId: assetId ?? null,
      ...(await reportSources(services, window, assetId, limitUpTo(50, query.limit))),
    };
  }),
  route(operations.listActivity, async ({ caller, query }) => ({
    items: await listActivity(services.db, caller, limitUpTo(100, query.limit), query),
  })),
  longRoute(operations.getStorageReport, services.settings.dataDir, ({ caller, query }) =>
    reportStorage(services, caller.workspaceId, query.filesPerBucket),
  ),
];
