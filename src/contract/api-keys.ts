import { z } from 'zod';
import { access, scopes } from './access.js';
import { flag, id, items, timestamp } from './common.js';
import { operation } from './operation.js';

export const apiKey = z.object({
  id,
  name: z.string(),
  scopes: z.array(z.enum(scopes)),
  createdAt: timestamp,
  lastUsedAt: timestamp.nullable(),
  expiresAt: timestamp.nullable(),
  revokedAt: timestamp.nullable(),
});
export type ApiKey = z.output<typeof apiKey>;

export const apiKeyOperations = {
  createApiKey: operation({
    method: 'POST',
    path: '/api/workspaces/current/api-keys',
    summary: 'Create an API key',
    description: 'The answer holds the only copy of the key.',
    access: access.adminSession,
    scope: 'workspace:admin',
    cost: 'write',
    body: z.object({
      name: z.string().min(1).max(200),
      scopes: z.array(z.string().max(100)).max(100).default(['assets:read', 'assets:write']),
      expiresInDays: z.int().min(1).max(365).nullish(),
    }),
    status: 201,
    response: apiKey.extend({ key: z.string() }),
    errors: { 409: '`api_key_limit_reached`', 422: '`invalid_scopes`' },
  }),
  listApiKeys: operation({
    method: 'GET',
    path: '/api/workspaces/current/api-keys',
    summary: 'List API keys, newest first, revoked and expired ones too',
    access: access.adminSession,
    scope: 'workspace:read',
    cost: 'read',
    response: items(apiKey),
  }),
  revokeApiKey: operation({
    method: 'DELETE',
    path: '/api/workspaces/current/api-keys/{key_id}',
    summary: 'Revoke an API key',
    access: access.adminSession,
    scope: 'workspace:admin',
    cost: 'write',
    response: flag('revoked'),
    errors: { 404: 'The workspace has no such key.' },
  }),
};
