import { z } from 'zod';
import { access } from './access.js';
import { flag, id, queryBoolean, queryInteger, timestamp } from './common.js';
import { operation } from './operation.js';

export const scanStatus = z.enum(['pending', 'clean', 'infected', 'error']).nullable().describe('Null if not scanned');
export type ScanStatus = z.output<typeof scanStatus>;

export const metadataStatus = z.enum(['pending', 'processing', 'complete', 'error']);
export type MetadataStatus = z.output<typeof metadataStatus>;

export const revision = z.object({
  versionNumber: z.int(),
  id,
  storageKey: z.string(),
  byteSize: z.int(),
  width: z.int().nullable(),
  height: z.int().nullable(),
  mime: z.string(),
  hash: z.string().describe('SHA-256 of the bytes'),
  label: z.string().nullable(),
  note: z.string().nullable(),
  createdBy: id.nullable(),
  author: z
    .object({ name: z.string(), userId: id.nullable(), keyId: id.nullable() })
    .nullable()
    .describe("The person or API key that added it; for an outsider's file, whoever approved it"),
  isCurrent: z.boolean(),
  scanStatus,
  metadataStatus,
  createdAt: timestamp,
});
export type Revision = z.output<typeof revision>;

export const revisionPage = z.object({
  items: z.array(revision),
  current: revision.describe('Whether or not it is on this page'),
  total: z.int().describe('How many revisions the file has'),
  totalBytes: z.int(),
  nextBefore: z.int().nullable().describe('The `before` of the next page; null on the last'),
});
export type RevisionPage = z.output<typeof revisionPage>;

const unknown = { 404: 'There is no such file or revision.' };

export const revisionOperations = {
  listRevisions: operation({
    method: 'GET',
    path: '/api/assets/{asset_id}/versions',
    summary: "List a file's revisions, newest first",
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    response: z.array(revision),
    errors: unknown,
  }),
  pageRevisions: operation({
    method: 'GET',
    path: '/api/assets/{asset_id}/history',
    summary: "List a file's revisions a page at a time, newest first",
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    query: z.object({
      limit: queryInteger.pipe(z.int().min(1).max(1000)).default(100),
      before: queryInteger.optional().describe('Only revisions with a lower number'),
    }),
    response: revisionPage,
    errors: unknown,
  }),
  labelRevision: operation({
    method: 'PATCH',
    path: '/api/assets/{asset_id}/versions/{version}',
    summary: "Set a revision's label and note",
    description: 'Each call writes both; one that is left out or blank is cleared.',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    body: z.object({ label: z.string().max(120).nullish(), note: z.string().max(1000).nullish() }),
    response: revision.pick({ id: true, versionNumber: true, label: true, note: true }),
    errors: unknown,
  }),
  promoteRevision: operation({
    method: 'POST',
    path: '/api/assets/{asset_id}/versions/{version}/promote',
    summary: 'Make a revision the current one (roll back)',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    response: flag('promoted').extend({ versionNumber: z.int(), revisionId: id }),
    errors: { ...unknown, 409: 'The revision has not passed its scan.' },
  }),
  deleteRevision: operation({
    method: 'DELETE',
    path: '/api/assets/{asset_id}/versions/{version}',
    summary: 'Delete a revision',
    description: 'The current revision needs `force`. Deleting the only one deletes the file.',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    query: z.object({ force: queryBoolean.default(false) }),
    response: flag('deleted'),
    errors: { ...unknown, 409: 'A schedule or a collection needs the revision.' },
  }),
};
