import { sql } from 'kysely';
import type { Share, ShareQuery, ShareReport } from '../../../../contract/shares.js';
import { formatTimestamp } from '../../../../contract/time.js';
import { fail } from '../../../http/errors.js';
import { type Database, type Reader, startsWith } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';
import { getFile, parentOf } from '../../library/files/index.js';
import { type FoundShare, findShare, selectShares, statusAt } from './queries.js';
import { listVisits } from './visits.js';

export async function getShare({ clock }: Services, db: Reader, workspaceId: string, id: string): Promise<FoundShare> {
  const share = await findShare(db, clock.now(), id);
  return share?.workspace_id === workspaceId ? share : fail(404, 'Share not found');
}

function toShare({ secrets, settings }: Services, share: FoundShare): Share {
  const token = secrets.decrypt(share.sealed_token);
  return {
    id: share.id,
    token,
    url: `${settings.portalUrl}/s/${token}`,
    status: share.status,
    kind: share.path === null ? 'file' : 'folder',
    name: share.name,
    assetId: share.file_id,
    bucketId: share.home_id,
    path: share.key,
    revision: share.revision_number,
    hasPassword: share.password_hash !== null,
    expiresAt: formatTimestamp(share.expires_at),
    maxDownloads: share.max_downloads,
    downloads: share.downloads,
    notify: share.notify === 1,
    revokedAt: formatTimestamp(share.revoked_at),
    createdAt: formatTimestamp(share.created_at),
  };
}

async function warningsFor(db: Database, share: FoundShare): Promise<ShareReport['warnings']> {
  if (share.password_hash === null && share.max_downloads === null && share.expires_at === null) return [];
  const publicFiles = db.read
    .selectFrom('files')
    .select('id')
    .where('visibility', 'in', share.is_private ? ['public'] : ['public', 'inherit'])
    .where('trashed_at', 'is', null);
  const [open] = await db.report(
    share.file_id === null
      ? publicFiles.where('bucket_id', '=', share.home_id).where(startsWith('key', share.key)).limit(1)
      : publicFiles.where('id', '=', share.file_id),
  );
  if (!open) return [];
  const message =
    share.file_id === null
      ? "This folder holds public files. Their own links stay open to anyone, whatever the share's password and limits. Make them private to close those."
      : "This file is public. Its own link stays open to anyone, whatever the share's password and limits. Make it private to close that.";
  return [{ code: 'public_link', message }];
}

export async function readShareReport(services: Services, workspaceId: string, id: string): Promise<ShareReport> {
  const { db } = services;
  const share = await getShare(services, db.read, workspaceId, id);
  return { ...toShare(services, share), warnings: await warningsFor(db, share), visits: await listVisits(db.read, id) };
}

export async function listShares(
  services: Services,
  workspaceId: string,
  { asset_id, closed, limit, cursor }: ShareQuery,
): Promise<{ items: Share[]; nextCursor: string | null }> {
  const { db, clock } = services;
  const now = clock.now();
  let query = selectShares(db.read, now).where('shares.workspace_id', '=', workspaceId);
  if (!closed) query = query.where(statusAt(now), '=', 'open');
  if (cursor) query = query.where('shares.id', '<', cursor.toLowerCase());
  if (asset_id) {
    const file = await getFile(db.read, workspaceId, asset_id);
    const above = [''];
    for (let folder = file.parent; folder !== ''; folder = parentOf(folder)) above.push(folder);
    const ofFolder = sql`shares.bucket_id = ${file.bucket_id} and shares.path in (${sql.join(above)}) and is_ended = 0`;
    query = query.where(sql<boolean>`(shares.file_id = ${file.id} or (${ofFolder}))`);
  }
  const rows = await db.report(query.orderBy('shares.id', 'desc').limit(limit + 1));
  const items = rows.slice(0, limit).map((row) => toShare(services, row));
  return { items, nextCursor: rows.length > limit ? (items.at(-1)?.id ?? null) : null };
}
