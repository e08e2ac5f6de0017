import type { ScanStatus } from '../../../../contract/revisions.js';

/** A file from outside that awaits a decision. It lives exactly as long as the sealed slot that holds its bytes. */
export interface CandidateRow {
  slot_id: string;
  workspace_id: string;
  filename: string;
  /** As the bytes show it. */
  mime: string;
  scan_status: ScanStatus;
  scan_details: string | null;
  submitted_at: number;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    candidates: CandidateRow;
  }
}
