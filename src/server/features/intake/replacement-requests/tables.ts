import type { ReplacementRequest } from '../../../../contract/replacement-requests.js';

export interface RequestRow {
  id: string;
  workspace_id: string;
  file_id: string;
  token_hash: string;
  recipient_name: string | null;
  note: string | null;
  status: ReplacementRequest['status'];
  /** An upload that has not been handed in. It leaves an earlier candidate in place until it is. */
  draft_slot_id: string | null;
  /** The candidate, while the status is `submitted`. */
  slot_id: string | null;
  /** What will publish the file, if it was approved for later. */
  schedule_id: string | null;
  filename: string | null;
  byte_size: number | null;
  mime: string | null;
  expires_at: number;
  submitted_at: number | null;
  decided_at: number | null;
  created_at: number;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    replacement_requests: RequestRow;
  }
}
