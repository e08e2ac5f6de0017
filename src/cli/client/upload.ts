import type { Command } from 'commander';
import type { Client, UploadedFile } from '../../sdk/index.js';
import {
  abortOnInterrupt,
  clientCommand,
  connect,
  describeError,
  positiveInteger,
  type Report,
  withReport,
} from './command.js';
import { CliError, exitCodes, kindOf } from './exit-codes.js';
import { findLocalFiles, type LocalFile, sha256Of } from './local-files.js';
import { count, formatSize, note, table } from './output.js';
import { withProgress } from './progress.js';
import { asPrefix, findBucket, splitRemotePath } from './remote.js';

interface Options {
  createBucket?: boolean;
  hidden?: boolean;
  dryRun?: boolean;
  concurrency: number;
  json?: boolean;
}

/** Parts the files by whether the bucket already holds the same bytes under their keys, and will serve them. */
async function compare(client: Client, bucketId: string | undefined, prefix: string, files: LocalFile[]) {
  const stored = new Map<string, { size: number; etag: string }>();
  if (bucketId) {
    for await (const { key, size, etag, scanStatus } of client.files.iterateAll({ bucket_id: bucketId, prefix })) {
      if (scanStatus !== 'error' && scanStatus !== 'infected') stored.set(key, { size, etag });
    }
  }
  const [changed, unchanged]: [LocalFile[], LocalFile[]] = [[], []];
  for (const file of files) {
    const there = stored.get(prefix + file.folder + file.name);
    // A file that cannot be read goes on to the upload, which says why.
    const same = there?.size === file.size && there.etag === (await sha256Of(file).catch(() => ''));
    (same ? unchanged : changed).push(file);
  }
  return { changed, unchanged };
}

async function run(paths: string[], options: Options): Promise<Report> {
  if (paths.length < 2)
    throw new CliError('usage', 'Name what to upload, then where: holdfast upload ./photos BUCKET/folder');
  const { bucket, path } = splitRemotePath(paths.at(-1) as string);
  const prefix = asPrefix(path);
  const keyOf = ({ folder, name }: LocalFile) => prefix + folder + name;
  const { files, skipped, failed } = findLocalFiles(paths.slice(0, -1), options.hidden === true);
  const { client } = await connect();
  const existing = await findBucket(client, bucket);
  if (!existing && !options.createBucket) {
    throw new CliError('notFound', `There is no bucket "${bucket}". Add --create-bucket to make it.`);
  }
  const { changed, unchanged } = await compare(client, existing, prefix, files);

  const uploaded: ({ source: string; key: string; size: number } & Partial<UploadedFile>)[] = [];
  if (options.dryRun) {
    for (const file of changed) uploaded.push({ source: file.source, key: keyOf(file), size: file.size });
  } else {
    const bucketId = existing ?? (await client.buckets.create({ name: bucket })).id;
    const list = changed.map(({ source, folder, name }) => ({ source, name, path: prefix + folder }));
    const settings = { concurrency: options.concurrency, signal: abortOnInterrupt() };
    const outcomes = await withProgress((onProgress) => client.uploadMany(bucketId, list, { ...settings, onProgress }));
    for (const [index, outcome] of outcomes.entries()) {
      const { source } = changed[index] as LocalFile;
      if (outcome.status === 'ready') uploaded.push({ source, ...outcome });
      else failed.push({ source, error: outcome.error });
    }
  }

  if (!options.json) {
    for (const { source, reason } of skipped) note(`Skipped ${source}: ${reason}`);
    for (const { source, error } of failed) note(`Failed ${source}: ${error.message}`);
    const size = formatSize(uploaded.reduce((sum, file) => sum + file.size, 0));
    const done = `${options.dryRun ? 'Would upload' : 'Uploaded'} ${count(uploaded.length, 'file')} (${size})`;
    note(`${done}; ${unchanged.length} unchanged, ${skipped.length} skipped, ${failed.length} failed.`);
  }
  const someArrived = uploaded.length + unchanged.length > 0;
  return {
    json: {
      uploaded,
      unchanged: unchanged.map((file) => ({ source: file.source, key: keyOf(file) })),
      skipped,
      failed: failed.map(({ source, error }) => ({ source, error: describeError(error) })),
    },
    lines: table(uploaded.map(({ key, url }) => (url ? [url, key] : [key]))),
    exitCode: failed[0] && exitCodes[someArrived ? 'partial' : kindOf(failed[0].error)],
  };
}

export function upload(program: Command): void {
  clientCommand(program, 'upload <paths...>', 'upload files, or the contents of folders, skipping what is unchanged', [
    'upload logo.svg Brand',
    'upload ./photos Website/images --create-bucket',
    'upload ./photos Website/images --dry-run',
  ])
    .usage('[options] <file or folder...> <bucket[/folder]>')
    .option('--create-bucket', 'create the bucket if there is none')
    .option('--hidden', 'include files and folders whose names begin with a dot')
    .option('--dry-run', 'only say what would be uploaded')
    .option('--concurrency <files>', 'files in flight at once', positiveInteger, 12)
    .action(withReport(run));
}
