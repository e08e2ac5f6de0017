import type { Flag } from '../../platform/db/index.js';

export interface AppKeyRow {
  id: string;
  workspace_id: string;
  user_id: string;
  bucket_id: string | null;
  name: string;
  access_key_id: string;
  /** Encrypted, not hashed: checking a signature takes the secret itself. */
  sealed_secret: string;
  is_read_only: Flag;
  created_at: number;
  last_used_at: number | null;
  revoked_at: number | null;
}

declare module '../../platform/db/types.js' {
  interface Tables {
    s3_keys: AppKeyRow;
  }
}
