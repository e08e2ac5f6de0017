import type { IncomingMessage } from 'node:http';
import { fail } from '../../../http/errors.js';
import { hashToken } from '../../../platform/crypto/tokens.js';
import { deliveryGate } from '../../core/access/index.js';
import { linkFeed } from '../../core/link-changes/index.js';
import type { Services } from '../../feature.js';
import { PasswordGate } from '../passwords/index.js';
import { type FoundShare, selectShares } from './queries.js';

export const gate = new PasswordGate('share');

export const closedMessages = {
  expired: 'This link has expired',
  spent: 'This link has no downloads left',
  revoked: 'This link has been withdrawn',
  gone: 'What was shared here has been removed',
};

export const findByToken = ({ db, clock }: Services, token: string): Promise<FoundShare | undefined> =>
  selectShares(db.read, clock.now()).where('token_hash', '=', hashToken(token)).executeTakeFirst();

export function requireOpen(share: FoundShare | undefined): FoundShare {
  if (!share) fail(404, 'Share not found');
  const { status } = share;
  return status === 'open' ? share : fail(410, { code: `share_${status}`, message: closedMessages[status] });
}

export const isLocked = (services: Services, share: FoundShare, access: string | undefined): boolean =>
  share.password_hash !== null && !gate.accepts(services, share, access);

export const refuseLocked = (): never =>
  fail(401, { code: 'share_password_required', message: 'This share needs a password' });

/** The country policy, the visitor's rate and the delivery allowance. */
export async function requireDelivery(services: Services, request: IncomingMessage, share: FoundShare): Promise<void> {
  // As for a signed link, another node's change holds from the next request.
  await linkFeed(services).whenCurrent();
  const refusal = await deliveryGate(services).checkVisitor(request, share.workspace_id);
  if (refusal) throw refusal;
}

/** The share, if this visitor may have its bytes. With `evenIfSpent` the caller must check for a use. */
export async function admit(
  services: Services,
  request: IncomingMessage,
  token: string,
  access: string | undefined,
  { evenIfSpent = false } = {},
): Promise<FoundShare> {
  const found = await findByToken(services, token);
  const share = evenIfSpent && found?.status === 'spent' ? found : requireOpen(found);
  if (isLocked(services, share, access)) refuseLocked();
  await requireDelivery(services, request, share);
  return share;
}
