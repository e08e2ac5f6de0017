import { sql } from 'kysely';
import { writeLocked } from '../../core/workspaces/index.js';
import { getBucket } from '../../library/buckets/index.js';
import { keyProblem, markFolder } from '../../library/files/index.js';
import type { LockedTx } from '../../locked.js';
import { SourceError } from '../fetching/index.js';
import type { ImportContext } from './import-file.js';
import { addFiles, findImport } from './queries.js';
import type { SourcePage } from './sources/source.js';

const maxFiles = 5_000_000;

async function makeFolders({ services, run }: ImportContext, tx: LockedTx, folders: string[]): Promise<void> {
  if (run.is_dry_run || folders.length === 0) return;
  const bucket = await getBucket(tx, run.workspace_id, run.bucket_id);
  for (const path of folders.map((folder) => run.path + folder)) {
    if (keyProblem(`${path}_`)) continue;
    const trashed = await tx
      .selectFrom('trashed_folders')
      .select('id')
      .where('workspace_id', '=', run.workspace_id)
      .where('bucket_id', '=', bucket.id)
      .where('path', '=', sql<string>`substr(${path}, 1, length(path))`)
      .executeTakeFirst();
    if (!trashed) await markFolder(tx, bucket.id, path, services.clock.now());
  }
}

/** Stores a page with the cursor that follows it, so that a listing resumes. Resolves with the import's cursor. */
export function storePage(context: ImportContext, cursor: string, page: SourcePage): Promise<string | null> {
  if (page.cursor === cursor) throw new SourceError("The source's list of files goes round in a circle");
  return writeLocked(context.services.db, context.run.workspace_id, async (tx) => {
    const run = await findImport(tx, context.run.id);
    if (run?.status !== 'running') return null;
    if (run.list_cursor !== cursor) return run.list_cursor;
    if (run.total + page.files.length > maxFiles)
      throw new SourceError(
        `One import takes at most ${maxFiles.toLocaleString('en')} files. Import one prefix at a time`,
      );
    await makeFolders(context, tx, page.folders ?? []);
    return (await addFiles(tx, run, page.files, page.cursor)).list_cursor;
  });
}
