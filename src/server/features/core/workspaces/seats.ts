import type { Reader } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import { limitError, planOf } from '../plans/index.js';
import { normalizeEmail } from './people.js';
import type { WorkspaceRow } from './tables.js';

export async function countSeats(
  db: Reader,
  workspaceId: string,
  now: number,
): Promise<{ used: number; reserved: number }> {
  const count = db.fn.countAll<number>().as('count');
  const members = await db
    .selectFrom('members')
    .select(count)
    .where('workspace_id', '=', workspaceId)
    .executeTakeFirstOrThrow();
  const invited = await db
    .selectFrom('invitations')
    .select(count)
    .where('workspace_id', '=', workspaceId)
    .where('status', '=', 'pending')
    .where('expires_at', '>', now)
    .executeTakeFirstOrThrow();
  return { used: members.count, reserved: invited.count };
}

/** Makes sure of a seat for an address, which gives up any invitation that it held. */
export async function claimSeat(
  services: Services,
  tx: LockedTx,
  workspace: WorkspaceRow,
  email: string,
): Promise<void> {
  const now = services.clock.now();
  await tx
    .updateTable('invitations')
    .set({ status: 'revoked' })
    .where('workspace_id', '=', workspace.id)
    .where('login', '=', normalizeEmail(email))
    .where('status', '=', 'pending')
    .where('expires_at', '>', now)
    .execute();
  const { used: usage, reserved } = await countSeats(tx, workspace.id, now);
  const limit = planOf(services, workspace).seats;
  if (usage + reserved < limit) return;
  const message = `Members and pending invitations fill the plan's ${limit} seats`;
  throw limitError(services, workspace, 409, {
    code: 'seat_limit_reached',
    message,
    resource: 'seats',
    usage,
    reserved,
    limit,
  });
}
