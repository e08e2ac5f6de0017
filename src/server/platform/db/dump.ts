import { sql } from 'kysely';
import type { Engine, Tx } from './types.js';

export type Row = Record<string, string | number | null>;

/** Some rows of one table. */
export interface Page {
  table: string;
  rows: Row[];
}

const pageSize = 500;
/** Below the limit of either database on the parameters of one statement. */
const parametersPerInsert = 30_000;

const rowsOf = async <Result>(tx: Tx, text: string): Promise<Result[]> =>
  (await sql.raw<Result>(text).execute(tx)).rows;
const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;

const hasBytetext = `exists (select from pg_attribute where attrelid = t.oid and atttypid = to_regtype('bytetext'))`;

// Each of Holdfast's tables has a column of the type `bytetext`, which tells it from those of other programs.
// Deferred keys are left out: they are how a cycle is broken.
const listing = {
  sqlite: `select name, (select group_concat("table") from pragma_foreign_key_list(t.name)) as parents
    from pragma_table_list t where schema = 'main' and type = 'table'
      and exists (select 1 from pragma_table_info(t.name) where type = 'bytetext')`,
  postgres: `select relname as name,
      (select string_agg(p.relname, ',') from pg_constraint join pg_class p on p.oid = confrelid
        where conrelid = t.oid and not condeferred) as parents
    from pg_class t where relkind = 'r' and relnamespace = current_schema()::regnamespace and ${hasBytetext}`,
};

// What an extension made, as PostGIS does in every database of some hosts, belongs to no program.
const otherListing = {
  sqlite: `select name from pragma_table_list t where schema = 'main' and type = 'table'
    and name != 'migrations' and name not like 'sqlite\\_%' escape '\\'
    and not exists (select 1 from pragma_table_info(t.name) where type = 'bytetext')`,
  postgres: `select relname as name from pg_class t
    where relkind in ('r', 'p') and relnamespace = current_schema()::regnamespace and relname != 'migrations'
      and not ${hasBytetext} and not exists (select from pg_depend where objid = t.oid and deptype = 'e')`,
};

/** The tables beside Holdfast's own. */
export async function listOtherTables({ dialect, kysely }: Engine): Promise<string[]> {
  const tables = await rowsOf<{ name: string }>(kysely as Tx, `${otherListing[dialect]} order by 1`);
  return tables.map(({ name }) => name);
}

/** The tables that hold data, each after those that it refers to. Full-text indexes are not among them. */
export async function listTables({ dialect }: Engine, tx: Tx): Promise<string[]> {
  const tables = await rowsOf<{ name: string; parents: string | null }>(tx, `${listing[dialect]} order by 1`);
  const definitions =
    dialect === 'sqlite' ? await rowsOf<{ name: string; sql: string }>(tx, 'select name, sql from sqlite_schema') : [];
  // SQLite's list of keys does not say which are deferred.
  const isDeferred = (table: string, parent: string) =>
    new RegExp(`references ${parent}\\b[^)]*\\) deferrable`).test(
      definitions.find(({ name }) => name === table)?.sql ?? '',
    );
  const ordered = [] as string[];
  // Link changes are numbered by the transactions of one PostgreSQL server, and mean nothing on another.
  const seen = new Set(['migrations', 'link_changes']);
  const visit = (table: string) => {
    if (seen.has(table)) return;
    seen.add(table);
    const parents = tables.find(({ name }) => name === table)?.parents?.split(',') ?? [];
    for (const parent of parents) if (!isDeferred(table, parent)) visit(parent);
    ordered.push(table);
  };
  for (const { name } of tables) visit(name);
  return ordered;
}

/**
 * Hands over every row as of one moment, in a form that either database can load, while others go on writing.
 * Resolves with the migrations applied. It holds its engine's connection throughout, so give it an engine of its own.
 */
export function dumpDatabase(engine: Engine, take: (page: Page) => Promise<void>): Promise<string[]> {
  const isSqlite = engine.dialect === 'sqlite';
  return engine.kysely.connection().execute(async (connection) => {
    const tx = connection as Tx;
    await rowsOf(tx, isSqlite ? 'begin deferred' : 'begin isolation level repeatable read read only');
    try {
      for (const table of await listTables(engine, tx)) {
        for await (const rows of (isSqlite ? pagesInSqlite : pagesInPostgres)(tx, quoted(table)))
          await take({ table, rows });
      }
      return (await rowsOf<{ name: string }>(tx, 'select name from migrations order by 1')).map(({ name }) => name);
    } finally {
      await rowsOf(tx, 'rollback');
    }
  });
}

