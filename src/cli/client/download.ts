import { statSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join, sep } from 'node:path';
import type { Command } from 'commander';
import pLimit from 'p-limit';
import type { FileEntry } from '../../contract/files.js';
import type { Client } from '../../sdk/index.js';
import {
  abortOnInterrupt,
  clientCommand,
  connect,
  describeError,
  positiveInteger,
  type Report,
  withReport,
} from './command.js';
import { nameOf, type RemoteEntry, resolveEntry } from './entries.js';
import { CliError, exitCodes, kindOf } from './exit-codes.js';
import { count, formatSize, note } from './output.js';
import { withProgress } from './progress.js';
import { listBuckets } from './remote.js';
import { type FileToSave, holdsBytes, saveFile } from './save-file.js';

interface Options {
  concurrency: number;
  dryRun?: boolean;
  json?: boolean;
}

type Described = Pick<FileEntry, 'objectAssetId' | 'key' | 'size' | 'etag' | 'lastModified'>;

const toFileToSave = (path: string, { objectAssetId, key, size, etag, lastModified }: Described): FileToSave => ({
  assetId: objectAssetId,
  key,
  size,
  etag,
  lastModified,
  path,
});

/** On Windows a backslash in a key could lead out of the folder, and a colon into another file. */
const localPath = (folder: string, key: string): string =>
  join(folder, sep === '/' ? key : key.replace(/[\\:*?"<>|]/g, '_'));

/** A bucket's name is free text, so it is made one harmless segment. */
async function folderForBucket(client: Client, bucketId: string): Promise<string> {
  const name = (await listBuckets(client)).find(({ id }) => id === bucketId)?.name ?? bucketId;
  return name.replace(/^\.|[/\p{Cc}]/gu, '_');
}

/** A folder's contents go into `target`, which unless given is named after it. A file goes to `target`, or into it. */
async function plan(client: Client, entry: RemoteEntry, target: string | undefined) {
  if (entry.assetId) {
    const isFolder =
      target === undefined || /[\\/]$/.test(target) || statSync(target, { throwIfNoEntry: false })?.isDirectory();
    const path = isFolder ? localPath(target ?? '.', nameOf(entry)) : target;
    return { files: [toFileToSave(path, await client.files.stat(entry.assetId))], folders: [] };
  }
  const root = target ?? localPath('.', nameOf(entry) || (await folderForBucket(client, entry.bucketId)));
  const below = (key: string) => localPath(root, key.slice(entry.key.length));
  const query = { bucket_id: entry.bucketId, prefix: entry.key };
  const files: FileToSave[] = [];
  for await (const file of client.files.iterateAll(query)) files.push(toFileToSave(below(file.key), file));
  const { folders } = await client.files.listAll({ ...query, limit: 1, includeFolders: true });
  return { files, folders: [root, ...folders.map(({ path }) => below(path))] };
}

/** Outside Linux, file systems usually take `A.txt` and `a.txt` for one name. */
const identityOf = (path: string): string => (process.platform === 'linux' ? path : path.normalize().toLowerCase());

async function run(place: string, target: string | undefined, options: Options): Promise<Report> {
  const { client } = await connect();
  const { files, folders } = await plan(client, await resolveEntry(client, place), target);
  const signal = abortOnInterrupt();
  const totalBytes = files.reduce((sum, { size }) => sum + size, 0);
  const downloaded: FileToSave[] = [];
  const unchanged: FileToSave[] = [];
  const failed: { key: string; error: Error }[] = [];
  const keysByPath = new Map<string, string>();
  let sentBytes = 0;

  async function fetchOne(file: FileToSave, show?: (progress: { sentBytes: number; totalBytes: number }) => void) {
    signal.throwIfAborted();
    const other = keysByPath.get(identityOf(file.path));
    if (other) throw new CliError('refused', `It would take the place of ${other} on this disk`);
    keysByPath.set(identityOf(file.path), file.key);
    let counted = 0;
    function onProgress(bytes: number) {
      sentBytes += bytes - counted;
      counted = bytes;
      show?.({ sentBytes, totalBytes });
    }
    const isThere = await holdsBytes(file.path, file);
    if (!isThere && !options.dryRun) await saveFile(client, file, { signal, onProgress });
    (isThere ? unchanged : downloaded).push(file);
    onProgress(file.size);
  }

  const limit = pLimit(options.concurrency);
  const failAs = (key: string) => (error: Error) => void failed.push({ key, error });
  await withProgress((show) => Promise.all(files.map((file) => limit(fetchOne, file, show).catch(failAs(file.key)))));
  signal.throwIfAborted();
  for (const folder of options.dryRun ? [] : folders) await mkdir(folder, { recursive: true }).catch(failAs(folder));

  if (!options.json) {
    for (const { key, error } of failed) note(`Failed ${key}: ${error.message}`);
    const size = formatSize(downloaded.reduce((sum, file) => sum + file.size, 0));
    const done = `${options.dryRun ? 'Would download' : 'Downloaded'} ${count(downloaded.length, 'file')} (${size})`;
    note(`${done}; ${unchanged.length} unchanged, ${failed.length} failed.`);
  }
  return {
    json: { downloaded, unchanged, failed: failed.map(({ key, error }) => ({ key, error: describeError(error) })) },
    lines: downloaded.map(({ path }) => path).sort(),
    exitCode: failed[0] && exitCodes[downloaded.length + unchanged.length > 0 ? 'partial' : kindOf(failed[0].error)],
  };
}

export function download(program: Command): void {
  clientCommand(program, 'download <source> [path]', 'download a file, a folder or a bucket, skipping what is there', [
    'download Brand/logo.svg',
    'download Website/images ./photos',
  ])
    .usage('[options] <file, folder or bucket> [path]')
    .option('-r, --recursive', 'not needed: a folder always comes whole')
    .option('--dry-run', 'only say what would be downloaded')
    .option('--concurrency <files>', 'files in flight at once', positiveInteger, 6)
    .action(withReport(run));
}
