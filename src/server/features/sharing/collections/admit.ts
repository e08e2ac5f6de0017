import type { IncomingMessage } from 'node:http';
import { fail } from '../../../http/errors.js';
import { findWorkspace, type WorkspaceRow } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { PasswordGate } from '../passwords/index.js';
import type { CollectionRow } from './tables.js';

const gate = new PasswordGate('collection');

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

/** The collection, if a visitor with this token may see it. */
export async function admit(services: Services, slug: string, token = ''): Promise<PublishedCollection> {
  const published = await getOpen(services, slug);
  if (published.collection.access_mode === 'password' && !gate.accepts(services, published.collection, token)) {
    fail(401, { code: 'collection_password_required', message: 'This collection needs a password' });
  }
  return published;
}

export async function unlock(services: Services, request: IncomingMessage, slug: string, password: string) {
  const { collection } = await getOpen(services, slug);
  if (collection.access_mode !== 'password') fail(401, 'This collection has no password');
  return gate.unlock(services, request, collection, password);
}
