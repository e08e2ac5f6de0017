import type { IncomingMessage } from 'node:http';
import { formatTimestamp } from '../../../../contract/time.js';
import { fail } from '../../../http/errors.js';
import { hour } from '../../../platform/clock.js';
import { hashToken } from '../../../platform/crypto/tokens.js';
import { lockRows, type Tx } from '../../../platform/db/index.js';
import { notify } from '../../alerts/notifications/index.js';
import type { Services } from '../../feature.js';
import { representRevision } from '../../links/delivery/index.js';
import { refuseLocked, requireOpen } from './admit.js';
import { getMember, type Member, requireClean } from './contents.js';
import { grantUrl, zipEntriesOf } from './grants.js';
import { type FoundShare, findShare, titleOf } from './queries.js';
import type { VisitRow } from './tables.js';
import { insertVisit } from './visits.js';

const grantLife = hour;

/** Spends one use, unless the bytes could not be sent anyway, and gives the URL that the use has paid for. */
export async function takeDownload(
  services: Services,
  request: IncomingMessage,
  share: FoundShare,
  assetId: string | undefined,
  idempotencyKey: string | undefined,
): Promise<{ url: string; expiresAt: string }> {
  const { db } = services;
  const isArchive = share.path !== null && assetId === undefined;
  const member = isArchive ? undefined : requireClean(await getMember(db.read, share, assetId));
  const file = member && { assetId: member.id, version: member.number };
  const client = services.clients.subjectOf(request);
  if (file) await representRevision(services, { ...file, audience: 'public' }, client);
  else await requirePackable(services, share, client);

  const repeatKey = idempotencyKey ? hashToken(`${member?.id} ${idempotencyKey}`) : null;
  const use = await db.write((tx) => spend(services, tx, request, share, member, repeatKey));
  const expiresAt = Math.min(use.created_at + grantLife, share.expires_at ?? Number.POSITIVE_INFINITY);
  const paidFor = file && { file: { ...file, version: use.revision_number ?? file.version } };
  return {
    url: grantUrl(services, share, { use: 'download', ...paidFor, expiresAt }),
    expiresAt: formatTimestamp(expiresAt),
  };
}

/** Listing the entries makes their sanitised or marked copies, which is what can fail. A long list is only begun. */
async function requirePackable(services: Services, share: FoundShare, client: string): Promise<void> {
  let count = 0;
  for await (const _entry of zipEntriesOf(services, share, client)) if (++count === 1000) break;
  if (count === 0) fail(409, 'The folder has no files to download');
}

/** Resolves with the use: a new one, or the one that the same request has taken before. */
async function spend(
  services: Services,
  tx: Tx,
  request: IncomingMessage,
  admitted: FoundShare,
  member: Member | undefined,
  repeat_key: string | null,
): Promise<Pick<VisitRow, 'created_at' | 'revision_number'>> {
  const now = services.clock.now();
  // Racing visitors queue here, on any node, and each then reads what the one before has left.
  await lockRows(tx, tx.selectFrom('shares').select('id').where('id', '=', admitted.id)).execute();
  const earlier = await tx
    .selectFrom('share_visits')
    .select(['created_at', 'revision_number'])
    .where('share_id', '=', admitted.id)
    .where('kind', '=', 'download')
    .where('repeat_key', '=', repeat_key)
    .where('created_at', '>', now - grantLife)
    .executeTakeFirst();
  if (earlier) return earlier;
  const share = requireOpen(await findShare(tx, now, admitted.id));
  if (share.password_hash !== admitted.password_hash) refuseLocked();
  await tx
    .updateTable('shares')
    .set({ downloads: share.downloads + 1 })
    .where('id', '=', share.id)
    .execute();

  const file = member ? (admitted.path === null ? member.name : member.key.slice(admitted.path.length)) : null;
  const visit = { share_id: share.id, kind: 'download', file, revision_number: member?.number ?? null } as const;
  await insertVisit(services, tx, request, { ...visit, repeat_key });
  if (share.downloads === 0 && share.notify) await announce(services, tx, share, file);
  return { created_at: now, revision_number: visit.revision_number };
}

function announce(services: Services, tx: Tx, share: FoundShare, file: string | null): Promise<void> {
  return notify(services, tx, {
    workspaceId: share.workspace_id,
    kind: 'share.downloaded',
    userId: share.created_by,
    title: `“${titleOf(share)}” was downloaded`,
    body: `A visitor downloaded ${file === null ? 'the whole folder' : `“${file}”`}. It is this share's first download.`,
    path: `/shares/${share.id}`,
    resource: { shareId: share.id },
  });
}
