export interface SignedLinkRow {
  id: string;
  /** Exactly one of the two is set. */
  file_id: string | null;
  bucket_id: string | null;
  token_hash: string;
  name: string | null;
  /** Null follows the current revision. */
  revision_number: number | null;
  expires_at: number;
  revoked_at: number | null;
  created_at: number;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    signed_links: SignedLinkRow;
  }
}
