import type { Flag } from '../../../platform/db/index.js';

export interface UserRow {
  id: string;
  email: string;
  /** The address in lower case, unique. Null for an account that single sign-on made, which has no password. */
  login: string | null;
  name: string;
  password_hash: string | null;
  avatar_url: string | null;
  is_operator: Flag;
  /** For an account that single sign-on made: the one workspace that it belongs to, and ends with. */
  home_workspace_id: string | null;
  created_at: number;
}

export interface SessionRow {
  id: string;
  user_id: string;
  token_hash: string;
  sso_workspace_id: string | null;
  created_at: number;
  expires_at: number;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    users: UserRow;
    sessions: SessionRow;
    password_resets: { user_id: string; token_hash: string; expires_at: number };
  }
}
