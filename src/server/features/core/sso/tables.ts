import type { Flag } from '../../../platform/db/index.js';

export interface SsoRow {
  workspace_id: string;
  /** Changes with the provider's details, so that a sign-in begun under the old ones cannot finish. */
  revision: string;
  issuer: string;
  client_id: string;
  /** Encrypted. */
  client_secret: string;
  /** Sorted, and separated by spaces. */
  email_domains: string;
  trust_email: Flag;
  enabled: Flag;
  tested_at: number | null;
}

/** Who a member is at an identity provider. It ends with the membership. */
interface IdentityRow {
  workspace_id: string;
  issuer: string;
  subject: string;
  user_id: string;
  created_at: number;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    sso_configurations: SsoRow;
    sso_identities: IdentityRow;
  }
}
