import { isImportOpen } from '../../../../contract/import-terms.js';
import {
  type ImportRequest,
  type ImportRetry,
  type ImportSource,
  importSource,
  sourceSummary,
} from '../../../../contract/imports.js';
import { fail } from '../../../http/errors.js';
import { insertRow, type Reader, type Tx, toFlag, total } from '../../../platform/db/index.js';
import { newId } from '../../../platform/ids.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { getBucket } from '../../library/buckets/index.js';
import { normalizeFolder } from '../../library/files/index.js';
import { addFiles, endImport, getImport, openStatuses, updateImport } from './queries.js';
import { importJob } from './run-import.js';
import { requireReachable } from './sources/index.js';
import { type UrlFile, urlFile } from './sources/urls.js';
import type { ImportRow } from './tables.js';

const maxOpenImports = 20;

async function requirePlace(db: Reader, workspaceId: string): Promise<void> {
  const open = await db
    .selectFrom('imports')
    .select('id')
    .where('workspace_id', '=', workspaceId)
    .where('scan_id', 'is', null)
    .where('status', 'in', openStatuses)
    .execute();
  if (open.length >= maxOpenImports)
    fail(409, `${maxOpenImports} imports are under way or waiting. Let one end, or cancel it`);
}

const seal = ({ secrets }: Services, source: ImportSource | { type: 'urls' }): string | null =>
  source.type === 'urls' ? null : secrets.encrypt(JSON.stringify(source));

const enqueue = ({ jobs }: Services, tx: Tx, { id, workspace_id }: ImportRow) =>
  jobs.enqueue(tx, importJob, { importId: id }, { workspaceId: workspace_id, lane: workspace_id });

export interface NewImport extends Pick<ImportRequest, 'bucketId' | 'path' | 'dryRun' | 'restoreTrashed'> {
  source: Exclude<ImportSource, { type: 'urls' }> | { type: 'urls'; files: UrlFile[] };
  scanId?: string;
}

/** The caller holds the workspace's lock, and has checked the bucket and the path. */
export async function queueImport(
  services: Services,
  tx: Tx,
  by: WorkspaceActor,
  wanted: NewImport,
): Promise<ImportRow> {
  const { source } = wanted;
  const run: ImportRow = {
    id: newId(),
    workspace_id: by.workspaceId,
    bucket_id: wanted.bucketId,
    path: wanted.path,
    scan_id: wanted.scanId ?? null,
    source: JSON.stringify(sourceSummary.parse(source)),
    sealed_source: seal(services, source),
    user_id: by.userId,
    key_id: by.keyId,
    is_dry_run: toFlag(wanted.dryRun),
    restores_trashed: toFlag(wanted.restoreTrashed),
    status: 'queued',
    list_cursor: '',
    total: 0,
    imported: 0,
    updated: 0,
    unchanged: 0,
    skipped: 0,
    failed: 0,
    bytes_total: 0,
    bytes_done: 0,
    bytes_fetched: 0,
    bytes_under_way: 0,
    stalls: 0,
    waiting_until: null,
    error: null,
    created_at: services.clock.now(),
    finished_at: null,
  };
  await insertRow(tx, 'imports', run);
  await enqueue(services, tx, run);
  return source.type === 'urls' ? addFiles(tx, run, source.files, null) : run;
}

function distinctFiles(urls: string[]): UrlFile[] {
  const files = urls.filter((url) => url !== '').map(urlFile);
  if (files.length === 0) fail(422, 'The list holds no URL');
  return [...new Map(files.map((file) => [file.origin, file])).values()];
}

export function createImport(services: Services, by: WorkspaceActor, request: ImportRequest): Promise<ImportRow> {
  const path = normalizeFolder(request.path, 'Invalid import path');
  requireReachable(services, request.source);
  const source =
    request.source.type === 'urls'
      ? ({ type: 'urls', files: distinctFiles(request.source.urls) } as const)
      : request.source;
  return writeLocked(services.db, by.workspaceId, async (tx) => {
    const bucket = await getBucket(tx, by.workspaceId, request.bucketId);
    await requirePlace(tx, by.workspaceId);
    const run = await queueImport(services, tx, by, { ...request, bucketId: bucket.id, path, source });
    const metadata = { importId: run.id, path, source: JSON.parse(run.source), dryRun: request.dryRun };
    await recordAudit(services, tx, by, { action: 'import.start', asset: bucket, metadata });
    return run;
  });
}

export function cancelImport(services: Services, by: WorkspaceActor, id: string): Promise<ImportRow> {
  return writeLocked(services.db, by.workspaceId, async (tx) => {
    const run = await getImport(tx, by.workspaceId, id);
    if (!isImportOpen(run)) fail(409, `The import has ended: it is ${run.status}`);
    await recordAudit(services, tx, by, { action: 'import.cancel', metadata: { importId: run.id } });
    return endImport(services, tx, run, 'cancelled');
  });
}

/** The caller holds the workspace's lock. */
export async function cancelImportsOfScan(services: Services, tx: Tx, scanId: string): Promise<void> {
  const open = tx.selectFrom('imports').selectAll().where('scan_id', '=', scanId).where('status', 'in', openStatuses);
  for (const run of await open.execute()) await endImport(services, tx, run, 'cancelled');
}

/** The import's own source, with the credentials that are given. */
function sourceForRetry(run: ImportRow, given: ImportRetry['source']): ImportSource | { type: 'urls' } {
  const summary = JSON.parse(run.source);
  if (summary.type === 'urls') {
    const { type = 'urls', ...others } = given;
    return type === 'urls' && Object.keys(others).length === 0
      ? summary
      : fail(422, 'The retry of a list takes no source. For other URLs, start a new import');
  }
  const { data } = importSource.safeParse({ ...summary, ...given });
  const names = summary.type === 's3' ? 'accessKeyId and secretAccessKey' : 'apiKey and apiSecret';
  if (!data) fail(422, `Credentials are dropped when an import ends. Give ${names} again, in source`);
  return JSON.stringify(sourceSummary.parse(data)) === run.source
    ? data
    : fail(422, 'For another source, start a new import');
}

export function retryImport(
  services: Services,
  by: WorkspaceActor,
  id: string,
  request: ImportRetry,
): Promise<ImportRow> {
  return writeLocked(services.db, by.workspaceId, async (tx) => {
    const run = await getImport(tx, by.workspaceId, id);
    if (isImportOpen(run) || run.status === 'complete')
      fail(409, `There is nothing to retry: the import is ${run.status}`);
    const source = sourceForRetry(run, request.source);
    await getBucket(tx, by.workspaceId, run.bucket_id);
    await requirePlace(tx, by.workspaceId);
    const { bytes } = await tx
      .selectFrom('import_files')
      .select(total('size').as('bytes'))
      .where('import_id', '=', run.id)
      .where('status', '=', 'failed')
      .executeTakeFirstOrThrow();
    await tx
      .updateTable('import_files')
      .set({ status: 'pending', reason: null })
      .where('import_id', '=', run.id)
      .where('status', '=', 'failed')
      .execute();
    await enqueue(services, tx, run);
    await recordAudit(services, tx, by, { action: 'import.retry', metadata: { importId: run.id } });
    return updateImport(tx, run, {
      status: 'queued',
      sealed_source: seal(services, source),
      user_id: by.userId,
      key_id: by.keyId,
      failed: 0,
      bytes_done: run.bytes_done - bytes,
      stalls: 0,
      error: null,
      finished_at: null,
    });
  });
}
