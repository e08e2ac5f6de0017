import { mkdir, open, readdir, rm, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { flushFolder, readTextIfPresent, replaceFile } from '../durable-files.js';
import { errorCode, UnavailableError } from '../errors.js';
import { BufferPool, ReadBuffers } from './read-buffers.js';
import { BlobMissingError, type BlobStore, type ByteSource, type ReadRange, type Sink } from './store.js';
import { throwWriteError, writeNewFile } from './write-file.js';

/** One file per blob, spread over 256 folders by the id's last two characters. */
export class DiskStore implements BlobStore {
  readonly #knownFolders = new Set<string>();
  readonly #pool = new BufferPool();

  private constructor(
    private readonly root: string,
    private readonly durable: boolean,
  ) {}

  /** Only a cache may do without `durable`. */
  static async open(root: string, { durable = true } = {}): Promise<DiskStore> {
    await mkdir(root, { recursive: true, mode: 0o700 });
    return new DiskStore(root, durable);
  }

  async write(id: string, source: ByteSource, largest?: number): Promise<void> {
    const folder = await this.#folderFor(id).catch(throwWriteError);
    await writeNewFile(join(folder, id), source, { durable: this.durable, largest });
  }

  async read(id: string, { start, end, heldSize }: ReadRange, sink: Sink): Promise<void> {
    const file = await open(this.#pathOf(id), 'r').catch((error) => {
      throw errorCode(error) === 'ENOENT' ? new BlobMissingError(id) : new UnavailableError('storage', error);
    });
    const buffers = new ReadBuffers(this.#pool, heldSize);
    try {
      for (let position = start; position <= end; ) {
        position += await buffers.use(end + 1 - position, async (buffer) => {
          const { bytesRead } = await file.read(buffer, 0, buffer.length, position).catch(throwWriteError);
          if (bytesRead === 0) throw new BlobMissingError(id);
          await sink(buffer.subarray(0, bytesRead));
          return bytesRead;
        });
      }
    } finally {
      await file.close();
    }
  }

  async delete(id: string): Promise<void> {
    await rm(this.#pathOf(id), { force: true }).catch(throwWriteError);
  }

  async *list(): AsyncIterable<string> {
    for (const entry of await readdir(this.root, { withFileTypes: true })) {
      if (entry.isDirectory()) yield* await readdir(join(this.root, entry.name));
    }
  }

  async freeBytes(): Promise<number> {
    const { bavail, bsize } = await statfs(this.root).catch(throwWriteError);
    return bavail * bsize;
  }

  readOwner(): Promise<string | null> {
    return readTextIfPresent(join(this.root, 'owner'));
  }

  writeOwner(installId: string): Promise<void> {
    return replaceFile(join(this.root, 'owner'), installId);
  }

  #pathOf(id: string): string {
    return join(this.root, id.slice(-2), id);
  }

  async #folderFor(id: string): Promise<string> {
    const folder = join(this.root, id.slice(-2));
    if (this.#knownFolders.has(folder)) return folder;
    // Not recursive: if the root has gone, as an unmounted volume does, it must not be made anew.
    await mkdir(folder, { mode: 0o700 }).catch((error) => {
      if (errorCode(error) !== 'EEXIST') throw error;
    });
    await flushFolder(this.root);
    this.#knownFolders.add(folder);
    return folder;
  }
}
