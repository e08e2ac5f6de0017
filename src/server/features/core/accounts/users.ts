import type { Me, User } from '../../../../contract/accounts.js';
import type { PersonCaller } from '../../../http/caller.js';
import { fail } from '../../../http/errors.js';
import { type Reader, type Tx, toFlag } from '../../../platform/db/index.js';
import { newId } from '../../../platform/ids.js';
import type { Services } from '../../feature.js';
import { findUnconfirmed, hasTwoFactor, normalizeEmail, requirePasswordSession } from '../workspaces/index.js';
import type { UserRow } from './tables.js';

export const toUser = (row: UserRow): User => ({
  id: row.id,
  email: row.email,
  name: row.name,
  avatarUrl: row.avatar_url,
  isOperator: row.is_operator === 1,
});

export async function getUser(db: Reader, id: string): Promise<UserRow> {
  return (
    (await db.selectFrom('users').selectAll().where('id', '=', id).executeTakeFirst()) ?? fail(404, 'Account not found')
  );
}

/** Finds accounts with a password only: the address of any other is just an identity provider's claim. */
export const findUserByAddress = (db: Reader, email: string): Promise<UserRow | undefined> =>
  db.selectFrom('users').selectAll().where('login', '=', normalizeEmail(email)).executeTakeFirst();

export async function hasAccounts(db: Reader): Promise<boolean> {
  return (await db.selectFrom('users').select('id').limit(1).executeTakeFirst()) !== undefined;
}

type NewUser = { email: string; name?: string | undefined } & (
  | { passwordHash: string; isOperator?: boolean }
  | { homeWorkspaceId: string }
);

export async function createUser({ clock }: Services, tx: Tx, user: NewUser): Promise<UserRow> {
  const login = normalizeEmail(user.email);
  const identity =
    'passwordHash' in user
      ? { email: user.email, login, password_hash: user.passwordHash, is_operator: toFlag(user.isOperator ?? false) }
      : { email: login, home_workspace_id: user.homeWorkspaceId, is_operator: toFlag(false) };
  const row = await tx
    .insertInto('users')
    .values({ id: newId(), name: user.name ?? user.email.replace(/@.*/, ''), created_at: clock.now(), ...identity })
    .onConflict((conflict) => conflict.doNothing())
    .returningAll()
    .executeTakeFirst();
  return row ?? fail(409, 'This email address has an account already. Sign in with it.');
}

export async function describeCaller(
  services: Services,
  db: Reader,
  { userId, isOperator, ssoWorkspaceId }: PersonCaller,
): Promise<Me> {
  return {
    ...toUser(await getUser(db, userId)),
    isOperator,
    ssoWorkspaceId,
    emailConfirmed: !(await findUnconfirmed(services, db, userId)),
    twoFactorEnabled: await hasTwoFactor(db, userId),
  };
}

export function rename(services: Services, caller: PersonCaller, name: string): Promise<Me> {
  requirePasswordSession(caller);
  return services.db.write(async (tx) => {
    await tx.updateTable('users').set({ name }).where('id', '=', caller.userId).execute();
    return describeCaller(services, tx, caller);
  });
}
