import { sql } from 'kysely';
import type { ImportFileStatus } from '../../../../contract/import-terms.js';
import { prepared } from '../../../platform/db/index.js';
import { Hook } from '../../../platform/hooks.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import type { SourceFile } from './sources/source.js';
import type { ImportFileRow, ImportRow } from './tables.js';

export interface Outcome {
  status: Exclude<ImportFileStatus, 'pending'>;
  reason?: string | null;
  /** The file that stands for it here. */
  fileId?: string;
  /** Where the listing did not say, or was wrong. */
  size?: number | undefined;
  wasFetched?: boolean;
}

/** One of an import's files has been dealt with. */
export const fileEnded = new Hook<{ run: ImportRow; listed: SourceFile; outcome: Outcome }>('import file ended');

type Place = Pick<ImportFileRow, 'import_id' | 'position'>;

const selectPending = prepared((db, { import_id, position }: Place) =>
  db
    .selectFrom('import_files')
    .innerJoin('imports', 'imports.id', 'import_id')
    .select('position')
    .where('import_id', '=', import_id)
    .where('position', '=', position)
    .where('import_files.status', '=', 'pending')
    .where('imports.status', '=', 'running'),
);

const updateFile = prepared((db, { import_id, position, listed, size, status, reason }: ImportFileRow) =>
  db
    .updateTable('import_files')
    .set({ listed, size, status, reason })
    .where('import_id', '=', import_id)
    .where('position', '=', position),
);

const counters = [
  'imported',
  'updated',
  'unchanged',
  'skipped',
  'failed',
  'bytes_total',
  'bytes_done',
  'bytes_fetched',
] as const;
type Additions = Record<(typeof counters)[number], number>;

const addToCounters = prepared((db, params: Additions & { id: string }) =>
  db
    .updateTable('imports')
    .set(Object.fromEntries(counters.map((name) => [name, sql<number>`${sql.ref(name)} + ${params[name]}`])))
    .where('id', '=', params.id),
);

/**
 * Ends a file in the transaction that stores it, so that a crash neither loses nor repeats it. Resolves with undefined,
 * having done nothing, if the import was cancelled or the file has ended already.
 */
export function recordOutcome(
  services: Services,
  run: ImportRow,
  { row, listed }: { row: ImportFileRow; listed: SourceFile },
  decide: (tx: LockedTx) => Promise<Outcome> | Outcome,
): Promise<Outcome | undefined> {
  return writeLocked(services.db, run.workspace_id, async (tx) => {
    if ((await selectPending(tx, row)).length === 0) return undefined;
    const outcome = await decide(tx);
    const { status, reason = null, size = row.size, wasFetched } = outcome;
    await updateFile(tx, { ...row, status, reason, size, listed: status === 'failed' ? row.listed : null });
    const bytes = size ?? 0;
    await addToCounters(tx, {
      id: run.id,
      imported: 0,
      updated: 0,
      unchanged: 0,
      skipped: 0,
      failed: 0,
      [status]: 1,
      bytes_total: bytes - (row.size ?? 0),
      bytes_done: bytes,
      bytes_fetched: wasFetched ? bytes : 0,
    });
    await services.hooks.fire(tx, fileEnded, { run, listed, outcome });
    return outcome;
  });
}
