import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { findProgram } from './find-program.js';
import { freePort } from './ports.js';

const run = promisify(execFile);

/** A throwaway PostgreSQL on loopback. `halt` and `resume` take it away and bring it back. */
export async function startPostgres({ durable = false } = {}) {
  const folder = await mkdtemp(join(tmpdir(), 'holdfast-postgres-'));
  // PostgreSQL refuses to run as root.
  const asRoot = process.getuid?.() === 0;
  if (asRoot) await run('chown', ['postgres', folder]);
  const prefix = asRoot ? ['setpriv', '--reuid=postgres', '--regid=postgres', '--clear-groups'] : [];
  const command = (program, ...args) => {
    const [file, ...rest] = [...prefix, findProgram(program), '-D', join(folder, 'data'), ...args];
    return run(file, rest, { cwd: folder });
  };
  const port = await freePort();
  const options = `-p ${port} -h 127.0.0.1 -k ${folder} -c max_connections=200 -c fsync=${durable ? 'on' : 'off'}`;
  const resume = () => command('pg_ctl', '-w', '-l', join(folder, 'log'), '-o', options, 'start');
  const halt = () => command('pg_ctl', '-w', '-m', 'immediate', 'stop');
  await command('initdb', '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--locale=C', '--no-sync');
  await resume();
  return {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    halt,
    resume,
    async stop() {
      await halt().catch(() => {});
      await rm(folder, { recursive: true, force: true });
    },
  };
}

const template = 'migrated_template';
// The collation is not byte order, as in real installs.
const empty = "template template0 locale_provider icu icu_locale 'en'";

async function query(serverUrl, text) {
  const client = new pg.Client(serverUrl);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

/** Makes a database for `postgresSettings` to copy, which is quicker than migrating each one. */
export async function createTemplate(serverUrl, migrate) {
  await query(serverUrl, `create database ${template} ${empty}`);
  await migrate(new URL(template, serverUrl).href);
}

/** The settings for a new database on that server. It is empty, unless `migrated` is set and the server has a template. */
export async function postgresSettings(serverUrl, { migrated = false } = {}) {
  const name = `test_${randomUUID().replaceAll('-', '')}`;
  const templates = migrated ? await query(serverUrl, `select from pg_database where datname = '${template}'`) : [];
  await query(serverUrl, `create database ${name} ${templates.length > 0 ? `template ${template}` : empty}`);
  return { HOLDFAST_DATABASE_URL: new URL(name, serverUrl).href, HOLDFAST_SECRET_KEY: name };
}
