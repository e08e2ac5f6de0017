import type { IncomingMessage } from 'node:http';
import { formatTimestamp } from '../../../../contract/time.js';
import { fail } from '../../../http/errors.js';
import { hour } from '../../../platform/clock.js';
import { lockRows, type Tx } from '../../../platform/db/index.js';
import { notify } from '../../alerts/notifications/index.js';
import type { Services } from '../../feature.js';
import { representRevision } from '../../links/delivery/index.js';
import { refuseLocked, requireOpen } from './admit.js';
import { getMember, type Member, requireClean } from './contents.js';
import { grantUrl, zipEntriesOf } from './grants.js';
import { type FoundShare, findShare, titleOf } from './queries.js';
import { insertVisit } from './visits.js';

const grantLife = hour;

/** Spends one use, unless the bytes could not be sent anyway, and gives the URL that the use has paid for. */
export async function takeDownload(
  services: Services,
  request: IncomingMessage,
  share: FoundShare,
  assetId: string | undefined,
): Promise<{ url: string; expiresAt: string }> {
  const { db, clock } = services;
  const isArchive = share.path !== null && assetId === undefined;
  const member = isArchive ? undefined : requireClean(await getMember(db.read, share, assetId));
  const file = member && { assetId: member.id, version: member.number };
  const client = services.clients.subjectOf(request);
  if (file) await representRevision(services, { ...file, audience: 'public' }, client);
  else await requirePackable(services, share, client);

  await db.write((tx) => spend(services, tx, request, share, member));
  const expiresAt = Math.min(clock.now() + grantLife, share.expires_at ?? Number.POSITIVE_INFINITY);
  const url = grantUrl(services, share, { use: 'download', ...(file && { file }), expiresAt });
  return { url, expiresAt: formatTimestamp(expiresAt) };
}

/** Listing the entries makes their sanitised or marked copies, which is what can fail. A long list is only begun. */
async function requirePackable(services: Services, share: FoundShare, client: string): Promise<void> {
  let count = 0;
  for await (const _entry of zipEntriesOf(services, share, client)) if (++count === 1000) break;
  if (count === 0) fail(409, 'The folder has no files to download');
}

async function spend(
  services: Services,
  tx: Tx,
  request: IncomingMessage,
  admitted: FoundShare,
  member: Member | undefined,
): Promise<void> {
  // Racing visitors queue here, on any node, and each then reads what the one before has left.
  await lockRows(tx, tx.selectFrom('shares').select('id').where('id', '=', admitted.id)).execute();
  const share = requireOpen(await findShare(tx, services.clock.now(), admitted.id));
  if (share.password_hash !== admitted.password_hash) refuseLocked();
  await tx
    .updateTable('shares')
    .set({ downloads: share.downloads + 1 })
    .where('id', '=', share.id)
    .execute();

  const file = member ? (admitted.path === null ? member.name : member.key.slice(admitted.path.length)) : null;
  const visit = { share_id: share.id, kind: 'download', file, revision_number: member?.number ?? null } as const;
  await insertVisit(services, tx, request, visit);
  if (share.downloads > 0 || !share.notify) return;
  await notify(services, tx, {
    workspaceId: share.workspace_id,
    kind: 'share.downloaded',
    userId: share.created_by,
    title: `“${titleOf(share)}” was downloaded`,
    body: `A visitor downloaded ${file === null ? 'the whole folder' : `“${file}”`}. It is this share's first download.`,
    path: `/shares/${share.id}`,
    resource: { shareId: share.id },
  });
}
