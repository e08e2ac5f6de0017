import type { AdminListing, AdminUser } from '../../../../contract/admin.js';
import { formatTimestamp } from '../../../../contract/time.js';
import { fail } from '../../../http/errors.js';
import { day } from '../../../platform/clock.js';
import { hashPassword } from '../../../platform/crypto/passwords.js';
import { createResetLink, findUserByAddress, getUser, storePassword, toUser } from '../../core/accounts/index.js';
import type { Services } from '../../feature.js';
import { contains, toPage } from './paging.js';

export async function listAllUsers({ db }: Services, { search = '', limit, cursor = '' }: AdminListing) {
  const query = db.read
    .selectFrom('users')
    .leftJoin('authenticators', 'authenticators.user_id', 'users.id')
    .selectAll('users')
    .select('enabled_at')
    .select((eb) =>
      eb
        .selectFrom('members')
        .select((members) => members.fn.countAll<number>().as('count'))
        .whereRef('members.user_id', '=', 'users.id')
        .as('workspace_count'),
    )
    .where('id', '>', cursor)
    .where((eb) => eb.or([contains('name', search), contains('email', search)]));
  const users = (await db.report(query.orderBy('id').limit(limit + 1))).map(
    (row): AdminUser => ({
      ...toUser(row),
      hasPassword: row.password_hash !== null,
      twoFactorEnabled: row.enabled_at !== null,
      workspaceCount: row.workspace_count ?? 0,
      createdAt: formatTimestamp(row.created_at),
    }),
  );
  return toPage(users, limit);
}

export async function userIdOf({ db }: Services, email: string): Promise<string> {
  return (await findUserByAddress(db.read, email))?.id ?? fail(404, `No account has the address ${email}`);
}

export const resetLinkFor = (services: Services, userId: string) =>
  services.db.write(async (tx) => createResetLink(services, tx, await getUser(tx, userId), day));

export async function setPassword({ db }: Services, userId: string, password: string): Promise<void> {
  const hash = await hashPassword(password);
  await db.write((tx) => storePassword(tx, userId, hash));
}
