import type { ConversionCategory } from '../../../contract/conversion-formats.js';
import type { Conversion, ConversionStatus } from '../../../contract/conversions.js';

export interface ConversionRow {
  id: string;
  /** Null, like `owner_id`, while the job is anonymous. */
  workspace_id: string | null;
  /** The user or the API key that alone may see the job. */
  owner_id: string | null;
  token_hash: string | null;
  /** A keyed hash of an anonymous caller's address. */
  client: string | null;
  tier: Conversion['serviceTier'];
  status: ConversionStatus;
  category: ConversionCategory;
  input_format: string;
  output_format: string;
  /** JSON. */
  options: string;
  source_name: string;
  source_bytes: number;
  /** Takes the upload, until the start moves its bytes to `source_blob_id`. */
  slot_id: string | null;
  source_blob_id: string | null;
  output_blob_id: string | null;
  output_bytes: number | null;
  progress: number;
  units: number;
  /** Until then the job reserves its units and one of the caller's places. Zero once they are released. */
  held_until: number;
  error_code: string | null;
  error_message: string | null;
  /** JSON: a list of `code` and `message`. */
  warnings: string | null;
  save_session_id: string | null;
  saved_file_id: string | null;
  /** JSON: `code` and `message`. */
  save_error: string | null;
  created_at: number;
  queued_at: number | null;
  started_at: number | null;
  finished_at: number | null;
  expires_at: number;
}

declare module '../../platform/db/types.js' {
  interface Tables {
    conversions: ConversionRow;
  }
}
