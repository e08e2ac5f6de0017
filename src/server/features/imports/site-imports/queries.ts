import { setMaxListeners } from 'node:events';
import { fail } from '../../../http/errors.js';
import { lockRows, type Reader, type Tx } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';
import { requireOwn } from '../../library/buckets/index.js';
import type { SiteScanRow } from './tables.js';

const scanById = (db: Reader, id: string) => db.selectFrom('site_scans').selectAll().where('id', '=', id.toLowerCase());

export const findScan = (db: Reader, id: string): Promise<SiteScanRow | undefined> =>
  scanById(db, id).executeTakeFirst();

export const lockScan = (tx: Tx, id: string): Promise<SiteScanRow | undefined> =>
  lockRows(tx, scanById(tx, id)).executeTakeFirst();

export const requireOwnScan = (scan: SiteScanRow | undefined, workspaceId: string): SiteScanRow =>
  requireOwn(scan ?? fail(404, 'Scan not found'), workspaceId);

export async function updateScan({ clock }: Services, tx: Tx, scan: SiteScanRow, change: Partial<SiteScanRow>) {
  const columns = { ...change, updated_at: clock.now() };
  await tx.updateTable('site_scans').set(columns).where('id', '=', scan.id).execute();
  return { ...scan, ...columns };
}

/** A scan's media, each with its file while that is neither trashed nor in a deleted bucket. */
export const mediaOf = (db: Reader, scanId: string) =>
  db
    .selectFrom('site_media')
    .leftJoin('files', (join) => join.onRef('files.id', '=', 'file_id').on('files.trashed_at', 'is', null))
    .leftJoin('buckets', (join) =>
      join.onRef('buckets.id', '=', 'files.bucket_id').on('buckets.deleted_at', 'is', null),
    )
    .where('scan_id', '=', scanId);

/** Aborts `work` soon after the scan leaves `status`, as when any node cancels it. That counts as its end. */
export async function whileStatusIs(
  { db }: Services,
  { id, status }: SiteScanRow,
  outer: AbortSignal,
  work: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  outer.throwIfAborted();
  const controller = new AbortController();
  const abort = () => controller.abort();
  const look = async () => (await findScan(db.read, id))?.status === status || abort();
  const timer = setInterval(() => look().catch(() => {}), 500);
  setMaxListeners(0, controller.signal);
  outer.addEventListener('abort', abort);
  try {
    await work(controller.signal);
  } catch (error) {
    if (outer.aborted || !controller.signal.aborted) throw error;
  } finally {
    clearInterval(timer);
    outer.removeEventListener('abort', abort);
    abort();
  }
}
