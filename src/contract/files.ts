import { z } from 'zod';
import { access } from './access.js';
import { bucketErrors } from './buckets.js';
import { flag, id, queryBoolean, queryInteger, timestamp } from './common.js';
import { detailsChange, fileDetails, fileFilter } from './details.js';
import { mediaFacts } from './media-facts.js';
import { operation } from './operation.js';
import { metadataStatus, scanStatus } from './revisions.js';

export const visibility = z.enum(['public', 'private', 'inherit']);
export type Visibility = z.output<typeof visibility>;

export const objectKey = z.string().min(1).max(2048);

export const pageLimit = queryInteger.pipe(z.int().min(1).max(1000));
export const effectiveVisibility = z.enum(['public', 'private']);

export const folderEntry = z.object({ name: z.string(), path: z.string() });
export type FolderEntry = z.output<typeof folderEntry>;

export const fileEntry = z.object({
  id,
  objectAssetId: id,
  key: z.string(),
  name: z.string(),
  size: z.int(),
  lastModified: timestamp,
  visibility: effectiveVisibility,
  contentType: z.string(),
  etag: z.string().describe('SHA-256 of the bytes'),
  ...fileDetails.shape,
  ...mediaFacts.shape,
});
export type FileEntry = z.output<typeof fileEntry>;

const folderRevision = z.object({
  prefix: z.string(),
  revision: z.string().describe('Changes whenever what is directly in the folder does'),
  missing: z.literal(true).optional().describe('Present if there is no such folder'),
});

export const folderListing = folderRevision.extend({
  folders: z.array(folderEntry),
  items: z.array(fileEntry),
  nextCursor: z.string().nullable().optional().describe('Present with `limit` or `cursor`; null on the last page'),
});
export type FolderListing = z.output<typeof folderListing>;

const folderQuery = z.object({
  prefix: z.string().max(2048).default(''),
  rev_only: queryBoolean.default(false).describe('Answer with `prefix` and `revision` alone'),
  limit: pageLimit.optional().describe('Folders and files on a page; all of them unless given'),
  cursor: z.string().max(8192).optional(),
  sort: z.enum(['name', 'size', 'date']).default('name'),
  order: z.enum(['asc', 'desc']).default('asc'),
});
export type FolderQuery = z.output<typeof folderQuery>;

const workspaceQuery = z.object({
  limit: pageLimit.default(1000),
  cursor: z.string().optional(),
  includeFolders: queryBoolean.default(false),
  bucket_id: id.optional().describe('Only this bucket'),
  prefix: z.string().max(2048).default('').describe('Only this folder, at any depth'),
  ...fileFilter.shape,
});
export type WorkspaceQuery = z.output<typeof workspaceQuery>;

const place = { bucketId: id, bucketName: z.string(), parent: z.string() };

export const workspaceListing = z.object({
  items: z.array(fileEntry.extend({ ...place, scanStatus })),
  nextCursor: id.nullable(),
  folders: z.array(folderEntry.extend(place)),
});
export type WorkspaceListing = z.output<typeof workspaceListing>;

export const imageMetadata = z.object({
  width: z.int(),
  height: z.int(),
  format: z.string(),
  mode: z.string(),
  animated: z.boolean(),
  frames: z.int(),
  exif: z.record(z.string(), z.unknown()).optional(),
});
export type ImageMetadata = z.output<typeof imageMetadata>;

export const fileStat = z.object({
  bucketId: id,
  key: z.string(),
  id: z.null(),
  objectAssetId: id,
  size: z.int(),
  contentType: z.string(),
  etag: z.string().describe('SHA-256 of the bytes'),
  lastModified: timestamp,
  metadata: z.object({ image: imageMetadata.optional() }),
  metadataStatus,
  assetVersionId: id,
  scanStatus,
  scanEngine: z.string().nullable(),
  scanAt: timestamp.nullable(),
  scanDetails: z.string().nullable(),
  visibility: visibility.describe("The file's own setting"),
  effectiveVisibility,
  focalPoint: z.object({ x: z.number(), y: z.number() }).nullable(),
  ...fileDetails.shape,
  ...mediaFacts.shape,
});
export type FileStat = z.output<typeof fileStat>;

export const keyStat = fileStat
  .pick({ key: true, objectAssetId: true, size: true, contentType: true, etag: true, lastModified: true })
  .extend({ id, metadata: z.record(z.string(), z.unknown()), ...fileDetails.shape, ...mediaFacts.shape });
