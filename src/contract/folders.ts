import { z } from 'zod';
import { access } from './access.js';
import { bucketErrors } from './buckets.js';
import { flag, queryBoolean } from './common.js';
import { operation } from './operation.js';

const folderPath = z.string().min(1).max(2048);
const busy = { 409: '`folder_busy`: a move or delete of an overlapping folder is under way.' };

const move = {
  method: 'POST',
  description: 'Files keep their links. A file that was at a destination key goes to the trash. `/` is the root.',
  access: access.writeAssets,
  scope: 'assets:write',
  cost: 'write',
  query: z.object({
    from_path: folderPath,
    to_path: folderPath,
    overwrite: queryBoolean.default(false).describe('Has no effect'),
  }),
  response: flag('renamed').extend({ moved: z.int().describe('The number of files') }),
  errors: { ...bucketErrors, ...busy, 422: 'The destination is not valid, or would make a key too long.' },
} as const;

export const folderOperations = {
  createFolder: operation({
    method: 'POST',
    path: '/api/assets/{bucket_id}/folders',
    summary: 'Create an empty folder',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    query: z.object({ path: folderPath }),
    response: flag('created'),
    errors: { ...bucketErrors, 422: 'The path is not valid.' },
  }),
  renameFolder: operation({ ...move, path: '/api/assets/{bucket_id}/folders/rename', summary: 'Rename a folder' }),
  moveFolder: operation({ ...move, path: '/api/assets/{bucket_id}/folders/move', summary: 'Move a folder' }),
  deleteFolder: operation({
    method: 'DELETE',
    path: '/api/assets/{bucket_id}/folders',
    summary: 'Delete a folder, putting its files in the trash',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    query: z.object({ path: folderPath }),
    response: flag('deleted').extend({ objectsDeleted: z.int() }),
    errors: { ...bucketErrors, ...busy },
  }),
};
