import { fail } from '../../../http/errors.js';
import { lockRows, type Reader, type Tx } from '../../../platform/db/index.js';
import type { WorkspaceActor } from '../../core/events/index.js';
import { lockWorkspace } from '../../core/workspaces/index.js';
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

export async function lockOwnScan(tx: Tx, { workspaceId }: WorkspaceActor, id: string): Promise<SiteScanRow> {
  await lockWorkspace(tx, workspaceId);
  return requireOwnScan(await lockScan(tx, id), workspaceId);
}

export async function updateScan({ clock }: Services, tx: Tx, scan: SiteScanRow, change: Partial<SiteScanRow>) {
  const columns = { ...change, updated_at: clock.now() };
  await tx.updateTable('site_scans').set(columns).where('id', '=', scan.id).execute();
  return { ...scan, ...columns };
}

/** A scan's media, each with its file and that file's bucket unless it is deleted. */
export const mediaOf = (db: Reader, scanId: string) =>
  db
    .selectFrom('site_media')
    .leftJoin('files', 'files.id', 'file_id')
    .leftJoin('buckets', (join) =>
      join.onRef('buckets.id', '=', 'files.bucket_id').on('buckets.deleted_at', 'is', null),
    )
    .where('scan_id', '=', scanId);
