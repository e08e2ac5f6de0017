import { scopes } from '../../../contract/access.js';
import { fail } from '../../http/errors.js';
import { hashPassword } from '../../platform/crypto/passwords.js';
import type { Reader } from '../../platform/db/index.js';
import { newId } from '../../platform/ids.js';
import { createApiKey } from '../api-keys/index.js';
import type { Services } from '../feature.js';
import { createWorkspace } from '../workspaces/index.js';
import { loginOf } from './sessions.js';

export async function hasAccounts(db: Reader): Promise<boolean> {
  return (await db.selectFrom('users').select('id').limit(1).executeTakeFirst()) !== undefined;
}

/** The first account, with a workspace that has no quotas and a key with every scope. */
export async function createOperator(
  services: Services,
  { email, password }: { email: string; password: string },
): Promise<{ userId: string; workspaceId: string; apiKey: string }> {
  const password_hash = await hashPassword(password);
  return services.db.write(async (tx) => {
    const userId = newId();
    // Of two callers at once, only one can insert this row.
    const claimed = await tx
      .insertInto('install')
      .values({ name: 'first_user', value: userId })
      .onConflict((conflict) => conflict.doNothing())
      .returning('name')
      .execute();
    if (claimed.length === 0) fail(409, 'An account already exists. Sign in with it.');
    const user = { id: userId, email, login: loginOf(email), name: email.replace(/@.*/, ''), password_hash };
    await tx
      .insertInto('users')
      .values({ ...user, is_operator: 1, created_at: services.clock.now() })
      .execute();
    const workspaceId = await createWorkspace(services, tx, {
      name: 'My workspace',
      plan: 'self_hosted',
      ownerId: userId,
    });
    const { key } = await createApiKey(
      services,
      tx,
      { workspaceId, userId, keyId: null },
      { name: 'First key', scopes },
    );
    return { userId, workspaceId, apiKey: key };
  });
}
