export interface ApiKeyRow {
  id: string;
  workspace_id: string;
  name: string;
  key_hash: string;
  /** Separated by spaces. */
  scopes: string;
  created_by: string | null;
  created_at: number;
  last_used_at: number | null;
  expires_at: number | null;
  revoked_at: number | null;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    api_keys: ApiKeyRow;
  }
}
