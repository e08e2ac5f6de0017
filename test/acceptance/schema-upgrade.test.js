import { expect, inject, test } from 'vitest';
import released from '../released/migrations.json';
import { migrationOf, realMigrations, scratchDatabase } from '../support/scratch-database.js';

const postgresUrl = inject('postgresUrl');

const inSqlite = `select name || ': ' || coalesce(sql, '') as definition from sqlite_schema order by 1`;
const inPostgres = `
  select concat_ws(' ', table_name, ordinal_position, column_name, data_type, domain_name, is_nullable, column_default)
    as definition from information_schema.columns where table_schema = 'public'
  union all select indexdef from pg_indexes where schemaname = 'public'
  union all select concat_ws(' ', conrelid::regclass, conname, pg_get_constraintdef(oid))
    from pg_constraint where connamespace = 'public'::regnamespace
  union all select pg_get_triggerdef(oid) from pg_trigger where not tgisinternal
  union all select pg_get_functiondef(oid) from pg_proc where pronamespace = 'public'::regnamespace and prokind = 'f'
  union all select viewname || definition from pg_views where schemaname = 'public'
  order by 1`;

/** The schema of a new database that was started once with each list of migrations. */
async function schemaAfter(...starts) {
  const database = await scratchDatabase(postgresUrl);
  for (const migrations of starts) await database.migrate(migrations);
  return (await database.sql(postgresUrl ? inPostgres : inSqlite)).map((row) => row.definition);
}

test('a database upgraded from the release has the schema of a fresh one', async () => {
  const fresh = await schemaAfter(realMigrations);
  expect(fresh.join('\n')).toMatch(/create trigger files_copy_facts/i);
  const ofRelease = realMigrations.filter(({ name }) => name in released);
  expect(await schemaAfter(ofRelease, realMigrations)).toEqual(fresh);
});

test('the comparison notices a migration that ran out of order', async () => {
  const first = migrationOf('0001-first', 'create table things (id bigint)');
  const late = migrationOf('0002-late', 'alter table things add column a bigint');
  const last = migrationOf('0003-last', 'alter table things add column b bigint');
  expect(await schemaAfter([first, last], [first, late, last])).not.toEqual(await schemaAfter([first, late, last]));
});
