import type { DeliveryPolicy } from '../../../../contract/delivery-policy.js';
import type { accentThemes } from '../../../../contract/workspaces.js';
import { fail } from '../../../http/errors.js';
import { type Database, lockRows, prepared, queueFor, type Reader, type Tx } from '../../../platform/db/index.js';
import type { Locked, LockedTx } from '../../locked.js';
import type { WorkspaceRow } from './tables.js';

const byId = (db: Reader, id: string) =>
  db.selectFrom('workspaces').selectAll().where('id', '=', id).where('deleted_at', 'is', null);
const select = prepared((db, { id }: { id: string }) => byId(db, id));
const selectLocked = prepared((db, { id }: { id: string }) => lockRows(db, byId(db, id)));

export async function findWorkspace(db: Reader, id: string): Promise<WorkspaceRow | undefined> {
  return (await select(db, { id }))[0];
}

export async function getWorkspace(db: Reader, id: string): Promise<WorkspaceRow> {
  return (await findWorkspace(db, id)) ?? fail(404, 'Workspace not found');
}

export interface WorkspaceLock {
  /** The transaction that was given, now known to hold the lock. */
  locked: LockedTx;
  workspace: Locked<WorkspaceRow>;
}

/**
 * Makes the transaction the only one that changes this workspace. Whatever checks and then writes
 * (a quota, a count, a free key, the current revision) takes this first.
 */
export async function lockWorkspace(tx: Tx, id: string): Promise<WorkspaceLock> {
  queueFor(tx, id);
  const workspace = (await selectLocked(tx, { id }))[0] ?? fail(404, 'Workspace not found');
  return { locked: tx as LockedTx, workspace: workspace as Locked<WorkspaceRow> };
}

/** Runs `work` in a new transaction that starts by locking the workspace. */
export function writeLocked<Result>(
  db: Database,
  workspaceId: string,
  work: (tx: LockedTx, workspace: Locked<WorkspaceRow>) => Promise<Result>,
): Promise<Result> {
  return db.write(async (tx) => {
    const { locked, workspace } = await lockWorkspace(tx, workspaceId);
    return work(locked, workspace);
  }, workspaceId);
}

export type WorkspaceSettings = {
  defaultVisibility: 'public' | 'private';
  requireCleanDelivery: boolean;
  accentTheme: (typeof accentThemes)[number];
  requireTwoFactor?: boolean;
  deliveryPolicy?: Pick<DeliveryPolicy, 'mode' | 'countries'>;
};

export function settingsOf(workspace: Pick<WorkspaceRow, 'settings'>): WorkspaceSettings {
  return {
    defaultVisibility: 'private',
    requireCleanDelivery: true,
    accentTheme: 'default',
    ...JSON.parse(workspace.settings),
  };
}
