import { scopes } from '../../../../contract/access.js';
import type { SignIn } from '../../../../contract/accounts.js';
import { fail } from '../../../http/errors.js';
import { hashPassword } from '../../../platform/crypto/passwords.js';
import { equalInConstantTime } from '../../../platform/crypto/tokens.js';
import type { Tx } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';
import { createApiKey } from '../api-keys/index.js';
import { takeOverFirstWorkspace } from '../workspaces/index.js';
import { type Device, startSession } from './sessions.js';
import { createUser } from './users.js';

interface FirstAccount {
  email: string;
  password: string;
  name?: string | undefined;
  workspaceName?: string | undefined;
}

/** Made from the install's secret, so every node and every restart agrees on it. It is worthless once an account exists. */
const setupToken = ({ secrets }: Services): string => secrets.sign('setup', 'first account');

export const setupUrl = (services: Services): string => `${services.settings.baseUrl}/setup#${setupToken(services)}`;

async function insertOperator(services: Services, tx: Tx, account: FirstAccount, passwordHash: string) {
  // Of two callers at once, only one can insert this row.
  const claimed = await tx
    .insertInto('install')
    .values({ name: 'first_user', value: account.email })
    .onConflict((conflict) => conflict.doNothing())
    .returning('name')
    .execute();
  if (claimed.length === 0) fail(409, 'An account already exists. Sign in with it.');
  const user = await createUser(services, tx, { ...account, passwordHash, isOperator: true });
  return {
    user,
    workspaceId: await takeOverFirstWorkspace(services, tx, { ownerId: user.id, name: account.workspaceName }),
  };
}

/** The first account, with a workspace that has no quotas and a key with every scope. */
export async function createOperator(
  services: Services,
  account: FirstAccount,
): Promise<{ userId: string; workspaceId: string; apiKey: string }> {
  const passwordHash = await hashPassword(account.password);
  return services.db.write(async (tx) => {
    const { user, workspaceId } = await insertOperator(services, tx, account, passwordHash);
    const by = { workspaceId, userId: user.id, keyId: null };
    const { key } = await createApiKey(services, tx, by, { name: 'First key', scopes });
    return { userId: user.id, workspaceId, apiKey: key };
  });
}

/** The same from the browser, signed in and without a key. */
export async function setUp(
  services: Services,
  account: FirstAccount & { token: string },
  device: Device,
): Promise<SignIn> {
  if (!equalInConstantTime(account.token, setupToken(services))) {
    fail(403, 'The set-up link is not valid. Open the one that the server printed when it started.');
  }
  const passwordHash = await hashPassword(account.password);
  return services.db.write(async (tx) =>
    startSession(services, tx, (await insertOperator(services, tx, account, passwordHash)).user, device),
  );
}
