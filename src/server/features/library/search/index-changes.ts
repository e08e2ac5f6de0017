import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { second } from '../../../platform/clock.js';
import { type Database, isSqlite, type Tx } from '../../../platform/db/index.js';
import type { Chore } from '../../../platform/jobs/index.js';
import type { Services } from '../../feature.js';
import { detailsColumn, parseDetails } from '../details/index.js';
import { fold, foldName, scopeTokenOf } from './fold.js';

const stepSize = 100;
/** A search waits for this many steps at most. A longer backlog is the chore's to finish. */
const stepsBeforeSearch = 50;
/** Milliseconds that the chore leaves to requests between its steps. */
const pause = 3;

export const indexChanges = (services: Services): Chore => ({
  name: 'index-for-search',
  every: 5 * second,
  async run(signal) {
    const lastId = await lastQueued(services.db);
    while (lastId !== undefined && (await services.db.write((tx) => indexSome(tx, lastId))))
      await sleep(pause, undefined, { signal });
  },
});

/** Indexes what was queued before the call. */
export async function flushIndexQueue({ db }: Services): Promise<void> {
  const lastId = await lastQueued(db);
  let steps = 0;
  if (lastId !== undefined)
    await db.writeInSteps(async (tx) => (await indexSome(tx, lastId)) && ++steps < stepsBeforeSearch);
}

async function lastQueued(db: Database): Promise<number | undefined> {
  return (await db.read.selectFrom('search_queue').select('id').orderBy('id', 'desc').limit(1).executeTakeFirst())?.id;
}

/** True if there may be more. */
async function indexSome(tx: Tx, lastId: number): Promise<boolean> {
  // One at a time, or an older name could be written over a newer one.
  if (!isSqlite(tx)) await sql`select pg_advisory_xact_lock(hashtext('holdfast search'))`.execute(tx);
  const oldest = tx.selectFrom('search_queue').select('id').where('id', '<=', lastId).orderBy('id').limit(stepSize);
  const taken = await tx
    .deleteFrom('search_queue')
    .where('id', 'in', oldest)
    .returning(['kind', 'subject_id'])
    .execute();
  const idsOf = (kind: string) => taken.filter((change) => change.kind === kind).map((change) => change.subject_id);
  await indexFiles(tx, idsOf('file'));
  await indexEvents(tx, idsOf('event'));
  return taken.length === stepSize;
}

/** Line breaks keep a match from running from one part into the next. */
function searchableText(key: string, details: string | null): string {
  const { alt, description, tags, fields } = parseDetails(details);
  return [key, alt ?? [], description ?? [], tags, Object.values(fields)].flat().join('\n');
}

async function indexFiles(tx: Tx, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  const files = await tx
    .selectFrom('files')
    .select(['id', 'workspace_id', 'bucket_id', 'key', 'name', 'trashed_at', detailsColumn])
    .where('id', 'in', ids)
    .$if(!isSqlite(tx), (query) => query.forKeyShare())
    .execute();
  await tx.deleteFrom('search_files').where('file_id', 'in', ids).execute();
  const rows = files
    .filter((file) => file.trashed_at === null)
    .map(({ id, workspace_id, bucket_id, key, name, details }) => ({
      file_id: id,
      workspace_id,
      bucket_id,
      marks: scopeTokenOf(workspace_id) + scopeTokenOf(bucket_id),
      folded: fold(searchableText(key, details)),
      folded_name: foldName(name),
    }));
  if (rows.length > 0) await tx.insertInto('search_files').values(rows).execute();
  await moveTexts(tx, ids);
}

/** The text of a PDF follows its file to another bucket. Rows of the index are never updated, so it is put in anew. */
async function moveTexts(tx: Tx, fileIds: string[]): Promise<void> {
  const strays = await tx
    .selectFrom('files')
    .innerJoin('revisions', 'revisions.file_id', 'files.id')
    .innerJoin('search_texts', 'search_texts.revision_id', 'revisions.id')
    .select(['search_texts.id', 'files.bucket_id'])
    .where('files.id', 'in', fileIds)
    .whereRef('search_texts.bucket_id', '!=', 'files.bucket_id')
    .execute();
  for (const { id, bucket_id } of strays) {
    const taken = tx.deleteFrom('search_texts').where('id', '=', id);
    const row = await taken.returning(['revision_id', 'workspace_id', 'text', 'folded']).executeTakeFirst();
    if (!row) continue;
    const marks = scopeTokenOf(row.workspace_id) + scopeTokenOf(bucket_id);
    await tx
      .insertInto('search_texts')
      .values({ ...row, bucket_id, marks })
      .execute();
  }
}

async function indexEvents(tx: Tx, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  const entries = await tx
    .selectFrom('audit_entries')
    .select(['id', 'workspace_id', 'action', 'asset_name'])
    .where('id', 'in', ids)
    .orderBy('id')
    .$if(!isSqlite(tx), (query) => query.forKeyShare())
    .execute();
  const rows = entries.map(({ id, workspace_id, action, asset_name }) => ({
    entry_id: id,
    workspace_id,
    marks: scopeTokenOf(workspace_id),
    folded: fold(`${action} ${asset_name ?? ''}`),
  }));
  if (rows.length > 0) await tx.insertInto('search_events').values(rows).execute();
}
