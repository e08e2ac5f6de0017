import { z } from 'zod';
import { access } from './access.js';
import { timestamp } from './common.js';
import { operation } from './operation.js';

export const ssoCallbackPath = '/api/platform/sso/callback';
export const ssoStartPath = (workspaceId: string): string => `/api/platform/sso/start/${workspaceId}`;

export const configuredSso = z.object({
  configured: z.literal(true),
  available: z.boolean(),
  issuer: z.string(),
  clientId: z.string(),
  emailDomains: z.array(z.string()),
  trustEmail: z.boolean(),
  enabled: z.boolean(),
  enforce: z.boolean(),
  testedAt: timestamp.nullable(),
  startPath: z.string(),
  callbackPath: z.string(),
});
export type ConfiguredSso = z.output<typeof configuredSso>;

export const ssoConfiguration = z.union([
  z.object({ configured: z.literal(false), available: z.boolean() }),
  configuredSso,
]);
export type SsoConfiguration = z.output<typeof ssoConfiguration>;

export const ssoChange = z.object({
  issuer: z.string().trim().max(2048),
  clientId: z.string().trim().min(1).max(1024),
  clientSecret: z.string().min(8).max(4096).nullish().describe('Required the first time; leave it out to keep it'),
  emailDomains: z.array(z.string().max(253)).min(1).max(25),
  trustEmail: z.boolean().default(false).describe('Believe addresses that the provider does not mark as verified'),
  enabled: z.boolean().default(false),
  enforce: z.boolean().default(false),
});
export type SsoChange = z.output<typeof ssoChange>;

const providerErrors = { 404: 'Single sign-on is not enabled.', 502: 'The identity provider did not answer properly.' };

export const ssoOperations = {
  getSso: operation({
    method: 'GET',
    path: '/api/platform/sso',
    summary: 'Get the single sign-on configuration',
    access: access.administer,
    scope: 'workspace:read',
    cost: 'read',
    response: ssoConfiguration,
  }),
  setSso: operation({
    method: 'PUT',
    path: '/api/platform/sso',
    summary: 'Configure single sign-on',
    access: access.administer,
    scope: 'workspace:admin',
    cost: 'write',
    body: ssoChange,
    response: configuredSso,
    errors: { 403: '`business_plan_required`', 409: '`sso_test_required`', 422: '`invalid_sso_configuration`' },
  }),
  linkSso: operation({
    method: 'POST',
    path: '/api/platform/sso/link',
    summary: 'Begin a single sign-on that links the identity to your account',
    description:
      'Call it from the browser, which must keep the cookie, and then go to `url`. It works under enforcement too, and counts as the test.',
    access: access.memberSession,
    scope: 'workspace:admin',
    cost: 'write',
    response: z.object({ url: z.string() }),
    errors: { ...providerErrors, 403: '`password_session_required`' },
  }),
  startSso: operation({
    method: 'GET',
    path: '/api/platform/sso/start/{workspace_id}',
    summary: 'Send a browser to the identity provider',
    access: access.public,
    query: z.object({
      tester: z.string().max(200).optional().describe('Part of `startPath` until the test is passed'),
    }),
    status: 302,
    errors: providerErrors,
  }),
  finishSso: operation({
    method: 'GET',
    path: ssoCallbackPath,
    summary: 'Take the answer of the identity provider',
    description: 'Redirects to `/sso#token=<access token>&workspaceId=<id>`, or to `/sso#error=<sentence>`.',
    access: access.public,
    status: 302,
  }),
};
