import type { CdnConnection, CdnSettings } from '../../../../contract/cdn.js';
import { defaultCallsPerMinute } from '../../../../contract/cdn-providers.js';
import { formatTimestamp } from '../../../../contract/time.js';
import type { WorkspaceCaller } from '../../../http/caller.js';
import { fail } from '../../../http/errors.js';
import { insertRow, type Reader, type Tx, toFlag } from '../../../platform/db/index.js';
import { newId } from '../../../platform/ids.js';
import { OutboundError } from '../../../platform/outbound/index.js';
import { recordAudit } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { countPending } from './queue.js';
import { changeConnection } from './send-purges.js';
import type { ConnectionRow } from './tables.js';

const maxConnections = 10;

const connectionsOf = (db: Reader, workspaceId: string) =>
  db.selectFrom('cdn_connections').selectAll().where('workspace_id', '=', workspaceId).orderBy('id');

export async function getConnection(db: Reader, workspaceId: string, id: string): Promise<ConnectionRow> {
  const found = await connectionsOf(db, workspaceId).where('id', '=', id.toLowerCase()).executeTakeFirst();
  return found ?? fail(404, 'CDN connection not found');
}

async function present({ db, clock }: Services, row: ConnectionRow): Promise<CdnConnection> {
  const pendingTags = await countPending(db.read, row.id);
  return {
    id: row.id,
    provider: row.provider,
    zone: row.zone,
    url: row.url,
    callsPerMinute: row.calls_per_minute,
    allWorkspaces: row.all_workspaces === 1,
    pendingTags,
    nextCallAt: pendingTags > 0 && row.next_call_at > clock.now() ? formatTimestamp(row.next_call_at) : null,
    lastPurgedAt: formatTimestamp(row.purged_at),
    failures: row.failures,
    lastError: row.error,
    lastFailedAt: formatTimestamp(row.failed_at),
    createdAt: formatTimestamp(row.created_at),
  };
}

export async function listConnections(services: Services, workspaceId: string) {
  const { read } = services.db;
  const rows = await connectionsOf(read, workspaceId).execute();
  const serverWide = await read
    .selectFrom('cdn_connections')
    .select('workspace_id')
    .where('all_workspaces', '=', 1)
    .execute();
  return {
    items: await Promise.all(rows.map((row) => present(services, row))),
    purgedByOperator: serverWide.some(({ workspace_id }) => workspace_id !== workspaceId),
  };
}

/** Such a connection is sent every workspace's asset ids, and an id is a public file's link. */
function requireOperatorFor(caller: WorkspaceCaller, { all_workspaces }: Pick<ConnectionRow, 'all_workspaces'>): void {
  const isOperator = caller.role !== 'api_key' && caller.isOperator && caller.ssoWorkspaceId === null;
  if (all_workspaces && !isOperator) fail(403, 'Only the operator may manage a connection for all workspaces');
}

/** A name that does not resolve yet passes: the address is checked again at every call. */
async function requireReachable({ outbound }: Services, url: string): Promise<void> {
  await outbound.addressesOf(url).catch((error) => {
    if (error instanceof OutboundError && error.kind === 'refused')
      fail(422, { code: 'invalid_cdn_url', message: error.message });
  });
}

/** The columns that a caller sets. The token is always among them, so that nobody can send a stored one elsewhere. */
async function columnsFor(services: Services, caller: WorkspaceCaller, settings: CdnSettings) {
  const columns = {
    all_workspaces: toFlag(settings.allWorkspaces),
    provider: settings.provider,
    zone: settings.provider === 'http' ? null : settings.zone,
    url: settings.url ?? null,
    sealed_token: services.secrets.encrypt(settings.token),
    calls_per_minute: settings.callsPerMinute ?? defaultCallsPerMinute[settings.provider],
    next_call_at: 0,
    failures: 0,
  };
  requireOperatorFor(caller, columns);
  if (columns.url !== null) await requireReachable(services, columns.url);
  return columns;
}

/** Two connections to one zone would each spend the whole of its rate. */
async function requireRoomFor(tx: Tx, workspaceId: string, row: ConnectionRow): Promise<void> {
  const others = await connectionsOf(tx, workspaceId).where('id', '!=', row.id).execute();
  if (others.some(({ provider, zone, url }) => provider === row.provider && zone === row.zone && url === row.url))
    fail(409, 'This CDN is connected already');
  if (others.length >= maxConnections) fail(409, `A workspace can connect at most ${maxConnections} CDNs`);
}

const auditEntry = (change: string, { id, provider }: ConnectionRow) => ({
  action: `workspace.cdn_${change}`,
  metadata: { connectionId: id, provider },
});

export async function createConnection(
  services: Services,
  caller: WorkspaceCaller,
  settings: CdnSettings,
): Promise<CdnConnection> {
  const row: ConnectionRow = {
    ...(await columnsFor(services, caller, settings)),
    id: newId(),
    workspace_id: caller.workspaceId,
    recent_calls: '[]',
    error: null,
    failed_at: null,
    purged_at: null,
    created_at: services.clock.now(),
  };
  await writeLocked(services.db, caller.workspaceId, async (tx) => {
    await requireRoomFor(tx, caller.workspaceId, row);
    await insertRow(tx, 'cdn_connections', row);
    await recordAudit(services, tx, caller, auditEntry('connect', row));
  });
  return present(services, row);
}

export async function updateConnection(
  services: Services,
  caller: WorkspaceCaller,
  id: string,
  settings: CdnSettings,
): Promise<CdnConnection> {
  const columns = await columnsFor(services, caller, settings);
  const updated = await writeLocked(services.db, caller.workspaceId, async (tx) => {
    const before = await getConnection(tx, caller.workspaceId, id);
    requireOperatorFor(caller, before);
    const row = { ...before, ...columns };
    await requireRoomFor(tx, caller.workspaceId, row);
    await changeConnection(tx, row.id, columns);
    await recordAudit(services, tx, caller, auditEntry('update', row));
    return row;
  });
  return present(services, updated);
}

export function deleteConnection(services: Services, caller: WorkspaceCaller, id: string): Promise<void> {
  return writeLocked(services.db, caller.workspaceId, async (tx) => {
    const row = await getConnection(tx, caller.workspaceId, id);
    requireOperatorFor(caller, row);
    await tx.deleteFrom('cdn_connections').where('id', '=', row.id).execute();
    await tx.deleteFrom('cdn_purges').where('connection_id', '=', row.id).execute();
    await recordAudit(services, tx, caller, auditEntry('disconnect', row));
  });
}
