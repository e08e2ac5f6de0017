import type { SignIn, User } from '../../../contract/accounts.js';
import { formatTimestamp } from '../../../contract/time.js';
import type { PersonCaller } from '../../http/caller.js';
import { fail } from '../../http/errors.js';
import { day } from '../../platform/clock.js';
import { verifyPassword } from '../../platform/crypto/passwords.js';
import { hashToken, newToken } from '../../platform/crypto/tokens.js';
import { prepared, type Tx } from '../../platform/db/index.js';
import { newId } from '../../platform/ids.js';
import type { Services } from '../feature.js';
import type { UserRow } from './tables.js';

const sessionLife = 30 * day;

export const loginOf = (email: string): string => email.trim().toLowerCase();

const toUser = (row: UserRow): User => ({
  id: row.id,
  email: row.email,
  name: row.name,
  avatarUrl: row.avatar_url,
  isOperator: row.is_operator === 1,
});

export async function startSession({ clock }: Services, tx: Tx, user: UserRow): Promise<SignIn> {
  const [accessToken, now] = [newToken(), clock.now()];
  const expires_at = now + sessionLife;
  await tx
    .insertInto('sessions')
    .values({ id: newId(), user_id: user.id, token_hash: hashToken(accessToken), created_at: now, expires_at })
    .execute();
  return { accessToken, expiresAt: formatTimestamp(expires_at), user: toUser(user) };
}

export async function logIn(services: Services, email: string, password: string): Promise<SignIn> {
  const { db } = services;
  const user = await db.read.selectFrom('users').selectAll().where('login', '=', loginOf(email)).executeTakeFirst();
  if (!(await verifyPassword(user?.password_hash, password)) || !user) fail(401, 'Invalid email or password');
  return db.write((tx) => startSession(services, tx, user));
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
