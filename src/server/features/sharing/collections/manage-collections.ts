import { randomBytes } from 'node:crypto';
import type { Collection, CollectionInput } from '../../../../contract/collections.js';
import { insertRow, type Tx } from '../../../platform/db/index.js';
import { newId } from '../../../platform/ids.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { requireBelowLimit } from '../../core/plans/index.js';
import { getWorkspace, lockWorkspace, writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { detachCollection } from '../../intake/widgets/index.js';
import { toCollection } from './present.js';
import { getCollection } from './queries.js';
import { readChanges, requireCompleteAccess } from './read-input.js';
import type { CollectionRow } from './tables.js';

const defaults = {
  description: null,
  access_mode: 'private',
  password_hash: null,
  expires_at: null,
  noindex: 1,
  brand_name: null,
  brand_logo_url: null,
  brand_url: null,
  primary_color: null,
  accent_color: null,
  remove_service_branding: 0,
  view_count: 0,
  download_count: 0,
} as const;

/** The link is all that guards a public collection, so its end must be too long to guess. */
function slugFor(name: string): string {
  const plain = name
    .normalize('NFKD')
    .replace(/\p{Mark}/gu, '')
    .toLowerCase();
  const words = plain.slice(0, 48).match(/[a-z0-9]+/g) ?? ['collection'];
  return [...words, randomBytes(8).toString('hex')].join('-');
}

const audit = (services: Services, tx: Tx, by: WorkspaceActor, row: CollectionRow, verb: string, more = {}) =>
  recordAudit(services, tx, by, {
    action: `collection.${verb}`,
    metadata: { collectionId: row.id, name: row.name, accessMode: row.access_mode, ...more },
  });

export async function createCollection(
  services: Services,
  by: WorkspaceActor,
  input: CollectionInput,
): Promise<Collection> {
  const { db, clock } = services;
  const changes = await readChanges(services, await getWorkspace(db.read, by.workspaceId), input);
  const now = clock.now();
  const name = input.name.trim();
  const identity = { id: newId(), workspace_id: by.workspaceId, slug: slugFor(name), name };
  const row: CollectionRow = { ...defaults, ...identity, ...changes, created_at: now, updated_at: now };
  requireCompleteAccess(row, changes, now);
  return writeLocked(db, by.workspaceId, async (tx, workspace) => {
    const { count } = await tx
      .selectFrom('collections')
      .select(tx.fn.countAll<number>().as('count'))
      .where('workspace_id', '=', workspace.id)
      .executeTakeFirstOrThrow();
    requireBelowLimit(services, workspace, 'collections', count);
    await insertRow(tx, 'collections', row);
    await audit(services, tx, by, row, 'create');
    return toCollection(services, workspace, row, 0);
  });
}

export async function updateCollection(
  services: Services,
  by: WorkspaceActor,
  id: string,
  input: Partial<CollectionInput>,
): Promise<Collection> {
  const { db, clock } = services;
  const given = await readChanges(services, await getWorkspace(db.read, by.workspaceId), input);
  return writeLocked(db, by.workspaceId, async (tx, workspace) => {
    const changes = { ...given, updated_at: clock.now() };
    const row = { ...(await getCollection(tx, workspace.id, id)), ...changes };
    requireCompleteAccess(row, changes, clock.now());
    await tx.updateTable('collections').set(changes).where('id', '=', row.id).execute();
    await audit(services, tx, by, row, 'update', { fields: Object.keys(input) });
    return toCollection(services, workspace, row, null);
  });
}

export async function deleteCollection(services: Services, tx: Tx, by: WorkspaceActor, id: string): Promise<void> {
  await lockWorkspace(tx, by.workspaceId);
  const row = await getCollection(tx, by.workspaceId, id);
  await detachCollection(tx, by.workspaceId, row.id);
  await tx.deleteFrom('collections').where('id', '=', row.id).execute();
  await audit(services, tx, by, row, 'delete');
}
