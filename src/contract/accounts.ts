import { z } from 'zod';
import { access } from './access.js';
import { flag, id, timestamp } from './common.js';
import { operation } from './operation.js';

export const email = z
  .string()
  .trim()
  .max(254)
  .regex(/^[^\s@<>,;"]+@[^\s@<>,;"]+$/, 'must be an email address');
export const password = z.string().min(8).max(1024);

export const user = z.object({
  id,
  email: z.string(),
  name: z.string(),
  avatarUrl: z.string().nullable(),
  isOperator: z.boolean(),
});
export type User = z.output<typeof user>;

export const signIn = z.object({ accessToken: z.string(), expiresAt: timestamp, user });
export type SignIn = z.output<typeof signIn>;

const name = z.string().trim().min(1).max(200);
export const token = z.string().min(1).max(200);

export const twoFactorCode = z.string().max(100).describe('Six digits from the authenticator app, or a recovery code');

export const serverInfo = z.object({
  version: z.string(),
  baseUrl: z.string(),
  portalUrl: z.string(),
  deliveryUrl: z.string(),
  s3Url: z.string(),
  setupPending: z.boolean().describe('True until the first account exists'),
  signup: z.enum(['invite', 'open']),
  mail: z.boolean(),
  scanning: z.boolean(),
  encryption: z.boolean(),
});
export type ServerInfo = z.output<typeof serverInfo>;

export const me = user.extend({
  ssoWorkspaceId: id
    .nullable()
    .describe('Set when the session came through single sign-on: the one workspace it opens'),
  emailConfirmed: z.boolean().describe('False while an open sign-up waits for its mailed link'),
  twoFactorEnabled: z.boolean(),
});
export type Me = z.output<typeof me>;

const codeRefusals = '`two_factor_code_required`: send the request again with `code`. `invalid_two_factor_code`.';
export const passwordSessionsOnly = { 403: '`password_session_required`: the session came through single sign-on.' };

export const accountOperations = {
  getServerInfo: operation({
    method: 'GET',
    path: '/api/server',
    summary: 'Describe this server',
    access: access.public,
    response: serverInfo,
  }),
  setUp: operation({
    method: 'POST',
    path: '/api/auth/setup',
    summary: "Create the operator's account and sign in",
    description: 'The token is the part after `#` of the `/setup` link that `holdfast serve` prints.',
    access: access.public,
    body: z.object({ token, email, password, name: name.optional(), workspaceName: name.optional() }),
    status: 201,
    response: signIn,
    errors: { 403: 'The token is wrong.', 409: 'An account already exists.' },
  }),
  register: operation({
    method: 'POST',
    path: '/api/auth/register',
    summary: 'Create an account and sign in',
    description:
      'Takes the token of a pending invitation for the address, which it does not accept. Where sign-up is open it also works without one, and then creates a workspace. There, a server that sends mail also mails a link that confirms the address.',
    access: access.public,
    body: z.object({ email, password, name, invitationToken: token.nullish() }),
    status: 201,
    response: signIn,
    errors: {
      403: '`invitation_required`, or the invitation is for another address.',
      404: 'The invitation is not pending.',
      409: 'The address has an account, or the server is not set up yet.',
      410: 'The invitation has expired.',
    },
  }),
  login: operation({
    method: 'POST',
    path: '/api/auth/login',
    summary: 'Sign in with a password',
    access: access.public,
    body: z.object({ email: z.string().max(254), password: z.string().max(1024), code: twoFactorCode.nullish() }),
    response: signIn,
    errors: { 401: `The address or the password is wrong. ${codeRefusals}` },
  }),
  logout: operation({
    method: 'POST',
    path: '/api/auth/logout',
    summary: 'End this session',
    access: access.person,
    scope: 'assets:write',
    cost: 'write',
    response: flag('signedOut'),
  }),
  getMe: operation({
    method: 'GET',
    path: '/api/auth/me',
    summary: 'Get the signed-in person',
    access: access.person,
    scope: 'assets:read',
    cost: 'read',
    response: me,
  }),
  updateMe: operation({
    method: 'PATCH',
    path: '/api/auth/me',
    summary: 'Change your name',
    access: access.person,
    scope: 'assets:write',
    cost: 'write',
    body: z.object({ name }),
    response: me,
    errors: passwordSessionsOnly,
  }),
  changePassword: operation({
    method: 'POST',
    path: '/api/auth/password',
    summary: 'Change your password and end your other sessions',
    access: access.person,
    scope: 'assets:write',
    cost: 'write',
    body: z.object({ currentPassword: z.string().max(1024), newPassword: password }),
    response: flag('changed'),
    errors: { ...passwordSessionsOnly, 422: 'The current password is wrong.' },
  }),
  requestPasswordReset: operation({
    method: 'POST',
    path: '/api/auth/password-reset',
    summary: 'Ask for a password reset link by mail',
    description:
      'The answer is the same whether or not the address has an account. The link is `/reset-password#<token>`.',
    access: access.public,
    body: z.object({ email }),
    status: 202,
    response: flag('requested'),
    errors: { 503: 'The server sends no mail.' },
  }),
  resetPassword: operation({
    method: 'POST',
    path: '/api/auth/password-reset/confirm',
    summary: 'Set a new password with a reset token, end every session and sign in',
    access: access.public,
    body: z.object({ token, password, code: twoFactorCode.nullish() }),
    response: signIn,
    errors: { 401: `${codeRefusals} Nothing has changed.`, 410: 'The token is unknown, used or expired.' },
  }),
  requestEmailConfirmation: operation({
    method: 'POST',
    path: '/api/auth/email-confirmation',
    summary: 'Mail the link that confirms your address again',
    description: 'The link is `/confirm-email#<token>`.',
    access: access.person,
    scope: 'assets:write',
    cost: 'write',
    status: 202,
    response: flag('requested'),
    errors: { 409: 'The address needs no confirming.' },
  }),
  confirmEmail: operation({
    method: 'POST',
    path: '/api/auth/email-confirmation/confirm',
    summary: 'Confirm your address with the mailed token',
    access: access.person,
    scope: 'assets:write',
    cost: 'write',
    body: z.object({ token }),
    response: flag('confirmed'),
    errors: { 410: "The token has expired, or is not this account's." },
  }),
};
