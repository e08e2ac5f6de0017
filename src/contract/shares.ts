import { z } from 'zod';
import { access } from './access.js';
import { clampedInteger, flag, id, queryBoolean, timestamp } from './common.js';
import { operation } from './operation.js';

export const shareStatus = z
  .enum(['open', 'expired', 'spent', 'revoked', 'gone'])
  .describe('`gone`: its folder was deleted or merged, its file is in the trash, or its revision was deleted');
export type ShareStatus = z.output<typeof shareStatus>;

export const share = z.object({
  id,
  token: z.string(),
  url: z.string(),
  status: shareStatus,
  kind: z.enum(['file', 'folder']),
  name: z.string().nullable(),
  assetId: id.nullable(),
  bucketId: id,
  path: z.string().describe("The folder with a trailing slash, or the file's key"),
  revision: z.int().nullable().describe('Null follows the current revision'),
  hasPassword: z.boolean(),
  expiresAt: timestamp.nullable(),
  maxDownloads: z.int().nullable(),
  downloads: z.int(),
  notify: z.boolean(),
  revokedAt: timestamp.nullable(),
  createdAt: timestamp,
});
export type Share = z.output<typeof share>;

const shareVisit = z.object({
  kind: z.enum(['view', 'wrong_password', 'download']),
  at: timestamp,
  country: z.string().nullable(),
  file: z.string().nullable().describe('What was downloaded; null for the whole folder'),
  revision: z.int().nullable(),
});
export type ShareVisit = z.output<typeof shareVisit>;

const shareReport = share.extend({
  warnings: z.array(z.object({ code: z.enum(['public_link']), message: z.string() })),
  visits: z.array(shareVisit).describe('Newest first'),
});
export type ShareReport = z.output<typeof shareReport>;

// Strict, so that a misspelt protection is refused and not left off.
const shareChange = z
  .strictObject({
    name: z.string().trim().max(200).nullable().describe("The page's title, in place of the file's or folder's name"),
    password: z.string().nullable().describe('8 to 128 characters'),
    expiresAt: z.string().max(64).nullable().describe('ISO 8601; UTC unless it has an offset'),
    maxDownloads: z.int().min(1).max(1_000_000_000).nullable(),
    revision: z.int().min(1).nullable().describe('Pins a file to this revision'),
    notify: z.boolean().describe('Whether the first download raises a notification; true at first'),
  })
  .partial();
export type ShareChange = z.output<typeof shareChange>;

const newShare = shareChange.extend({
  assetId: id.optional().describe('The file; or give `bucketId` and `path`'),
  bucketId: id.optional(),
  path: z.string().max(2048).optional().describe('The folder'),
});
export type NewShare = z.output<typeof newShare>;

const shareQuery = z.object({
  asset_id: id.optional().describe('Only the shares of this file and of the folders that it is in'),
  closed: queryBoolean.default(false).describe('Include the shares that are no longer open'),
  limit: clampedInteger(1, 200, 100),
  cursor: id.optional(),
});
export type ShareQuery = z.output<typeof shareQuery>;

const path = '/api/shares/{share_id}';
const unknown = { 404: 'There is no such share.' };
const reading = { access: access.readAssets, scope: 'assets:read', cost: 'read' } as const;
const writing = { access: access.writeAssets, scope: 'assets:write', cost: 'write' } as const;

export const shareOperations = {
  createShare: operation({
    ...writing,
    method: 'POST',
    path: '/api/shares',
    summary: 'Share a file or a folder through a page of its own',
    body: newShare,
    status: 201,
    response: shareReport,
    errors: { 404: 'There is no such file, revision, bucket or folder.', 422: 'The options are not valid.' },
  }),
  listShares: operation({
    ...reading,
    method: 'GET',
    path: '/api/shares',
    summary: 'List the open shares, newest first',
    query: shareQuery,
    response: z.object({ items: z.array(share), nextCursor: id.nullable() }),
    errors: { 404: 'There is no such file.' },
  }),
  getShare: operation({
    ...reading,
    method: 'GET',
    path,
    summary: 'Read a share, with its visits',
    response: shareReport,
    errors: unknown,
  }),
  updateShare: operation({
    ...writing,
    method: 'PATCH',
    path,
    summary: 'Change a share',
    description: 'What is left out stays, and null removes it. A later expiry or a higher limit opens it again.',
    body: shareChange,
    response: shareReport,
    errors: { ...unknown, 409: 'The share has ended for good.', 422: 'The options are not valid.' },
  }),
  revokeShare: operation({
    ...writing,
    method: 'DELETE',
    path,
    summary: 'Revoke a share for good, keeping its record',
    response: flag('revoked'),
    errors: unknown,
  }),
};
