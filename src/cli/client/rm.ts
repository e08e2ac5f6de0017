import { type Command, Option } from 'commander';
import type { Client } from '../../sdk/index.js';
import { clientCommand, connect, withReport } from './command.js';
import { CliError } from './exit-codes.js';
import { count } from './output.js';
import { resolveFile, resolveRemotePath } from './remote.js';

async function removeFolder(client: Client, place: string) {
  const { bucketId, path } = await resolveRemotePath(client, place);
  if (path === '') throw new CliError('usage', 'Name a folder. A whole bucket is deleted from the dashboard.');
  const { folders } = await client.files.list(bucketId, { prefix: path.slice(0, path.lastIndexOf('/') + 1) });
  if (!folders.some((folder) => folder.path === `${path}/`))
    throw new CliError('notFound', `There is no folder ${place}.`);
  const { objectsDeleted } = await client.folders.delete(bucketId, { path });
  return { json: { path, files: objectsDeleted }, lines: [`Moved ${count(objectsDeleted, 'file')} to the trash.`] };
}

async function run(file: string, options: { recursive?: boolean; permanent?: boolean }) {
  const { client } = await connect();
  if (options.recursive) return removeFolder(client, file);
  const { assetId, bucketId, key } = await resolveFile(client, file);
  // By way of the trash in both cases, since a bucket can send every delete there.
  await client.files.delete(bucketId, { key, trash: true });
  if (options.permanent) await client.trash.delete(assetId);
  const line = options.permanent ? `Deleted ${key} with all its revisions.` : `Moved ${key} to the trash.`;
  return { json: { assetId, key, permanent: options.permanent === true }, lines: [line] };
}

export function rm(program: Command): void {
  clientCommand(program, 'rm <file>', 'move a file or a folder to the trash, where it stays for 30 days', [
    'rm Brand/old-logo.svg',
    'rm Website/drafts --recursive',
  ])
    .option('-r, --recursive', 'remove a folder and all that is in it')
    .addOption(new Option('--permanent', 'delete the file and its revisions for good').conflicts('recursive'))
    .action(withReport(run));
}
