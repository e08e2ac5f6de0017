import type { SubmittedFile } from '../../../../contract/request-forms.js';

export interface FormRow {
  id: string;
  workspace_id: string;
  name: string;
  instructions: string | null;
  /** JSON: the requested files, as the API shows them. */
  fields: string;
  token_hash: string;
  /** Encrypted, since the list of forms shows each link. */
  sealed_token: string;
  expires_at: number;
  revoked_at: number | null;
  created_at: number;
}

export interface SubmissionRow {
  id: string;
  workspace_id: string;
  form_id: string;
  respondent_name: string | null;
  respondent_email: string | null;
  /** Null while it is a draft. */
  submitted_at: number | null;
  /** Until when it locks the requested files without having sent one. A refusal ends that. */
  active_until: number | null;
  created_at: number;
}

export interface FormFileRow {
  id: string;
  workspace_id: string;
  submission_id: string;
  field_id: string;
  label: string;
  /** Null once it is decided. */
  slot_id: string | null;
  filename: string;
  mime: string;
  byte_size: number;
  status: SubmittedFile['status'];
  /** The requested file's bucket, unless a reviewer assigned another. */
  bucket_id: string;
  target_file_id: string | null;
  result_file_id: string | null;
  /** What was to publish the file, if it was approved for later. */
  schedule_id: string | null;
  note: string | null;
  created_at: number;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    request_forms: FormRow;
    form_submissions: SubmissionRow;
    form_files: FormFileRow;
  }
}
