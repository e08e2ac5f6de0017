import { sql } from 'kysely';
import type { Schema } from './schema.js';
import type { Engine, Tx } from './types.js';

const rowsOf = async <Row>(tx: Tx, text: string): Promise<Row[]> => (await sql.raw<Row>(text).execute(tx)).rows;

/**
 * Changes an SQLite table in a way that `alter table` cannot. `edit` turns its present `create table` statement into
 * the new one. Rows keep their values in the columns that remain; indexes and triggers are kept, and no trigger fires.
 * The migration must export `rebuildsTables = true`.
 */
export async function rebuildTable(schema: Schema, table: string, edit: (definition: string) => string): Promise<void> {
  const { tx } = schema;
  if (schema.dialect !== 'sqlite') throw new Error(`Only SQLite rebuilds tables. Change ${table} with alter table.`);
  const [setting] = await rowsOf<{ foreign_keys: number }>(tx, 'pragma foreign_keys');
  if (setting?.foreign_keys) throw new Error(`To rebuild ${table}, the migration must export rebuildsTables = true.`);

  // Indexes that come from constraints have no SQL, and return with the table.
  const objects = await rowsOf<{ type: string; sql: string }>(
    tx,
    `select type, sql from sqlite_schema where tbl_name = '${table}' and sql is not null order by rowid`,
  );
  const definition = objects.find(({ type }) => type === 'table')?.sql;
  if (!definition) throw new Error(`There is no table ${table} to rebuild.`);
  const edited = edit(definition);
  if (edited === definition) throw new Error(`The edit left the definition of ${table} as it was.`);

  const old = `${table}_before_rebuild`;
  // The legacy rename leaves other tables' keys and triggers alone, so they go on to name the new table.
  await schema.run('pragma legacy_alter_table = on');
  await schema
    .run(`alter table ${table} rename to ${old}`)
    .finally(() => schema.run('pragma legacy_alter_table = off'));
  await schema.run(edited);
  const kept = await rowsOf<{ name: string }>(
    tx,
    `select name from pragma_table_info('${table}') where name in (select name from pragma_table_info('${old}'))`,
  );
  // Full-text indexes refer to rows by rowid.
  const columns = ['rowid', ...kept.map(({ name }) => `"${name}"`)].join(', ');
  await schema.run(
    `insert into ${table} (${columns}) select ${columns} from ${old}`,
    `drop table ${old}`,
    ...objects.filter(({ type }) => type !== 'table').map((object) => object.sql),
  );
}

/**
 * A transaction in which dropping an SQLite table fires no cascade. Foreign keys are checked once, before the commit.
 * SQLite ignores the switch inside a transaction, which is why a migration has to ask for it beforehand.
 */
export async function transactWithoutCascades(engine: Engine, work: (tx: Tx) => Promise<void>): Promise<void> {
  await sql`pragma foreign_keys = off`.execute(engine.kysely);
  try {
    await engine.transact(async (tx) => {
      await work(tx);
      const [orphan] = await rowsOf<{ table: string; parent: string }>(
        tx,
        'select * from pragma_foreign_key_check limit 1',
      );
      if (orphan) throw new Error(`A row of ${orphan.table} refers to a missing row of ${orphan.parent}.`);
    });
  } finally {
    await sql`pragma foreign_keys = on`.execute(engine.kysely);
  }
}
