import { createReadStream } from 'node:fs';
import { mkdir, readdir, rename, rm, rmdir, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { BlobMissingError, type ByteSource } from '../../../platform/blobs/index.js';
import { flushFolder } from '../../../platform/durable-files.js';
import { errorCode } from '../../../platform/errors.js';
import { MiB } from '../../../platform/sizes.js';
import type { Medium, StoredFile } from './medium.js';

export class FolderMedium implements Medium {
  constructor(readonly root: string) {}

  async write(path: string, source: ByteSource): Promise<void> {
    const target = join(this.root, path);
    await this.#makeFolder(dirname(path));
    const draft = `${target}.partial`;
    try {
      await writeFile(draft, source, { mode: 0o600, flush: true });
      await rename(draft, target);
    } finally {
      await rm(draft, { force: true });
    }
    await flushFolder(dirname(target));
  }

  async *read(path: string): AsyncIterable<Buffer> {
    try {
      yield* createReadStream(join(this.root, path), { highWaterMark: MiB / 4 });
    } catch (error) {
      throw errorCode(error) === 'ENOENT' ? new BlobMissingError(path) : error;
    }
  }

  async *list(folder: string): AsyncIterable<StoredFile> {
    const entries = await readdir(join(this.root, folder), { withFileTypes: true }).catch((error) =>
      errorCode(error) === 'ENOENT' ? [] : Promise.reject(error),
    );
    for (const entry of entries) {
      const path = folder + entry.name;
      // A mounted volume has this folder, which only root may read.
      if (path === 'lost+found') continue;
      const found = await stat(join(this.root, path));
      if (found.isDirectory()) yield* this.list(`${path}/`);
      else yield { path, size: found.size };
    }
  }

  async delete(path: string): Promise<void> {
    await rm(join(this.root, path), { force: true });
    // A snapshot's folder goes with its last file. Those of blobs stay, since others are being written to them.
    if (path.startsWith('snapshots/')) await rmdir(join(this.root, dirname(path))).catch(() => {});
  }

  /** Never the root itself: if that has gone, as an unmounted volume does, it must not be made anew. */
  async #makeFolder(folder: string): Promise<void> {
    if (folder === '.') return;
    await this.#makeFolder(dirname(folder));
    try {
      await mkdir(join(this.root, folder), { mode: 0o700 });
    } catch (error) {
      if (errorCode(error) === 'EEXIST') return;
      throw error;
    }
    await flushFolder(join(this.root, dirname(folder)));
  }
}