async function* pagesInSqlite(tx: Tx, table: string): AsyncIterable<Row[]> {
  for (let after = Number.MIN_SAFE_INTEGER; ; ) {
    const rows = await rowsOf<Row>(
      tx,
      `select rowid as " rowid", * from ${table} where rowid > ${after} order by rowid limit ${pageSize}`,
    );
    if (rows.length === 0) return;
    after = Number(rows.at(-1)?.[' rowid']);
    yield rows.map(({ ' rowid': _rowid, ...row }) => row);
  }
}

async function* pagesInPostgres(tx: Tx, table: string): AsyncIterable<Row[]> {
  await rowsOf(tx, `declare dump no scroll cursor for select * from ${table}`);
  for (;;) {
    const rows = await rowsOf<Row>(tx, `fetch ${pageSize} from dump`);
    if (rows.length === 0) break;
    yield rows;
  }
  await rowsOf(tx, 'close dump');
}

/**
 * Replaces every row with those of a dump, all or nothing. The schema must be the one that it was made under.
 * Resolves with the tables that it passed over: the first release also dumped those of other programs.
 */
export function loadDatabase(
  engine: Engine,
  pages: AsyncIterable<Page>,
  finish: (tx: Tx) => Promise<void>,
): Promise<string[]> {
  return engine.kysely.transaction().execute(async (tx) => {
    const tables = await listTables(engine, tx);
    // The dump already holds what triggers would add.
    const wake = await (engine.dialect === 'sqlite' ? quietSqlite(tx) : quietPostgres(tx, tables));
    for (const table of tables.toReversed()) await rowsOf(tx, `delete from ${quoted(table)}`);
    const skipped = new Set<string>();
    for await (const { table, rows } of pages) {
      if (!tables.includes(table)) {
        skipped.add(table);
        continue;
      }
      const columns = Object.keys(rows[0] ?? {});
      const overriding = sql.raw(engine.dialect === 'postgres' ? 'overriding system value' : '');
      for (const left = [...rows]; left.length > 0; ) {
        const values = left
          .splice(0, parametersPerInsert / columns.length)
          .map((row) => sql`(${sql.join(columns.map((name) => row[name]))})`);
        await sql`insert into ${sql.id(table)} (${sql.join(columns.map((name) => sql.id(name)))}) ${overriding} values ${sql.join(values)}`.execute(
          tx,
        );
      }
    }
    await finish(tx);
    await wake();
    return [...skipped];
  });
}

/** Triggers that feed a full-text index stay on, since the dump does not hold the index. */
async function quietSqlite(tx: Tx): Promise<() => Promise<void>> {
  const triggers = await rowsOf<{ name: string; sql: string }>(
    tx,
    `select name, sql from sqlite_schema as rule where type = 'trigger' and not exists
      (select 1 from pragma_table_list as target where target.type = 'virtual' and instr(rule.sql, 'into ' || target.name))`,
  );
  for (const { name } of triggers) await rowsOf(tx, `drop trigger ${quoted(name)}`);
  return async () => {
    for (const trigger of triggers) await rowsOf(tx, trigger.sql);
  };
}

async function quietPostgres(tx: Tx, tables: string[]): Promise<() => Promise<void>> {
  for (const table of tables) await rowsOf(tx, `alter table ${quoted(table)} disable trigger user`);
  return async () => {
    await rowsOf(tx, 'set constraints all immediate');
    for (const table of tables) await rowsOf(tx, `alter table ${quoted(table)} enable trigger user`);
    const counters = await rowsOf<{ table_name: string; column_name: string }>(
      tx,
      `select table_name, column_name from information_schema.columns where is_identity = 'YES' and table_schema = current_schema()`,
    );
    for (const { table_name, column_name } of counters.filter((counter) => tables.includes(counter.table_name))) {
      const highest = sql`(select max(${sql.id(column_name)}) from ${sql.id(table_name)})`;
      await sql`select setval(pg_get_serial_sequence(${table_name}, ${column_name}), coalesce(${highest}, 0) + 1)`.execute(
        tx,
      );
    }
    await rowsOf(tx, `analyze ${tables.map(quoted).join(', ')}`);
  };
}
