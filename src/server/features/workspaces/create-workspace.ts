import type { Tx } from '../../platform/db/index.js';
import { newId } from '../../platform/ids.js';
import type { Services } from '../feature.js';

export async function createWorkspace(
  { clock }: Services,
  tx: Tx,
  { name, plan, ownerId }: { name: string; plan: string; ownerId: string },
): Promise<string> {
  const [id, created_at] = [newId(), clock.now()];
  await tx.insertInto('workspaces').values({ id, name, plan, created_at }).execute();
  await tx.insertInto('members').values({ workspace_id: id, user_id: ownerId, role: 'owner', created_at }).execute();
  return id;
}
