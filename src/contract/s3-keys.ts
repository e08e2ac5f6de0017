import { z } from 'zod';
import { access } from './access.js';
import { flag, id, queryBoolean, timestamp } from './common.js';
import { operation } from './operation.js';

export const s3Key = z.object({
  id,
  name: z.string(),
  accessKeyId: z.string(),
  readOnly: z.boolean(),
  bucketId: id.nullable().describe('The only bucket that the key sees; null for all'),
  createdAt: timestamp,
  lastUsedAt: timestamp.nullable(),
  revokedAt: timestamp.nullable(),
});
export type S3Key = z.output<typeof s3Key>;

export const listedS3Key = s3Key.extend({
  owner: z
    .object({ userId: id, name: z.string(), email: z.string() })
    .nullable()
    .describe('Null for a key that the operator made for the workspace'),
});
export type ListedS3Key = z.output<typeof listedS3Key>;

export const s3Connection = z.object({ endpoint: z.string(), region: z.string(), forcePathStyle: z.boolean() });
export type S3Connection = z.output<typeof s3Connection>;

export const s3KeyRequest = z.object({
  name: z.string().min(1).max(200),
  readOnly: z.boolean().default(false),
  bucketId: id.nullish(),
});
export type S3KeyRequest = z.output<typeof s3KeyRequest>;

export const s3KeyOperations = {
  createS3Key: operation({
    method: 'POST',
    path: '/api/s3-keys',
    summary: 'Create an app key for S3 tools',
    description: 'The key acts with your role at the time of each request. The secret is shown only in this answer.',
    access: access.memberSession,
    scope: 'assets:write',
    cost: 'write',
    body: s3KeyRequest,
    response: s3Key.extend({ secretAccessKey: z.string(), ...s3Connection.shape }),
    errors: {
      403: 'A viewer asked for a key that writes.',
      404: 'The workspace has no such bucket.',
      409: '`s3_key_limit_reached`',
    },
  }),
  listS3Keys: operation({
    method: 'GET',
    path: '/api/s3-keys',
    summary: 'List your active app keys, newest first',
    access: access.memberSession,
    scope: 'assets:read',
    cost: 'read',
    query: z.object({ all: queryBoolean.default(false).describe("Every member's keys, for an owner or admin") }),
    response: s3Connection.extend({ items: z.array(listedS3Key) }),
    errors: { 403: 'A member or viewer asked for all.' },
  }),
  revokeS3Key: operation({
    method: 'DELETE',
    path: '/api/s3-keys/{key_id}',
    summary: "Revoke an app key: your own, or as an admin anyone's",
    access: access.memberSession,
    scope: 'assets:write',
    cost: 'write',
    response: flag('revoked'),
    errors: { 404: 'There is no such key that you may revoke.', 409: "The key comes from the server's settings." },
  }),
};
