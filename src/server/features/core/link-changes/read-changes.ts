import { sql } from 'kysely';
import { isSqlite, prepared, type Reader } from '../../../platform/db/index.js';
import type { LinkChange } from './link-change.js';

/** How far a reader has come: it has seen every sequence number below `next`, except those in `pending`. */
export interface Cursor {
  next: number;
  /** PostgreSQL's transactions that were still open. They may commit after ones that began later. */
  pending: number[];
}

export interface ChangeBatch {
  cursor: Cursor;
  /** Undefined where they cannot be listed, so that anything may have changed. */
  changes: LinkChange[] | undefined;
}

/** Beyond this many in one reading it is cheaper to forget everything. */
const maxChanges = 5000;

/** Past every sequence number, for a first reading that only finds its place. */
const end: Cursor = { next: Number.MAX_SAFE_INTEGER, pending: [] };

const changesIn = (db: Reader) =>
  db
    .selectFrom('link_changes')
    .select(['source', 'workspace_id as workspaceId', 'bucket_id as bucketId', 'file_id as fileId', 'key']);

const selectLast = prepared((db) => db.selectFrom('link_changes').select((eb) => eb.fn.max('sequence').as('last')));

/** SQLite has one writer, so rows are numbered in the order of their commits. */
const selectInSqlite = prepared((db, { next }: { next: number }) =>
  db
    .selectFrom(
      db
        .selectNoFrom(
          sql<string>`'0:' || (coalesce((select max(sequence) from link_changes), 0) + 1) || ':'`.as('seen'),
        )
        .as('position'),
    )
    .leftJoin(
      changesIn(db)
        .where('sequence', '>=', next)
        .limit(maxChanges + 1)
        .as('changes'),
      (join) => join.onTrue(),
    )
    .selectAll(),
);

/**
 * A counter would not do on PostgreSQL, where a lower number can commit later. The statement's own snapshot says
 * exactly which transactions it saw, and needs no lock that would make writers wait for each other.
 */
const selectInPostgres = prepared((db, { next, pending }: Cursor) => {
  const xmax = sql`pg_snapshot_xmax(pg_current_snapshot())::text::bigint`;
  const unseen = sql<boolean>`((sequence >= ${next} and sequence < ${xmax}) or sequence = any(${pending}::bigint[]))`;
  return db
    .selectFrom(db.selectNoFrom(sql<string>`pg_current_snapshot()::text`.as('seen')).as('position'))
    .leftJoin(
      changesIn(db)
        .where(unseen)
        .limit(maxChanges + 1)
        .as('changes'),
      (join) => join.onTrue(),
    )
    .selectAll();
});

/** Both queries give their position as PostgreSQL writes a snapshot: `xmin:xmax:xid,xid`. */
function parseCursor(snapshot: string): Cursor {
  const [, next, pending] = snapshot.split(':');
  return { next: Number(next), pending: pending ? pending.split(',').map(Number) : [] };
}

/** What has been committed since `after`, in one query and in no particular order. */
export async function readChanges(db: Reader, after: Cursor | undefined): Promise<ChangeBatch> {
  // Nearly always nothing has changed, which a far cheaper query can tell.
  if (after && isSqlite(db) && (await selectLast(db, {}))[0]?.last === after.next - 1)
    return { cursor: after, changes: [] };
  const rows = await (isSqlite(db) ? selectInSqlite : selectInPostgres)(db, after ?? end);
  const cursor = parseCursor(rows[0]?.seen as string);
  // The position goes back when a standby that lagged takes over.
  if (!after || cursor.next < after.next || rows.length > maxChanges) return { cursor, changes: undefined };
  const changes = rows.filter((row) => row.source !== null).map(({ seen, ...change }) => change as LinkChange);
  return { cursor, changes };
}
