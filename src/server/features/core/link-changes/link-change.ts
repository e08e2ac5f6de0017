import { insertRow, type Tx } from '../../../platform/db/index.js';

/**
 * Says that some URLs may now answer differently. The narrowest field that is set decides which: one file, one key
 * of a bucket, a bucket, a workspace, or with none of them every URL.
 */
export interface LinkChange {
  /** The table whose row changed. */
  source: string;
  workspaceId: string | null;
  bucketId: string | null;
  fileId: string | null;
  /** Beside `fileId`, the key that the file has now: a remembered "not found" there names no file, and is outdated. */
  key: string | null;
}

/** Raises the notice for a change that writes no watched row. Prefer `watchLinks`, which no caller can forget. */
export function raiseLinkChange(
  tx: Tx,
  { source, workspaceId, bucketId, fileId }: Pick<LinkChange, 'source' | 'workspaceId'> & Partial<LinkChange>,
): Promise<void> {
  return insertRow(tx, 'link_changes', {
    source,
    workspace_id: workspaceId,
    bucket_id: bucketId ?? null,
    file_id: fileId ?? null,
    key: null,
    purge: 1,
  });
}
