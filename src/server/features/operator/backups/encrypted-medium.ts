import { hkdfSync, randomBytes } from 'node:crypto';
import { encryptChunks, encryptedSize, plainSizeOf, readDecrypted } from '../../../platform/blobs/cipher.js';
import { BlobDamagedError, type ByteSource, type Sink, streamOf } from '../../../platform/blobs/index.js';
import type { Medium, StoredFile } from './medium.js';

// A file is a random salt, its plain size in six bytes, and then its bytes in the form of an encrypted blob. Its key
// comes from the backup's key, that header and its path, so it can be neither shortened nor passed off as another.
const saltLength = 32;
const sizeLength = 6;
const headerLength = saltLength + sizeLength;

/** Encrypts whatever is written to another medium. Paths and sizes stay visible. */
export class EncryptedMedium implements Medium {
  constructor(
    private readonly inner: Medium,
    private readonly key: Buffer,
  ) {}

  write(path: string, source: ByteSource, size: number): Promise<void> {
    const header = randomBytes(headerLength);
    header.writeUIntBE(size, saltLength, sizeLength);
    const key = this.#keyFor(path, header);
    async function* plain(): AsyncIterable<Buffer> {
      yield* source;
    }
    async function* sealed(): AsyncIterable<Buffer> {
      yield header;
      yield* encryptChunks(key, plain());
    }
    return this.inner.write(path, sealed(), headerLength + encryptedSize(size));
  }

  read(path: string): AsyncIterable<Buffer> {
    return streamOf(async (sink) => {
      const chunks = this.inner.read(path)[Symbol.asyncIterator]();
      try {
        await this.#decrypt(path, chunks, sink);
      } finally {
        await chunks.return?.();
      }
    });
  }

  async *list(folder: string): AsyncIterable<StoredFile> {
    for await (const { path, size } of this.inner.list(folder)) yield { path, size: plainSizeOf(size - headerLength) };
  }

  delete(path: string, mayBeUnfinished?: boolean): Promise<void> {
    return this.inner.delete(path, mayBeUnfinished);
  }

  #keyFor(path: string, header: Buffer): Buffer {
    return Buffer.from(hkdfSync('sha256', this.key, header, `holdfast backup ${path}`, 32));
  }

  async #decrypt(path: string, chunks: AsyncIterator<Buffer>, sink: Sink): Promise<void> {
    const next = async (): Promise<Buffer> => {
      const { done, value } = await chunks.next();
      if (done) throw new BlobDamagedError(path);
      return value;
    };
    let head = await next();
    while (head.length < headerLength) head = Buffer.concat([head, await next()]);
    const size = head.readUIntBE(saltLength, sizeLength);
    if (size === 0) return;
    const body = {
      async read(_id: string, _range: unknown, take: Sink) {
        let left = encryptedSize(size);
        for (let chunk = head.subarray(headerLength); ; chunk = await next()) {
          await take(chunk.subarray(0, left));
          left -= chunk.length;
          if (left <= 0) return;
        }
      },
    };
    const key = this.#keyFor(path, head.subarray(0, headerLength));
    await readDecrypted(body, { id: path, size }, key, { start: 0, end: size - 1 }, sink);
  }
}
