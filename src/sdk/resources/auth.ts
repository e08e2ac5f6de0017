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
});
