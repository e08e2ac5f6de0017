import { revisionOperations as operations } from '../../../../contract/revisions.js';
import { validationError } from '../../../http/errors.js';
import { longRoute } from '../../../http/long-json.js';
import { type Route, route } from '../../../http/route.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { deleteRevision, labelRevision, promoteRevision, type RevisionName } from './change-revision.js';
import { listRevisions, pageOfRevisions } from './list-revisions.js';

function named(params: { asset_id: string; version: string }): RevisionName {
  if (!/^-?\d+$/.test(params.version)) throw validationError('path.version: must be a whole number');
  return { assetId: params.asset_id, number: Number(params.version) };
}

export const revisionRoutes = (services: Services): Route[] => [
  longRoute(operations.listRevisions, services.settings.dataDir, ({ caller, params }) =>
    listRevisions(services.db, caller.workspaceId, params.asset_id),
  ),
  route(operations.pageRevisions, ({ caller, params, query }) =>
    pageOfRevisions(services.db, caller.workspaceId, params.asset_id, query),
  ),
  route(operations.labelRevision, async ({ caller, params, body }) => {
    const { id, number, label, note } = await writeLocked(services.db, caller.workspaceId, (tx) =>
      labelRevision(services, tx, caller, named(params), body),
    );
    return { id, versionNumber: number, label, note };
  }),
  route(operations.promoteRevision, async ({ caller, params }) => {
    const revision = await writeLocked(services.db, caller.workspaceId, (tx) =>
      promoteRevision(services, tx, caller, named(params)),
    );
    return { promoted: true, versionNumber: revision.number, revisionId: revision.id };
  }),
  route(operations.deleteRevision, async ({ caller, params, query }) => {
    await writeLocked(services.db, caller.workspaceId, (tx) =>
      deleteRevision(services, tx, caller, named(params), query.force),
    );
    return { deleted: true };
  }),
];
