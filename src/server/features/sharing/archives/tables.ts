/** What a member asked to download, kept until the browser comes for it. */
interface ArchiveRow {
  token_hash: string;
  workspace_id: string;
  name: string;
  /** JSON: the asset ids and the folders. */
  selection: string;
  expires_at: number;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    archives: ArchiveRow;
  }
}

export interface SelectedFolder {
  bucketId: string;
  /** With a trailing slash; empty for the whole bucket. */
  path: string;
  name: string;
}

export interface StoredSelection {
  assetIds: string[];
  folders: SelectedFolder[];
}
