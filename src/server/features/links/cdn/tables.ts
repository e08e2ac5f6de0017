import type { CdnProvider } from '../../../../contract/cdn-providers.js';
import type { Flag } from '../../../platform/db/index.js';

export interface ConnectionRow {
  id: string;
  /** Null once the workspace is deleted: the connection stays until its last purge is made. */
  workspace_id: string | null;
  all_workspaces: Flag;
  provider: CdnProvider;
  zone: string | null;
  url: string | null;
  sealed_token: string;
  calls_per_minute: number;
  /** The times of the last minute's calls, oldest first, as JSON. */
  recent_calls: string;
  /** The rate, a failure or a call in progress holds the queue back until then. */
  next_call_at: number;
  /** In a row. */
  failures: number;
  error: string | null;
  failed_at: number | null;
  purged_at: number | null;
  created_at: number;
}

/** A trigger on `link_changes` writes these in the transaction that makes the change, one row for each tag. */
export interface PurgeRow {
  connection_id: string;
  tag: string;
  /** A tag that all the same copies carry: the bucket's, or the workspace's for a file that has changed buckets. */
  covered_by: string;
  /** That of the first notice that is waiting, which keeps a busy file from holding the others up. */
  sequence: number;
  /** Rises with each notice, so that one that comes during a call is not taken for done. */
  version: number;
  /** 0 until the first purge, and then the time for the second. */
  due_at: number;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    cdn_connections: ConnectionRow;
    cdn_purges: PurgeRow;
  }
}
