import { z } from 'zod';
import { access } from './access.js';
import { bucketErrors } from './buckets.js';
import { flag, id, queryInteger, timestamp } from './common.js';
import { operation } from './operation.js';
import { metadataStatus, scanStatus } from './revisions.js';

export const visibility = z.enum(['public', 'private', 'inherit']);
export type Visibility = z.output<typeof visibility>;

export const objectKey = z.string().min(1).max(2048);

export const folderEntry = z.object({ name: z.string(), path: z.string() });
export type FolderEntry = z.output<typeof folderEntry>;

export const fileEntry = z.object({
  id,
  objectAssetId: id,
  key: z.string(),
  name: z.string(),
  size: z.int(),
  lastModified: timestamp,
  visibility: z.enum(['public', 'private']),
  contentType: z.string(),
});
export type FileEntry = z.output<typeof fileEntry>;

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
});
export type FileStat = z.output<typeof fileStat>;

export const fileOperations = {
  listFolder: operation({
    method: 'GET',
    path: '/api/assets/{bucket_id}/objects',
    summary: 'List the files and folders directly in a folder',
    access: access.readAssets,
    query: z.object({ prefix: z.string().max(2048).default('') }),
    response: z.object({ prefix: z.string(), folders: z.array(folderEntry), items: z.array(fileEntry) }),
    errors: bucketErrors,
  }),
  statFile: operation({
    method: 'GET',
    path: '/api/assets/object/{asset_id}/stat',
    summary: 'Describe a file, or one revision of it',
    access: access.readAssets,
    query: z.object({ v: queryInteger.optional() }),
    response: fileStat,
    errors: { 404: 'There is no such file or revision.' },
  }),
  setFileVisibility: operation({
    method: 'POST',
    path: '/api/assets/{bucket_id}/objects/visibility',
    summary: 'Make a file public or private, or let it follow its bucket',
    access: access.writeAssets,
    query: z.object({ key: objectKey, visibility }),
    response: flag('updated'),
    errors: { 404: 'There is no such bucket or file.' },
  }),
  deleteFile: operation({
    method: 'DELETE',
    path: '/api/assets/{bucket_id}/objects',
    summary: 'Delete a file with all its revisions',
    access: access.writeAssets,
    query: z.object({ key: objectKey }),
    response: flag('deleted'),
    errors: { 404: 'There is no such bucket or file.' },
  }),
};
