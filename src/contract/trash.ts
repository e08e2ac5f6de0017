import { z } from 'zod';
import { access } from './access.js';
import { bucketErrors } from './buckets.js';
import { flag, id, timestamp } from './common.js';
import { objectKey, pageLimit } from './files.js';
import { operation } from './operation.js';

export const trashEntry = z.object({
  assetId: id,
  bucketId: id,
  bucketName: z.string(),
  key: z.string(),
  name: z.string(),
  size: z.int().describe('Of the current revision'),
  contentType: z.string(),
  trashedAt: timestamp,
  expiresAt: timestamp.describe('When it is deleted for good'),
});
export type TrashEntry = z.output<typeof trashEntry>;

const oneBucket = z.object({ bucket_id: id.optional().describe('Only the files of this bucket') });
const notInTrash = { 404: 'The trash holds no such file.' };

export const trashOperations = {
  listTrash: operation({
    method: 'GET',
    path: '/api/trash',
    summary: 'List the trash, most recently deleted first',
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    query: oneBucket.extend({ limit: pageLimit.default(100), cursor: z.string().max(200).optional() }),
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
    response: flag('deleted'),
    errors: notInTrash,
  }),
  emptyTrash: operation({
    method: 'DELETE',
    path: '/api/trash',
    summary: 'Delete everything in the trash for good',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    query: oneBucket,
    response: flag('deleted').extend({ objectsDeleted: z.int() }),
    errors: bucketErrors,
  }),
};
