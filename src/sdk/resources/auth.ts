import type { Api } from '../api.js';

export const auth = (api: Api) => ({
  server: api.plain('GET /api/server'),
  setUp: api.body('POST /api/auth/setup'),
  register: api.body('POST /api/auth/register'),
  login: api.body('POST /api/auth/login'),
  logout: api.plain('POST /api/auth/logout'),
  me: api.plain('GET /api/auth/me'),
  updateMe: api.body('PATCH /api/auth/me'),
  changePassword: api.body('POST /api/auth/password'),
  requestPasswordReset: api.body('POST /api/auth/password-reset'),
  resetPassword: api.body('POST /api/auth/password-reset/confirm'),
  requestEmailConfirmation: api.plain('POST /api/auth/email-confirmation'),
  confirmEmail: api.body('POST /api/auth/email-confirmation/confirm'),
  sessions: {
    list: api.plain('GET /api/auth/sessions'),
    end: api.plain('DELETE /api/auth/sessions/{session_id}'),
    endOthers: api.plain('DELETE /api/auth/sessions'),
  },
  twoFactor: {
    get: api.plain('GET /api/auth/two-factor'),
    setUp: api.body('POST /api/auth/two-factor/setup'),
    enable: api.body('POST /api/auth/two-factor/enable'),
    replaceRecoveryCodes: api.body('POST /api/auth/two-factor/recovery-codes'),
    disable: api.body('POST /api/auth/two-factor/disable'),
  },
});
