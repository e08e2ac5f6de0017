import type { ExpressionBuilder } from 'kysely';
import { sessionOperations as operations, type Session } from '../../../../contract/sessions.js';
import { formatTimestamp } from '../../../../contract/time.js';
import type { PersonCaller } from '../../../http/caller.js';
import { fail } from '../../../http/errors.js';
import { type Route, route } from '../../../http/route.js';
import type { Tables } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';

/** A program that signs in for every run can leave thousands. Ending all others reaches those that are not listed. */
const mostListed = 200;

/** A workspace's identity provider can sign in as whoever has linked to it, so it must not reach their other sessions. */
const reachableBy =
  ({ clock }: Services, { userId, ssoWorkspaceId }: PersonCaller) =>
  (eb: ExpressionBuilder<Tables, 'sessions'>) =>
    eb
      .and({ user_id: userId, ...(ssoWorkspaceId && { sso_workspace_id: ssoWorkspaceId }) })
      .and('expires_at', '>', clock.now());

async function listSessions(services: Services, caller: PersonCaller): Promise<Session[]> {
  const rows = await services.db.read
    .selectFrom('sessions')
    .selectAll()
    .where(reachableBy(services, caller))
    .orderBy((eb) => eb('id', '=', caller.sessionId), 'desc')
    .orderBy('id', 'desc')
    .limit(mostListed)
    .execute();
  return rows.map((row) => ({
    id: row.id,
    isCurrent: row.id === caller.sessionId,
    method: row.sso_workspace_id === null ? 'password' : 'sso',
    address: row.address,
    userAgent: row.user_agent,
    createdAt: formatTimestamp(row.created_at),
    lastUsedAt: formatTimestamp(row.last_used_at ?? row.created_at),
    expiresAt: formatTimestamp(row.expires_at),
  }));
}

/** Ends one session, or all but one. Resolves with how many. */
function endSessions(services: Services, caller: PersonCaller, comparison: '=' | '!=', id: string): Promise<number> {
  return services.db.write(async (tx) => {
    const chosen = tx.deleteFrom('sessions').where(reachableBy(services, caller)).where('id', comparison, id);
    return Number((await chosen.executeTakeFirst()).numDeletedRows);
  });
}

export const sessionRoutes = (services: Services): Route[] => [
  route(operations.listSessions, async ({ caller }) => ({ items: await listSessions(services, caller) })),
  route(operations.endOtherSessions, async ({ caller }) => ({
    ended: await endSessions(services, caller, '!=', caller.sessionId),
  })),
  route(operations.endSession, async ({ caller, params }) => {
    if ((await endSessions(services, caller, '=', params.session_id.toLowerCase())) === 0)
      fail(404, 'Session not found');
    return { signedOut: true };
  }),
];
