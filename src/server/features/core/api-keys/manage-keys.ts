import { type Scope, scopes } from '../../../../contract/access.js';
import type { ApiKey } from '../../../../contract/api-keys.js';
import { formatTimestamp } from '../../../../contract/time.js';
import { fail } from '../../../http/errors.js';
import { day } from '../../../platform/clock.js';
import { hashToken, newToken } from '../../../platform/crypto/tokens.js';
import type { Tx } from '../../../platform/db/index.js';
import { newId } from '../../../platform/ids.js';
import type { Services } from '../../feature.js';
import { recordAudit, type WorkspaceActor } from '../events/index.js';
import { requireKeySlot } from './entitlement.js';
import type { ApiKeyRow } from './tables.js';

const toApiKey = (row: ApiKeyRow): ApiKey => ({
  id: row.id,
  name: row.name,
  scopes: row.scopes.split(' ') as Scope[],
  createdAt: formatTimestamp(row.created_at),
  lastUsedAt: formatTimestamp(row.last_used_at),
  expiresAt: formatTimestamp(row.expires_at),
  revokedAt: formatTimestamp(row.revoked_at),
});

export async function createApiKey(
  services: Services,
  tx: Tx,
  by: WorkspaceActor,
  request: { name: string; scopes: readonly string[]; expiresInDays?: number | null | undefined },
): Promise<ApiKey & { key: string }> {
  const wanted = [...new Set(request.scopes)];
  if (wanted.length === 0 || wanted.some((scope) => !scopes.includes(scope as Scope))) {
    fail(422, { code: 'invalid_scopes', message: `Choose at least one of: ${scopes.join(', ')}`, allowed: scopes });
  }
  await requireKeySlot(services, tx, by.workspaceId);
  const key = newToken('hold_');
  const now = services.clock.now();
  const row = await tx
    .insertInto('api_keys')
    .values({
      id: newId(),
      workspace_id: by.workspaceId,
      name: request.name,
      key_hash: hashToken(key),
      scopes: wanted.join(' '),
      created_by: by.userId,
      created_at: now,
      expires_at: request.expiresInDays ? now + request.expiresInDays * day : null,
    })
    .returningAll()
    .executeTakeFirstOrThrow();
  await recordAudit(services, tx, by, {
    action: 'workspace.api_key_create',
    metadata: { keyId: row.id, name: row.name },
  });
  return { ...toApiKey(row), key };
}

export async function listApiKeys({ db }: Services, workspaceId: string): Promise<ApiKey[]> {
  const keys = db.read.selectFrom('api_keys').selectAll().where('workspace_id', '=', workspaceId);
  return (await keys.orderBy('id', 'desc').execute()).map(toApiKey);
}

export function revokeApiKey(services: Services, by: WorkspaceActor, keyId: string): Promise<void> {
  return services.db.write(async (tx) => {
    const revoked = await tx
      .updateTable('api_keys')
      .set((eb) => ({ revoked_at: eb.fn.coalesce('revoked_at', eb.val(services.clock.now())) }))
      .where('id', '=', keyId)
      .where('workspace_id', '=', by.workspaceId)
      .returning('name')
      .executeTakeFirst();
    if (!revoked) fail(404, 'API key not found');
    await recordAudit(services, tx, by, {
      action: 'workspace.api_key_revoke',
      metadata: { keyId, name: revoked.name },
    });
  });
}
