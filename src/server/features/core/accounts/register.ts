import type { SignIn } from '../../../../contract/accounts.js';
import { fail } from '../../../http/errors.js';
import { hashPassword } from '../../../platform/crypto/passwords.js';
import type { Services } from '../../feature.js';
import { createWorkspace, getPendingInvitation, normalizeEmail } from '../workspaces/index.js';
import { askForConfirmation } from './confirm-email.js';
import { type Device, startSession } from './sessions.js';
import { createUser, hasAccounts } from './users.js';

export async function register(
  services: Services,
  {
    email,
    password,
    name,
    invitationToken,
  }: { email: string; password: string; name: string; invitationToken?: string | null | undefined },
  device: Device,
): Promise<SignIn> {
  const { db, clock, settings } = services;
  let invitationId: string | null = null;
  if (invitationToken) {
    invitationId = (await getPendingInvitation(db.read, invitationToken, clock.now(), normalizeEmail(email))).id;
  } else if (settings.signup !== 'open') {
    fail(403, { code: 'invitation_required', message: 'This server takes new accounts by invitation only' });
  } else if (!(await hasAccounts(db.read))) {
    fail(409, 'The server is not set up yet. Its operator must create the first account.');
  }
  const passwordHash = await hashPassword(password);
  return db.write(async (tx) => {
    const user = await createUser(services, tx, { email, name, passwordHash });
    if (!invitationToken) {
      await createWorkspace(services, tx, { name: 'My workspace', plan: settings.defaultPlan, ownerId: user.id });
    }
    await askForConfirmation(services, tx, user, invitationId);
    return startSession(services, tx, user, device);
  });
}
