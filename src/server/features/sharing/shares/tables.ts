import type { ShareVisit } from '../../../../contract/shares.js';
import type { Flag } from '../../../platform/db/index.js';

/** Either `file_id` is set, or `bucket_id` and `path` are. */
export interface ShareRow {
  id: string;
  workspace_id: string;
  token_hash: string;
  /** Encrypted, since members can copy the link again. */
  sealed_token: string;
  file_id: string | null;
  /** Null to follow the current revision. */
  revision_number: number | null;
  bucket_id: string | null;
  /** With a trailing slash. */
  path: string | null;
  name: string | null;
  password_hash: string | null;
  expires_at: number | null;
  max_downloads: number | null;
  downloads: number;
  notify: Flag;
  /** 1 once its folder is deleted or merged. A trigger sets it when the folder's row goes in any other way. */
  is_ended: Flag;
  revoked_at: number | null;
  created_by: string | null;
  created_at: number;
}

export interface VisitRow {
  id: string;
  share_id: string;
  kind: ShareVisit['kind'];
  country: string | null;
  /** As the visitor saw it: its path inside the share. */
  file: string | null;
  revision_number: number | null;
  /** A hash by which the same request for a download is known again. */
  repeat_key: string | null;
  created_at: number;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    shares: ShareRow;
    share_visits: VisitRow;
  }
}
