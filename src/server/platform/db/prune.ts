import { type Expression, type SqlBool, sql } from 'kysely';
import type { Database } from './database.js';
import type { Tables } from './types.js';

const step = 1000;

/** Deletes the matching rows of any table in bounded steps. The condition should be one that an index serves. */
export function prune(
  db: Database,
  table: keyof Tables,
  condition: Expression<SqlBool>,
  signal: AbortSignal,
): Promise<void> {
  const from = sql.table(table);
  const some =
    db.dialect === 'sqlite'
      ? sql`rowid in (select rowid from ${from} where ${condition} limit ${step})`
      : sql`ctid = any (array(select ctid from ${from} where ${condition} limit ${step}))`;
  return db.writeInSteps(
    async (tx) => (await sql`delete from ${from} where ${some}`.execute(tx)).numAffectedRows === BigInt(step),
    signal,
  );
}
