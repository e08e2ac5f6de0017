import type { Command } from 'commander';
import type { FileEntry, FolderEntry } from '../../contract/files.js';
import type { Client } from '../../sdk/index.js';
import { clientCommand, connect, type Report, withReport } from './command.js';
import { CliError } from './exit-codes.js';
import { formatSize, formatTime, table } from './output.js';
import { asPrefix, listBuckets, resolveRemotePath } from './remote.js';

async function readFolder(client: Client, bucketId: string, prefix: string, recursive: boolean) {
  const [folders, files]: [FolderEntry[], FileEntry[]] = [[], []];
  if (recursive) {
    for await (const file of client.files.iterateAll({ bucket_id: bucketId, prefix })) files.push(file);
    return { folders, files: files.sort((a, b) => (a.key < b.key ? -1 : 1)) };
  }
  let cursor: string | undefined;
  do {
    const page = await client.files.list(bucketId, { prefix, limit: 1000, cursor });
    folders.push(...page.folders);
    files.push(...page.items);
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
  return { folders, files };
}

/** A path with nothing below it is a file, an empty folder or a slip. */
async function readEntry(client: Client, bucketId: string, path: string) {
  const parent = await readFolder(client, bucketId, path.slice(0, path.lastIndexOf('/') + 1), false);
  const files = parent.files.filter(({ key }) => key === path);
  if (files.length > 0 || parent.folders.some((folder) => folder.path === asPrefix(path)))
    return { folders: [], files };
  throw new CliError('notFound', `There is no file or folder ${path}.`);
}

async function run(
  place: string | undefined,
  options: { recursive?: boolean; links?: boolean; json?: boolean },
): Promise<Report> {
  const { client, links } = await connect();
  if (place === undefined) {
    const buckets = await listBuckets(client);
    const rows = buckets.map(({ id, isPrivate, name }) => [id, isPrivate ? 'private' : 'public', name]);
    return { json: { buckets }, lines: table(rows) };
  }
  const { bucketId, path } = await resolveRemotePath(client, place);
  let found = await readFolder(client, bucketId, asPrefix(path), options.recursive === true);
  if (path && found.folders.length + found.files.length === 0) found = await readEntry(client, bucketId, path);

  const builder = options.links || options.json ? await links() : undefined;
  const files = found.files.map(
    ({ objectAssetId: assetId, key, size, contentType, etag, visibility, lastModified }) => {
      return { assetId, key, size, contentType, etag, visibility, lastModified, url: builder?.url(assetId) };
    },
  );
  const linkCell = (url = '') => (options.links ? [url] : []);
  const rows = [
    ...found.folders.map((folder) => ['', '', '', ...linkCell(), folder.path]),
    ...files.map((file) => [
      formatTime(file.lastModified),
      formatSize(file.size).padStart(10),
      file.visibility,
      ...linkCell(file.url),
      file.key,
    ]),
  ];
  return { json: { folders: found.folders.map((folder) => folder.path), files }, lines: table(rows) };
}

export function ls(program: Command): void {
  clientCommand(program, 'ls [bucket/folder]', 'list buckets, or what is in a folder', [
    'ls',
    'ls Website/images',
    'ls Website --recursive --links',
  ])
    .option('-r, --recursive', 'list the files of every folder below')
    .option('-l, --links', "show each file's link")
    .action(withReport(run));
}
