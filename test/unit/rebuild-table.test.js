import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { rebuildTable } from '../../dist/server/platform/db/rebuild-table.js';
import { migrationOf, realMigrations, scratchDatabase } from '../support/scratch-database.js';

const library = migrationOf(
  '0001-library',
  "create table shelves (id text primary key, name text not null check (name <> ''), books integer default 0)",
  'create table books (title text, shelf_id text references shelves on delete cascade)',
  'create table history (entry text)',
  'create unique index shelves_by_name on shelves (name)',
  "create trigger shelf_added after insert on shelves begin insert into history values ('added ' || new.id); end",
  "create trigger shelf_removed after delete on shelves begin insert into history values ('removed ' || old.id); end",
  'create trigger book_added after insert on books begin update shelves set books = books + 1 where id = new.shelf_id; end',
  "insert into shelves (rowid, id, name) values (7, 'a', 'Atlases')",
  "insert into books values ('Oceans', 'a')",
);

const allowEmptyNames = (definition) => definition.replace("check (name <> '')", '');
const rebuilding = (up) => ({ name: '0002-rebuild', rebuildsTables: true, up });
const schemaOf = (database) => database.sql('select name, tbl_name, sql from sqlite_schema order by name');

test('a rebuilt table keeps its rows, children, indexes and triggers', async () => {
  const database = await scratchDatabase();
  const rebuild = rebuilding((schema) => rebuildTable(schema, 'shelves', allowEmptyNames));
  await database.migrate([library, rebuild]);
  expect(await database.sql('select rowid, * from shelves')).toEqual([
    { rowid: 7, id: 'a', name: 'Atlases', books: 1 },
  ]);
  expect(await database.sql('select title from books')).toEqual([{ title: 'Oceans' }]);

  await database.sql("insert into shelves (id, name) values ('b', '')");
  await expect(database.sql("insert into shelves (id, name) values ('c', '')")).rejects.toThrow(/UNIQUE/);
  await database.sql("insert into books values ('Blank', 'b')");
  expect(await database.sql("select books from shelves where id = 'b'")).toEqual([{ books: 1 }]);
  await database.sql("delete from shelves where id = 'a'");
  expect(await database.sql('select title from books')).toEqual([{ title: 'Blank' }]);
  expect((await database.sql('select * from history')).map((row) => row.entry)).toEqual([
    'added a',
    'added b',
    'removed a',
  ]);
});

test('cascades work again in the migration after a rebuild', async () => {
  const database = await scratchDatabase();
  const rebuild = rebuilding((schema) => rebuildTable(schema, 'shelves', allowEmptyNames));
  await database.migrate([library, rebuild, migrationOf('0003-clear', 'delete from shelves')]);
  expect(await database.sql('select * from books')).toEqual([]);
});

test.each([
  [
    'leaves a row without its parent',
    rebuilding(async (schema) => {
      await rebuildTable(schema, 'shelves', allowEmptyNames);
      await schema.run('delete from shelves');
    }),
    /row of books refers to a missing row of shelves/,
  ],
  [
    'does not suit the rows',
    rebuilding((schema) => rebuildTable(schema, 'shelves', (text) => text.replace("<> ''", "= ''"))),
    /CHECK constraint/,
  ],
  ['changes nothing', rebuilding((schema) => rebuildTable(schema, 'shelves', (text) => text)), /as it was/],
  [
    'was not declared',
    { name: '0002-rebuild', up: (schema) => rebuildTable(schema, 'shelves', allowEmptyNames) },
    /must export rebuildsTables/,
  ],
])('a rebuild that %s is refused and undone', async (_what, migration, cause) => {
  const database = await scratchDatabase();
  await database.migrate([library]);
  const before = await schemaOf(database);
  await expect(database.migrate([library, migration])).rejects.toThrow(cause);
  expect(await schemaOf(database)).toEqual(before);
  expect(await database.sql('select title from books join shelves on id = shelf_id')).toEqual([{ title: 'Oceans' }]);
});

test('every table of the real schema can be rebuilt, and nothing else changes', async () => {
  const database = await scratchDatabase();
  await database.migrate(realMigrations);
  const before = await schemaOf(database);
  async function up(schema) {
    const { rows } =
      await sql`select name from pragma_table_list where type = 'table' and name not like 'sqlite%'`.execute(schema.tx);
    for (const { name } of rows) await rebuildTable(schema, name, (text) => text.replace('(', '(/* rebuilt */'));
  }
  await database.migrate([...realMigrations, rebuilding(up)]);
  const after = JSON.stringify(await schemaOf(database));
  expect(after).toContain('CREATE TABLE files (/* rebuilt */');
  expect(JSON.parse(after.replaceAll('/* rebuilt */', ''))).toEqual(before);
});
