import type { Visibility } from '../../../../contract/files.js';
import type { Tx } from '../../../platform/db/index.js';
import { recordEvent } from '../../core/events/index.js';
import type { Services } from '../../feature.js';
import type { FileRow } from './tables.js';

export type NamedFile = Pick<FileRow, 'id' | 'workspace_id' | 'bucket_id' | 'key'>;

/** The columns that an event needs of a file. */
export const eventColumns = ['id', 'workspace_id', 'bucket_id', 'key'] as const;

interface Details {
  'asset.deleted': { trashed: boolean };
  'asset.restored': Record<string, never>;
  'asset.moved': { previousBucketId: string; previousKey: string };
  'asset.visibility.changed': { visibility: Visibility; previousVisibility: Visibility };
}

export function recordFileEvent<Type extends keyof Details>(
  services: Services,
  tx: Tx,
  type: Type,
  file: NamedFile,
  details: Details[Type],
): Promise<void> {
  const data = { assetId: file.id, bucketId: file.bucket_id, key: file.key, ...details };
  return recordEvent(services, tx, { workspaceId: file.workspace_id, type, data });
}

/** For rows that are gone for good. */
export async function recordDeletions(services: Services, tx: Tx, files: NamedFile[]): Promise<void> {
  for (const file of files) await recordFileEvent(services, tx, 'asset.deleted', file, { trashed: false });
}
