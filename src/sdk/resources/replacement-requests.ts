import type { Api } from '../api.js';
import type { CallOptions } from '../routes.js';

/** `hash` is one of the options, which were released in this place before the route had a body. */
function rejecting(api: Api) {
  const send = api.body('POST /api/assets/{asset_id}/replacement-requests/{request_id}/reject');
  const reject = (
    assetId: string | number,
    requestId: string | number,
    { hash, ...options }: CallOptions & { hash?: string | null } = {},
  ) => send(assetId, requestId, { hash }, options);
  return Object.assign(reject, { route: send.route });
}

export const replacementRequests = (api: Api) => ({
  create: api.body('POST /api/assets/{asset_id}/replacement-requests'),
  list: api.plain('GET /api/assets/replacement-requests'),
  listForFile: api.plain('GET /api/assets/{asset_id}/replacement-requests'),
  preview: api.plain('GET /api/assets/{asset_id}/replacement-requests/{request_id}/preview'),
  approve: api.body('POST /api/assets/{asset_id}/replacement-requests/{request_id}/approve'),
  reject: rejecting(api),
  rotateLink: api.plain('POST /api/assets/{asset_id}/replacement-requests/{request_id}/rotate-link'),
  revoke: api.plain('DELETE /api/assets/{asset_id}/replacement-requests/{request_id}'),
  getByToken: api.plain('GET /api/replacement-requests/{token}'),
  startUpload: api.body('POST /api/replacement-requests/{token}/upload'),
  submit: api.body('POST /api/replacement-requests/{token}/submit'),
});
