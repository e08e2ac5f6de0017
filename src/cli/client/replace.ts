import type { Command } from 'commander';
import { abortOnInterrupt, clientCommand, connect, withReport } from './command.js';
import { note } from './output.js';
import { withProgress } from './progress.js';
import { resolveFile } from './remote.js';

async function run(file: string, local: string, options: { label?: string; ifMatch?: string; json?: boolean }) {
  const { client } = await connect();
  const { assetId } = await resolveFile(client, file);
  const settings = { ifMatch: options.ifMatch, signal: abortOnInterrupt() };
  const replaced = await withProgress((onProgress) =>
    client.replace(assetId, local === '-' ? process.stdin : local, { ...settings, onProgress }),
  );
  if (!options.json) note(`${replaced.key} is now at revision ${replaced.version}.`);
  if (options.label) await client.revisions.label(assetId, replaced.version, { label: options.label });
  return { json: replaced, lines: [replaced.url] };
}

export function replace(program: Command): void {
  clientCommand(program, 'replace <file> <local-file>', "put new bytes behind a file's link", [
    'replace Brand/logo.svg ./new-logo.svg',
    'replace Docs/prices.pdf ./prices.pdf --label "Spring prices"',
  ])
    .option('--label <text>', 'label the new revision')
    .option('--if-match <sha256>', 'replace only if the current revision has this hash')
    .action(withReport(run));
}
