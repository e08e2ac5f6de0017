import type { Command } from 'commander';
import type { Client } from '../../sdk/index.js';
import { clientCommand, connect, describeError, type Report, withReport } from './command.js';
import { hasFolder, nameOf, type RemoteEntry, resolveEntries } from './entries.js';
import { CliError, exitCodes, kindOf } from './exit-codes.js';
import { count, note } from './output.js';
import { asPrefix, resolveRemotePath, splitRemotePath } from './remote.js';

interface Place {
  bucketId: string;
  /** Without a trailing slash, for a folder too. */
  key: string;
}

/** Resolves with what the report adds about the result. */
type Carry = (client: Client, entry: RemoteEntry, to: Place) => Promise<{ files: number; assetId?: string }>;

const folderQuery = (entry: RemoteEntry, to: Place) => ({
  from_path: entry.key,
  to_path: to.key,
  to_bucket_id: to.bucketId,
});

function requireWhole(files: number, skipped = 0): { files: number } {
  if (skipped > 0) throw new CliError('partial', `${count(skipped, 'file')} changed meanwhile and stayed behind.`);
  return { files };
}

const move: Carry = async (client, entry, to) => {
  if (entry.assetId) return { files: 1, assetId: (await client.files.update(entry.assetId, to)).objectAssetId };
  // The server would merge the two, and put displaced files in the trash.
  if (await hasFolder(client, to.bucketId, to.key))
    throw new CliError('refused', `There is a folder ${to.key} already.`);
  const { moved, skipped } = await client.folders.move(entry.bucketId, folderQuery(entry, to));
  return requireWhole(moved, skipped);
};

const copy: Carry = async (client, entry, to) => {
  if (entry.assetId) return { files: 1, assetId: (await client.files.copy(entry.assetId, to)).objectAssetId };
  const { copied, skipped } = await client.folders.copy(entry.bucketId, folderQuery(entry, to));
  return requireWhole(copied, skipped);
};

async function run(carry: Carry, verb: string, places: string[], { json }: { json?: boolean }): Promise<Report> {
  if (places.length < 2) throw new CliError('usage', 'Name the files or folders, and then where they should go.');
  const { client } = await connect();
  const entries = await resolveEntries(client, places.slice(0, -1));
  if (entries.some(({ key }) => key === '')) throw new CliError('usage', 'Name files or folders, not a whole bucket.');
  const target = places.at(-1) as string;
  const { bucketId, path } = await resolveRemotePath(client, target);
  const goesInto = entries.length > 1 || target.endsWith('/') || (await hasFolder(client, bucketId, path));

  const done = [];
  const failed = [];
  for (const entry of entries) {
    const key = goesInto ? asPrefix(path) + nameOf(entry) : path;
    try {
      done.push({ from: entry.key, bucketId, key, ...(await carry(client, entry, { bucketId, key })) });
    } catch (error) {
      if (entries.length === 1) throw error;
      if (!json) note(`Failed ${entry.key}: ${(error as Error).message}`);
      failed.push({ from: entry.key, error: error as Error });
    }
  }
  const { bucket } = splitRemotePath(target);
  return {
    json: { done, failed: failed.map(({ from, error }) => ({ from, error: describeError(error) })) },
    lines: done.map(
      ({ from, key, files, assetId }) =>
        `${verb} ${from} to ${bucket}/${key}${assetId ? '' : `/ (${count(files, 'file')})`}.`,
    ),
    exitCode: failed[0] && exitCodes[done.length > 0 ? 'partial' : kindOf(failed[0].error)],
  };
}

const usage = '[options] <file or folder...> <bucket[/folder or name]>';

export function mv(program: Command): void {
  clientCommand(program, 'mv <places...>', 'rename or move files and folders, keeping their links', [
    'mv Brand/logo.svg Brand/logo-2026.svg',
    'mv Website/drafts Website/banner.png Archive/2026/',
  ])
    .usage(usage)
    .action(withReport((places: string[], options: object) => run(move, 'Moved', places, options)));
}

export function cp(program: Command): void {
  clientCommand(program, 'cp <places...>', 'copy files and folders on the server; each copy has a link of its own', [
    'cp Brand/logo.svg Website/images/',
    'cp Clients/template Clients/acme',
  ])
    .usage(usage)
    .option('-r, --recursive', 'not needed: a folder is always copied whole')
    .action(withReport((places: string[], options: object) => run(copy, 'Copied', places, options)));
}
