import type { IncomingMessage } from 'node:http';
import type { ShareVisit } from '../../../../contract/shares.js';
import { formatTimestamp } from '../../../../contract/time.js';
import { minute } from '../../../platform/clock.js';
import { insertRow, lockRows, type Reader, type Tx } from '../../../platform/db/index.js';
import { newId } from '../../../platform/ids.js';
import type { RateRule } from '../../../platform/rate-limits/index.js';
import type { Services } from '../../feature.js';
import type { VisitRow } from './tables.js';

/** Of each kind, so that a flood of views or guesses cannot push the downloads out. */
const visitsKept = 200;
/** A page reads its share again for each folder, and whenever its tab is shown. That is all one view. */
const oneView: RateRule = { name: 'share-view', limit: 1, window: 30 * minute };

type Visit = Pick<VisitRow, 'share_id' | 'kind'> & Partial<Pick<VisitRow, 'file' | 'revision_number' | 'repeat_key'>>;

export async function insertVisit(
  { clock, clients }: Services,
  tx: Tx,
  request: IncomingMessage,
  { share_id, kind, file = null, revision_number = null, repeat_key = null }: Visit,
): Promise<void> {
  const country = clients.countryOf(request) ?? null;
  const row = { id: newId(), share_id, kind, country, file, revision_number, repeat_key, created_at: clock.now() };
  await insertRow(tx, 'share_visits', row);
  const alike = tx.selectFrom('share_visits').select('id').where('share_id', '=', share_id).where('kind', '=', kind);
  await tx
    .deleteFrom('share_visits')
    .where('id', 'in', alike.orderBy('id', 'desc').limit(visitsKept).offset(visitsKept))
    .execute();
}

/** For a visit that changes nothing else. The visitor is served even if it cannot be written, as on a full disk. */
export async function noteVisit(services: Services, request: IncomingMessage, visit: Visit): Promise<void> {
  const { db, limiter, clients, log } = services;
  const visitor = `${visit.share_id} ${clients.subjectOf(request)}`;
  try {
    if (visit.kind === 'view' && !(await limiter.hit(oneView, visitor)).allowed) return;
    await db.write(async (tx) => {
      const share = tx.selectFrom('shares').select('id').where('id', '=', visit.share_id);
      if (await lockRows(tx, share).executeTakeFirst()) await insertVisit(services, tx, request, visit);
    });
  } catch (error) {
    log.warn({ err: error }, "cannot record a share's visit");
  }
}

export async function listVisits(db: Reader, shareId: string): Promise<ShareVisit[]> {
  const rows = await db
    .selectFrom('share_visits')
    .selectAll()
    .where('share_id', '=', shareId)
    .orderBy('id', 'desc')
    .execute();
  return rows.map(({ kind, created_at, country, file, revision_number }) => ({
    kind,
    at: formatTimestamp(created_at),
    country,
    file,
    revision: revision_number,
  }));
}
