import { fail } from '../../../http/errors.js';
import type { Reader, Tx } from '../../../platform/db/index.js';
import { Hook } from '../../../platform/hooks.js';
import type { Services } from '../../feature.js';
import { requireOwn } from '../../library/buckets/index.js';
import { originIdOf } from './origins.js';
import type { SourceFile } from './sources/source.js';
import type { ImportRow } from './tables.js';

export const openStatuses = ['queued', 'running'] as const;
const rowsPerInsert = 500;

export const importEnded = new Hook<{ run: ImportRow }>('import ended');

export const findImport = (db: Reader, id: string): Promise<ImportRow | undefined> =>
  db.selectFrom('imports').selectAll().where('id', '=', id).executeTakeFirst();

export async function getImport(db: Reader, workspaceId: string, id: string): Promise<ImportRow> {
  const run = await findImport(db, id);
  return requireOwn(run?.scan_id === null ? run : fail(404, 'Import not found'), workspaceId);
}

/** The caller holds the workspace's lock, as does every change of an import. */
export async function updateImport(tx: Tx, run: ImportRow, change: Partial<ImportRow>): Promise<ImportRow> {
  await tx.updateTable('imports').set(change).where('id', '=', run.id).execute();
  return { ...run, ...change };
}

/** Every import ends here, which drops its credentials. */
export async function endImport(
  { clock, hooks }: Services,
  tx: Tx,
  run: ImportRow,
  status: ImportRow['status'],
  error: string | null = null,
): Promise<ImportRow> {
  const idle = { sealed_source: null, waiting_until: null, bytes_under_way: 0 };
  const ended = await updateImport(tx, run, { ...idle, status, error, finished_at: clock.now() });
  await hooks.fire(tx, importEnded, { run: ended });
  return ended;
}

export async function addFiles(tx: Tx, run: ImportRow, files: SourceFile[], cursor: string | null): Promise<ImportRow> {
  const rows = files.map((file, index) => ({
    import_id: run.id,
    position: run.total + index,
    origin_id: originIdOf(run, file.origin),
    url: file.url,
    listed: JSON.stringify(file),
    size: file.size ?? null,
    status: 'pending' as const,
    reason: null,
  }));
  for (let start = 0; start < rows.length; start += rowsPerInsert)
    await tx
      .insertInto('import_files')
      .values(rows.slice(start, start + rowsPerInsert))
      .execute();
  const bytes = rows.reduce((sum, { size }) => sum + (size ?? 0), 0);
  return updateImport(tx, run, {
    total: run.total + rows.length,
    bytes_total: run.bytes_total + bytes,
    list_cursor: cursor,
  });
}

/** An import's files, each with the file that stands for it here, if that is not in a deleted bucket. */
export const filesOf = (db: Reader, importId: string) =>
  db
    .selectFrom('import_files')
    .leftJoin('import_origins', 'import_origins.id', 'origin_id')
    .leftJoin('files', 'files.id', 'import_origins.file_id')
    .leftJoin('buckets', (join) =>
      join.onRef('buckets.id', '=', 'files.bucket_id').on('buckets.deleted_at', 'is', null),
    )
    .select(['position', 'url', 'files.id', 'files.key', 'files.trashed_at', 'files.visibility', 'buckets.is_private'])
    .where('import_id', '=', importId)
    .orderBy('position');
