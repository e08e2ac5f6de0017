import type { Generated, Selectable } from 'kysely';
import type { Role } from '../../../../contract/access.js';
import type { GrantableRole } from '../../../../contract/members.js';
import type { Flag } from '../../../platform/db/index.js';

interface WorkspaceTable {
  id: string;
  name: string;
  picture_url: string | null;
  plan: string;
  billing_status: Generated<string>;
  period_end: number | null;
  api_access_disabled: Generated<Flag>;
  upload_limit_bytes: number | null;
  encryption_enabled: Generated<Flag>;
  /** Members must come through single sign-on. */
  sso_enforced: Generated<Flag>;
  settings: Generated<string>;
  /** The sizes of all its revisions. Triggers keep it. */
  used_bytes: Generated<number>;
  /** Space promised to uploads that are not revisions yet. Triggers keep it. */
  reserved_bytes: Generated<number>;
  created_at: number;
  /** Set while its contents are being removed. */
  deleted_at: number | null;
}
export type WorkspaceRow = Selectable<WorkspaceTable>;

export interface MemberRow {
  workspace_id: string;
  user_id: string;
  role: Role;
  created_at: number;
}

export interface InvitationRow {
  id: string;
  workspace_id: string;
  email: string;
  /** The address as it is compared. */
  login: string;
  role: GrantableRole;
  /** Expiry is not stored: a pending invitation has expired once `expires_at` has passed. */
  status: 'pending' | 'accepted' | 'revoked';
  token_hash: string;
  /** The inviter's name at the time. */
  invited_by: string | null;
  inviter_id: string | null;
  /** The job that mails it. Null if the server sent no mail. */
  mail_job_id: string | null;
  created_at: number;
  expires_at: number;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    workspaces: WorkspaceTable;
    members: MemberRow;
    invitations: InvitationRow;
  }
}