export type KeyStat = z.output<typeof keyStat>;

const destination = z.strictObject({
  key: objectKey.optional(),
  bucketId: id.optional().describe('Another bucket of the workspace'),
});

const fileChange = destination.extend({ visibility: visibility.optional(), ...detailsChange.shape });
export type FileChange = z.output<typeof fileChange>;

const fileCopy = destination.extend({
  ifTaken: z.enum(['refuse', 'rename']).default('refuse').describe('`rename` makes `a (2).pdf` of `a.pdf`'),
});
export type FileCopy = z.output<typeof fileCopy>;

const destinationErrors = {
  404: 'There is no such file or bucket.',
  409: 'The key is taken.',
  413: "The file exceeds the destination's size limit, or a copy the storage allowance.",
  415: 'The destination does not allow the type or the extension.',
  422: 'The key is not valid.',
};

export const fileOperations = {
  listFolder: operation({
    method: 'GET',
    path: '/api/assets/{bucket_id}/objects',
    summary: 'List the files and folders directly in a folder',
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    query: folderQuery,
    response: z.union([folderListing, folderRevision]),
    errors: { ...bucketErrors, 422: 'The cursor is not one of this listing.' },
  }),
  listWorkspaceFiles: operation({
    method: 'GET',
    path: '/api/assets/objects',
    summary: 'List the files of every bucket, oldest first, or those that pass a filter',
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    query: workspaceQuery,
    response: workspaceListing,
    errors: { ...bucketErrors, 422: 'The cursor is not valid.' },
  }),
  statKey: operation({
    method: 'GET',
    path: '/api/assets/{bucket_id}/objects/stat',
    summary: 'Describe the file at a key',
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    query: z.object({ key: objectKey, exif: queryBoolean.default(false) }),
    response: keyStat,
    errors: { 404: 'There is no such bucket or file.' },
  }),
  renameFile: operation({
    method: 'POST',
    path: '/api/assets/{bucket_id}/objects/rename',
    summary: 'Rename or move a file, keeping its link',
    description: 'It also succeeds, and does nothing, when there is no file at `from_key`.',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    query: z.object({ from_key: objectKey, to_key: objectKey }),
    response: flag('renamed'),
    errors: {
      ...bucketErrors,
      409: 'The destination is taken.',
      415: 'The bucket does not allow the new extension.',
      422: 'The new key is not valid.',
    },
  }),
  statFile: operation({
    method: 'GET',
    path: '/api/assets/object/{asset_id}/stat',
    summary: 'Describe a file, or one revision of it',
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    query: z.object({ v: queryInteger.optional() }),
    response: fileStat,
    errors: { 404: 'There is no such file or revision.' },
  }),
  updateFile: operation({
    method: 'PATCH',
    path: '/api/assets/object/{asset_id}',
    summary: 'Change a file by its id',
    description: 'What is left out stays as it is. If any change is refused, none is made.',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    body: fileChange,
    response: fileStat,
    errors: destinationErrors,
  }),
  copyFile: operation({
    method: 'POST',
    path: '/api/assets/object/{asset_id}/copy',
    summary: 'Copy a file, without copying its bytes',
    description: 'The copy has a link of its own, and the current revision as its first.',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    body: fileCopy,
    status: 201,
    response: fileStat,
    errors: { ...destinationErrors, 409: 'The key is taken, or the file holds malware.' },
  }),
  trashFile: operation({
    method: 'DELETE',
    path: '/api/assets/object/{asset_id}',
    summary: 'Move a file to the trash by its id',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    response: flag('deleted'),
    errors: { 404: 'There is no such file.' },
  }),
  setFileVisibility: operation({
    method: 'POST',
    path: '/api/assets/{bucket_id}/objects/visibility',
    summary: 'Make a file public or private, or let it follow its bucket',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    query: z.object({ key: objectKey, visibility }),
    response: flag('updated'),
    errors: { 404: 'There is no such bucket or file.' },
  }),
  deleteFile: operation({
    method: 'DELETE',
    path: '/api/assets/{bucket_id}/objects',
    summary: 'Delete a file with all its revisions',
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    query: z.object({
      key: objectKey,
      trash: queryBoolean.default(false).describe('Keep it in the trash for 30 days'),
    }),
    response: flag('deleted'),
    errors: { 404: 'There is no such bucket or file.' },
  }),
};
