import type { ImportFileStatus, ImportStatus } from '../../../../contract/import-terms.js';
import type { Flag } from '../../../platform/db/index.js';

export interface ImportRow {
  id: string;
  workspace_id: string;
  bucket_id: string;
  path: string;
  /** Set for the import of a website's files, which people see through its scan. */
  scan_id: string | null;
  /** JSON: a `SourceSummary`. */
  source: string;
  /** The source with its credentials, as encrypted JSON. Null once the import has ended. */
  sealed_source: string | null;
  user_id: string | null;
  key_id: string | null;
  is_dry_run: Flag;
  restores_trashed: Flag;
  status: ImportStatus;
  /** Where the listing goes on: empty at its start, and null once it is whole. */
  list_cursor: string | null;
  total: number;
  imported: number;
  updated: number;
  unchanged: number;
  skipped: number;
  failed: number;
  bytes_total: number;
  bytes_done: number;
  bytes_fetched: number;
  /** What has arrived of the files that are being fetched. */
  bytes_under_way: number;
  /** How often the source has made it wait since it last got anywhere. */
  stalls: number;
  waiting_until: number | null;
  /** Why it failed, or what it waits for. */
  error: string | null;
  created_at: number;
  finished_at: number | null;
}

export interface ImportFileRow {
  import_id: string;
  /** From 0, in the order of the listing. */
  position: number;
  origin_id: string;
  url: string;
  /** JSON: a `SourceFile`, for as long as it may have to be fetched. */
  listed: string | null;
  size: number | null;
  status: ImportFileStatus;
  reason: string | null;
}

/** Where a file came from. It outlasts the import, and goes when the file is deleted for good. */
export interface OriginRow {
  /** From `originIdOf`. */
  id: string;
  file_id: string;
  /** The source's name for the bytes that were fetched last, if it has one. */
  version: string | null;
  sha256: string;
  /** JSON: the `SourceDetails` that were applied last, which tells the source's changes from people's. */
  details: string | null;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    imports: ImportRow;
    import_files: ImportFileRow;
    import_origins: OriginRow;
  }
}
