import { ApiError, fail } from '../../../http/errors.js';
import { second } from '../../../platform/clock.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { raiseLinkChange } from '../../core/link-changes/index.js';
import type { Services } from '../../feature.js';
import { findFile } from '../../library/files/index.js';
import { getAsset } from '../signed-links/index.js';
import { callProvider } from './call-provider.js';
import { countCall, nextAllowedAt } from './call-rate.js';
import { getConnection } from './manage-connections.js';
import { changeConnection, lockConnection } from './send-purges.js';
import { assetTag, hasCdn } from './tags.js';

/** Proves the address and the token with a real purge, of a tag that no file has. */
export async function testConnection(services: Services, workspaceId: string, id: string): Promise<void> {
  const { db, clock } = services;
  const connection = await db.write(async (tx) => {
    const found = await getConnection(tx, workspaceId, id);
    const locked = (await lockConnection(tx, found.id)) ?? found;
    const now = clock.now();
    const retryAfter = Math.ceil((nextAllowedAt(locked, now) - now) / second);
    if (retryAfter > 0) {
      const message = "This minute's calls to the CDN are used up";
      throw new ApiError(429, { code: 'rate_limit_exceeded', message, retryAfter }, { 'Retry-After': `${retryAfter}` });
    }
    await countCall(tx, locked, now);
    return locked;
  });
  const failure = await callProvider(services, connection, [assetTag('test')]);
  if (failure) fail(502, { code: 'cdn_purge_failed', message: `The test purge failed. ${failure.message}` });
  if (connection.failures > 0) await db.write((tx) => changeConnection(tx, connection.id, { next_call_at: 0 }));
}

export function queuePurge(services: Services, by: WorkspaceActor, assetId: string | undefined): Promise<void> {
  const { workspaceId } = by;
  return services.db.write(async (tx) => {
    const asset = assetId === undefined ? undefined : await getAsset(tx, workspaceId, assetId);
    const workspace = tx.selectFrom('workspaces').select(hasCdn('workspaces.id').as('has_cdn'));
    if (!(await workspace.where('id', '=', workspaceId).executeTakeFirst())?.has_cdn) fail(409, 'No CDN is connected');
    const file = asset && (await findFile(tx, asset.id));
    const bucketId = file?.bucket_id ?? asset?.id ?? null;
    await raiseLinkChange(tx, { source: 'cdn_purges', workspaceId, bucketId, fileId: file?.id ?? null });
    await recordAudit(services, tx, by, { action: 'workspace.cdn_purge', ...(asset && { asset }) });
  });
}
