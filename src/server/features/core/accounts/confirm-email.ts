import type { PersonCaller } from '../../../http/caller.js';
import { fail } from '../../../http/errors.js';
import { requireRate } from '../../../http/rate-limit.js';
import { day, hour } from '../../../platform/clock.js';
import type { Tx } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';
import { findUnconfirmed } from '../workspaces/index.js';
import type { UserRow } from './tables.js';
import { getUser } from './users.js';

const linkLife = day;
const confirmationMails = { name: 'confirmation-mails', limit: 5, window: hour };
const purpose = 'confirm-email';

async function mailLink({ clock, secrets, settings, mail }: Services, tx: Tx, user: UserRow): Promise<void> {
  const expiry = clock.now() + linkLife;
  const url = `${settings.baseUrl}/confirm-email#${expiry}.${secrets.sign(purpose, `${user.id} ${expiry}`)}`;
  await mail.queue(tx, {
    to: user.email,
    subject: 'Confirm your address for Holdfast',
    text: `Confirm that this address is yours:\n${url}\n\nThe link works for a day. If you did not sign up, ignore this mail.\n`,
  });
}

/** An invitation's token is no proof of the address: its sender gets the token too, and here anyone can be a sender. */
export async function askForConfirmation(
  services: Services,
  tx: Tx,
  user: UserRow,
  invitationId: string | null,
): Promise<void> {
  if (services.settings.signup !== 'open' || !services.mail.enabled) return;
  await tx.insertInto('unconfirmed_addresses').values({ user_id: user.id, invitation_id: invitationId }).execute();
  await mailLink(services, tx, user);
}

export async function requestConfirmation(services: Services, { userId }: PersonCaller): Promise<void> {
  const { db, limiter } = services;
  if (!(await findUnconfirmed(services, db.read, userId))) fail(409, 'Your address needs no confirming');
  requireRate(await limiter.hit(confirmationMails, userId));
  await db.write(async (tx) => mailLink(services, tx, await getUser(tx, userId)));
}

export async function markConfirmed(tx: Tx, userId: string): Promise<void> {
  await tx.deleteFrom('unconfirmed_addresses').where('user_id', '=', userId).execute();
}

/** It takes the account's own session, so that a click by the address's owner cannot confirm a stranger's sign-up. */
export async function confirmEmail(
  { db, clock, secrets }: Services,
  { userId }: PersonCaller,
  token: string,
): Promise<void> {
  const [expiry, signature = ''] = token.split('.');
  if (!secrets.verify(purpose, `${userId} ${expiry}`, signature) || Number(expiry) <= clock.now()) {
    fail(410, 'The link has expired, or is for another account');
  }
  await db.write((tx) => markConfirmed(tx, userId));
}
