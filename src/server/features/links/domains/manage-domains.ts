import type { Domain } from '../../../../contract/domains.js';
import { formatTimestamp } from '../../../../contract/time.js';
import type { Actor } from '../../../http/caller.js';
import { fail } from '../../../http/errors.js';
import { day } from '../../../platform/clock.js';
import { newToken } from '../../../platform/crypto/tokens.js';
import type { Reader } from '../../../platform/db/index.js';
import { newId } from '../../../platform/ids.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { limitError } from '../../core/plans/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { parseHostname, parseNewHostname } from './hostnames.js';
import type { DomainRow } from './tables.js';

const mostDomains = 100;
/** Anyone can add any name, so a claim without proof keeps others out only this long. */
const unprovenClaimLife = 7 * day;

export const recordOf = (row: DomainRow): Domain['verification'] => ({
  type: 'TXT',
  name: `_holdfast.${row.hostname}`,
  value: row.challenge,
});

export const toDomain = ({ settings }: Services, row: DomainRow): Domain => ({
  id: row.id,
  hostname: row.hostname,
  status: row.verified_at === null ? 'pending' : 'verified',
  verification: recordOf(row),
  cnameTarget: new URL(settings.deliveryUrl).hostname,
  verifiedAt: formatTimestamp(row.verified_at),
  edgeStatus: row.verified_at === null ? 'waiting_for_ownership' : row.ready ? 'active' : 'manual_setup_required',
  edgeError: row.edge_error,
  deliveryReady: row.ready === 1,
  createdAt: formatTimestamp(row.created_at),
});

const domainsOf = (db: Reader, workspaceId: string) =>
  db.selectFrom('delivery_domains').selectAll().where('workspace_id', '=', workspaceId);

export async function getDomain(db: Reader, workspaceId: string, id: string): Promise<DomainRow> {
  return (
    (await domainsOf(db, workspaceId).where('id', '=', id.toLowerCase()).executeTakeFirst()) ??
    fail(404, 'Domain not found')
  );
}

export async function listDomains(services: Services, workspaceId: string): Promise<Domain[]> {
  return (await domainsOf(services.db.read, workspaceId).orderBy('id').execute()).map((row) => toDomain(services, row));
}

export function addDomain(services: Services, by: WorkspaceActor, text: string): Promise<Domain> {
  const hostname = parseNewHostname(services.settings, text);
  return writeLocked(services.db, by.workspaceId, async (tx, workspace) => {
    const usage = (await domainsOf(tx, workspace.id).execute()).length;
    if (usage >= mostDomains) {
      const message = `A workspace can have ${mostDomains} delivery domains`;
      throw limitError(services, workspace, 409, {
        code: 'feature_limit_reached',
        message,
        resource: 'delivery_domains',
        usage,
        limit: mostDomains,
      });
    }
    await tx
      .deleteFrom('delivery_domains')
      .where('hostname', '=', hostname)
      .where('workspace_id', '!=', workspace.id)
      .where('verified_at', 'is', null)
      .where('created_at', '<=', services.clock.now() - unprovenClaimLife)
      .execute();
    const row = await tx
      .insertInto('delivery_domains')
      .values({
        id: newId(),
        workspace_id: workspace.id,
        hostname,
        challenge: newToken('holdfast-verification='),
        ready: 0,
        created_at: services.clock.now(),
      })
      .onConflict((conflict) => conflict.doNothing())
      .returningAll()
      .executeTakeFirst();
    if (!row) fail(409, { code: 'delivery_domain_claimed', message: `A workspace has already added ${hostname}` });
    await recordAudit(services, tx, by, { action: 'workspace.domain_add', metadata: { hostname } });
    return toDomain(services, row);
  });
}

export function removeDomain(services: Services, by: WorkspaceActor, id: string): Promise<void> {
  return services.db.write(async (tx) => {
    const row = await getDomain(tx, by.workspaceId, id);
    await tx.deleteFrom('delivery_domains').where('id', '=', row.id).execute();
    await recordAudit(services, tx, by, { action: 'workspace.domain_remove', metadata: { hostname: row.hostname } });
  });
}

/** For the operator, when a name has changed hands and the workspace that verified it has not let go. */
export function releaseDomain(
  services: Services,
  by: Actor,
  text: string,
): Promise<{ hostname: string; workspaceId: string }> {
  const hostname = parseHostname(text);
  return services.db.write(async (tx) => {
    const removal = tx.deleteFrom('delivery_domains').where('hostname', '=', hostname).returning('workspace_id');
    const { workspace_id: workspaceId } =
      (await removal.executeTakeFirst()) ?? fail(404, `No workspace has added ${hostname}`);
    await recordAudit(
      services,
      tx,
      { ...by, workspaceId },
      { action: 'workspace.domain_remove', metadata: { hostname } },
    );
    return { hostname, workspaceId };
  });
}
