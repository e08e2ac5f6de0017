import type { SignIn } from '../../../../contract/accounts.js';
import { fail } from '../../../http/errors.js';
import { verifyPassword } from '../../../platform/crypto/passwords.js';
import type { Services } from '../../feature.js';
import { type Device, startSession } from './sessions.js';
import { writeWithCode } from './two-factor/check-code.js';
import { findUserByAddress, getUser } from './users.js';

export async function logIn(
  services: Services,
  { email, password, code }: { email: string; password: string; code?: string | null | undefined },
  device: Device,
): Promise<SignIn> {
  const refuse = () => fail(401, 'Invalid email or password');
  const user = await findUserByAddress(services.db.read, email);
  if (!(await verifyPassword(user?.password_hash, password)) || !user) return refuse();
  return writeWithCode(services, { userId: user.id, code, status: 401 }, async (tx) => {
    // A password change that landed during the slow check must not leave a session behind.
    const { password_hash } = await getUser(tx, user.id);
    return password_hash === user.password_hash ? startSession(services, tx, user, device) : refuse();
  });
}
