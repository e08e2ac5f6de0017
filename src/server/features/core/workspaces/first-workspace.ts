import type { Tx } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';
import { createWorkspace } from './create-workspace.js';
import { findWorkspace } from './queries.js';
import { saveWorkspace } from './update-workspace.js';

/**
 * The workspace for what the server's own settings and commands create: the operator's oldest. Before there is an
 * account it has no owner, and the first account takes it over.
 */
export async function firstWorkspace(services: Services, tx: Tx): Promise<string> {
  // Writing the row locks it, so nodes that start together agree on one workspace.
  const { value: known } = await tx
    .insertInto('install')
    .values({ name: 'first_workspace', value: '' })
    .onConflict((conflict) => conflict.column('name').doUpdateSet({ name: 'first_workspace' }))
    .returning('value')
    .executeTakeFirstOrThrow();
  if (await findWorkspace(tx, known)) return known;

  const operator = await tx
    .selectFrom('users')
    .select('id')
    .where('is_operator', '=', 1)
    .orderBy('created_at')
    .executeTakeFirst();
  const owned = await tx
    .selectFrom('workspaces')
    .innerJoin('members', 'members.workspace_id', 'workspaces.id')
    .select('id')
    .where('user_id', '=', operator?.id ?? '')
    .where('role', '=', 'owner')
    .where('deleted_at', 'is', null)
    .orderBy('workspaces.created_at')
    .executeTakeFirst();
  const id =
    owned?.id ??
    (await createWorkspace(services, tx, { name: 'My workspace', plan: 'self_hosted', ownerId: operator?.id }));
  await tx.updateTable('install').set({ value: id }).where('name', '=', 'first_workspace').execute();
  return id;
}

/** For the first account, which must exist by now. */
export async function takeOverFirstWorkspace(
  services: Services,
  tx: Tx,
  { ownerId, name }: { ownerId: string; name: string | undefined },
): Promise<string> {
  const id = await firstWorkspace(services, tx);
  await tx
    .insertInto('members')
    .values({ workspace_id: id, user_id: ownerId, role: 'owner', created_at: services.clock.now() })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  await saveWorkspace(tx, id, { name });
  return id;
}
