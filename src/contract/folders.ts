import { z } from 'zod';
import { access } from './access.js';
import { bucketErrors } from './buckets.js';
import { flag, id, queryBoolean } from './common.js';
import { operation } from './operation.js';

const folderPath = z.string().min(1).max(2048);
const busy = { 409: '`folder_busy`: a move, copy or delete of an overlapping folder is under way.' };

const paths = z.object({
  from_path: folderPath,
  to_path: folderPath,
  to_bucket_id: id.optional().describe('The same bucket unless given'),
});
const skipped = z.int().describe('Files that stayed behind, because something changed after the folder was checked');
const transferErrors = {
  404: 'There is no such bucket or folder.',
  409: `${busy[409]} Or, for a copy or another bucket, a destination key is taken.`,
  413: "A file exceeds the destination's size limit, or a copy the storage allowance.",
  415: "The destination does not allow a file's type or extension.",
  422: 'The destination is not valid, or would make a key too long.',
};

const move = {
  method: 'POST',
  description:
    'Files keep their links. Within a bucket, a file that was at a destination key goes to the trash. `/` is the root.',
  access: access.writeAssets,
  scope: 'assets:write',
  cost: 'write',
  query: paths.extend({ overwrite: queryBoolean.default(false).describe('Has no effect') }),
  response: flag('renamed').extend({ moved: z.int().describe('The number of files'), skipped: skipped.optional() }),
  errors: transferErrors,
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
  copyFolder: operation({
    method: 'POST',
    path: '/api/assets/{bucket_id}/folders/copy',
    summary: 'Copy a folder, without copying bytes',
    description: 'Each copy is a new file with a link of its own. Nothing is overwritten. `/` is the root.',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    query: paths,
    response: z.object({ copied: z.int().describe('The number of files'), skipped }),
    errors: transferErrors,
  }),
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
