import { z } from 'zod';
import { access } from './access.js';
import { bucketErrors, protectedErrors } from './buckets.js';
import { flag, id, queryBoolean, timestamp } from './common.js';
import { objectKey, pageLimit } from './files.js';
import { operation } from './operation.js';

const holdsVersions = z
  .boolean()
  .describe('It holds S3 versions, and so stays beyond `expiresAt` until they are deleted');

export const trashEntry = z.object({
  assetId: id,
  bucketId: id,
  bucketName: z.string(),
  key: z.string(),
  name: z.string(),
  size: z.int().describe('Of the current revision'),
  contentType: z.string(),
  folderId: id.nullable().describe('The trashed folder that it went with'),
  holdsVersions,
  trashedAt: timestamp,
  expiresAt: timestamp.describe('When it is deleted for good'),
});
export type TrashEntry = z.output<typeof trashEntry>;

export const trashedFolder = z.object({
  id,
  bucketId: id,
  bucketName: z.string(),
  path: z.string(),
  name: z.string(),
  files: z.int().describe('How many of its files are still in the trash'),
  size: z.int().describe('Of their current revisions'),
  holdsVersions,
  trashedAt: timestamp,
  expiresAt: timestamp.describe('When it is deleted for good'),
});
export type TrashedFolder = z.output<typeof trashedFolder>;

const oneBucket = z.object({ bucket_id: id.optional().describe('Only the files of this bucket') });
const page = oneBucket.extend({ limit: pageLimit.default(100), cursor: z.string().max(200).optional() });
const purge = z.object({ versions: queryBoolean.default(false).describe('Also erase files that hold S3 versions') });
const notInTrash = { 404: 'The trash holds no such file.' };
const noSuchFolder = { 404: 'The trash holds no such folder.' };

export const trashOperations = {
  listTrash: operation({
    method: 'GET',
    path: '/api/trash',
    summary: 'List the trash, most recently deleted first',
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    query: page.extend({
      folder_id: id.optional().describe('Only the files that went with this trashed folder'),
      loose: queryBoolean.default(false).describe('Only the files that went with no folder'),
    }),
    response: z.object({ items: z.array(trashEntry), nextCursor: z.string().nullable() }),
    errors: { ...bucketErrors, 422: 'The cursor is not valid.' },
  }),
  restoreFile: operation({
    method: 'POST',
    path: '/api/trash/{asset_id}/restore',
    summary: 'Take a file out of the trash, with its link and revisions',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    query: z.object({ to_key: objectKey.optional().describe('Where to put it, if not where it was') }),
    response: flag('restored').extend({ assetId: id, bucketId: id, key: z.string() }),
    errors: {
      ...notInTrash,
      409: 'The key is taken.',
      415: 'The bucket does not allow the new extension.',
      422: 'The new key is not valid.',
    },
  }),
  deleteFromTrash: operation({
    method: 'DELETE',
    path: '/api/trash/{asset_id}',
    summary: 'Delete a file in the trash for good',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    query: purge,
    response: flag('deleted'),
    errors: { ...notInTrash, ...protectedErrors, 409: '`holds_versions`' },
  }),
  listTrashedFolders: operation({
    method: 'GET',
    path: '/api/trash/folders',
    summary: 'List the folders in the trash, most recently deleted first',
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    query: page,
    response: z.object({ items: z.array(trashedFolder), nextCursor: z.string().nullable() }),
    errors: { ...bucketErrors, 422: 'The cursor is not valid.' },
  }),
  restoreFolder: operation({
    method: 'POST',
    path: '/api/trash/folders/{folder_id}/restore',
    summary: 'Take a folder out of the trash, with its files and empty subfolders',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    query: z.object({ to_path: z.string().max(1024).optional().describe('Where to put it, if not where it was') }),
    response: flag('restored').extend({ bucketId: id, path: z.string(), objectsRestored: z.int() }),
    errors: {
      ...noSuchFolder,
      400: 'The new path is not valid.',
      409: 'The key of one of its files is taken, or the folder is being moved or deleted.',
      422: 'The new path is too long.',
    },
  }),
  deleteTrashedFolder: operation({
    method: 'DELETE',
    path: '/api/trash/folders/{folder_id}',
    summary: 'Delete a folder in the trash for good',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    query: purge,
    response: flag('deleted').extend({ objectsDeleted: z.int() }),
    errors: {
      ...noSuchFolder,
      ...protectedErrors,
      409: 'The folder is still on its way to the trash, or `holds_versions`.',
    },
  }),
  emptyTrash: operation({
    method: 'DELETE',
    path: '/api/trash',
    summary: 'Delete everything in the trash for good',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    query: oneBucket.extend(purge.shape),
    response: flag('deleted').extend({
      objectsDeleted: z.int(),
      objectsKept: z.int().describe('The files that stay because they hold S3 versions'),
    }),
    errors: { ...bucketErrors, ...protectedErrors },
  }),
};
