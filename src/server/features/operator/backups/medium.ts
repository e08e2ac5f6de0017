import type { ByteSource } from '../../../platform/blobs/index.js';

export interface StoredFile {
  path: string;
  size: number;
}

/** Where a backup's files are: a folder or an S3 prefix. Paths have `/` between their parts on both. */
export interface Medium {
  /** Resolves once the whole file is durable. If `source` throws, that error is passed on. */
  write(path: string, source: ByteSource, size: number): Promise<void>;
  /** Throws a `BlobMissingError` if there is no such file. */
  read(path: string): AsyncIterable<Buffer>;
  /** Every file beneath a folder, whose path ends in `/` or is empty. */
  list(folder: string): AsyncIterable<StoredFile>;
  /** Succeeds if there is nothing to delete. `mayBeUnfinished` also clears what a broken write left. */
  delete(path: string, mayBeUnfinished?: boolean): Promise<void>;
}
