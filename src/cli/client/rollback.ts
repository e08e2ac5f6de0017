import type { Command } from 'commander';
import type { Client } from '../../sdk/index.js';
import { clientCommand, connect, positiveInteger, withReport } from './command.js';
import { CliError } from './exit-codes.js';
import { resolveFile } from './remote.js';

async function previousRevision(client: Client, assetId: string): Promise<number> {
  const newestFirst = await client.revisions.list(assetId);
  const older = newestFirst.slice(newestFirst.findIndex((revision) => revision.isCurrent) + 1);
  const previous = older.find(({ scanStatus }) => scanStatus === null || scanStatus === 'clean');
  if (!previous) throw new CliError('refused', 'The file has no earlier revision to go back to.');
  return previous.versionNumber;
}

async function run(file: string, revision: number | undefined) {
  const { client } = await connect();
  const { assetId, key } = await resolveFile(client, file);
  const version = revision ?? (await previousRevision(client, assetId));
  await client.revisions.promote(assetId, version);
  return { json: { assetId, key, version }, lines: [`${key} is now at revision ${version}.`] };
}

export function rollback(program: Command): void {
  clientCommand(program, 'rollback <file>', "make another revision the one that a file's link serves", [
    'rollback Brand/logo.svg',
    'rollback Brand/logo.svg 3',
  ])
    .argument('[revision]', 'the one before the current unless given', positiveInteger)
    .action(withReport(run));
}
