import type { Command } from 'commander';
import { withExistingInstall } from '../local-install.js';
import { type Output, printTable } from './shared.js';

interface Options extends Output {
  name: string;
  bucket?: string;
  workspace?: string;
  readOnly?: boolean;
}

export function addS3KeyCommand(parent: Command): void {
  parent
    .command('s3-key')
    .description('create an S3 key that belongs to a workspace rather than to a person')
    .option('--name <name>', 'what it is for', 'Made by the operator')
    .option('--bucket <name>', 'the only bucket that it sees')
    .option('--workspace <id>', "the bucket's, or else the operator's first, unless given")
    .option('--read-only', 'it only lists and downloads')
    .option('--json', 'print JSON')
    .action(async ({ name, bucket, workspace, readOnly = false, json }: Options) => {
      if (name.length === 0 || name.length > 200) throw new Error('--name must have 1 to 200 characters.');
      const { createWorkspaceKey } = await import('../../server/features/s3/index.js');
      const key = await withExistingInstall(async (services) => ({
        ...(await createWorkspaceKey(services, { name, readOnly, bucket, workspaceId: workspace })),
        endpoint: services.settings.s3Url,
      }));
      if (json) return console.log(JSON.stringify(key));
      console.log('Created the key. Keep the secret: it is not shown again.');
      printTable([
        ['Endpoint', key.endpoint],
        ['Access key ID', key.accessKeyId],
        ['Secret access key', key.secretAccessKey],
      ]);
    });
}
