import type { Api } from '../api.js';

export const requestForms = (api: Api) => ({
  create: api.body('POST /api/request-forms'),
  list: api.plain('GET /api/request-forms'),
  update: api.body('PUT /api/request-forms/{form_id}'),
  rotateLink: api.plain('POST /api/request-forms/{form_id}/rotate'),
  revoke: api.plain('DELETE /api/request-forms/{form_id}'),
  listSubmissions: api.plain('GET /api/request-forms/submissions'),
  previewFile: api.plain('GET /api/request-forms/files/{file_id}/preview'),
  downloadFile: api.plain('GET /api/request-forms/files/{file_id}/download'),
  decideFile: api.body('POST /api/request-forms/files/{file_id}/decision'),
  getByToken: api.plain('GET /api/public/request-forms/{token}'),
  checkFiles: api.body('POST /api/public/request-forms/{token}/check'),
  getSubmission: api.plain('GET /api/public/request-forms/{token}/submissions/{submission_id}'),
  startSubmission: api.body('POST /api/public/request-forms/{token}/submissions'),
  startUpload: api.body('POST /api/public/request-forms/{token}/submissions/{submission_id}/uploads'),
  confirmUpload: api.body('POST /api/public/request-forms/{token}/submissions/{submission_id}/uploads/complete'),
  finishSubmission: api.plain('POST /api/public/request-forms/{token}/submissions/{submission_id}/complete'),
});
