import { anonymousActor } from '../../../http/caller.js';
import { day, minute, second } from '../../../platform/clock.js';
import type { Tx } from '../../../platform/db/index.js';
import { on } from '../../../platform/hooks.js';
import { Job } from '../../../platform/jobs/index.js';
import { scanBlob, type Verdict } from '../../../platform/malware/index.js';
import { recordAudit, recordEvent } from '../../core/events/index.js';
import { lockWorkspace } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { isClean, type RevisionRow, revisionCommitted, revisionScanned, scanColumnsOf } from '../files/index.js';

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
  await db.write((tx) => recordVerdict(services, tx, revision, verdict));
  if (verdict.isTemporary) throw new Error(verdict.details ?? 'The scan failed');
}

async function recordVerdict(services: Services, tx: Tx, scanned: RevisionRow, verdict: Verdict): Promise<void> {
  const workspaceId = scanned.workspace_id;
  const now = services.clock.now();
  await lockWorkspace(tx, workspaceId);
  const revision = await tx
    .updateTable('revisions')
    .set(scanColumnsOf(verdict, now))
    .where('id', '=', scanned.id)
    .where('scan_status', 'in', ['pending', 'error'])
    .returningAll()
    .executeTakeFirst();
  if (!revision) return;
  if (isClean(verdict.status) && revision.published_at !== null) await offerAsFallback(tx, revision);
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

/** A revision that was replaced before its scan ended is still the best stand-in for its successor. */
async function offerAsFallback(tx: Tx, { file_id, number }: RevisionRow): Promise<void> {
  await tx
    .updateTable('files')
    .set({ fallback_number: number })
    .where('id', '=', file_id)
    .where('current_number', '>', number)
    .where((eb) => eb('fallback_number', 'is', null).or('fallback_number', '<', number))
    .execute();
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
