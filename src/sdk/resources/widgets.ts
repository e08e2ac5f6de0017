import type { Api } from '../api.js';

export const widgets = (api: Api) => ({
  create: api.body('POST /api/widgets'),
  list: api.plain('GET /api/widgets'),
  update: api.body('PATCH /api/widgets/{widget_id}'),
  delete: api.plain('DELETE /api/widgets/{widget_id}'),
  listSubmissions: api.plain('GET /api/widget-submissions'),
  downloadSubmission: api.plain('GET /api/widget-submissions/{submission_id}/download'),
  approveSubmission: api.body('POST /api/widget-submissions/{submission_id}/approve'),
  rejectSubmission: api.plain('POST /api/widget-submissions/{submission_id}/reject'),
  reopenSubmission: api.plain('POST /api/widget-submissions/{submission_id}/reopen'),
  getByKey: api.plain('GET /api/public/widgets/{public_key}'),
  initializeUpload: api.body('POST /api/public/widgets/{public_key}/initialize'),
  getSession: api.plain('GET /api/public/widgets/{public_key}/session'),
  completeUpload: api.plain('POST /api/public/widgets/{public_key}/complete'),
});
