import type { SignIn } from '../../../../contract/accounts.js';
import { formatTimestamp } from '../../../../contract/time.js';
import type { PersonCaller } from '../../../http/caller.js';
import { fail } from '../../../http/errors.js';
import { day } from '../../../platform/clock.js';
import { verifyPassword } from '../../../platform/crypto/passwords.js';
import { hashToken, newToken } from '../../../platform/crypto/tokens.js';
import { lockRows, prepared, type Tx } from '../../../platform/db/index.js';
import { newId } from '../../../platform/ids.js';
import type { Services } from '../../feature.js';
import type { UserRow } from './tables.js';
import { findUserByAddress, toUser } from './users.js';

const sessionLife = 30 * day;
/** Short, so that whoever the identity provider has dropped is soon out. */
const ssoSessionLife = day;

/** With `ssoWorkspaceId`, the session opens that workspace and nothing else. */
export async function startSession(
  { clock }: Services,
  tx: Tx,
  user: UserRow,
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
    .values({ ...session, created_at: now, expires_at })
    .execute();
  return { accessToken, expiresAt: formatTimestamp(expires_at), user: toUser(user) };
}

export async function logIn(services: Services, email: string, password: string): Promise<SignIn> {
  const refuse = () => fail(401, 'Invalid email or password');
  const user = await findUserByAddress(services.db.read, email);
  if (!(await verifyPassword(user?.password_hash, password)) || !user) return refuse();
  return services.db.write(async (tx) => {
    // A password change that landed during the slow check must not leave a session behind.
    const [now] = await lockRows(
      tx,
      tx.selectFrom('users').select('password_hash').where('id', '=', user.id),
    ).execute();
    return now?.password_hash === user.password_hash ? startSession(services, tx, user) : refuse();
  });
}

export async function logOut({ db }: Services, { sessionId }: PersonCaller): Promise<void> {
  await db.write((tx) => tx.deleteFrom('sessions').where('id', '=', sessionId).execute());
}

const byToken = prepared((db, { hash, now }: { hash: string; now: number }) =>
  db
    .selectFrom('sessions')
    .innerJoin('users', 'users.id', 'sessions.user_id')
    .select(['sessions.id', 'user_id', 'sso_workspace_id', 'is_operator'])
    .where('token_hash', '=', hash)
    .where('expires_at', '>', now),
);

export async function authenticateSession({ db, clock }: Services, token: string): Promise<PersonCaller> {
  const row = (await byToken(db.read, { hash: hashToken(token), now: clock.now() }))[0] ?? fail(401, 'Unauthorized');
  return {
    userId: row.user_id,
    keyId: null,
    sessionId: row.id,
    isOperator: row.is_operator === 1 && row.sso_workspace_id === null,
    ssoWorkspaceId: row.sso_workspace_id,
  };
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
