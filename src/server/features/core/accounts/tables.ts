import type { Generated } from 'kysely';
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
  /** Moves at most every five minutes, and with it the two columns below. */
  last_used_at: number | null;
  address: string | null;
  user_agent: string | null;
}

interface AuthenticatorTable {
  user_id: string;
  /** Encrypted, not hashed: checking a code takes the secret itself. */
  sealed_secret: string;
  /** Null until a first code shows that the app has the secret. */
  enabled_at: number | null;
  /** The 30-second step of the last code that was accepted. */
  last_step: Generated<number>;
  /** Wrong codes since the last right one. */
  failures: Generated<number>;
  locked_until: Generated<number>;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    users: UserRow;
    sessions: SessionRow;
    authenticators: AuthenticatorTable;
    recovery_codes: { user_id: string; code_hash: string };
    /** `invitation_id` is the one that the account was made with, which it may accept unconfirmed. */
    unconfirmed_addresses: { user_id: string; invitation_id: string | null };
    password_resets: { user_id: string; token_hash: string; expires_at: number };
  }
}
