/** By a job's whole type, or else by its first part. */
const names: Record<string, string> = {
  accounts: 'Send a mail',
  backups: 'Make a backup',
  buckets: 'Clear a deleted bucket',
  cdn: 'Purge the CDN',
  conversions: 'Convert a file',
  folders: 'Finish a change to a folder',
  imports: 'Import files',
  intake: 'Scan a received file',
  mail: 'Send a mail',
  notifications: 'Send a notification',
  renditions: 'Make a preview or a stream',
  scanning: 'Scan a file',
  scrub: 'Check a stored file',
  search: 'Index a PDF’s text',
  'site-imports': 'Import from a site',
  'site-imports.scan': 'Scan a site',
  uploads: 'Finish an upload',
  video: 'Prepare videos',
  webhooks: 'Send a webhook',
  'webhooks.clear': 'Clear a deleted webhook',
  workspaces: 'Clear a deleted workspace',
};

export const jobName = (type: string): string => names[type] ?? names[type.replace(/\..*/, '')] ?? 'Background work';
