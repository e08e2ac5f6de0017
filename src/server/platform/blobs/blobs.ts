import { randomBytes } from 'node:crypto';
import type { Readable } from 'node:stream';
import { type Clock, minute } from '../clock.js';
import { type Database, prepared, type Reader, type Tx } from '../db/index.js';
import { DiskFullError } from '../errors.js';
import { KiB, MiB } from '../sizes.js';
import { BlobCache } from './cache.js';
import { encryptChunks } from './cipher.js';
import { createDigest } from './digest.js';
import { BlobIds, stagingTtl } from './ids.js';
import type { KeyRing } from './key-ring.js';
import { isCollectionPaused } from './pause.js';
import { streamOf } from './read.js';
import { BlobReader, gather } from './reader.js';
import type { BlobStore, ByteRange, ByteSource, Sink } from './store.js';
import type { BlobRef, StoredBlob } from './tables.js';

/** Left free, so that the database can still commit, and so delete, on a nearly full disk. */
const diskMargin = 64 * MiB;
export const headLength = 8 * KiB;

export interface StageOptions {
  /** The exact size, where it is known. */
  size?: number;
  /** The most to accept where it is not. */
  maxSize?: number;
  encrypt?: boolean;
}

export interface StagedBlob extends StoredBlob {
  /** The first bytes, for telling the type without reading them back. */
  head?: Buffer;
}

export class SizeMismatchError extends Error {
  constructor(
    readonly limit: number,
    readonly tooLarge: boolean,
  ) {
    super(tooLarge ? `Received more than ${limit} bytes` : `Received fewer than the ${limit} bytes declared`);
  }
}

const markStored = prepared((db, blob: Omit<StoredBlob, 'wrapped_key'>) =>
  db
    .updateTable('blobs')
    .set({ state: 'stored', size: blob.size, sha256: blob.sha256, md5: blob.md5 })
    .where('id', '=', blob.id)
    .where('state', '!=', 'deleting')
    .returning('id'),
);

const selectBlob = prepared((db, { id }: { id: string }) =>
  db.selectFrom('blobs').select(['id', 'size', 'sha256', 'md5', 'wrapped_key']).where('id', '=', id),
);

/** The one way that bytes enter and leave the store. */
export class Blobs {
  readonly cache = new BlobCache({ atOnce: (blob) => this.reader.atOnce(blob), later: (blob) => this.readAll(blob) });
  readonly reader: BlobReader;
  readonly #ids: BlobIds;
  #free = { bytes: 0, until: 0 };

  constructor(
    readonly store: BlobStore,
    readonly keys: KeyRing,
    private readonly db: Database,
    private readonly clock: Clock,
  ) {
    this.reader = new BlobReader(store, keys, db);
    this.#ids = new BlobIds(db, clock);
  }

  /**
   * Writes bytes durably, counting and hashing them as they pass. To keep the blob, call `adopt`
   * and name it in a row, in one transaction; otherwise it is collected.
   */
  async stage(source: ByteSource, options: StageOptions = {}): Promise<StagedBlob> {
    const limit = options.size ?? options.maxSize ?? Number.POSITIVE_INFINITY;
    await this.requireRoom(options.size ?? 0);
    const key = options.encrypt ? randomBytes(32) : null;
    const wrapped_key = key && this.keys.wrap(key);
    const id = await this.#ids.take(wrapped_key);

    const digest = createDigest(limit);
    const head: Buffer[] = [];
    let size = 0;
    let arrive: (() => void) | undefined;
    let isWriting = true;
    const { db } = this;
    async function* measured(): AsyncIterable<Buffer> {
      for await (const chunk of source) {
        if (size < headLength) head.push(chunk.subarray(0, headLength - size));
        size += chunk.length;
        if (size > limit) throw new SizeMismatchError(limit, true);
        await digest.update(chunk);
        yield chunk;
      }
      if (options.size !== undefined && size < options.size) throw new SizeMismatchError(options.size, false);
      // Only the flush is left, which for a small blob takes a moment.
      if (isWriting && size <= MiB) arrive = db.expectWrite();
    }
    const renewal = setInterval(() => void this.#keep(id, stagingTtl), 5 * minute).unref();
    try {
      const bytes = key ? encryptChunks(key, measured()) : measured();
      await this.store.write(id, bytes, options.size ?? options.maxSize).finally(() => {
        isWriting = false;
        arrive?.();
      });
      return { id, size, wrapped_key, head: Buffer.concat(head), ...(await digest.finish()) };
    } catch (error) {
      digest.discard();
      await this.discard({ id });
      throw error;
    } finally {
      clearInterval(renewal);
    }
  }

  /** Records a staged blob as whole. Repeating it, as for a copy that shares the blob, is harmless. */
  async adopt(tx: Tx, blob: StoredBlob): Promise<void> {
    if ((await markStored(tx, blob)).length === 0) throw new Error(`The blob ${blob.id} was collected before its use`);
  }

  /** Removes a blob now if nothing names it. It never throws: the collector gets whatever is left. */
  async discard({ id }: { id: string }): Promise<void> {
    try {
      const marked = await this.db.write(async (tx) => {
        const [row] = await tx
          .updateTable('blobs')
          .set({ state: 'deleting', keep_until: 0 })
          .where('id', '=', id)
          .where('refs', '=', 0)
          .returning('sha256')
          .execute();
        return row && !(await isCollectionPaused(tx, this.clock.now())) ? row : undefined;
      });
      if (marked) await this.store.delete(id, marked.sha256 === '');
    } catch {}
  }

  async find(db: Reader, id: string): Promise<StoredBlob | undefined> {
    return (await selectBlob(db, { id }))[0];
  }

  /** Refuses an upload that would fill the disk. */
  async requireRoom(bytes: number): Promise<void> {
    const now = performance.now();
    // A reading that leaves plenty to spare serves for a second, which saves small uploads a system call each.
    if (this.#free.until < now || this.#free.bytes < bytes + 16 * diskMargin) {
      this.#free = { bytes: await this.store.freeBytes(), until: now + 1000 };
    }
    if (bytes + diskMargin > this.#free.bytes) throw new DiskFullError();
  }

  /**
   * The cheapest read: `sink` borrows each chunk until its promise resolves. It does not hash blobs over 1 MiB, so
   * whatever makes new bytes out of stored ones uses `sendChecked`.
   */
  send(blob: BlobRef, sink: Sink, range?: ByteRange): Promise<void> {
    return this.reader.range(blob, sink, range);
  }

  /** Like `send`, but a blob of any size that is read whole is checked against its hash. */
  sendChecked(blob: BlobRef, sink: Sink, range?: ByteRange): Promise<void> {
    const isWhole = !range || (range.start === 0 && range.end === blob.size - 1);
    return isWhole ? this.reader.whole(blob, sink) : this.reader.range(blob, sink, range);
  }

  readAll(blob: BlobRef, range?: ByteRange): Promise<Buffer> {
    return gather(range ? range.end + 1 - range.start : blob.size, (sink) => this.sendChecked(blob, sink, range));
  }

  /** A stream whose chunks are the reader's to keep. Destroy it if it is not read to the end. */
  stream(blob: BlobRef, range?: ByteRange): Readable {
    return streamOf((sink) => this.sendChecked(blob, sink, range));
  }

  async #keep(id: string, length: number): Promise<void> {
    const keep_until = this.clock.now() + length;
    await this.db
      .write((tx) => tx.updateTable('blobs').set({ keep_until }).where('id', '=', id).execute())
      .catch(() => {});
  }
}
