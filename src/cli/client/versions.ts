import type { Command } from 'commander';
import { clientCommand, connect, withReport } from './command.js';
import { formatSize, formatTime, table } from './output.js';
import { resolveFile } from './remote.js';

async function run(file: string) {
  const { client } = await connect();
  const { assetId } = await resolveFile(client, file);
  const revisions = await client.revisions.list(assetId);
  const rows = revisions.map(({ versionNumber, isCurrent, createdAt, byteSize, hash, scanStatus, label, author }) => [
    `${isCurrent ? '*' : ' '} ${versionNumber}`,
    formatTime(createdAt),
    formatSize(byteSize).padStart(10),
    hash.slice(0, 12),
    author?.name ?? '',
    [scanStatus && scanStatus !== 'clean' && `(scan: ${scanStatus})`, label].filter(Boolean).join(' '),
  ]);
  return { json: { assetId, revisions }, lines: table(rows) };
}

export function versions(program: Command): void {
  clientCommand(program, 'versions <file>', "list a file's revisions; * marks the current one", [
    'versions Brand/logo.svg',
  ]).action(withReport(run));
}
