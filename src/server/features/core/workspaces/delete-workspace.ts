import { sql } from 'kysely';
import type { MemberCaller } from '../../../http/caller.js';
import { fail } from '../../../http/errors.js';
import { deleteBatch } from '../../../platform/db/index.js';
import { Hook } from '../../../platform/hooks.js';
import { Job } from '../../../platform/jobs/index.js';
import type { Services } from '../../feature.js';
import { deleteSomeHistory } from '../events/index.js';
import { lockMembershipsOf } from './create-workspace.js';
import { lockWorkspaceAsMember } from './members.js';
import { requirePasswordSession } from './people.js';

/** A workspace was deleted. Listeners make what is public vanish at once; the rows can wait for `workspaceClearing`. */
export const workspaceDeleted = new Hook<{ workspaceId: string }>('workspace deleted');

/**
 * Fired again and again for a deleted workspace. A listener with many rows removes a bounded number and says
 * whether there may be more. Whatever is left in the end goes with the workspace's own row.
 */
export const workspaceClearing = new Hook<{ workspaceId: string }, boolean>('workspace clearing');

export const clearWorkspaceJob = new Job<{ workspaceId: string }>('workspaces.clear', { concurrency: 1 });

/** Resolves with another workspace of the caller's. */
export function deleteWorkspace(services: Services, caller: MemberCaller, name: string): Promise<string> {
  const { workspaceId } = caller;
  requirePasswordSession(caller);
  return services.db.write(async (tx) => {
    const memberships = await lockMembershipsOf(tx, caller.userId);
    const { workspace } = await lockWorkspaceAsMember(tx, caller);
    if (name !== workspace.name) fail(422, "The name is not this workspace's name");
    const next = memberships.find((membership) => membership.workspace_id !== workspaceId);
    if (!next) fail(409, { code: 'last_workspace', message: 'You cannot delete your only workspace' });

    await tx
      .updateTable('workspaces')
      .set({ deleted_at: services.clock.now() })
      .where('id', '=', workspaceId)
      .execute();
    await tx.deleteFrom('members').where('workspace_id', '=', workspaceId).execute();
    await tx.deleteFrom('invitations').where('workspace_id', '=', workspaceId).execute();
    await services.hooks.fire(tx, workspaceDeleted, { workspaceId });
    await services.jobs.enqueue(tx, clearWorkspaceJob, { workspaceId });
    return next.workspace_id;
  });
}

export function clearWorkspace({ db, hooks }: Services, workspaceId: string, signal: AbortSignal): Promise<void> {
  return db.writeInSteps(async (tx) => {
    if ((await hooks.fire(tx, workspaceClearing, { workspaceId })).includes(true)) return true;
    if (await deleteSomeHistory(tx, workspaceId)) return true;
    if (await deleteBatch(tx, 'jobs', sql`workspace_id = ${workspaceId}`)) return true;
    await tx.deleteFrom('workspaces').where('id', '=', workspaceId).execute();
    return false;
  }, signal);
}
