import { BlobMissingError, type ByteRange, type ByteSource, type Sink } from '../../../platform/blobs/index.js';
import type { Medium } from './medium.js';

const pathOf = (id: string): string => `blobs/${id.slice(-2)}/${id}`;

/** A backup's blobs, which all its snapshots share: a file for each, in a folder named by the id's last two characters. */
export class BackupBlobs {
  constructor(private readonly medium: Medium) {}

  write(id: string, source: ByteSource, size: number): Promise<void> {
    return this.medium.write(pathOf(id), source, size);
  }

  /** Meant for whole blobs: a range costs as much as all the bytes up to its end. */
  async read(id: string, { start, end }: ByteRange, sink: Sink): Promise<void> {
    let position = 0;
    for await (const chunk of this.medium.read(pathOf(id))) {
      const wanted = chunk.subarray(Math.max(0, start - position), end + 1 - position);
      if (wanted.length > 0) await sink(wanted);
      position += chunk.length;
      if (position > end) return;
    }
    throw new BlobMissingError(id);
  }

  delete(id: string, mayBeUnfinished?: boolean): Promise<void> {
    return this.medium.delete(pathOf(id), mayBeUnfinished);
  }

  /** The stored size of each blob, by id. One listing is far cheaper than asking an S3 store about each. */
  async sizes(): Promise<Map<string, number>> {
    const sizes = new Map<string, number>();
    for await (const { path, size } of this.#files()) sizes.set(path.slice('blobs/xx/'.length), size);
    return sizes;
  }

  async deleteAllBut(needed: Set<string>): Promise<void> {
    for await (const { path } of this.#files()) {
      if (!needed.has(path.slice('blobs/xx/'.length))) await this.medium.delete(path);
    }
  }

  async *#files() {
    for await (const file of this.medium.list('blobs/')) if (/^blobs\/..\//.test(file.path)) yield file;
  }
}
