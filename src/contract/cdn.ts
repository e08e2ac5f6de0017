import { z } from 'zod';
import { access } from './access.js';
import { cdnProviders, maxCallsPerMinute } from './cdn-providers.js';
import { flag, id, items, timestamp } from './common.js';
import { operation } from './operation.js';

const url = z.string().trim().max(2048);

const common = {
  token: z
    .string()
    .trim()
    .min(16)
    .max(500)
    .regex(/^[\x21-\x7e]+$/, 'must have no spaces or special characters')
    .describe("The provider's API token, or the secret that signs calls to a URL. It is never shown again."),
  callsPerMinute: z.int().min(1).max(maxCallsPerMinute).optional().describe("The provider's default unless given"),
  allWorkspaces: z.boolean().default(false).describe("Purge for the whole server. The operator's session only."),
};

const hosted = <const Name extends string>(provider: Name, zone: RegExp, shape: string) =>
  z.strictObject({
    provider: z.literal(provider),
    zone: z.string().trim().regex(zone, `must be ${shape}`),
    url: url.optional().describe("In place of the provider's own API address, such as a proxy's"),
    ...common,
  });

export const cdnSettings = z.discriminatedUnion('provider', [
  z.strictObject({ provider: z.literal('http'), url, ...common }),
  hosted('cloudflare', /^[0-9a-f]{32}$/, "the zone's id, of 32 hex digits"),
  hosted('fastly', /^[0-9a-zA-Z]{10,40}$/, "the service's id, of letters and digits"),
  hosted('bunny', /^[0-9]{1,19}$/, "the pull zone's id, a number"),
]);
export type CdnSettings = z.output<typeof cdnSettings>;

export const cdnConnection = z.object({
  id,
  provider: z.enum(cdnProviders),
  zone: z.string().nullable(),
  url: z.string().nullable(),
  callsPerMinute: z.int(),
  allWorkspaces: z.boolean(),
  pendingTags: z.int().describe('Tags that wait for their first purge or their second'),
  nextCallAt: timestamp.nullable().describe('Set while tags wait and the rate or a failure holds them back'),
  lastPurgedAt: timestamp.nullable(),
  failures: z.int().describe('Failed calls since the last one that worked'),
  lastError: z.string().nullable().describe('It stays after a recovery'),
  lastFailedAt: timestamp.nullable(),
  createdAt: timestamp,
});
export type CdnConnection = z.output<typeof cdnConnection>;

const unknown = { 404: 'The workspace has no such connection.' };
const invalid = { 422: '`invalid_cdn_url`' };
const changes = { access: access.administer, scope: 'workspace:admin', cost: 'write' } as const;

export const cdnOperations = {
  listCdnConnections: operation({
    method: 'GET',
    path: '/api/platform/cdn',
    summary: 'List the CDNs that are purged when a link changes, with their queues and failures',
    access: access.administer,
    scope: 'workspace:read',
    cost: 'read',
    response: items(cdnConnection).extend({
      purgedByOperator: z.boolean().describe("Whether the operator's connection in another workspace covers this one"),
    }),
  }),
  createCdnConnection: operation({
    method: 'POST',
    path: '/api/platform/cdn',
    summary: 'Connect a CDN',
    ...changes,
    body: cdnSettings,
    status: 201,
    response: cdnConnection,
    errors: { 409: 'It is connected already, or the workspace has ten connections.', ...invalid },
  }),
  updateCdnConnection: operation({
    method: 'PUT',
    path: '/api/platform/cdn/{connection_id}',
    summary: "Replace a connection's settings and token, and retry what is waiting",
    ...changes,
    body: cdnSettings,
    response: cdnConnection,
    errors: { ...unknown, 409: 'Another connection has the same target.', ...invalid },
  }),
  testCdnConnection: operation({
    method: 'POST',
    path: '/api/platform/cdn/{connection_id}/test',
    summary: 'Purge a tag that no file has, and wait for the answer',
    description: "It counts toward the connection's calls a minute. If it works, what is waiting is retried at once.",
    ...changes,
    response: flag('purged'),
    errors: { ...unknown, 502: '`cdn_purge_failed`' },
  }),
  deleteCdnConnection: operation({
    method: 'DELETE',
    path: '/api/platform/cdn/{connection_id}',
    summary: 'Disconnect a CDN, and drop what is waiting for it',
    ...changes,
    errors: unknown,
  }),
  purgeCdn: operation({
    method: 'POST',
    path: '/api/platform/cdn/purge',
    summary: 'Queue a purge of a file, a bucket or the whole workspace',
    ...changes,
    cost: 'expensive',
    body: z.strictObject({ assetId: id.optional().describe('A file or a bucket; without it, the workspace') }),
    status: 202,
    response: flag('queued'),
    errors: { 404: 'There is no such file or bucket.', 409: 'No CDN is connected.' },
  }),
};
