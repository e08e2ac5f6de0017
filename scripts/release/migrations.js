import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { DummyDriver, Kysely, PostgresAdapter, PostgresQueryCompiler } from 'kysely';

const hash = (text) => createHash('sha256').update(text).digest('hex').slice(0, 16);

/** Runs a migration, and hashes the statements that it passes to `schema.run`. */
async function hashStatements(migration, schema) {
  const statements = [];
  const run = schema.run.bind(schema);
  schema.run = (...more) => {
    statements.push(...more);
    return run(...more);
  };
  await migration.up(schema);
  return hash(statements.join(';\n'));
}

/**
 * The hashes of each migration in the built checkout at the URL `root`. Its SQL is hashed as well as its source,
 * because much of that SQL comes from shared helpers.
 */
export async function hashMigrations(root) {
  const load = (name) => import(new URL(`dist/server/platform/db/${name}.js`, root));
  const { loadMigrations, migrate } = await load('migrate');
  const { Schema } = await load('schema');
  const { SqliteEngine } = await load('sqlite');
  const noPostgres = new Kysely({
    dialect: {
      createAdapter: () => new PostgresAdapter(),
      createDriver: () => new DummyDriver(),
      createQueryCompiler: () => new PostgresQueryCompiler(),
    },
  });
  const hashes = {};
  const migrations = await loadMigrations(new URL('dist/server/app/migrations/', root));
  const hashing = migrations.map((migration) => ({
    ...migration,
    async up(schema) {
      const source = await readFile(new URL(`src/server/app/migrations/${migration.name}.ts`, root), 'utf8');
      hashes[migration.name] = {
        source: hash(source.replaceAll('\r\n', '\n')),
        sqlite: await hashStatements(migration, schema),
        postgres: await hashStatements(migration, new Schema(noPostgres, 'postgres')),
      };
    },
  }));
  const engine = new SqliteEngine(':memory:');
  await migrate(engine, hashing).finally(() => engine.close());
  return hashes;
}

/** What is wrong with the `current` migrations, given the `released` ones. Both come from `hashMigrations`. */
export function migrationProblems(released, current) {
  const problems = [];
  for (const [name, hashes] of Object.entries(released)) {
    if (!current[name]) problems.push(`${name} was released, and is missing`);
    else if (current[name].source !== hashes.source) problems.push(`${name} was released, and has been edited`);
    else if (current[name].sqlite !== hashes.sqlite || current[name].postgres !== hashes.postgres)
      problems.push(`${name} was released, and a helper has changed the SQL that it runs`);
  }
  const numberOf = (name) => name.slice(0, 4);
  const last = numberOf(Object.keys(released).sort().at(-1));
  const added = Object.keys(current).filter((name) => !released[name]);
  for (const name of added) {
    if (!/^\d{4}-[a-z0-9-]+$/.test(name)) problems.push(`${name} is not named like 0123-some-words`);
    else if (numberOf(name) <= last) problems.push(`${name} needs a number above ${last}, the last released`);
    else if (added.some((other) => other < name && numberOf(other) === numberOf(name)))
      problems.push(`${name} shares its number with another migration`);
  }
  return problems;
}
