import type { Api } from '../api.js';
import { type ReplaceOptions, type ReplaceTarget, replace } from './replace.js';
import type { UploadSource } from './source.js';
import type { FileToUpload, TransferOptions, UploadedFile, UploadManyOptions, UploadOutcome } from './types.js';
import { uploadMany } from './upload-many.js';

export interface UploadOptions extends TransferOptions, Omit<FileToUpload, 'source' | 'signal'> {}

export interface UploadMethods {
  /** Resolves when the file is ready. If its key is taken, that file gets a new revision. */
  upload(bucketId: string, source: UploadSource, options?: UploadOptions): Promise<UploadedFile>;
  /** Resolves with an outcome for each file, in order. It rejects only on an abort. */
  uploadMany(bucketId: string, files: FileToUpload[], options?: UploadManyOptions): Promise<UploadOutcome[]>;
  /** Puts new bytes behind a link, and resolves when they are served. */
  replace(target: ReplaceTarget, source: UploadSource, options?: ReplaceOptions): Promise<UploadedFile>;
}

export const uploadMethods = (api: Api): UploadMethods => ({
  async upload(
    bucketId,
    source,
    { name, path, contentType, visibility, alt, description, tags, fields, ...options } = {},
  ) {
    const given = { source, name, path, contentType, visibility, alt, description, tags, fields };
    const [outcome] = (await uploadMany(api, bucketId, [given], options)) as [UploadOutcome];
    if (outcome.status !== 'ready') throw outcome.error;
    const { status: _ready, ...file } = outcome;
    return file;
  },
  uploadMany: (...args) => uploadMany(api, ...args),
  replace: (...args) => replace(api, ...args),
});
