import type { MediaType } from '../../../../contract/site-import-terms.js';
import type { SiteScan } from '../../../../contract/site-imports.js';
import type { Actor } from '../../../http/caller.js';
import type { Flag } from '../../../platform/db/index.js';

export interface SiteScanRow {
  id: string;
  workspace_id: string;
  url: string;
  /** Where `url` leads after its redirects. */
  host: string;
  status: SiteScan['status'];
  max_pages: number;
  pages_scanned: number;
  media_found: number;
  /** Of the scan. That of an import follows from the next two. */
  progress: number;
  imports_asked: number;
  imports_ended: number;
  /** JSON. */
  skipped: string;
  error: string | null;
  created_at: number;
  updated_at: number;
}

export interface PendingImport extends Actor {
  bucketId: string;
  folder: string;
  /** Absent in what release 1.0 queued. */
  importId?: string;
}

export interface SiteMediaRow {
  id: string;
  scan_id: string;
  url: string;
  media_type: MediaType;
  content_type: string | null;
  byte_size: number | null;
  status_code: number | null;
  broken: Flag;
  /** JSON. */
  page_urls: string;
  reference_count: number;
  /** A `PendingImport` as JSON, from the request until the import ends. */
  pending: string | null;
  file_id: string | null;
  error: string | null;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    site_scans: SiteScanRow;
    site_media: SiteMediaRow;
  }
}
