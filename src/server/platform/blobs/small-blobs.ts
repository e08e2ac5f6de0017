import { stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type Sqlite from 'better-sqlite3';
import { second } from '../clock.js';
import { openSqlite } from '../db/sqlite.js';
import { flushFolder } from '../durable-files.js';
import { DiskFullError, errorCode, errorMessage, StartupError, UnavailableError } from '../errors.js';
import { MiB } from '../sizes.js';
import { startThread, type Thread } from '../threads.js';
import type { Change, Failure, WriterData } from './small-blobs-worker.js';
import { BlobDamagedError } from './store.js';

const maxGroupSize = 256;
const maxGroupBytes = 4 * MiB;
const idsPerPage = 1000;

interface Pending {
  id: string;
  /** Absent for a deletion. */
  chunks?: Buffer[] | undefined;
  length: number;
  resolve(): void;
  reject(error: unknown): void;
}

/** Blobs as rows of an SQLite file. Writes go to a thread, in groups that each share one flush. */
export class SmallBlobs {
  readonly #selectBytes: Sqlite.Statement<[string], Buffer>;
  readonly #selectId: Sqlite.Statement<[string]>;
  readonly #selectIds: Sqlite.Statement<[string, number], string>;
  readonly #queue: Pending[] = [];
  #isWriting = false;
  #thread: Thread | undefined;
  #trim: NodeJS.Timeout | undefined;

  private constructor(
    reader: Sqlite.Database,
    private readonly file: WriterData,
  ) {
    this.#selectBytes = reader.prepare<[string], Buffer>('select bytes from blobs where id = ?').pluck();
    this.#selectId = reader.prepare('select 1 from blobs where id = ?');
    this.#selectIds = reader
      .prepare<[string, number], string>('select id from blobs where id > ? order by id limit ?')
      .pluck();
  }

  /** Makes the file if there is none. */
  static async open(path: string): Promise<SmallBlobs> {
    // SQLite would let everyone read it. Closing a file that is open already would drop this process's locks on it.
    await writeFile(path, '', { flag: 'wx', mode: 0o600 }).catch((error) => {
      if (errorCode(error) !== 'EEXIST') throw error;
    });
    const reader = openSqlite(path, { timeout: 10 * second });
    try {
      if (reader.pragma('user_version', { simple: true }) === 0) {
        // With `auto_vacuum`, the file shrinks as blobs go.
        reader.exec(`pragma page_size = 16384; pragma auto_vacuum = full; pragma journal_mode = wal; pragma synchronous = full;
          begin immediate; create table if not exists blobs (id text primary key, bytes blob not null);
          pragma user_version = 1; commit`);
        await flushFolder(dirname(path));
      }
      // Enough for the index. The system caches the bytes, and the hot ones are in memory anyway.
      reader.pragma('cache_size = -4096');
      // Bytes sent with each message would pile up on the thread, which seldom collects garbage.
      const buffer = new Uint8Array(new SharedArrayBuffer(maxGroupBytes));
      return new SmallBlobs(reader, { path, inode: (await stat(path)).ino, buffer });
    } catch (error) {
      reader.close();
      const advice = 'If it is damaged, move it away and run `holdfast verify --repair BACKUP`.';
      throw new StartupError(`Cannot open ${path}: ${errorMessage(error)}. ${advice}`);
    }
  }

  /** Reads on this thread: a row is read in less time than it takes to ask another. */
  get(id: string): Buffer | undefined {
    try {
      return this.#selectBytes.get(id);
    } catch (error) {
      const isDamage = /^SQLITE_(CORRUPT|NOTADB)/.test(errorCode(error) ?? '');
      throw isDamage ? new BlobDamagedError(id) : new UnavailableError('storage', error);
    }
  }

  has(id: string): boolean {
    return this.#selectId.get(id) !== undefined;
  }

  async *ids(): AsyncIterable<string> {
    for (let after: string | undefined = ''; after !== undefined; await setImmediate()) {
      const ids: string[] = this.#selectIds.all(after, idsPerPage);
      yield* ids;
      after = ids.at(-1);
    }
  }

  /** Resolves once the bytes are durable. */
  put(id: string, chunks: Buffer[], length: number): Promise<void> {
    return this.#enqueue(id, chunks, length);
  }

  async delete(id: string): Promise<void> {
    await this.#enqueue(id);
    // The space goes back, and the bytes leave the log, only at a checkpoint. A run of deletions shares one.
    this.#trim ??= setTimeout(() => {
      this.#trim = undefined;
      this.#writer()
        .run(null, { name: 'trim' })
        .catch(() => {});
    }, second).unref();
  }

  #enqueue(id: string, chunks?: Buffer[], length = 0): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#queue.push({ id, chunks, length, resolve, reject });
      if (!this.#isWriting) void this.#writeGroups();
    });
  }

  /** What arrives during one commit makes up the next. */
  async #writeGroups(): Promise<void> {
    this.#isWriting = true;
    await setImmediate();
    while (this.#queue.length > 0) {
      const changes = this.#packGroup();
      const group = this.#queue.splice(0, changes.length);
      const error = await this.#commit(changes);
      for (const { resolve, reject } of group) error ? reject(error) : resolve();
    }
    this.#isWriting = false;
  }

  /** Copies the head of the queue into the shared buffer, as far as it fits. */
  #packGroup(): Change[] {
    const changes: Change[] = [];
    let end = 0;
    for (const { id, chunks, length } of this.#queue) {
      if (changes.length === maxGroupSize || end + length > maxGroupBytes) break;
      changes.push({ id, place: chunks && [end, end + length] });
      for (const chunk of chunks ?? []) end += chunk.copy(this.file.buffer, end);
    }
    return changes;
  }

  async #commit(changes: Change[]): Promise<Error | undefined> {
    try {
      const failure: Failure | undefined = await this.#writer().run(changes, { name: 'commit' });
      if (!failure) return undefined;
      const cause = new Error(failure.message);
      return failure.code === 'SQLITE_FULL' ? new DiskFullError(cause) : new UnavailableError('storage', cause);
    } catch (error) {
      return new UnavailableError('storage', error);
    }
  }

  #writer(): Thread {
    this.#thread ??= startThread(new URL('./small-blobs-worker.js', import.meta.url), {
      workerData: this.file,
      minThreads: 0,
      idleTimeout: 60 * second,
    });
    return this.#thread;
  }
}
