import type { Widget, WidgetSubmission } from '../../../../contract/widgets.js';
import type { Flag } from '../../../platform/db/index.js';

/** Where uploads go: a bucket in create mode, a file in replace mode. Either may have been deleted since. */
export interface Target {
  workspace_id: string;
  mode: Widget['mode'];
  bucket_id: string | null;
  file_id: string | null;
}

export interface WidgetRow extends Target {
  id: string;
  public_key: string;
  name: string;
  collection_id: string | null;
  /** JSON, as is `allowed_origins`. */
  accepted_types: string;
  max_bytes: number;
  button_text: string;
  theme: Widget['theme'];
  allowed_origins: string;
  approval_mode: Widget['approvalMode'];
  is_active: Flag;
  created_at: number;
  updated_at: number;
}

/** It keeps the target that it was sent for, so that editing the widget cannot turn it on another file. */
export interface UploadRow extends Target {
  id: string;
  widget_id: string;
  widget_name: string;
  token_hash: string;
  origin: string;
  /** A keyed hash of the workspace and the sender's address. */
  client: string;
  /** Null once the bytes are let go. A failed upload keeps them until it expires. */
  slot_id: string | null;
  filename: string;
  mime: string;
  byte_size: number;
  /** `uploading` is a session that has not been completed. */
  status: WidgetSubmission['status'] | 'uploading';
  result_file_id: string | null;
  /** What was to publish the file, if it was approved for later. */
  schedule_id: string | null;
  created_at: number;
  /** Of the session while `uploading`, then of the wait for a decision. */
  expires_at: number;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    widgets: WidgetRow;
    widget_submissions: UploadRow;
  }
}
