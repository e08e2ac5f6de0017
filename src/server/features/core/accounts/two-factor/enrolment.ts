import { formatTimestamp } from '../../../../../contract/time.js';
import type { TwoFactorSetup, TwoFactorStatus } from '../../../../../contract/two-factor.js';
import type { PersonCaller } from '../../../../http/caller.js';
import { fail } from '../../../../http/errors.js';
import type { Reader, Tx } from '../../../../platform/db/index.js';
import type { Services } from '../../../feature.js';
import { failUnconfirmed, findUnconfirmed, hasTwoFactor, requirePasswordSession } from '../../workspaces/index.js';
import { requireOwnPassword } from '../passwords.js';
import { endSessionsOf } from '../sessions.js';
import { getUser } from '../users.js';
import { lockAuthenticator, writeWithCode, wrongCode } from './check-code.js';
import { issueRecoveryCodes } from './recovery-codes.js';
import { newTotp, normalizeCode, stepOf } from './totp.js';

interface Proof {
  password: string;
  code: string;
}

const onAlready = 'Two-factor sign-in is on already';
const wrongFirstCode = "That code is not right. Check your device's clock, and that the app has the newest setup key.";
const isOff = 'Two-factor sign-in is off for this account';

export async function describeTwoFactor(db: Reader, userId: string): Promise<TwoFactorStatus> {
  const row = await db
    .selectFrom('authenticators')
    .select('enabled_at')
    .where('user_id', '=', userId)
    .executeTakeFirst();
  const codes = await db.selectFrom('recovery_codes').select('user_id').where('user_id', '=', userId).execute();
  const enabledAt = formatTimestamp(row?.enabled_at ?? null);
  return { enabled: enabledAt !== null, enabledAt, recoveryCodesLeft: codes.length };
}

export async function setUpTwoFactor(
  services: Services,
  caller: PersonCaller,
  password: string,
): Promise<TwoFactorSetup> {
  const { db, secrets, settings } = services;
  const user = await requireOwnPassword(services, caller, password);
  // Whoever signed up with another's address could otherwise keep its owner from resetting the password.
  if (await findUnconfirmed(services, db.read, user.id)) failUnconfirmed();
  const setup = newTotp(user.email, settings.baseUrl);
  await db.write(async (tx) => {
    if ((await lockAuthenticator(tx, user.id))?.enabled_at) fail(409, onAlready);
    await tx.deleteFrom('authenticators').where('user_id', '=', user.id).execute();
    await tx
      .insertInto('authenticators')
      .values({ user_id: user.id, sealed_secret: secrets.encrypt(setup.secret) })
      .execute();
  });
  return setup;
}

/** Resolves with the recovery codes. The other sessions end, so every session of such an account has shown a code. */
export function enableTwoFactor(services: Services, caller: PersonCaller, code: string): Promise<string[]> {
  const { db, clock, secrets } = services;
  const { userId } = caller;
  requirePasswordSession(caller);
  return db.write(async (tx) => {
    const row = (await lockAuthenticator(tx, userId)) ?? fail(409, 'Set up an authenticator app first');
    if (row.enabled_at !== null) fail(409, `${onAlready}. If you did not get your recovery codes, make new ones.`);
    const now = clock.now();
    const step = stepOf(secrets.decrypt(row.sealed_secret), normalizeCode(code), now);
    if (step === undefined) throw wrongCode(422, wrongFirstCode);
    await tx
      .updateTable('authenticators')
      .set({ enabled_at: now, last_step: step })
      .where('user_id', '=', userId)
      .execute();
    await endSessionsOf(tx, userId, caller.sessionId);
    await mailChange(services, tx, userId, 'turned on');
    return issueRecoveryCodes(tx, userId);
  });
}

async function writeWithProof<Result>(
  services: Services,
  caller: PersonCaller,
  { password, code }: Proof,
  work: (tx: Tx) => Promise<Result>,
): Promise<Result> {
  await requireOwnPassword(services, caller, password);
  return writeWithCode(services, { userId: caller.userId, code, status: 422 }, async (tx) =>
    (await hasTwoFactor(tx, caller.userId)) ? work(tx) : fail(409, isOff),
  );
}

export const replaceRecoveryCodes = (services: Services, caller: PersonCaller, proof: Proof): Promise<string[]> =>
  writeWithProof(services, caller, proof, (tx) => issueRecoveryCodes(tx, caller.userId));

export const disableTwoFactor = (services: Services, caller: PersonCaller, proof: Proof): Promise<void> =>
  writeWithProof(services, caller, proof, (tx) => removeAuthenticator(services, tx, caller.userId, 'turned off'));

/** For the operator. The sessions end too, since the lost device may hold one. */
export function resetTwoFactor(services: Services, userId: string): Promise<void> {
  return services.db.write(async (tx) => {
    const { id } = await getUser(tx, userId);
    if (!(await lockAuthenticator(tx, id))?.enabled_at) fail(409, isOff);
    await removeAuthenticator(services, tx, id, 'turned off by the operator');
    await endSessionsOf(tx, id);
  });
}

async function removeAuthenticator(services: Services, tx: Tx, userId: string, change: string): Promise<void> {
  await tx.deleteFrom('authenticators').where('user_id', '=', userId).execute();
  await mailChange(services, tx, userId, change);
}

async function mailChange({ mail, settings }: Services, tx: Tx, userId: string, change: string): Promise<void> {
  await mail.queue(tx, {
    to: (await getUser(tx, userId)).email,
    subject: `Two-factor sign-in was ${change}`,
    text: `Two-factor sign-in was ${change} for your account at ${settings.baseUrl}.\n\nIf you did not expect this, change your password and tell the server's operator.\n`,
  });
}
