/** Both ends are included, as in HTTP. */
export interface ByteRange {
  start: number;
  end: number;
}

export interface ReadRange extends ByteRange {
  /** How much a store should hold for a slow reader, if that has a buffer of its own as well. */
  heldSize?: number;
}

export class BlobMissingError extends Error {
  constructor(id: string) {
    super(`The stored bytes ${id} are missing or cut short`);
  }
}

export class BlobDamagedError extends BlobMissingError {
  constructor(id: string) {
    super(id);
    this.message = `The stored bytes ${id} have been altered`;
  }
}

export type ByteSource = AsyncIterable<Buffer> | Iterable<Buffer>;

/** Takes a chunk and resolves once it no longer needs the chunk's memory. Rejecting ends the read. */
export type Sink = (chunk: Buffer) => Promise<void>;

/** Keeps immutable bytes under opaque ids. It knows nothing of the database. */
export interface BlobStore {
  /** Set where reads pass through a local copy: the store behind that, and a way to drop a blob from the copy. */
  readonly cache?: { origin: BlobStore; evict(id: string): void };
  /** Resolves once every byte is durable. If `source` throws, that error is passed on. `largest` bounds the size, if known. */
  write(id: string, source: ByteSource, largest?: number): Promise<void>;
  /** Hands exactly the range to `sink`, one chunk at a time, or throws. */
  read(id: string, range: ReadRange, sink: Sink): Promise<void>;
  /** All of a blob, in a buffer of its own, where the store can give that without waiting. */
  readAtOnce?(id: string, size: number): Buffer | undefined;
  /** Succeeds if there is nothing to delete. `mayBeUnfinished` also clears what a broken write left. */
  delete(id: string, mayBeUnfinished?: boolean): Promise<void>;
  /** Every id in the store, in any order. */
  list(): AsyncIterable<string>;
  /** Infinity where the store has no such limit. */
  freeBytes(): Promise<number>;
  /** The id of the database that the store belongs to; null for a new store. */
  readOwner(): Promise<string | null>;
  writeOwner(installId: string): Promise<void>;
}

/** All that it takes to read blobs, which a backup can do too. */
export type BlobSource = Pick<BlobStore, 'read'>;
