import type { Access, Role } from '../../contract/access.js';

/** Who did something, for the audit log. Both are null for outsiders and for the server's own work. */
export interface Actor {
  userId: string | null;
  keyId: string | null;
}

export const anonymousActor: Actor = { userId: null, keyId: null };

export interface PersonCaller extends Actor {
  userId: string;
  keyId: null;
  sessionId: string;
  isOperator: boolean;
  /** Set for a session that came through single sign-on: the only workspace that it opens. */
  ssoWorkspaceId: string | null;
}

export interface MemberCaller extends PersonCaller {
  workspaceId: string;
  role: Role;
}

export interface KeyCaller extends Actor {
  userId: null;
  keyId: string;
  workspaceId: string;
  role: 'api_key';
}

export type WorkspaceCaller = MemberCaller | KeyCaller;
export type Caller = PersonCaller | WorkspaceCaller | null;

export type CallerFor<A extends Access> = A extends { kind: 'workspace'; sessionOnly: true }
  ? MemberCaller
  : A extends { kind: 'workspace' }
    ? WorkspaceCaller
    : A extends { kind: 'optional' }
      ? WorkspaceCaller | null
      : A extends { kind: 'person'; keys: true }
        ? PersonCaller | KeyCaller
        : A extends { kind: 'public' }
          ? null
          : PersonCaller;
