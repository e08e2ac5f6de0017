import type { IncomingMessage } from 'node:http';
import type { SignIn } from '../../../../contract/accounts.js';
import { formatTimestamp } from '../../../../contract/time.js';
import type { PersonCaller } from '../../../http/caller.js';
import { fail } from '../../../http/errors.js';
import { day, minute } from '../../../platform/clock.js';
import { hashToken, newToken } from '../../../platform/crypto/tokens.js';
import { prepared, type Tx } from '../../../platform/db/index.js';
import { newId } from '../../../platform/ids.js';
import type { Services } from '../../feature.js';
import type { SessionRow, UserRow } from './tables.js';
import { toUser } from './users.js';

const sessionLife = 30 * day;
/** Short, so that whoever the identity provider has dropped is soon out. */
const ssoSessionLife = day;

const lastUseGrain = 5 * minute;

/** Where a request came from, as its session shows it. */
export type Device = Pick<SessionRow, 'address' | 'user_agent'>;

export const deviceOf = ({ clients }: Services, request: IncomingMessage): Device => ({
  address: clients.addressOf(request),
  user_agent: request.headers['user-agent']?.slice(0, 300) ?? null,
});

/** With `ssoWorkspaceId`, the session opens that workspace and nothing else. */
export async function startSession(
  { clock }: Services,
  tx: Tx,
  user: UserRow,
  device?: Device,
  ssoWorkspaceId: string | null = null,
): Promise<SignIn> {
  const accessToken = newToken();
  const now = clock.now();
  const expires_at = now + (ssoWorkspaceId ? ssoSessionLife : sessionLife);
  const session = {
    id: newId(),
    user_id: user.id,
    token_hash: hashToken(accessToken),
    sso_workspace_id: ssoWorkspaceId,
  };
  await tx
    .insertInto('sessions')
    .values({ ...session, ...device, created_at: now, last_used_at: now, expires_at })
    .execute();
  return { accessToken, expiresAt: formatTimestamp(expires_at), user: toUser(user) };
}

export async function logOut({ db }: Services, { sessionId }: PersonCaller): Promise<void> {
  await db.write((tx) => tx.deleteFrom('sessions').where('id', '=', sessionId).execute());
}

const byToken = prepared((db, { hash, now }: { hash: string; now: number }) =>
  db
    .selectFrom('sessions')
    .innerJoin('users', 'users.id', 'sessions.user_id')
    .select(['sessions.id', 'user_id', 'sso_workspace_id', 'last_used_at', 'is_operator'])
    .where('token_hash', '=', hash)
    .where('expires_at', '>', now),
);

export async function authenticateSession(
  services: Services,
  token: string,
  request?: IncomingMessage,
): Promise<PersonCaller> {
  const { db, clock, log } = services;
  const now = clock.now();
  const row = (await byToken(db.read, { hash: hashToken(token), now }))[0] ?? fail(401, 'Unauthorized');
  if (request && now - (row.last_used_at ?? 0) >= lastUseGrain) {
    const use = { ...deviceOf(services, request), last_used_at: now };
    // A full disk must not stop the requests that would free it.
    await db
      .write((tx) => tx.updateTable('sessions').set(use).where('id', '=', row.id).execute())
      .catch((error) => log.warn({ err: error }, "cannot note a session's use"));
  }
  return {
    userId: row.user_id,
    keyId: null,
    sessionId: row.id,
    isOperator: row.is_operator === 1 && row.sso_workspace_id === null,
    ssoWorkspaceId: row.sso_workspace_id,
  };
}

export async function endSessionsOf(tx: Tx, userId: string, keptSessionId = ''): Promise<void> {
  await tx.deleteFrom('sessions').where('user_id', '=', userId).where('id', '!=', keptSessionId).execute();
}

export function pruneSessions({ db, clock }: Services, signal: AbortSignal): Promise<void> {
  return db.writeInSteps(async (tx) => {
    const dead = tx.selectFrom('sessions').select('id').where('expires_at', '<=', clock.now()).limit(1000);
    return (await tx.deleteFrom('sessions').where('id', 'in', dead).executeTakeFirst()).numDeletedRows > 0n;
  }, signal);
}

/** Ends the sessions that a workspace's identity provider vouched for: everyone's, or one user's. */
export async function endSsoSessions(
  tx: Tx,
  workspaceId: string,
  { userId, exceptSessionId }: { userId?: string; exceptSessionId?: string | undefined } = {},
): Promise<void> {
  let sessions = tx.deleteFrom('sessions').where('sso_workspace_id', '=', workspaceId);
  if (userId) sessions = sessions.where('user_id', '=', userId);
  if (exceptSessionId) sessions = sessions.where('id', '!=', exceptSessionId);
  await sessions.execute();
}
