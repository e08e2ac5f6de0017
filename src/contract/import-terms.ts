// Apart from the schemas, so that the command line and the dashboard need not load zod.
export const maxImportUrls = 10_000;
export const importStatuses = ['queued', 'running', 'complete', 'partial', 'failed', 'cancelled'] as const;
export type ImportStatus = (typeof importStatuses)[number];
export const importFileStatuses = ['pending', 'imported', 'updated', 'unchanged', 'skipped', 'failed'] as const;
export type ImportFileStatus = (typeof importFileStatuses)[number];

export const isImportOpen = ({ status }: { status: ImportStatus }): boolean =>
  status === 'queued' || status === 'running';

type Source =
  { type: 'urls' } | { type: 's3'; bucket: string; prefix: string } | { type: 'cloudinary'; cloudName: string };

export function describeSource(source: Source): string {
  if (source.type === 'urls') return 'A list of URLs';
  return source.type === 's3' ? `s3://${source.bucket}/${source.prefix}` : `Cloudinary: ${source.cloudName}`;
}
