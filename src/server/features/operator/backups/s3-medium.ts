import { BlobMissingError, type ByteSource } from '../../../platform/blobs/index.js';
import { blockSize, S3Store } from '../../../platform/blobs/s3-store.js';
import type { Settings } from '../../../settings/index.js';
import type { Medium, StoredFile } from './medium.js';

export class S3Medium implements Medium {
  readonly #store: S3Store;

  constructor(url: string, { backupAccessKeyId: accessKeyId, backupSecretAccessKey: secretAccessKey }: Settings) {
    const credentials = accessKeyId && secretAccessKey ? { accessKeyId, secretAccessKey } : undefined;
    this.#store = new S3Store(url, { folder: '', credentials });
  }

  write(path: string, source: ByteSource, size: number): Promise<void> {
    return this.#store.write(path, source, size);
  }

  async *read(path: string): AsyncIterable<Buffer> {
    for (let start = 0; ; start += blockSize) {
      const bytes = await this.#store.fetch(path, start, blockSize).catch(async (error) => {
        // A range that begins where the object ends is refused, as is one of an object that is not there.
        if (error instanceof BlobMissingError && (await this.#store.sizeOf(path)) === start) return Buffer.alloc(0);
        throw error;
      });
      yield bytes;
      if (bytes.length < blockSize) return;
    }
  }

  async *list(folder: string): AsyncIterable<StoredFile> {
    // Consoles make an empty object to stand for a folder.
    for await (const { id, size } of this.#store.objects(folder)) if (/[^/]$/.test(id)) yield { path: id, size };
  }

  delete(path: string, mayBeUnfinished?: boolean): Promise<void> {
    return this.#store.delete(path, mayBeUnfinished);
  }
}
