import { z } from 'zod';
import { access } from './access.js';
import { twoFactorCode as code, passwordSessionsOnly } from './accounts.js';
import { flag, timestamp } from './common.js';
import { operation } from './operation.js';

export const twoFactorStatus = z.object({
  enabled: z.boolean(),
  enabledAt: timestamp.nullable(),
  recoveryCodesLeft: z.int(),
});
export type TwoFactorStatus = z.output<typeof twoFactorStatus>;

export const twoFactorSetup = z.object({
  secret: z.string().describe('In base32, for typing into the app'),
  uri: z.string().describe('The `otpauth://` address to show as a QR code'),
});
export type TwoFactorSetup = z.output<typeof twoFactorSetup>;

const recoveryCodes = z.object({
  recoveryCodes: z.array(z.string()).describe('Each works once. They are not shown again.'),
});
const password = z.string().max(1024);
const personalWrite = { method: 'POST', access: access.person, scope: 'assets:write', cost: 'write' } as const;
const provingErrors = {
  ...passwordSessionsOnly,
  409: 'Two-factor sign-in is off.',
  422: 'The password is wrong, or `invalid_two_factor_code`.',
};

export const twoFactorOperations = {
  getTwoFactor: operation({
    method: 'GET',
    path: '/api/auth/two-factor',
    summary: 'See whether your two-factor sign-in is on',
    access: access.person,
    scope: 'assets:read',
    cost: 'read',
    response: twoFactorStatus,
  }),
  setUpTwoFactor: operation({
    ...personalWrite,
    path: '/api/auth/two-factor/setup',
    summary: 'Get a secret for your authenticator app',
    description: 'Signing in stays as it is until `enable` gets a code. Calling this again replaces the secret.',
    body: z.object({ password }),
    response: twoFactorSetup,
    errors: {
      403: '`password_session_required`, or `email_confirmation_required`.',
      409: 'Two-factor sign-in is on already.',
      422: 'The password is wrong.',
    },
  }),
  enableTwoFactor: operation({
    ...personalWrite,
    path: '/api/auth/two-factor/enable',
    summary: 'Turn two-factor sign-in on with a first code, and end your other sessions',
    body: z.object({ code: code.describe('Six digits from the authenticator app') }),
    response: recoveryCodes,
    errors: { ...passwordSessionsOnly, 409: 'It is on already, or was not set up.', 422: '`invalid_two_factor_code`' },
  }),
  replaceRecoveryCodes: operation({
    ...personalWrite,
    path: '/api/auth/two-factor/recovery-codes',
    summary: 'Replace your recovery codes',
    body: z.object({ password, code }),
    response: recoveryCodes,
    errors: provingErrors,
  }),
  disableTwoFactor: operation({
    ...personalWrite,
    path: '/api/auth/two-factor/disable',
    summary: 'Turn two-factor sign-in off',
    body: z.object({ password, code }),
    response: flag('disabled'),
    errors: provingErrors,
  }),
};
