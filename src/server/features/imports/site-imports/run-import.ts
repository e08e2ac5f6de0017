import pLimit from 'p-limit';
import { ApiError } from '../../../http/errors.js';
import type { Reader, Tx } from '../../../platform/db/index.js';
import { DiskFullError } from '../../../platform/errors.js';
import type { JobRun } from '../../../platform/jobs/index.js';
import type { WorkspaceActor } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { getBucket } from '../../library/buckets/index.js';
import {
  commitRevision,
  findFileByKey,
  getRevision,
  type PreparedRevision,
  prepareRevision,
  splitKey,
} from '../../library/files/index.js';
import { download } from './download.js';
import { requestsAtOnce } from './fetch-from-site.js';
import { findScan, lockScan, updateScan, whileStatusIs } from './queries.js';
import type { PendingImport, SiteMediaRow, SiteScanRow } from './tables.js';
import { reasonOf } from './time-limit.js';

type Item = Pick<SiteMediaRow, 'id' | 'url' | 'pending'>;

const serverFault = 'The import met a fault on the server';

const pendingOf = (db: Reader, scanId: string) =>
  db
    .selectFrom('site_media')
    .select(['id', 'url', 'pending'])
    .where('scan_id', '=', scanId)
    .where('pending', 'is not', null);

/** Ends an item's import in the transaction that stores its file, unless it was cancelled or has ended already. */
function end(services: Services, of: SiteScanRow, item: Item, outcome: (tx: Tx) => Promise<Partial<SiteMediaRow>>) {
  return writeLocked(services.db, of.workspace_id, async (tx) => {
    const scan = await lockScan(tx, of.id);
    const current = await pendingOf(tx, of.id).where('id', '=', item.id).executeTakeFirst();
    if (!scan || current?.pending !== item.pending) return;
    const change = { ...(await outcome(tx)), pending: null };
    await tx.updateTable('site_media').set(change).where('id', '=', item.id).execute();
    await updateScan(services, tx, scan, { imports_ended: scan.imports_ended + 1 });
  });
}

/** A file at the key that has the same bytes serves as it is. Any other keeps its place, and the new one is renamed. */
async function store(services: Services, tx: Tx, by: WorkspaceActor, prepared: PreparedRevision, key: string) {
  const existing = await findFileByKey(tx, prepared.bucket.id, key);
  if (existing && (await getRevision(tx, existing)).sha256 === prepared.blob.sha256) return existing;
  const options = { target: { key, ifTaken: 'rename' }, action: 'asset.object_version_create' } as const;
  return (await commitRevision(services, tx, by, prepared, options)).file;
}

async function importItem(services: Services, scan: SiteScanRow, item: Item, signal: AbortSignal): Promise<void> {
  const { bucketId, folder, ...actor }: PendingImport = JSON.parse(item.pending as string);
  const by = { ...actor, workspaceId: scan.workspace_id };
  const bucket = await getBucket(services.db.read, by.workspaceId, bucketId);
  const { blob, key, declaredType } = await download(services, { url: item.url, siteHost: scan.host, bucket }, signal);
  try {
    const { parent: path, name: filename } = splitKey(folder + key);
    const prepared = await prepareRevision(services, by, { bucket, blob, filename, path, declaredType });
    await end(services, scan, item, async (tx) => ({
      file_id: (await store(services, tx, by, prepared, folder + key)).id,
      byte_size: blob.size,
      content_type: prepared.facts.mime,
    }));
  } finally {
    // This spares a blob that a revision names.
    await services.blobs.discard(blob);
  }
}

/** False if more has been asked for meanwhile. */
function finish(services: Services, scanId: string): Promise<boolean> {
  return services.db.write(async (tx) => {
    const scan = await lockScan(tx, scanId);
    if (scan?.status !== 'importing') return true;
    if (await pendingOf(tx, scanId).limit(1).executeTakeFirst()) return false;
    await updateScan(services, tx, scan, { status: 'complete', progress: 100 });
    return true;
  });
}

export async function giveUpImport(services: Services, tx: Tx, scanId: string): Promise<void> {
  const scan = await lockScan(tx, scanId);
  if (scan?.status !== 'importing') return;
  const { numUpdatedRows } = await tx
    .updateTable('site_media')
    .set({ pending: null, error: serverFault })
    .where('scan_id', '=', scanId)
    .where('pending', 'is not', null)
    .executeTakeFirst();
  const imports_ended = scan.imports_ended + Number(numUpdatedRows);
  await updateScan(services, tx, scan, { status: 'complete', progress: 100, imports_ended });
}

/** Each item is recorded with its file, so after a crash the work goes on with those that are left. */
export async function runImport(services: Services, scanId: string, run: JobRun): Promise<void> {
  const scan = await findScan(services.db.read, scanId);
  if (scan?.status !== 'importing') return;
  const inTurn = pLimit(requestsAtOnce);
  function explain(error: unknown): string {
    if (error instanceof ApiError || error instanceof DiskFullError) return error.message;
    try {
      return reasonOf(error);
    } catch {
      if (!run.isLastAttempt) throw error;
      services.log.error({ scanId, err: error }, 'cannot import a file');
      return serverFault;
    }
  }
  await whileStatusIs(services, scan, run.signal, async (signal) => {
    const attempt = async (item: Item) => {
      signal.throwIfAborted();
      await importItem(services, scan, item, signal).catch((error) => {
        signal.throwIfAborted();
        const outcome = { error: explain(error) };
        return end(services, scan, item, async () => outcome);
      });
    };
    do {
      const items = await pendingOf(services.db.read, scanId).orderBy('id').execute();
      // A fault of the server's makes the job run again later, but first the other items have their turn.
      const outcomes = await Promise.allSettled(items.map((item) => inTurn(attempt, item)));
      for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
    } while (!(await finish(services, scanId)));
  });
}
