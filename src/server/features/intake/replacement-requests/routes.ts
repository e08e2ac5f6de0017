import { replacementRequestOperations as operations } from '../../../../contract/replacement-requests.js';
import { type Route, route } from '../../../http/route.js';
import type { Services } from '../../feature.js';
import { openCandidate } from '../candidates/index.js';
import { approveRequest, closeRequest, rejectRequest } from './decide.js';
import { createRequest, rotateLink } from './manage-requests.js';
import { getRequest, listFileRequests, listWorkspaceRequests } from './queries.js';
import { readByToken, startUpload, submitUpload } from './recipient.js';

export function replacementRequestRoutes(services: Services): Route[] {
  const { db } = services;
  return [
    route(operations.createReplacementRequest, ({ caller, params, body }) =>
      db.write((tx) => createRequest(services, tx, caller, params.asset_id, body)),
    ),
    route(operations.listFileReplacementRequests, ({ caller, params }) =>
      listFileRequests(db.read, caller.workspaceId, params.asset_id),
    ),
    route(operations.listReplacementRequests, ({ caller }) => listWorkspaceRequests(db.read, caller.workspaceId)),
    route(operations.previewReplacement, async ({ caller, params }) => {
      const request = await getRequest(db.read, caller.workspaceId, params);
      const { preview, hash } = await openCandidate(services, request.slot_id);
      return { ...preview, hash };
    }),
    route(operations.approveReplacement, ({ caller, params, body }) => approveRequest(services, caller, params, body)),
    route(operations.rejectReplacement, async ({ caller, params, body }) => {
      await rejectRequest(services, caller, params, body.hash);
      return { rejected: true };
    }),
    route(operations.rotateReplacementLink, ({ caller, params }) =>
      db.write((tx) => rotateLink(services, tx, caller, params)),
    ),
    route(operations.revokeReplacementRequest, async ({ caller, params }) => {
      await db.write((tx) => closeRequest(services, tx, caller, params, 'revoked'));
      return { revoked: true };
    }),
    route(operations.getPublicReplacementRequest, ({ params }) => readByToken(services, params.token)),
    route(operations.startReplacementUpload, ({ params, body }) =>
      startUpload(services, params.token, body.size, body.contentType),
    ),
    route(operations.submitReplacement, ({ params, body }) => submitUpload(services, params.token, body)),
  ];
}
