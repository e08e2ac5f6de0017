import { anonymousActor } from '../../../http/caller.js';
import { day, minute, second } from '../../../platform/clock.js';
import type { Tx } from '../../../platform/db/index.js';
import { on } from '../../../platform/hooks.js';
import { Job } from '../../../platform/jobs/index.js';
import { scanBlob, type Verdict } from '../../../platform/malware/index.js';
import { recordAudit, recordEvent } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import { type RevisionRow, revisionCommitted, revisionScanned, storeScanResult } from '../files/index.js';

/** Never given up on: a link answers 423 until its scan has a result. */
export const scanJob = new Job<{ revisionId: string }>('scanning.scan', {
  attempts: 1_000_000,
  backoff: (failures) => Math.min(2 ** failures * second, minute),
});

const awaitsResult = ({ scan_status }: RevisionRow): boolean => scan_status === 'pending' || scan_status === 'error';

export const scanNewRevisions = (services: Services) =>
  on(revisionCommitted, async (tx, { revision }) => {
    await announce(services, tx, revision);
    if (!awaitsResult(revision)) return;
    await services.jobs.enqueue(tx, scanJob, { revisionId: revision.id }, { workspaceId: revision.workspace_id });
  });

export async function scanRevision(services: Services, revisionId: string, signal: AbortSignal): Promise<void> {
  const { db, blobs } = services;
  const revision = await db.read.selectFrom('revisions').selectAll().where('id', '=', revisionId).executeTakeFirst();
  const blob = revision && awaitsResult(revision) ? await blobs.find(db.read, revision.blob_id) : undefined;
  if (!revision || !blob) return;
  const verdict = await scanBlob(services, blob, signal);
  signal.throwIfAborted();
  await writeLocked(db, revision.workspace_id, (tx) => recordVerdict(services, tx, revision, verdict));
  if (verdict.isTemporary) throw new Error(verdict.details ?? 'The scan failed');
}

async function recordVerdict(services: Services, tx: LockedTx, scanned: RevisionRow, verdict: Verdict): Promise<void> {
  const workspaceId = scanned.workspace_id;
  const now = services.clock.now();
  const revision = await storeScanResult(tx, scanned.id, verdict, now);
  if (!revision) return;
  if (verdict.status === 'infected') {
    const file = await tx
      .selectFrom('files')
      .select(['id', 'name'])
      .where('id', '=', revision.file_id)
      .executeTakeFirstOrThrow();
    const metadata = { version: revision.number, sig: verdict.details };
    await recordAudit(
      services,
      tx,
      { ...anonymousActor, workspaceId },
      { action: 'asset.scan_infected', asset: file, metadata },
    );
  }
  // The operator may raise the limit that stood in the way.
  if (verdict.status === 'error' && !verdict.isTemporary) {
    await services.jobs.enqueue(tx, scanJob, { revisionId: revision.id }, { workspaceId, runAt: now + day });
  }
  await announce(services, tx, revision);
  await services.hooks.fire(tx, revisionScanned, {
    revision,
    status: verdict.status,
    isTemporary: verdict.isTemporary === true,
  });
}

async function announce(
  services: Services,
  tx: Tx,
  { id, file_id, workspace_id, number, scan_status }: RevisionRow,
): Promise<void> {
  if (scan_status === null || scan_status === 'pending') return;
  await recordEvent(services, tx, {
    id: `scan:${id}:${scan_status}`,
    workspaceId: workspace_id,
    type: 'asset.scan.completed',
    data: { assetId: file_id, revision: number, revisionId: id, status: scan_status },
  });
}
