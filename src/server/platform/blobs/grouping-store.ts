import { existsSync } from 'node:fs';
import { statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { KiB } from '../sizes.js';
import { DiskStore } from './disk-store.js';
import { SmallBlobs } from './small-blobs.js';
import { BlobMissingError, type BlobStore, type ByteRange, type ByteSource, type Sink } from './store.js';

/** Beyond this, a file of its own is read faster than a row. Rows that are stored stay readable only if it never falls. */
const largestRow = 64 * KiB;

/** Linux's numbers for NFS, SMB, CIFS, FUSE, Ceph and 9P, where SQLite's locks and shared memory cannot be trusted. */
const remoteFileSystems = new Set([0x6969, 0x517b, 0xfe534d42, 0xff534d42, 0x65735546, 0xc36400, 0x1021997]);

/**
 * A disk store whose small blobs are rows of `small.db`, so that those written together share one flush, where files
 * take two each. Only for a folder that one machine uses. A small blob that is a file already stays one.
 */
export class GroupingStore implements BlobStore {
  private constructor(
    private readonly files: DiskStore,
    private readonly rows: SmallBlobs,
    private readonly writesRows: boolean,
  ) {}

  static async open(root: string): Promise<BlobStore> {
    const files = await DiskStore.open(root);
    const path = join(root, 'small.db');
    const isLocal = !remoteFileSystems.has((await statfs(root)).type);
    return isLocal || existsSync(path) ? new GroupingStore(files, await SmallBlobs.open(path), isLocal) : files;
  }

  async write(id: string, source: ByteSource, largest?: number): Promise<void> {
    if (!this.writesRows) return this.files.write(id, source, largest);
    const rest = Symbol.asyncIterator in source ? source[Symbol.asyncIterator]() : source[Symbol.iterator]();
    const head: Buffer[] = [];
    for (let length = 0; length <= largestRow; ) {
      const next = await rest.next();
      if (next.done) return this.rows.put(id, head, length);
      head.push(next.value);
      length += next.value.length;
    }
    const resumed: AsyncIterator<Buffer> = {
      next: async () => (head.length > 0 ? { value: head.shift() as Buffer } : rest.next()),
    };
    try {
      await this.files.write(id, { [Symbol.asyncIterator]: () => resumed }, largest);
    } finally {
      await rest.return?.();
    }
  }

  async read(id: string, range: ByteRange, sink: Sink): Promise<void> {
    const bytes = range.end < largestRow ? this.rows.get(id) : undefined;
    if (!bytes) return this.files.read(id, range, sink);
    if (range.end >= bytes.length) throw new BlobMissingError(id);
    await sink(bytes.subarray(range.start, range.end + 1));
  }

  readAtOnce(id: string, size: number): Buffer | undefined {
    return size <= largestRow ? this.rows.get(id) : undefined;
  }

  async delete(id: string): Promise<void> {
    if (this.rows.has(id)) await this.rows.delete(id);
    await this.files.delete(id);
  }

  async *list(): AsyncIterable<string> {
    yield* this.rows.ids();
    yield* this.files.list();
  }

  freeBytes(): Promise<number> {
    return this.files.freeBytes();
  }

  readOwner(): Promise<string | null> {
    return this.files.readOwner();
  }

  writeOwner(installId: string): Promise<void> {
    return this.files.writeOwner(installId);
  }
}
