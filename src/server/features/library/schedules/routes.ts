import { scheduleOperations as operations } from '../../../../contract/schedules.js';
import { formatTimestamp, parseTimestamp } from '../../../../contract/time.js';
import { type Route, route } from '../../../http/route.js';
import type { Services } from '../../feature.js';
import { cancelSchedule, listSchedules, scheduleRevision } from './manage-schedules.js';
import { readTimes } from './times.js';

export const scheduleRoutes = (services: Services): Route[] => [
  route(operations.scheduleRevision, async ({ caller, params, body }) => {
    const { rollbackAt, rollbackIfUnchanged } = readTimes(services.clock.now(), body);
    const publishAt = parseTimestamp(body.publishAt);
    const id = await services.db.write((tx) =>
      scheduleRevision(services, tx, caller, {
        assetId: params.asset_id,
        version: body.version,
        publishAt,
        rollbackAt,
        rollbackIfUnchanged,
      }),
    );
    return { id, status: 'queued' as const, publishAt: formatTimestamp(publishAt) };
  }),
  route(operations.listScheduledRevisions, ({ caller, params }) =>
    listSchedules(services.db.read, caller.workspaceId, params.asset_id),
  ),
  route(operations.cancelScheduledRevision, async ({ caller, params }) => {
    await services.db.write((tx) => cancelSchedule(services, tx, caller, params.asset_id, params.job_id));
    return { cancelled: true };
  }),
];
