import type { EventType } from '../../../../contract/events.js';
import type { Flag } from '../../../platform/db/index.js';

export interface AuditRow {
  id: string;
  workspace_id: string;
  action: string;
  asset_id: string | null;
  /** As it was at the time: the entry outlives the asset. */
  asset_name: string | null;
  /** The file that it is about, where `asset_id` names the file's bucket. */
  file_id: string | null;
  user_id: string | null;
  /** An API key, or with `user_id` that person's S3 key. */
  key_id: string | null;
  success: Flag;
  metadata: string;
  created_at: number;
}

export interface EventRow {
  id: string;
  workspace_id: string;
  type: EventType;
  data: string;
  created_at: number;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    audit_entries: AuditRow;
    events: EventRow;
  }
}
