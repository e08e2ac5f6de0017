import { createHash } from 'node:crypto';
import { createReadStream, readdirSync, readFileSync, type Stats, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { CliError } from './exit-codes.js';

export interface LocalFile {
  source: string;
  /** Its folder below the destination, with a trailing slash unless empty. */
  folder: string;
  name: string;
  size: number;
}

export interface LocalFiles {
  files: LocalFile[];
  skipped: { source: string; reason: string }[];
  failed: { source: string; error: Error }[];
}

/** Each file named, and all that is in each folder named. */
export function findLocalFiles(paths: string[], withHidden: boolean): LocalFiles {
  const found: LocalFiles = { files: [], skipped: [], failed: [] };
  const skip = (source: string, reason: string) => void found.skipped.push({ source, reason });

  function addFile(source: string, folder: string, stats: Stats): void {
    if (!stats.isFile()) skip(source, stats.isDirectory() ? 'a link to a folder' : 'not a regular file');
    else if (stats.size === 0) skip(source, 'empty');
    else found.files.push({ source, folder, name: basename(source), size: stats.size });
  }

  function addFolder(path: string, folder: string): void {
    for (const entry of readdirSync(path, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const source = join(path, entry.name);
      try {
        if (entry.name.startsWith('.') && !withHidden) skip(source, 'hidden; --hidden includes it');
        else if (entry.name.includes('\\')) throw new Error('The name holds a backslash');
        else if (entry.isDirectory()) addFolder(source, `${folder}${entry.name}/`);
        else addFile(source, folder, statSync(source));
      } catch (error) {
        found.failed.push({ source, error: error as Error });
      }
    }
  }

  for (const path of paths) {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) throw new CliError('notFound', `There is no file or folder ${path}.`);
    if (stats.isDirectory()) addFolder(path, '');
    else addFile(path, '', stats);
  }
  refuseClashes(found.files);
  return found;
}

function refuseClashes(files: LocalFile[]): void {
  const sources = new Map<string, string>();
  for (const { source, folder, name } of files) {
    const other = sources.get(folder + name);
    if (other) throw new CliError('usage', `${other} and ${source} would both become ${folder}${name}.`);
    sources.set(folder + name, source);
  }
}

export async function sha256Of({ source, size }: Pick<LocalFile, 'source' | 'size'>): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of size < 2 ** 20 ? [readFileSync(source)] : createReadStream(source)) hash.update(chunk);
  return hash.digest('hex');
}
