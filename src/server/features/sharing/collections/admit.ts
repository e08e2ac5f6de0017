import type { IncomingMessage } from 'node:http';
import { fail } from '../../../http/errors.js';
import { requireRate } from '../../../http/rate-limit.js';
import { hour, minute, second } from '../../../platform/clock.js';
import { verifyPassword } from '../../../platform/crypto/passwords.js';
import type { RateRule } from '../../../platform/rate-limits/index.js';
import { findWorkspace, type WorkspaceRow } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import type { CollectionRow } from './tables.js';

const tokenLife = hour;
const attemptsPerClient: RateRule = { name: 'collection-unlock', limit: 20, window: 10 * minute };
/** For guesses from many addresses. One address cannot reach it, and so cannot lock others out. */
const wrongGuesses: RateRule = { name: 'collection-wrong-password', limit: 1000, window: hour };

export interface PublishedCollection {
  collection: CollectionRow;
  workspace: WorkspaceRow;
}

/** A private collection is as good as unknown. */
export async function findPublished({ db }: Services, slug: string): Promise<PublishedCollection | undefined> {
  const collection = await db.read.selectFrom('collections').selectAll().where('slug', '=', slug).executeTakeFirst();
  if (!collection || collection.access_mode === 'private') return undefined;
  const workspace = await findWorkspace(db.read, collection.workspace_id);
  return workspace && { collection, workspace };
}

export const hasExpired = ({ clock }: Services, { expires_at }: CollectionRow): boolean =>
  expires_at !== null && expires_at <= clock.now();

async function getOpen(services: Services, slug: string): Promise<PublishedCollection> {
  const published = (await findPublished(services, slug)) ?? fail(404, 'Collection not found');
  return hasExpired(services, published.collection) ? fail(410, 'This collection link has expired') : published;
}

/** The hash is salted, so setting any password, even the same one, ends the tokens. */
const claimOf = ({ id, password_hash }: CollectionRow, until: string): string => `${id} ${password_hash} ${until}`;

function tokenGrantsAccess({ secrets, clock }: Services, collection: CollectionRow, token: string): boolean {
  const [, until = '', signature = ''] = /^(\d+)\.([\w-]+)$/.exec(token) ?? [];
  return Number(until) > clock.now() && secrets.verify('collection-access', claimOf(collection, until), signature);
}

/** The collection, if a visitor with this token may see it. */
export async function admit(services: Services, slug: string, token = ''): Promise<PublishedCollection> {
  const published = await getOpen(services, slug);
  if (published.collection.access_mode === 'password' && !tokenGrantsAccess(services, published.collection, token)) {
    fail(401, { code: 'collection_password_required', message: 'This collection needs a password' });
  }
  return published;
}

export async function unlock(services: Services, request: IncomingMessage, slug: string, password: string) {
  const { limiter, clients, secrets, clock } = services;
  const { collection } = await getOpen(services, slug);
  if (collection.access_mode !== 'password') fail(401, 'This collection has no password');
  // Counted before the check, so that guesses sent together gain nothing.
  requireRate(await limiter.hit(attemptsPerClient, `${collection.id} ${clients.subjectOf(request)}`));
  requireRate(await limiter.peek(wrongGuesses, collection.id));
  if (!(await verifyPassword(collection.password_hash, password))) {
    await limiter.hit(wrongGuesses, collection.id);
    fail(401, 'The password is wrong');
  }
  const until = String(clock.now() + tokenLife);
  const accessToken = `${until}.${secrets.sign('collection-access', claimOf(collection, until))}`;
  return { accessToken, expiresIn: tokenLife / second };
}
