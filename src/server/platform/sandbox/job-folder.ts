import { randomUUID } from 'node:crypto';
import { constants } from 'node:fs';
import { type FileHandle, lstat, mkdir, open, readdir, rm, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { minute, second } from '../clock.js';
import type { Chore } from '../jobs/index.js';

const touchInterval = 10 * second;
const abandonedAfter = 2 * minute;
const rootOf = (dataDir: string): string => join(dataDir, 'work');
const remove = (path: string) => rm(path, { recursive: true, force: true, maxRetries: 5 });

/** The working folder of a child process, and the only place where it can write. */
export class JobFolder {
  static readonly temp = '.tmp';
  static readonly home = '.home';

  constructor(readonly path: string) {}

  /** The server's path to a file. The child knows it by `name` alone. */
  file(name: string): string {
    return join(this.path, name);
  }

  /** Opens what a child wrote at the top of the folder. A link that it left in its place is never followed. */
  async openOutput(name: string): Promise<FileHandle | undefined> {
    const found = await lstat(this.file(name)).catch(() => undefined);
    return found?.isFile() ? open(this.file(name), constants.O_RDONLY | constants.O_NOFOLLOW) : undefined;
  }

  async readOutput(name: string): Promise<Buffer | undefined> {
    const handle = await this.openOutput(name);
    return handle?.readFile().finally(() => handle.close());
  }
}

/** Lends `work` a new folder, and removes it afterwards. */
export async function withJobFolder<Result>(
  dataDir: string,
  work: (folder: JobFolder) => Promise<Result>,
): Promise<Result> {
  const folder = new JobFolder(join(rootOf(dataDir), randomUUID()));
  // Processes that share a data folder tell by its age that a job's folder is still in use.
  const touching = setInterval(() => utimes(folder.path, new Date(), new Date()).catch(() => {}), touchInterval);
  try {
    await mkdir(folder.file(JobFolder.temp), { recursive: true, mode: 0o700 });
    await mkdir(folder.file(JobFolder.home));
    return await work(folder);
  } finally {
    clearInterval(touching);
    await remove(folder.path);
  }
}

/** Removes the folders that a crash left behind. */
export const clearJobFolders = (dataDir: string): Chore => ({
  name: 'clear job folders',
  every: minute,
  async run() {
    for (const name of await readdir(rootOf(dataDir)).catch(() => [])) {
      const path = join(rootOf(dataDir), name);
      const found = await lstat(path).catch(() => undefined);
      if (found && found.mtimeMs < Date.now() - abandonedAfter) await remove(path);
    }
  },
});
