import { type Expression, type SqlBool, sql } from 'kysely';
import type { Database } from './database.js';
import { isSqlite } from './expressions.js';
import type { Tables, Tx } from './types.js';

const step = 1000;

/** Deletes a bounded number of matching rows; true if there may be more. An index should serve the condition. */
export async function deleteBatch(tx: Tx, table: keyof Tables, condition: Expression<SqlBool>): Promise<boolean> {
  const from = sql.table(table);
  // PostgreSQL gets the condition twice, so that it spares a row which changes while it waits for it.
  const some = isSqlite(tx)
    ? sql`rowid in (select rowid from ${from} where ${condition} limit ${step})`
    : sql`ctid = any (array(select ctid from ${from} where ${condition} limit ${step})) and (${condition})`;
  return (await sql`delete from ${from} where ${some}`.execute(tx)).numAffectedRows === BigInt(step);
}

/** Deletes all matching rows, in bounded steps. */
export function prune(
  db: Database,
  table: keyof Tables,
  condition: Expression<SqlBool>,
  signal: AbortSignal,
): Promise<void> {
  return db.writeInSteps((tx) => deleteBatch(tx, table, condition), signal);
}
