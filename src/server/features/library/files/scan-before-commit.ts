import { fail } from '../../../http/errors.js';
import type { BlobRef } from '../../../platform/blobs/index.js';
import { scanBlob, type Verdict } from '../../../platform/malware/index.js';
import { recordAudit, recordEvent, type WorkspaceActor } from '../../core/events/index.js';
import type { Services } from '../../feature.js';
import type { BucketRow } from '../buckets/index.js';
import type { RevisionRow } from './tables.js';

export type ScanColumns = Pick<RevisionRow, 'scan_status' | 'scan_engine' | 'scan_at' | 'scan_details'>;

export const scanColumnsOf = ({ status, details }: Verdict, now: number): ScanColumns => ({
  scan_status: status,
  scan_engine: status && 'clamav',
  scan_at: status && now,
  scan_details: details,
});

/** The scan state that a new revision starts in. In `sync` mode malware is refused here, and no revision is made. */
export async function scanBeforeCommit(
  services: Services,
  by: WorkspaceActor,
  { bucket, blob, filename, path }: { bucket: BucketRow; blob: BlobRef; filename: string; path?: string | undefined },
): Promise<ScanColumns> {
  const { settings, db, clock } = services;
  if (settings.clamd && settings.scanMode === 'async') {
    return { scan_status: 'pending', scan_engine: null, scan_at: null, scan_details: null };
  }
  const verdict = await scanBlob(services, blob);
  if (verdict.status !== 'infected') return scanColumnsOf(verdict, clock.now());
  const action = 'asset.scan_infected';
  const metadata = { sig: verdict.details, temp_key: blob.id, path, filename };
  await db.write(async (tx) => {
    await recordAudit(services, tx, by, { action, asset: { id: bucket.id, name: filename }, metadata });
    const data = { action, assetId: bucket.id, success: true, metadata };
    await recordEvent(services, tx, {
      id: `scan:${blob.id}:blocked`,
      workspaceId: by.workspaceId,
      type: 'asset.scan.completed',
      data,
    });
  });
  return fail(422, { code: 'malware_detected', message: `Malware detected: ${verdict.details}` });
}
