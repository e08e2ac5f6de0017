import type { NewSignedLink, SignedLinkGrant } from '../../../../contract/signed-links.js';
import { formatTimestamp } from '../../../../contract/time.js';
import { fail } from '../../../http/errors.js';
import { second } from '../../../platform/clock.js';
import { hashToken, newToken } from '../../../platform/crypto/tokens.js';
import { insertRow, type Reader, toFlag } from '../../../platform/db/index.js';
import { newId } from '../../../platform/ids.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { findRevision } from '../../library/files/index.js';
import { getAsset } from './assets.js';
import type { SignedLinkRow } from './tables.js';

const maxNameLength = 200;
const maxListed = 200;

const toGrant = (row: SignedLinkRow): Omit<SignedLinkGrant, 'revisionDeleted'> => ({
  id: row.id,
  name: row.name,
  revisionNumber: row.revision_number,
  currentOnly: row.current_only === 1,
  expiresAt: formatTimestamp(row.expires_at),
  revokedAt: formatTimestamp(row.revoked_at),
  createdAt: formatTimestamp(row.created_at),
});

interface GrantOptions {
  ttl: number;
  name?: string | undefined;
  revision?: number | undefined;
  current_only?: boolean | undefined;
}

export function createGrant(
  services: Services,
  by: WorkspaceActor,
  assetId: string,
  { ttl, name = '', revision, current_only = false }: GrantOptions,
): Promise<NewSignedLink> {
  if (current_only && revision !== undefined) fail(422, 'A link for one revision cannot be current_only as well');
  return writeLocked(services.db, by.workspaceId, async (tx) => {
    const asset = await getAsset(tx, by.workspaceId, assetId);
    if (revision !== undefined && !(await findRevision(tx, asset.id, revision))) fail(404, 'Revision not found');
    const token = newToken();
    const now = services.clock.now();
    const row: SignedLinkRow = {
      id: newId(),
      file_id: asset.kind === 'file' ? asset.id : null,
      bucket_id: asset.kind === 'bucket' ? asset.id : null,
      token_hash: hashToken(token),
      name: [...name.trim()].slice(0, maxNameLength).join('') || null,
      revision_number: revision ?? null,
      current_only: toFlag(current_only),
      expires_at: now + ttl * second,
      revoked_at: null,
      created_at: now,
    };
    await insertRow(tx, 'signed_links', row);
    const { revokedAt, createdAt, ...grant } = toGrant(row);
    await recordAudit(services, tx, by, { action: 'asset.signed_url_create', asset, metadata: grant });
    return { ...grant, token };
  });
}

export async function listGrants(db: Reader, workspaceId: string, assetId: string): Promise<SignedLinkGrant[]> {
  const asset = await getAsset(db, workspaceId, assetId);
  const rows = await db
    .selectFrom('signed_links')
    .selectAll()
    .select(({ selectFrom }) =>
      selectFrom('revisions')
        .select('revisions.id')
        .whereRef('revisions.file_id', '=', 'signed_links.file_id')
        .whereRef('revisions.number', '=', 'signed_links.revision_number')
        .as('revision_id'),
    )
    .where(`${asset.kind}_id`, '=', asset.id)
    .orderBy('created_at', 'desc')
    .orderBy('id', 'desc')
    .limit(maxListed)
    .execute();
  return rows.map((row) => ({
    ...toGrant(row),
    revisionDeleted: row.revision_number !== null && row.revision_id === null,
  }));
}

export function revokeGrant(services: Services, by: WorkspaceActor, assetId: string, grantId: string): Promise<void> {
  return services.db.write(async (tx) => {
    const asset = await getAsset(tx, by.workspaceId, assetId);
    const revoked = await tx
      .updateTable('signed_links')
      .set({ revoked_at: services.clock.now() })
      .where('id', '=', grantId.toLowerCase())
      .where(`${asset.kind}_id`, '=', asset.id)
      .returning(['id', 'name'])
      .executeTakeFirst();
    const metadata = revoked ?? fail(404, 'Signed access grant not found');
    await recordAudit(services, tx, by, { action: 'asset.signed_url_revoke', asset, metadata });
  });
}
