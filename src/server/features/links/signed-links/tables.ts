import type { Flag } from '../../../platform/db/index.js';

export interface SignedLinkRow {
  id: string;
  /** Exactly one of the two is set. */
  file_id: string | null;
  bucket_id: string | null;
  token_hash: string;
  name: string | null;
  /** Null follows the current revision. */
  revision_number: number | null;
  /** Whether a `v` other than the current one is refused. */
  current_only: Flag;
  expires_at: number;
  revoked_at: number | null;
  created_at: number;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    signed_links: SignedLinkRow;
  }
}
