// The options of the benchmarks that fill an install with many files.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { withServer } from './index.js';

const text = { type: 'string' };
const { values } = parseArgs({ options: { keep: text, database: text, files: text } });

export const { keep, database } = values;
export const files = Number(values.files ?? 1_000_000);
/** How many files one transaction adds. PostgreSQL slows down as one updates the same totals again and again. */
export const chunk = database ? 500 : 25_000;

/** Runs `work` with a server on the kept folder and the database that the options name. */
export function withLargeInstall(work) {
  const env = {
    ...(keep && { HOLDFAST_DATA_DIR: join(keep, 'data') }),
    ...(database && { HOLDFAST_DATABASE_URL: database, HOLDFAST_SECRET_KEY: 'the secret of the large benchmarks' }),
  };
  if (keep) mkdirSync(keep, { recursive: true });
  return withServer(work, { env, operator: false, pinned: false });
}
