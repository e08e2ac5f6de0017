import { z } from 'zod';
import { access } from './access.js';
import { clampedInteger, flag, id, items, queryBoolean, queryInteger, timestamp } from './common.js';
import { operation } from './operation.js';

export const signedLinkGrant = z.object({
  id,
  name: z.string().nullable(),
  revisionNumber: z.int().nullable().describe('Null follows the current revision'),
  currentOnly: z.boolean().describe('Whether it refuses every `v` but the current one'),
  revisionDeleted: z.boolean().describe('Whether the one revision that it opens is gone'),
  expiresAt: timestamp,
  revokedAt: timestamp.nullable(),
  createdAt: timestamp,
});
export type SignedLinkGrant = z.output<typeof signedLinkGrant>;

export const newSignedLink = signedLinkGrant
  .pick({ id: true, name: true, revisionNumber: true, currentOnly: true, expiresAt: true })
  .extend({ token: z.string().describe('Shown only here. Add it to the link as `?token=`.') });
export type NewSignedLink = z.output<typeof newSignedLink>;

export const signedLinkOperations = {
  createSignedLink: operation({
    method: 'POST',
    path: '/api/assets/{asset_id}/signed-url',
    summary: 'Create a token that opens a private file, or every file of a bucket',
    description:
      '`ttl` is in seconds. A token for one `revision` opens only `?v=<revision>&token=…`. Any other opens every revision, unless it is `current_only` or the bucket has `hide_history`.',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'expensive',
    query: z.object({
      ttl: clampedInteger(60, 2_592_000, 300),
      name: z.string().optional(),
      revision: queryInteger.optional(),
      current_only: queryBoolean.optional(),
    }),
    status: 201,
    response: newSignedLink,
    errors: { 404: 'There is no such file, bucket or revision.', 422: 'Both `revision` and `current_only` are given.' },
  }),
  listSignedLinks: operation({
    method: 'GET',
    path: '/api/assets/{asset_id}/signed-urls',
    summary: 'List the 200 newest signed links, with the expired and revoked ones',
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    response: items(signedLinkGrant),
    errors: { 404: 'There is no such file or bucket.' },
  }),
  revokeSignedLink: operation({
    method: 'DELETE',
    path: '/api/assets/{asset_id}/signed-urls/{grant_id}',
    summary: 'Revoke a signed link',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'expensive',
    response: flag('revoked'),
    errors: { 404: 'There is no such file, bucket or signed link.' },
  }),
};
