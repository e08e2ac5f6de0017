import type { Visibility } from '../../../../contract/files.js';
import type { UploadStatus } from '../../../../contract/uploads.js';
import type { Flag } from '../../../platform/db/index.js';

/** A place for one upload's bytes to wait until something decides what they become. */
export interface SlotRow {
  id: string;
  /** Null for an anonymous caller's. */
  workspace_id: string | null;
  /** Deleting the bucket frees the slot. */
  bucket_id: string | null;
  /** Which feature opened it, so that one cannot be handed another's. */
  purpose: string;
  expected_size: number;
  declared_type: string;
  /** Counts against the workspace's storage for as long as the row exists. */
  reserved_bytes: number;
  blob_id: string | null;
  /** 1 once the bytes can no longer be replaced. */
  is_sealed: Flag;
  created_at: number;
  /** Null to keep it until it is released. */
  expires_at: number | null;
}

export interface BatchRow {
  id: string;
  workspace_id: string;
  bucket_id: string;
  created_at: number;
}

export interface UploadSessionRow {
  id: string;
  batch_id: string;
  workspace_id: string;
  bucket_id: string;
  position: number;
  slot_id: string | null;
  filename: string;
  path: string;
  content_type: string;
  /** Null leaves the file as it is, or as its bucket makes new ones. */
  visibility: Visibility | null;
  /** JSON: the alt text, tags and other details to set with the revision. */
  details: string | null;
  expected_size: number;
  status: UploadStatus;
  file_id: string | null;
  revision_id: string | null;
  revision_number: number | null;
  error_code: string | null;
  error_message: string | null;
  idempotency_key: string | null;
  user_id: string | null;
  key_id: string | null;
  created_at: number;
  updated_at: number;
  expires_at: number;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    upload_slots: SlotRow;
    upload_batches: BatchRow;
    upload_sessions: UploadSessionRow;
  }
}
