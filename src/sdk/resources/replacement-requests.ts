import type { Api } from '../api.js';

export const replacementRequests = (api: Api) => ({
  create: api.body('POST /api/assets/{asset_id}/replacement-requests'),
  list: api.plain('GET /api/assets/replacement-requests'),
  listForFile: api.plain('GET /api/assets/{asset_id}/replacement-requests'),
  preview: api.plain('GET /api/assets/{asset_id}/replacement-requests/{request_id}/preview'),
  approve: api.body('POST /api/assets/{asset_id}/replacement-requests/{request_id}/approve'),
  reject: api.plain('POST /api/assets/{asset_id}/replacement-requests/{request_id}/reject'),
  rotateLink: api.plain('POST /api/assets/{asset_id}/replacement-requests/{request_id}/rotate-link'),
  revoke: api.plain('DELETE /api/assets/{asset_id}/replacement-requests/{request_id}'),
  getByToken: api.plain('GET /api/replacement-requests/{token}'),
  startUpload: api.body('POST /api/replacement-requests/{token}/upload'),
  submit: api.body('POST /api/replacement-requests/{token}/submit'),
});
