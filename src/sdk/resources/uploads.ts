import type { Api } from '../api.js';

/** The single steps. `upload`, `uploadMany` and `replace` on the client take them for you. */
export const uploads = (api: Api) => ({
  createBatch: api.body('POST /api/upload-batches'),
  getBatch: api.plain('GET /api/upload-batches/{batch_id}'),
  completeBatch: api.plain('POST /api/upload-batches/{batch_id}/complete'),
  sendContent: api.body('PUT /api/upload-sessions/{session_id}/content'),
  complete: api.plain('POST /api/upload-sessions/{session_id}/complete'),
  cancel: api.plain('DELETE /api/upload-sessions/{session_id}'),
  createTemp: api.query('POST /api/assets/{bucket_id}/objects/upload-temp'),
  commitToKey: api.query('POST /api/assets/{bucket_id}/objects/replace'),
  commitToAsset: api.query('POST /api/assets/{asset_id}/commit'),
  events: api.plain('GET /api/events/stream', { raw: true }),
});
