import { rm } from 'node:fs/promises';
import { LRUCache } from 'lru-cache';
import { SingleFlight } from '../single-flight.js';
import { KiB } from '../sizes.js';
import { DiskStore } from './disk-store.js';
import { blockSize, S3Store } from './s3-store.js';
import { BlobDamagedError, BlobMissingError, type BlobStore, type ByteRange, type Sink } from './store.js';

/**
 * An S3 store whose reads pass through a bounded folder of blocks. Hot files then cost no requests,
 * and a slow visitor holds a file open instead of a block in memory. Encrypted blobs stay encrypted there.
 */
export class CachedS3Store extends S3Store {
  readonly cache: NonNullable<BlobStore['cache']>;
  readonly #blocks: LRUCache<string, number>;
  readonly #loading = new SingleFlight<Block>();
  #files = 0;

  private constructor(
    storageUrl: string,
    private readonly disk: DiskStore,
    budget: number,
  ) {
    super(storageUrl);
    this.cache = { origin: new S3Store(storageUrl), evict: (id) => this.#evict(id) };
    this.#blocks = new LRUCache({
      maxSize: budget,
      dispose: (file) => void disk.delete(nameOf(file)).catch(() => {}),
    });
  }

  /** The folder is emptied, since its blocks are not flushed and may not have survived a crash whole. */
  static async open(storageUrl: string, folder: string, budget: number): Promise<CachedS3Store> {
    await rm(folder, { recursive: true, force: true });
    return new CachedS3Store(storageUrl, await DiskStore.open(folder, { durable: false }), budget);
  }

  override async read(id: string, { start, end }: ByteRange, sink: Sink): Promise<void> {
    for (let index = Math.floor(start / blockSize); index * blockSize <= end; index++) {
      const offset = index * blockSize;
      const loading = this.#load(id, index);
      if (offset + blockSize <= end) this.#load(id, index + 1).catch(() => {});
      const block = await loading;
      let position = Math.max(start, offset);
      const last = Math.min(end, offset + blockSize - 1);
      const counted: Sink = (chunk) => {
        position += chunk.length;
        return sink(chunk);
      };
      if (block !== undefined) {
        await this.disk
          .read(nameOf(block), { start: position - offset, end: last - offset }, counted)
          .catch((error) => {
            // Damage is the sink's finding, about bytes that it has been given.
            if (!(error instanceof BlobMissingError) || error instanceof BlobDamagedError) throw error;
          });
      }
      // The block was evicted meanwhile, or the local disk would not take it.
      await super.read(id, { start: position, end: last }, sink);
    }
  }

  override async delete(id: string, mayBeUnfinished?: boolean): Promise<void> {
    // Later blocks, like those on other nodes, are never asked for again and age out.
    this.#blocks.delete(`${id} 0`);
    await super.delete(id, mayBeUnfinished);
  }

  #evict(id: string): void {
    for (const key of [...this.#blocks.keys()]) if (key.startsWith(`${id} `)) this.#blocks.delete(key);
  }

  async #load(id: string, index: number): Promise<Block> {
    const key = `${id} ${index}`;
    return this.#blocks.get(key) ?? this.#loading.run(key, () => this.#fill(id, index, key));
  }

  async #fill(id: string, index: number, key: string): Promise<Block> {
    const bytes = await this.fetch(id, index * blockSize, blockSize);
    const file = this.#files++;
    try {
      await this.disk.write(nameOf(file), [bytes]);
    } catch {
      await this.disk.delete(nameOf(file)).catch(() => {});
      return undefined;
    }
    this.#blocks.set(key, file, { size: Math.max(bytes.length, 4 * KiB) });
    return file;
  }
}

/** The number of a block's file; undefined if it could not be kept. Numbers are never used twice. */
type Block = number | undefined;

const nameOf = (file: number): string => file.toString(16).padStart(2, '0');
