import type { DetailsChange } from '../../contract/details.js';
import type { Visibility } from '../../contract/files.js';
import type { HoldfastError } from '../errors.js';
import type { CallOptions } from '../routes.js';
import type { UploadSource } from './source.js';

export interface Progress {
  sentBytes: number;
  totalBytes: number;
}

export interface UploadedFile {
  assetId: string;
  version: number;
  key: string;
  size: number;
  /** The permanent link. A private file needs a signed one. */
  url: string;
}

/** `alt`, `description`, `tags` and `fields` are set with the revision. Those left out stay as the file has them. */
export interface FileToUpload extends DetailsChange {
  source: UploadSource;
  /** Needed unless the source is a path or a File. */
  name?: string;
  /** The folder in the bucket. */
  path?: string;
  contentType?: string;
  /** Holds from the moment that the link serves these bytes. */
  visibility?: Visibility;
  /** Gives up this file alone, which fails as `cancelled`. Once its batch is being completed, it is too late. */
  signal?: AbortSignal;
}

export interface TransferOptions extends Pick<CallOptions, 'signal' | 'retry'> {
  onProgress?(progress: Progress): void;
}

/** An empty file is skipped, since the API stores none. */
export type UploadOutcome =
  ({ status: 'ready' } & UploadedFile) | { status: 'skipped' | 'failed'; key: string; error: HoldfastError };

export interface UploadManyOptions extends TransferOptions {
  /** Files in flight at once; 6 unless given. */
  concurrency?: number;
  /** `index` is the file's place in the list that was given. */
  onFileProgress?(index: number, progress: Progress): void;
  onFileDone?(index: number, outcome: UploadOutcome): void;
}
